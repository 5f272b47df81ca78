/* All that can be cited in one function, indexed by the atoms that it speaks of. */
#pragma once

#include "evidence/record/elements.h"
#include "passes/prover/fact.h"

/* A citation, which is a fact once its premises are proved. */
typedef struct {
    const Step *citation;
    const Statement *raw; /* as the checker reads it; most often that is `form` */
    Statement form;
    Part *proofs;     /* of the premises; `fact` is null while one is open */
    const Fact *fact; /* null while any is */

    /* It holds at the points that the block dominates, from this value on. */
    BlockId block;
    ValueId from;

    uint64_t last_gathered;
} Known;

typedef LIST(Known *) Knowns;

typedef struct {
    Poly form;              /* a linear polynomial that the value equals, or the value's own atom */
    const Fact *definition; /* the equation behind a form that is not the value's own atom */
    uint32_t depth;         /* how many definitions lead to the form, at most */

    bool is_described;
    Knowns description; /* an atom's range, and what facts.tsv says of its instruction */
    Knowns mentions;    /* branches and checks that speak of the atom, in order */
    Knowns lemmas;
    bool has_no_family;
    BlockId filed_for; /* the last block whose branch tested it */
} AtomKnowledge;

/* A family, and the read that stands for it in lemmas. */
typedef struct {
    const Family *family;
    ValueId read;
    Steps lemmas;
} KnownFamily;

typedef struct {
    Arena *arena;
    const Rules *rules;
    const MirFunction *function;
    const Graph *graph;
    AtomKnowledge *values; /* by ValueId; a quotient shares its remainder's */
    AtomKnowledge *trips;  /* by BlockId */
    Knowns *edges;         /* by BlockId: what the branch into it tells */
    Steps exit_lemmas;     /* each holds its serial number in `index` */
    LIST(KnownFamily *) families;
    int64_t members_wasted; /* visited for reads that have no family */
} Knowledge;

Knowledge *knowledge_create(Arena *arena, const Rules *rules, const Graph *graph);

/* Null for an atom that is not the function's. */
AtomKnowledge *knowledge_of_atom(const Knowledge *knowledge, Atom atom);
const Knowns *knowledge_describe(const Knowledge *knowledge, Atom atom);

/* The family that has been found for the read, or null. */
KnownFamily *knowledge_family(const Knowledge *knowledge, ValueId read);

/* The instruction of a value atom; null for any other. */
const Inst *knowledge_inst(const Knowledge *knowledge, Atom atom);

Poly knowledge_expand(Arena *arena, const Knowledge *knowledge, Poly raw);
Poly knowledge_form(Arena *arena, const Knowledge *knowledge, ValueId value);

/* Null if its form cannot be written. */
Fact *knowledge_assume(Arena *arena, const Knowledge *knowledge, Poly raw);

/* Null if the claim can never tell anything. */
Known *known_create(Arena *arena, const Knowledge *knowledge, Step citation, Statement claim);

/* A copy in which one more premise is proved. */
Known *known_discharge(Arena *arena, const Known *known, uint32_t premise, const Fact *denial,
                       const Fact *contradiction);

/* Whether it only says that a result fitted its type, which seldom helps. */
bool known_is_weak(const Known *known);

/* How many of the mentions start to hold at or before the point. */
uint32_t knowns_before(const Knowns *mentions, ValueId point);
