/* Statements in the source's names. */
#pragma once

#include "mir/mir.h"
#include "rules/statement.h"

const char *name_of_value(Arena *arena, const MirFunction *function, ValueId value);

/* Over the function's values, or over its `in` and `out` atoms. */
const char *name_statement(Arena *arena, const MirFunction *function, const Statement *statement);

/* A demand of the check, over its operands as they are written. */
const char *name_demand(Arena *arena, const MirFunction *function, const Inst *check,
                        const Statement *demand);
