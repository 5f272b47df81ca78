/* Where each allocation of the program was placed, for people. */
#pragma once

#include "base/diagnostics.h"
#include "evidence/check/plan.h"

/* `--explain-allocations`. Scripts read `verdicts`, so the one line of totals goes elsewhere. */
void allocations_print(const Plan *plan, FILE *verdicts, FILE *totals);

/* `--profile no-heap`: an error with the code for each allocation, the library's too, that can reach the
 * heap. */
void allocations_refuse_heap(const Plan *plan, Diagnostics *diagnostics, DiagnosticCode code);
