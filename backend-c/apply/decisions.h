/* The edit that each decision stands for. None of them decides anything. */
#pragma once

#include "mir/build.h"
#include "mir/graph.h"

/* Edits keep the ids of the original function, so its graph serves until the copy is compacted. What an
 * edit emits comes just before the instruction that it is about. */
typedef struct {
    MirBuilder builder;
    const Graph *original;
} Editor;

void apply_removed(Editor *editor, ValueId check);
void apply_stack_promote(Editor *editor, ValueId box);
void apply_realloc(Editor *editor, ValueId reserve);
void apply_in_place(Editor *editor, ValueId store);

/* Ghosts are there for proofs, which are over. */
void strip_ghosts(Editor *editor);
