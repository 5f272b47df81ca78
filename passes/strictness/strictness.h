/* What the files of the strictness pass share. */
#pragma once

#include "evidence/record/layouts.h"
#include "evidence/record/places.h"
#include "passes/proposal.h"

typedef struct {
    Places *places;
    const Exposure *exposures; /* by type number */
    Map readers;               /* from a type's number and a field to a ProgramPoint that needs it */
    ValueId *hidden_uses;      /* by FunctionId: its first instruction that raises such a guard, or none */
} Strictness;

/* parameters.c. Each has nothing to say about a parameter of another shape. */
Proposal propose_pass_by_value(const Question *question, ValueId param);
Proposal propose_used_once(const Question *question, ValueId param);

/* fields.c */
void find_field_readers(Workshop *workshop, Strictness *state);
Proposal propose_absent_field(const Question *question);
