/* What the parts of lowering share. Every `Type` here is concrete. */
#pragma once

#include "frontend/frontend.h"
#include "frontend/lower/draft.h"

/* Values above this size are copied from memory to memory, and keep their function from being inlined. */
enum { LARGE_VALUE_SIZE = 128 };

/* A function has this many inputs and outputs at most, found this deep and among this many fields of a
 * struct. */
enum { MAX_GHOSTS = 16, MAX_GHOST_DEPTH = 4, MAX_GHOST_FIELDS = 32 };

/* An integer in a parameter or in the result, or in what a reference parameter refers to. */
typedef struct {
    uint32_t parameter; /* or GHOST_OF_RESULT */
    uint32_t depth;
    uint32_t fields[MAX_GHOST_DEPTH];
} Ghost;

enum { GHOST_OF_RESULT = UINT32_MAX };

typedef LIST(Ghost) Ghosts;

/* A function with its type arguments, or the function that destroys a type. */
typedef struct {
    const FlowFunction *body;
    TypeList arguments;
    const Type *destroyed; /* if there is no body */
    const char *name;

    enum { INLINING_UNDECIDED, INLINING_ALWAYS, INLINING_NEVER } inlining;
    MirFunction *function; /* once something calls it */
    Ghosts inputs, outputs;
} Instance;

typedef struct {
    Arena *arena; /* lasts until the program is lowered */
    const CheckedProgram *checked;
    Types *types;
    MirProgram *program;
    bool for_debugging;

    Map layouts, drop_costs, texts, instances, destructors, function_names;
    const MirStatic **constants;        /* by id */
    const struct LocalUse **local_uses; /* by the id of a function, then of its local */
    LIST(const Type *) undefined_layouts;
    LIST(Instance *) called; /* by FunctionId */

    /* Of the function in hand. */
    Draft *draft;
    const char *inline_path;
} Lowering;

typedef struct {
    ValueId value; /* none for void */
    const Type *type;
    Span span;      /* its text, if it has any */
    Place referent; /* of a reference */
} Operand;

/* One way in which an operation ends. Its block is left unfinished, so that what follows can go straight to
 * the code that deals with this value. */
typedef struct {
    BlockId block;
    Operand result;
} Outcome;

typedef LIST(Outcome) Outcomes;

/* layout.c */

const MirType *layout_of(Lowering *l, const Type *type);

/* Pointers to the first element. */
ValueId emit_text_data(Lowering *l, const char *bytes, uint32_t size);
ValueId emit_constant_data(Lowering *l, const Constant *constant);

/* operands.c */

Operand operand_of(Lowering *l, ValueId value, const Type *type);
Operand reference_to(Place referent, const Type *type);

/* The value, for a use that lowering does not follow. What a mutable reference refers to is forgotten. */
ValueId release(Lowering *l, const Operand *operand);

/* Ends the current block as an outcome, if it is reachable. */
void add_outcome(Lowering *l, Outcomes *outcomes, Operand result);

/* Null for no span. */
const char *source_text(const Lowering *l, Span span);
const char *length_text(const Lowering *l, Span sequence);
Site *new_site(const Lowering *l, SiteKind kind, Span expression);

/* A site whose operands the source writes as `a`, `b` and `c`. */
Site *check_site(const Lowering *l, SiteKind kind, Span expression, const char *a, const char *b,
                 const char *c);

/* Writes the place. The store of a constructor is a construction site if it is large, or if `is_box`. */
void store_operand(Lowering *l, Place place, const Operand *operand, bool is_box);

/* operators.c */

ValueId emit_binary(Lowering *l, Operator op, const Operand *left, const Operand *right, Span span);
ValueId emit_negation(Lowering *l, const Operand *operand, Span span);

/* To a type that holds the number. */
ValueId emit_widening(Lowering *l, ValueId value, const MirType *type);

/* instances.c */

/* Of a defined function, or of what a required one means. */
Instance *instance_of(Lowering *l, const Function *function, TypeList arguments);
Instance *destructor_of(Lowering *l, const Type *type);

uint32_t parameter_count(const Instance *instance);
const Type *parameter_type(const Lowering *l, const Instance *instance, uint32_t index);

/* Gives the instance a function, whose body is lowered later, and its ghosts. */
void declare_instance(Lowering *l, Instance *instance);

/* calls.c */

/* `lendings` may be null. */
ValueId emit_call(Lowering *l, Instance *callee, const Operand *arguments, const FlowLending *lendings);

/* Ties the integers in a call's result, which `place` now holds, to the callee's ghosts. */
void learn_result(Lowering *l, ValueId call, Place place);

/* The parameters of the function in hand. */
Operand *emit_parameters(Lowering *l, const Instance *instance);

/* `places` holds each parameter, or for a reference its referent. */
void learn_inputs(Lowering *l, const Instance *instance, const Place *places);
void emit_return(Lowering *l, const Instance *instance, const Place *places, ValueId result);

/* inlining.c */

bool is_inlined(Lowering *l, Instance *instance);

/* drop.c */

/* About how many instructions `emit_drop` emits. */
uint32_t drop_cost(Lowering *l, const Type *type);
void emit_drop(Lowering *l, Place place, const Type *type);
void emit_drop_elements(Lowering *l, Place vector, const Type *element, ValueId start, ValueId end);
void lower_destructor(Lowering *l, const Instance *instance);

/* body.c */

void lower_body(Lowering *l, const Instance *instance);
