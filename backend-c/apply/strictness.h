/* The edits that the decisions of the strictness pass stand for. */
#pragma once

#include "backend-c/apply/residence.h"
#include "evidence/check/plan_strictness.h"

/* How a function's signature changes. It is zeroed if nothing does. */
typedef struct {
    Decision *parameters; /* by their old indices */
    bool has_no_result;
    uint32_t absent_parts;  /* a bit for each field of the result */
    const MirType *trimmed; /* the result without those */
} Signature;

void evaluate_early(Editor *editor, ValueId value, ValueId twin);

/* Each gives the parameter its new type. */
void receive_by_value(Editor *editor, ValueId param);
void receive_by_address(Residence *residence, ValueId param, ValueId store);

/* Drops absent parameters and results from the function itself. */
void trim_signature(Editor *editor, Signature *signature);

/* Fits each call in the function to its callee's new signature. */
void fit_calls(Residence *residence, const Signature *signatures);
