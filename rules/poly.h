/* Polynomials of degree two at most, over the integers, with exact arithmetic.
 * As a fact, a polynomial `e` reads `e <= 0`. A product of two atoms is a term like any other. */
#pragma once

#include "base/list.h"
#include "base/wide.h"

typedef enum {
    ATOM_NONE,
    ATOM_VALUE,    /* v7: an integral SSA value */
    ATOM_QUOTIENT, /* q7: the quotient that goes with the remainder v7 */
    ATOM_TRIPS,    /* t3: how often the loop at b3 has gone round since it was last entered */
    ATOM_IN,       /* in1: a call's operand */
    ATOM_OUT,      /* out0: a return's operand */
    ATOM_ROLE,     /* a variable of `facts.tsv` */
    ATOM_KIND_COUNT,
} AtomKind;

enum { ATOM_KIND_BITS = 3, ATOM_MAX_NUMBER = (1 << (32 - ATOM_KIND_BITS)) - 1, POLY_MAX_TERMS = 48 };

typedef struct {
    uint32_t code;
} Atom;

/* `second` is none, or no greater than `first`. */
typedef struct {
    Atom first, second;
} Monomial;

typedef struct {
    Wide times;
    Monomial of;
} Term;

/* Never changed once made. A result that would overflow, pass the degree or have too many terms is invalid,
 * and so is all that is computed from it. */
typedef struct {
    const Term *terms; /* in ascending order of monomial; none is zero */
    uint32_t count;
    bool is_invalid;
    Wide constant;
} Poly;

#define POLY_INVALID ((Poly){.is_invalid = true})

static inline Atom atom_make(AtomKind kind, uint32_t number)
{
    return (Atom){number << ATOM_KIND_BITS | kind};
}

static inline AtomKind atom_kind(Atom atom)
{
    return (AtomKind)(atom.code & ((1U << ATOM_KIND_BITS) - 1));
}

static inline uint32_t atom_number(Atom atom)
{
    return atom.code >> ATOM_KIND_BITS;
}

static inline uint64_t monomial_key(Monomial monomial)
{
    return (uint64_t)monomial.first.code << 32 | monomial.second.code;
}

static inline Poly poly_constant(Wide constant)
{
    return (Poly){.constant = constant};
}

/* Whether `e <= 0` is false whatever the atoms are. */
static inline bool poly_is_absurd(Poly e)
{
    return !e.is_invalid && e.count == 0 && e.constant > 0;
}

/* Points `atom` at each atom of each term. */
#define POLY_EACH_ATOM(atom, poly)                                               \
    for (uint32_t place_ = 0; place_ < 2 * (poly).count; place_++)               \
        for (const Atom *atom = place_ % 2 ? &(poly).terms[place_ / 2].of.second \
                                           : &(poly).terms[place_ / 2].of.first; \
             atom && atom->code; atom = NULL)

Poly poly_atom(Arena *arena, Atom atom);

/* m * a + n * b */
Poly poly_combine(Arena *arena, Wide m, Poly a, Wide n, Poly b);
Poly poly_subtract(Arena *arena, Poly a, Poly b);
Poly poly_offset(Poly a, Wide constant);
Poly poly_multiply(Arena *arena, Poly a, Poly b);

/* The fact that holds exactly when `e <= 0` does not: `1 - e <= 0`. */
Poly poly_deny(Arena *arena, Poly e);

/* Divides the fact `e <= 0` by the common factor of its terms. Since they are integers, the constant rounds
 * up. Returns the same terms if there is no such factor. */
Poly poly_tighten(Arena *arena, Poly e);

Wide poly_coefficient(Poly e, Monomial monomial);

/* Replaces all atoms at once. A binding may be invalid, to say that the atom has no meaning there. */
typedef Poly (*Binding)(Arena *arena, const void *context, Atom atom);
Poly poly_substitute(Arena *arena, Poly e, Binding binding, const void *context);
