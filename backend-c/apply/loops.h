/* Copies loops, for hoisted checks and for counted pushes. It is the last edit, so that each copy
 * has all the others; until then each is known by its site, which no edit changes. */
#pragma once

#include "backend-c/apply/editor.h"
#include "evidence/check/plan_checks.h"

/* The two versions of a loop. The copy has the same edges in and out as the original, but until it is linked
 * no block outside knows of them. */
typedef struct {
    MirBuilder *builder;
    BlockId header;
    uint32_t entry; /* the header's predecessor that leads in */
    Blocks blocks;
    Values checks; /* those that the copy is to lose */
    Map copies;
} LoopCopy;

/* A site of its own for an instruction, which leads to the order; and that order, or null. */
const Site *loop_tag(Application *application, const Site *site, Order order);
const Order *loop_tag_of(const Application *application, const Inst *inst);

/* Compacts the function, and starts to edit it afresh. */
Editor loop_editor(Application *application, MirFunction *function);

/* The steps of copying a loop whose `blocks` are listed. The last tells the blocks outside of the copy. */
void loop_locate(LoopCopy *loop, Editor *editor, BlockId header);
void loop_copy(LoopCopy *loop, Arena *scratch);
void loop_join_exits(const LoopCopy *loop);

/* What is not of the loop is its own copy. */
ValueId loop_copy_of(const LoopCopy *loop, ValueId value);
BlockId loop_copy_of_block(const LoopCopy *loop, BlockId block);

/* removed.c */
void remove_check(MirBuilder *builder, ValueId check);

/* Gives the check a site of its own that leads to the order, and computes a hoisted check's guard. */
void tag_loop_check(Application *application, Editor *editor, ValueId check, Order order);

/* hoisted.c */
ValueId emit_guard(MirBuilder *builder, const LoopGuard *guard);
void demote_values_used_outside(Editor *editor, const LoopCopy *loop);
void loop_choose_copy(const LoopCopy *loop, ValueId guard); /* links it, to be run if the guard holds */
void link_hoisted(LoopCopy *loop, ValueId guard);

/* reserve_once.c */
void copy_pushing_loops(Application *application, MirFunction *function);
