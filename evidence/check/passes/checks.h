/* The parts of the checker for the bounds and overflow passes. */
#pragma once

#include "evidence/check/checker.h"

/* boundaries.c: a `utf8` check cannot fail. */
bool check_boundaries(Checker *checker, const Record *record, const SiteContext *site);

/* checks.c: the loop can run in blocks. */
bool check_traced(Checker *checker, FunctionId function, BlockId header);
