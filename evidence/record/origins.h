/* What an `untraced` lemma means. A value is *untraced* if it may hold a reference or box that the borrow
 * check did not follow from its owner: one made from a raw pointer, or handed over by code that is not seen.
 * Here is what one instruction can do with such a value. Where they get to is the pass's to find. */
#pragma once

#include "mir/mir.h"

/* The types of untraced references that the program may put in memory. */
typedef struct {
    const MirTypes *types;
    struct TypeOrigins *by_number;
    uint32_t admitted; /* how many there are */
} Origins;

Origins origins_create(Arena *arena, const MirProgram *program);

/* Whether it holds a reference or a box by value. A vector does not count: to pass or store one is to move
 * its buffer to a new and only owner. */
bool origins_type_refers(Origins *origins, const MirType *type);

/* Takes note that the instruction's operand 1 is untraced, in case the instruction puts it in memory. */
void origins_admit(Origins *origins, const MirFunction *function, const Inst *inst);

/* Whether the result is untraced if an operand is. */
bool origins_result_follows(Origins *origins, const Inst *inst);

/* Whether the result is untraced whatever the operands are. Parameters and direct calls are not asked. */
bool origins_is_source(Origins *origins, const MirFunction *function, const Inst *inst);

/* Whether what a pointer of this type points to can change behind a shared reference. */
bool origins_target_is_interior(const MirType *pointer);
