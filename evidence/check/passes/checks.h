/* The parts of the checker for the bounds and overflow passes. */
#pragma once

#include "evidence/check/checker.h"

/* boundaries.c: a `utf8` check cannot fail. */
bool check_boundaries(Checker *checker, const Record *record, const SiteContext *site);

/* batches.c: each loop with a `batched` record can be batched, and all its checks that are left are. */
bool check_batches(Checker *checker);
