/* What the two files that check the strictness pass share. */
#pragma once

#include "evidence/check/checker.h"
#include "evidence/check/plan_strictness.h"
#include "evidence/record/layouts.h"

typedef struct {
    const Exposure *exposures; /* by type number; null until a record needs any of this */
    bool *keeps_layout;        /* the same */
    Map read;                  /* by type number and field */
} FieldFacts;

/* Finds the facts, the first time. */
void need_field_facts(Checker *checker, FieldFacts *facts);

bool check_absent_field(Checker *checker, const FieldFacts *facts, const MirType *type, uint32_t field);
