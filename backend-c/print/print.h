/* Writes an applied plan as C. The printer chooses only how things are spelled: it adds, drops and moves no
 * check, allocation or other effect. */
#pragma once

#include "backend-c/apply/apply.h"
#include "base/text.h"

void print_program(Text *out, const AppliedPlan *applied);
