/* Pairs the two arms of a branch, so that one run of instructions can stand for both. Trusted.
 *
 * The arms must load, store and call alike, in one order. Each such pair becomes one instruction, whose
 * operands are chosen by the condition, so the accesses and calls of the arm that is taken are made, and no
 * others but a load of a second field of one struct. All else is computed for both arms, and so is limited to
 * what is harmless on any operands. A check is given operands that pass unless its arm is taken. */
#pragma once

#include "mir/mir.h"

typedef struct {
    Values insts;   /* without marks and the last jump */
    Values results; /* what it gives each phi of the join */
} Arm;

typedef struct {
    Arm taken, other;
    BlockId join; /* none if both return */

    /* In `if (a) X else if (b) Y else Z`, X may pair with Y, or with Z. */
    BlockId second_test; /* the block that tests b, or none */
    uint32_t second_arm; /* which of its successors is `other` */
} Arms;

/* Null unless the block of the compact function ends in a branch whose arms pair. */
const Arms *arms_pair(Arena *arena, const MirFunction *function, BlockId block);

/* Whether the instruction of an arm has a partner in the other. */
bool arm_needs_partner(const Inst *inst);
