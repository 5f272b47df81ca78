/* Finds decisions that touch one value although `conflicts.tsv` forbids the pair. */
#pragma once

#include "evidence/record/record.h"

/* Enters an optimising record in the ledger, which starts as an empty map. If it conflicts with one that is
 * there already, enters nothing and gives that one's decision; else DECISION_COUNT. */
Decision conflicts_enter(Map *ledger, Arena *scratch, const Subject *subject, const Record *record);
