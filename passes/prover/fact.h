/* Facts, each with its derivation. */
#pragma once

#include "evidence/record/witness.h"

typedef enum { FACT_ASSUMED, FACT_CITED, FACT_SUM, FACT_PRODUCT, FACT_SPLIT, FACT_JOIN } FactKind;

/* A bit for each assumption or case of the search that is open. */
typedef uint32_t FrameSet;

typedef struct Fact Fact;

typedef struct {
    Wide times; /* in a sum */
    const Fact *fact;
    const Fact *assumption; /* for a premise or a side of a split: what `fact` refutes */
} Part;

struct Fact {
    FactKind kind;
    bool is_equation;
    bool is_rounded; /* a sum that was divided, so that it cannot be merged into a larger one */
    FrameSet rests_on;
    uint32_t part_count;
    const Part *parts;
    const Step *citation; /* without parts; of a join too */

    /* The prover reasons on `form`, in which sums and conversions are written out. The checker reads an
     * assumption or citation as `raw`, and is given the definitions that lead from one to the other. */
    Poly form, raw;
};

typedef LIST(const Fact *) Facts;

/* Gives `fact` a copy of the parts, and rests it on all that they rest on. */
Fact *fact_create(Arena *arena, Fact fact, const Part *parts, uint32_t count);

/* Rounded. These give null where the arithmetic would not fit. */
const Fact *fact_sum(Arena *arena, const Part *parts, uint32_t count);
const Fact *fact_add(Arena *arena, Wide m, const Fact *a, Wide n, const Fact *b);
const Fact *fact_product(Arena *arena, const Fact *a, const Fact *b);

/* Whether the terms of `a` are those of `b` times `sign`. */
bool same_terms(Poly a, Poly b, int sign);
