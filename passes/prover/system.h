/* A system of inequalities, and Fourier-Motzkin elimination on it. Each monomial is a variable. */
#pragma once

#include "passes/prover/fact.h"

/* The best facts that bound one variable alone. Either may be null. */
typedef struct {
    Monomial of;
    const Fact *lower, *upper;
} Range;

/* The gathered rows that a row is a sum of, and all their variables: a bit for each of the first 64. */
typedef struct {
    uint64_t rows, variables;
} Lineage;

enum { SYSTEM_MAX_VARIABLES = 100, SYSTEM_INDEX_SIZE = 256, SYSTEM_ROW_MARKS = 1024 };

/* A fact of several variables. */
typedef struct {
    const Fact *fact;
    uint64_t hash;    /* of its terms; the opposite terms have the negated hash */
    bool is_equation; /* its opposite is a row too */
    Lineage lineage;
} Inequality;

typedef struct {
    Arena *arena;
    int64_t *budget;
    LIST(Range) ranges;
    uint8_t index[SYSTEM_INDEX_SIZE]; /* a hash table of places in `ranges`, counted from 1 */
    LIST(Inequality) rows;
    uint64_t row_marks[SYSTEM_ROW_MARKS / 64]; /* a bit for the hash of each row that there ever was */
    uint32_t gathered_rows;
    const Fact *contradiction; /* once this is found, nothing more changes */

    FrameSet watched;
    Facts residues; /* each fact ever kept that rests on a watched frame */
} System;

/* A null fact is ignored, and so is one that the ranges imply. */
void system_add(System *system, const Fact *fact);

/* A contradiction between the fact and the ranges or one row, or null. */
const Fact *system_conflict(const System *system, const Fact *fact);

/* Narrows the ranges by each row in turn. */
void system_propagate(System *system);

const Range *system_range(const System *system, Monomial monomial);

System system_copy(const System *system);

/* Variables of the highest rank go first, the cheapest among them first of all. Those of rank 0 stay. */
typedef uint32_t (*Ranking)(const void *context, Monomial monomial);

/* With no ranking, all variables go. Stops at a contradiction, or when the budget runs out. */
void system_eliminate(System *system, Ranking ranking, const void *context);
