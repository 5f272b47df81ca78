/* The steps from a draft to compact SSA form. */
#pragma once

#include "frontend/lower/draft.h"

/* Replaces each load of a variable whose value is known by that value. */
void promote_variables(Draft *draft);

/* In the `index` of an `eq` that the compiler made, and that may decide its branch. */
enum { FOLDABLE_TEST = 1 };

/* Folds what the compiler itself built and took apart again, drops the slots that nothing reads, and compacts
 * the function. It computes nothing that the source wrote. */
void simplify_function(MirBuilder *builder, bool keeps_named_slots);
