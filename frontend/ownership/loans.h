/* The loans of a function, and the locals that may hold each, at any point. */
#pragma once

#include "frontend/ownership/accesses.h"
#include "frontend/ownership/conduits.h"
#include "frontend/ownership/sets.h"

/* The loans that a closure's body moves between its captures, which are numbered as its environment's fields.
 */
typedef LIST(StoreFlow) CaptureStores;

/* What one function's check knows of the rest of the program. */
typedef struct {
    Conduits conduits;
    CaptureStores *capture_stores; /* by a closure's id, once it is checked */
} Surroundings;

/* Borrowing through a shared reference makes no loan, since nothing could break it. */
typedef struct {
    const FlowPlace *place;    /* null for a stand-in */
    const FlowPlace *borrower; /* where the new reference or slice is put */
    Span span;
    bool is_mutable;
    uint32_t indirect_depth; /* of the place's last step through a reference or slice; 0 if it has none */
} Loan;

/* A set of loans that a local holds. That of a parameter or capture starts out with a stand-in for whatever
 * was lent to it, and the stand-in's number as a loan is the holding's. */
typedef struct {
    uint32_t n;
} Holding;

static inline Holding holding_of(const FlowLocal *local, LoanSet set)
{
    return (Holding){local->id * 2 + set};
}

/* Where a value's loans are. The two are the same unless it is a reference that keeps two sets apart. */
typedef struct {
    Holding own, referent;
} Holdings;

/* The loans of `value` are stored in something that a receptive loan in `through` refers to. */
typedef struct {
    Holdings value, through;
    Span span;

    /* No statement asks for it: a callee or a destructor could move the loans of a conduit into what it
     * refers to. The references that it does so through stay where they are. */
    bool is_internal;
    Set followed; /* the loans in `through` that are dealt with */
} LoanStore;

typedef struct {
    Arena *arena;
    FlowFunction *function;
    Conduits conduits;
    Sets *sets; /* for loans and for locals */
    CaptureStores *capture_stores;
    uint32_t lent_count; /* the first locals, which have stand-ins */

    LIST(Loan) all;
    Set **made;                     /* by block and step: the loan that it makes, if any */
    Set *of_root;                   /* by local: the loans of places in it or reached from it */
    Set *beyond;                    /* by place: the loans that go through it and then through a reference */
    Set mutable, direct, stand_ins; /* a direct loan is of a local's own storage */
    Set receptive;                  /* those through which loans can be stored in their place */

    /* `holders_find` fills these. */
    Set *held; /* by Holding */
    LIST(LoanStore) stores;
} Loans;

Loans *loans_gather(Arena *arena, FlowFunction *function, const Surroundings *surroundings);

/* Spreads the loans to all that may hold them. Marks the lendings that end with their call. */
void holders_find(Loans *loans);

/* The referent whose loans a value of the type keeps apart from its own; null if it has just one set. */
const Type *separate_referent(const Type *type);

static inline bool has_two_sets(const Type *type)
{
    return separate_referent(type) != NULL;
}

/* Whether the place is a local, or a payload of one at any depth. */
bool is_root_or_payload(const FlowPlace *place);

/* Where the loans of a value read from the place are. */
Holdings holdings_at(const FlowPlace *place);

Set loans_in(const Loans *loans, Holdings holdings);

/* The depth of the place's last step through a reference, slice or view; 0 if it has none. */
uint32_t indirect_depth(const FlowPlace *place);
