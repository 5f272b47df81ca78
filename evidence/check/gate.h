/* The gate: turns the bytes of an evidence file into a plan, or refuses them. */
#pragma once

#include "evidence/check/plan.h"
#include "evidence/record/reason.h"

typedef struct {
    uint32_t line;     /* of the evidence, from 1 */
    const char *code;  /* such as `NATIVE_ANALYSIS_PROOF` */
    const char *cause; /* one line */
} Refusal;

/* Null, with `refusal` filled in, unless every record holds. `bytes[size]` must be zero. */
const Plan *gate_check(Arena *arena, const MirProgram *program, const Rules *rules, const char *bytes,
                       size_t size, Refusal *refusal);

/* The passes that the evidence says were switched off. */
PassSet plan_passes_off(const Plan *plan);

/* The program, the rules and the lemmas. */
const Subject *plan_subject(const Plan *plan);

/* False for what is no site, and for a site that the shape pass left alone. */
bool plan_has_record(const Plan *plan, FunctionId function, ValueId value);

/* The verified record of a site, without its id. */
Record plan_record(Arena *arena, const Plan *plan, FunctionId function, ValueId value);
