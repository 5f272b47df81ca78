/* The decisions that the gate has verified. Only the gate can make a plan. */
#pragma once

#include "mir/mir.h"

typedef struct Plan Plan;

/* The program that the plan is about. */
const MirProgram *plan_program(const Plan *plan);

/* `value` has a site. */
Decision plan_decision(const Plan *plan, FunctionId function, ValueId value);
