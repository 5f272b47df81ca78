/* The `--explain-...` reports: a verdict for each place in the source, with its reason. */
#pragma once

#include "evidence/check/plan.h"

#include <stdio.h>

typedef enum { REPORT_BOUNDS_CHECKS, REPORT_OVERFLOW_CHECKS, REPORT_ALLOCATIONS } Report;

/* Scripts read `verdicts`, so the one line of totals goes elsewhere. */
void explain_print(const Plan *plan, Report report, FILE *verdicts, FILE *totals);
