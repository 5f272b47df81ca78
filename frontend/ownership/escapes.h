/* Checks the loans that leave a function, in its result or through its parameters, against its signature. */
#pragma once

#include "frontend/ownership/loans.h"

/* A statement that sets the result, and the loans that it can be reached from. */
typedef struct {
    const FlowStatement *statement;
    Set reaching;
} ResultSite;

/* Reports N0272. Gives the loans that are stored where the caller can use them. */
Set escapes_check_stores(const Loans *loans, Diagnostics *diagnostics);

/* Reports N0244 and N0245. Gives the loans of locals that are returned. */
Set escapes_check_results(const Loans *loans, const ResultSite *sites, uint32_t count,
                          Diagnostics *diagnostics);
