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

/* What an entry takes, beside or in place of the parameters of its target. */
typedef enum {
    ENTRY_PLAIN,
    ENTRY_ERASED,      /* the first with its type forgotten */
    ENTRY_NO_CAPTURES, /* an environment, which it ignores */
    ENTRY_RELAY,       /* an environment, which is the function value to call. It has no target */
    ENTRY_C,           /* each as C passes it */
    ENTRY_KIND_COUNT,
} EntryKind;

typedef struct Instance Instance;

/* A function of the MIR: one of the source with its type arguments, or one that is generated. */
struct Instance {
    enum { INSTANCE_BODY, INSTANCE_DESTRUCTOR, INSTANCE_ENTRY } kind;
    const char *name;
    TypeList parameters;
    const Type *result;

    const FlowFunction *body; /* null unless it is of the source */
    TypeList arguments;
    const Type *subject; /* what a destructor destroys, or a relay calls */
    EntryKind entry;
    Instance *target;
    Instance *entries[ENTRY_KIND_COUNT]; /* those whose target it is */

    enum { INLINING_UNDECIDED, INLINING_ALWAYS, INLINING_NEVER } inlining;
    MirFunction *function; /* once something calls it */
    Ghosts inputs, outputs;
};

typedef struct {
    Arena *arena; /* lasts until the program is lowered */
    const CheckedProgram *checked;
    Types *types;
    MirProgram *program;
    bool for_debugging;

    Map layouts, drop_costs, texts, instances, destructors, relays, function_names;
    const MirType *dyn_reference, *closure_reference, *erased_box; /* once they are needed */
    const bool *exposers;        /* by the id of a function; null if the program has none. See exposure.c */
    const MirStatic **constants; /* by id */
    const struct LocalUse **local_uses; /* by the id of a function, then of its local */
    LIST(const Type *) undefined_layouts;
    LIST(Instance *) called; /* by FunctionId */

    /* Of the function in hand. */
    Draft *draft;
    const char *inline_path;
    const char *origin; /* the last function of that path */
    bool is_exposer;
} Lowering;

typedef struct Operand {
    ValueId value; /* none for void, and for a pinned struct */
    const Type *type;
    Span span;      /* its text, if it has any */
    Place referent; /* of a plain reference */

    /* Of a pinned struct's literal, which waits for its box. Null for an imported struct, which is zeroed. */
    const struct Operand *fields;
} Operand;

typedef struct {
    const Operand *items;
    uint32_t count;
    const FlowLending *lendings; /* or null */
    bool may_be_exposed;         /* the callee may make a raw pointer of what it is lent */
} Arguments;

/* The two words of a reference to, or a box of, a `dyn` or a closure. */
enum { ERASED_OBJECT, ERASED_BEHAVIOUR };

static inline bool is_erased(const Type *type)
{
    return (type->kind == TYPE_REFERENCE || type->kind == TYPE_BOX) && type_is_unsized(type->element);
}

static inline bool is_plain_reference(const Type *type)
{
    return type->kind == TYPE_REFERENCE && !is_erased(type);
}

static inline bool is_pinned(const Type *type)
{
    return type->kind == TYPE_STRUCT && type->nominal->is_pinned;
}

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

void export_constant(Lowering *l, const Constant *constant);

/* operands.c */

Operand operand_of(Lowering *l, ValueId value, const Type *type);
Operand reference_to(Place referent, const Type *type);

/* The value, for a use that lowering does not follow. What a mutable reference refers to is forgotten, and in
 * an exposer any reference may become a raw pointer. */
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

/* Whether the call is of a body that is known here: a defined function's, or what a required one means. */
bool is_direct(const Function *function, TypeList arguments);

/* Of such a call. */
Instance *instance_of(Lowering *l, const Function *function, TypeList arguments);
Instance *destructor_of(Lowering *l, const Type *type);

/* Gives the instance a function, whose body is lowered later, and its ghosts. */
void declare_instance(Lowering *l, Instance *instance);

/* calls.c */

ValueId emit_call(Lowering *l, Instance *callee, const Arguments *arguments);

/* Of a function whose one parameter is a reference to the place, or the box in it. */
void call_on_place(Lowering *l, Instance *callee, Place place);

/* Adds it to a call's operands: a slice as a pointer and a length. */
void pass_value(Draft *draft, Values *operands, ValueId value);

/* Notes what the call just made may have done to an argument's referent. Returns whether it was lent mutably,
 * and is followed again. */
bool take_back(Lowering *l, const Arguments *arguments, uint32_t index);

/* Ties the integers in a call's result, which `place` now holds, to the callee's ghosts. */
void learn_result(Lowering *l, ValueId call, Place place);

/* The parameters of the function in hand. */
Operand *emit_parameters(Lowering *l, const Instance *instance);

/* `places` holds each parameter, or for a reference its referent. */
void learn_inputs(Lowering *l, const Instance *instance, const Place *places);
void emit_return(Lowering *l, const Instance *instance, const Place *places, ValueId result);

/* entries.c */

Instance *entry_of(Lowering *l, Instance *target, EntryKind kind);
Instance *relay_of(Lowering *l, const Type *function);
void lower_entry(Lowering *l, const Instance *entry);

/* erasure.c */

ValueId emit_function_value(Lowering *l, const Function *function, TypeList arguments, const Type *type);
ValueId emit_erasure(Lowering *l, const Operand *operand, const Type *type);

/* A reference to what the erased reference or box holds. */
ValueId emit_erased_borrow(Lowering *l, const Operand *holder, const Type *type);
void emit_erased_drop(Lowering *l, ValueId box, const Type *type);

/* Of the first argument: a function value or a closure, or a `dyn` that has the method. */
ValueId emit_indirect_call(Lowering *l, const Function *method, const Arguments *arguments,
                           const Type *result);

/* foreign.c */

const Type *type_for_c(const Type *type);
ValueId emit_to_c(Lowering *l, ValueId value, const Type *type);
ValueId emit_from_c(Lowering *l, ValueId value, const Type *type);

/* Of a function of C or of the runtime, or of the C function pointer that is the first argument. */
ValueId emit_foreign_call(Lowering *l, const Function *function, const Arguments *arguments,
                          const Type *result);

/* exposure.c */

const bool *find_exposers(Arena *arena, const CheckedProgram *checked);

/* fixed_allocations.c */

void note_library_allocation(Lowering *l, const Function *callee, Span call);
void note_user_allocation(Lowering *l, const Type *box, Span call);

/* pointers.c */

ValueId emit_cast(Lowering *l, const Operand *operand, const Type *type);

/* Of a raw pointer or a C function pointer, as a u64. */
ValueId emit_address(Draft *draft, ValueId pointer);

/* At least 1. */
ValueId emit_block_size(Lowering *l, const Type *type);
ValueId emit_alignment(Lowering *l, const Type *type);

/* boxes.c */

/* The allocator may be null, as a type has it for `SystemHeap`. */
bool is_failing_allocator(const Lowering *l, const Type *allocator);
void emit_box_free(Lowering *l, ValueId box, const Type *type);

/* inlining.c */

bool is_loop_header(const FlowBlock *block);
bool is_inlined(Lowering *l, Instance *instance);

/* drop.c */

/* About how many instructions `emit_drop` emits. */
uint32_t drop_cost(Lowering *l, const Type *type);
void emit_drop(Lowering *l, Place place, const Type *type);
void emit_drop_operand(Lowering *l, const Operand *operand);
void emit_drop_elements(Lowering *l, Place vector, const Type *element, ValueId start, ValueId end);
void lower_destructor(Lowering *l, const Instance *instance);

/* body.c */

void lower_body(Lowering *l, const Instance *instance);
