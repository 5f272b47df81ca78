/* What the edits of the construction pass share while they work on one function. */
#pragma once

#include "backend-c/apply/residence.h"
#include "evidence/check/plan_construction.h"

enum { MAX_SHARED_TEMPORARIES = 16 };

typedef struct {
    const MirType *type;
    ValueId slot, last_use;
} Temporary;

typedef struct {
    Residence residence;
    ValueId destination; /* the parameter that takes the function's result, or none */

    /* By ValueId: a variant whose tag is written, or a return that finds its result in place; and a store
     * that is to be taken apart. */
    bool *is_written, *is_split;
    FunctionId *discarders; /* by FunctionId, for the whole program; made when first needed */
    Temporary temporaries[MAX_SHARED_TEMPORARIES];
} Construction;

/* Stores what is not yet written of the value, a part at a time. */
void store_in_parts(Construction *construction, ValueId target, ValueId value);

/* The address of a constructor's operand, when the whole is at `target`. Writes a variant's tag, once. */
ValueId emit_part_address(Construction *construction, ValueId target, ValueId constructor, uint32_t index);

/* Gives the call the home that the order's route leads to. */
void build_call_in_place(Construction *construction, ValueId call, const ConstructionOrder *order);
