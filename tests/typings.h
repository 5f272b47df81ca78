/* The ways in which the verifier lets an instruction be typed with integers and bools. */
#pragma once

#include "mir/mir.h"

enum { TYPING_OPERANDS = 3 };

/* `function` holds a constant for each operand, numbered from 1, and then the instruction, which is `value`.
 */
typedef struct {
    const MirType *result, *operands[TYPING_OPERANDS];
    MirFunction *function;
    ValueId value;
} Typing;

typedef LIST(Typing) Typings;

Typings typings_of(Arena *arena, Op op);
