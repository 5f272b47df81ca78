/* Edits a copy of the program. Ids stay as they are in the original until the copy is compacted, after the
 * last edit, so the original's graphs serve throughout. An earlier edit may have changed or deleted an
 * instruction. */
#pragma once

#include "backend-c/apply/apply.h"
#include "mir/build.h"
#include "mir/graph.h"

typedef struct {
    MirBuilder builder;
    const Graph *original;
    LIST(Blocks) insertions; /* by ValueId: blocks whose instructions go before it */
} Editor;

typedef struct {
    Arena *arena;
    const Plan *plan;
    MirProgram *program;
    Editor *editors; /* by FunctionId, of the original functions */
    Map loop_tags;   /* from the site of a hoisted or batched check to its Order */
    Map home_loads;  /* the loads that residence.c has made, by function and value */
} Application;

/* The editor's builder, set to emit just before the value. What it emits has no control flow, and is put in
 * place after the pass in hand. */
MirBuilder *editor_before(Editor *editor, ValueId value);
void editor_flush(Editor *editor);

/* Calls `edit` for each site of the pass that was optimised, in the order of the evidence. */
typedef void (*SiteEdit)(Application *application, Editor *editor, ValueId site, Order order);
void apply_to_sites(Application *application, Pass pass, SiteEdit edit);

/* The edits that each pass's decisions stand for. None of them decides anything. */
void apply_checks(Application *application);
void apply_construction(Application *application);
void apply_alias(Application *application);
void apply_growth(Application *application);
void apply_escape(Application *application);
void apply_strictness(Application *application);
void apply_shape(Application *application);

/* After all of those. It compacts the functions that it edits. */
void apply_loop_copies(Application *application);

/* Then, when every function is compact, these in order. */
void merge_arms(Application *application, MirFunction *function);
void apply_specialisation(Application *application);
void apply_absent_fields(Application *application);

/* Ghosts and marks are there for the passes, which are over. */
void strip_ghosts(Editor *editor);
