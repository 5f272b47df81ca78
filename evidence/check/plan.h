/* The decisions that the gate has verified. Only the gate can make a plan. */
#pragma once

#include "mir/mir.h"

typedef struct Plan Plan;

/* A decision, and what the backend needs to carry it out, as the checker found it. The `plan_PASS.h` beside
 * this file define the details; a decision that needs none has null. */
typedef struct {
    Decision decision;
    union {
        const struct CheckOrder *check;
        const struct EscapeOrder *escape;
        const struct StrictnessOrder *strictness;
        const struct GrowthOrder *growth;
        const struct ConstructionOrder *construction;
    };
} Order;

/* The program that the plan is about. */
const MirProgram *plan_program(const Plan *plan);

/* `value` has a site. */
Order plan_order(const Plan *plan, FunctionId function, ValueId value);
Decision plan_decision(const Plan *plan, FunctionId function, ValueId value);
