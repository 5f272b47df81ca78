/* The counts of a campaign. They lie in a file, so that it can be resumed, or run by several processes. */
#pragma once

#include "tests/fuzz/trial.h"

typedef _Atomic uint64_t Count;

typedef struct {
    char name[FIRED_NAME_BYTES];
    bool is_rule;
    Count programs, executables; /* that agreed, and in which it fired */
} Firing;

typedef struct {
    Count next_seed;
    Count verdicts[VERDICT_COUNT], bundle_verdicts[VERDICT_COUNT];
    Count refused_by_ownership; /* of those that were rejected */
    Count runs, panics;
    Count built[BUILD_COUNT]; /* programs */
    Firing firings[MAX_FIRED];
} Ledger;

/* It gets a row for each rule of the tables. */
Ledger *ledger_open(const char *path, const Rules *rules);

void ledger_add(Ledger *ledger, const Trial *trial);
void ledger_add_bundle(Ledger *ledger, const Trial *trial, const Build *build);

void ledger_print_verdicts(const Ledger *ledger);

/* Gives the number of rules that no compiled program has fired. */
uint32_t ledger_print_rules(const Ledger *ledger);
