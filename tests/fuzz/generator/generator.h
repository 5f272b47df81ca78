/* What the generator's files share.
 *
 * Code is written in the order in which it runs, against a model of the variables, moves and loans that is
 * stricter than the language. So two calls that draw must never be arguments of one call.
 *
 * Ranges and hints are beliefs, not facts. Code is written to be safe if they hold, which gives the prover
 * work; a `slip`, or a later change to a variable, makes one false by a little. Termination rests on neither.
 */
#pragma once

#include "base/text.h"
#include "base/wide.h"
#include "tests/fuzz/random.h"

/* Each program has a random subset, since a feature that is always present hides what it blocks. */
typedef enum {
    ALWAYS,
    WITH_FLOATS,
    WITH_STRUCTS,
    WITH_ENUMS,
    WITH_OPTIONALS,
    WITH_ARRAYS,
    WITH_VECTORS,
    WITH_BOXES,
    WITH_TEXT,
    WITH_DROPS,
    WITH_RECURSION,
    WITH_GENERICS,
    WITH_DYN,
    WITH_CLOSURES,
    WITH_ARENAS,
    WITH_LIBRARY,
    WITH_KERNELS,
    WITH_ROUTINES,
    FEATURE_COUNT,
} Feature;

typedef enum {
    KIND_INTEGER,
    KIND_FLOAT,
    KIND_BOOL,
    KIND_STRUCT,
    KIND_ENUM,
    KIND_OPTIONAL,
    KIND_RESULT,
    KIND_ARRAY,
    KIND_VECTOR,
    KIND_STRING,
    KIND_MAP,
    KIND_BOX,
    KIND_ARENA,
    KIND_PARAMETER,
    KIND_FUNCTION,
    KIND_CLOSURE, /* this and the next stand only behind a box or a reference */
    KIND_DYN,
    KIND_REFERENCE,
    KIND_SLICE,
    KIND_VIEW,
} Kind;

typedef struct Type Type;
typedef LIST(const Type *) Types;

typedef struct {
    const char *name;
    Types members;
} Variant;

typedef struct {
    const char *name;
    const Type *generic_form; /* null if it has no type parameter */
    Text source;              /* all but the closing brace, so that methods can be added */
    const char *observer;     /* the function that prints a recursive type, once there is one */
    bool has_drop_block, is_recursive;
} Declaration;

/* Two types are the same to the compiler if their names are. */
struct Type {
    Kind kind;
    const char *name;
    const Type *inner;      /* element, contents, payload, referent, result or type argument */
    const Type *argument;   /* of a function or closure; a map's key */
    uint32_t count;         /* of bits, or of an array's elements; a buffer's likely length, or 0 */
    Wide least, most;       /* an integer is believed to lie between them */
    LIST(Variant) variants; /* a struct has one */
    Declaration *declaration;
    bool is_signed, is_mutable, is_copy, is_scoped;
    bool is_open; /* it mentions a type parameter */
};

typedef struct {
    const char *text; /* null if none could be made */
    const Type *type;
} Expr;

typedef LIST(Expr) Exprs;

typedef struct {
    const char *name;
    const Type *type; /* of a reference, its referent's */
    uint32_t index;   /* among the variables in scope */
    uint32_t loop_depth, block_depth;
    bool is_mutable, is_reference, is_moved;
    bool is_pinned; /* it may not be moved */
} Variable;

typedef struct {
    Variable *variable;
    bool is_exclusive;
} Use;

typedef LIST(Use) Uses;

typedef struct {
    const char *text; /* null if there is none. It has no effect but a panic, so it may be repeated */
    const Type *type;
    Variable *root;
    bool is_mutable, is_movable;
    bool is_reference, is_boxed; /* the text has a type that leads to `type` */
} Place;

/* An index that is believed to be valid. */
typedef struct {
    Place sequence;
    const char *index;
    Uses uses; /* by the two texts */
} Hint;

typedef struct {
    const char *name;
    Types parameters;
    const Type *result;  /* null for none */
    const Type *generic; /* its type parameter, or null */
    uint32_t cost;       /* roughly, the statements that a call runs */
    bool is_method, is_kernel, dispatches;
    bool calls_back;   /* its first parameter is a closure, a function or a `dyn`, which it calls often */
    bool is_recursive; /* its last parameter counts down */
    bool is_indexed;   /* its second parameter is believed to index its first */
} Function;

/* What a nested block, closure or expression inherits, and gives back when it ends. */
typedef struct {
    Text *out;
    const Type *result;
    uint32_t loop_depth; /* a closure and a deferred block count, as nothing may be moved into them */
    uint32_t block_depth, expression_depth;
    uint32_t repeats;        /* roughly, how often this point is reached */
    uint32_t first_own;      /* the variables before it are captured by a closure */
    uint32_t first_writable; /* the variables before it are captured by a closure that only reads */
    const Variable *lender;  /* if not null, the only one that may be borrowed */
    bool may_return, may_break, may_continue, may_defer, may_dispatch;
    bool is_pure; /* no calls and no moves */
} Context;

/* The function that is being written. */
typedef struct {
    Function *function;
    LIST(Variable *) variables;
    Uses loans;
    Uses uses; /* all so far, in order */
    LIST(Hint) hints;
    const Variable *countdown;
    uint32_t self_calls_left;
    uint64_t cost;
} Body;

typedef struct {
    Arena *arena;
    Random random;
    uint32_t features;     /* a bit for each */
    uint32_t slip_percent; /* how often a bound is off by one */
    int32_t fuel;          /* statements and expressions left; at 0 all choose their smallest form */
    uint32_t name_count;
    Types favourites; /* most types are drawn from here, so that values meet */
    Types implementers;
    LIST(Declaration *) declarations;
    LIST(const Function *) functions;
    Text items;
    Body body;
    Context context;
} Generator;

/* choices.c */

typedef struct {
    uint32_t weight;
    Feature feature;
} Odds;

typedef struct {
    Odds odds;
    Expr (*make)(Generator *, const Type *);
} ExprForm;

typedef struct {
    Odds odds;
    bool (*write)(Generator *); /* false if it does not fit here, and then nothing is written */
} StatementForm;

uint32_t below(Generator *g, uint32_t limit);
bool chance(Generator *g, uint32_t percent);
bool has(const Generator *g, Feature feature);
uint32_t slip(Generator *g); /* 0, or now and then 1 */
const char *one_between(Generator *g, const char *words, char separator);
const char *one_of(Generator *g, const char *words); /* with spaces between */
const char *fresh_name(Generator *g, const char *stem);
const char *joined(Generator *g, Exprs exprs);
void line(Generator *g, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* The index of a row. Each starts with its odds. */
size_t draw_row(Generator *g, const void *rows, size_t count, size_t row_size);

/* Tries a few forms, one level deeper. None is tried once the expression is too deep. */
Expr try_forms(Generator *g, const ExprForm *forms, size_t count, const Type *type);

#define DRAW(g, rows) ((rows)[draw_row(g, rows, COUNT_OF(rows), sizeof(rows)[0])])
#define ANY_OF(g, list) ((list).items[below(g, (list).count)])
#define TEXT(g, ...) arena_printf((g)->arena, __VA_ARGS__)
#define EXPR(g, type, ...) ((Expr){TEXT(g, __VA_ARGS__), type})
#define NO_EXPR ((Expr){0})

/* types.c */

bool same_type(const Type *a, const Type *b);
bool is_scalar(const Type *type);
bool is_sum(const Type *type);
bool is_sequence(const Type *type);
bool can_make(const Type *type); /* with no variable to move from */
Wide type_minimum(const Type *integer);
Wide type_maximum(const Type *integer);
const Type *integer_type(Generator *g, const char *name);
const Type *ranged(Generator *g, const Type *integer, Wide least, Wide most); /* cut to what it can hold */
const Type *unranged(Generator *g, const Type *integer);
const Type *index_type(Generator *g, Wide most);
const Type *simple_type(Generator *g, Kind kind);
const Type *float_type(Generator *g, uint32_t bits);
const Type *type_parameter(Generator *g, bool is_copy);
const Type *wrapped(Generator *g, Kind kind, const Type *inner); /* an optional, a box or a vector */
const Type *lent(Generator *g, Kind kind, const Type *inner, bool is_mutable); /* a reference or a slice */
const Type *array_of(Generator *g, const Type *element, uint32_t count);
const Type *result_of(Generator *g, const Type *payload);
const Type *map_of(Generator *g, const Type *key, const Type *value);
const Type *callable(Generator *g, Kind kind, const Type *argument, const Type *result, bool is_mutable);
const Type *substituted(Generator *g, const Type *type, const Type *argument);

/* declarations.c */

const Type *any_integer(Generator *g);
const Type *any_scalar(Generator *g);
const Type *any_copy_type(Generator *g);
const Type *any_type(Generator *g); /* unscoped and closed */
const Type *declare_holder(Generator *g, const Type *slice);
void choose_favourites(Generator *g);

/* scope.c */

typedef struct {
    uint32_t variables, loans, hints;
    Context context;
} Scope;

Scope scope_open(Generator *g);
void scope_close(Generator *g, Scope scope);
Variable *declare(Generator *g, const char *name, const Type *type, bool is_mutable);
bool can_read(const Generator *g, const Variable *variable);
bool can_write(const Generator *g, const Variable *variable);
bool can_move(const Generator *g, const Variable *variable);
void note_use(Generator *g, Variable *variable, bool is_exclusive);
void take_loan(Generator *g, Variable *variable, bool is_exclusive);

/* The texts use no variable but those noted from `first_use` on. */
void add_hint(Generator *g, Place sequence, const char *index, uint32_t first_use);

/* One that can be used here, about that sequence if it is not null. */
const Hint *find_hint(Generator *g, const char *sequence);

/* places.c */

typedef struct {
    uint32_t kinds;      /* a bit for each Kind that will do, or 0 for all */
    const Type *type;    /* if not null, the only one that will do */
    const Type *element; /* the same, of a sequence's elements */
    bool is_mutable, is_movable, is_unboxed;
    bool is_lent; /* so it must be the lender's, if there is one */
} Wanted;

#define KIND(name) (1u << KIND_##name)
#define SCALARS (KIND(INTEGER) | KIND(FLOAT) | KIND(BOOL))
#define SUMS (KIND(ENUM) | KIND(OPTIONAL) | KIND(RESULT))
#define SLICEABLE (KIND(ARRAY) | KIND(VECTOR) | KIND(SLICE))
#define TEXTS (KIND(STRING) | KIND(VIEW))
#define SEQUENCES (SLICEABLE | TEXTS)
#define FIND_PLACE(g, ...) find_place(g, (Wanted){__VA_ARGS__})

Place find_place(Generator *g, Wanted wanted);
Place whole_place(Generator *g, Variable *variable);
Place field_place(Generator *g, Place parent, uint32_t field);
Place boxed_place(Place box);
const char *index_into(Generator *g, Place sequence);
const char *range_within(Generator *g, Place sequence);
Expr read_place(Generator *g, Place place);
Expr hinted_element(Generator *g, bool is_mutable); /* a scalar */

/* integers.c */

Expr integer_literal(Generator *g, const Type *type, Wide value);
Expr any_literal(Generator *g, const Type *type);
Expr integer(Generator *g, const Type *type); /* it takes no heed of the type's range */
Expr fitted(Generator *g, Expr number, const Type *range);
Expr converted(Generator *g, Expr number, const Type *type);
const char *hidden(Generator *g, const char *number); /* the same number, of which nothing can be proved */

/* scalars.c */

Expr condition(Generator *g);
Expr floating(Generator *g, const Type *type);

/* values.c */

/* Only a scoped or open type can fail. The loans of a scoped value are left for the caller to end. */
Expr value(Generator *g, const Type *type);
Expr pure_value(Generator *g, const Type *type);
Expr any_form(Generator *g, const Type *type); /* a form that all types have; may fail */

/* matches.c */

Expr match_expression(Generator *g, const Type *type);
Expr unwrap_expression(Generator *g, const Type *type);
bool match_statement(Generator *g);
void match_place(Generator *g, Place place, void (*write_arm)(Generator *, uint32_t first_binding));

/* loans.c */

Expr lend(Generator *g, const Type *type);
Expr lend_any(Generator *g);
Expr any_closure(Generator *g);
Expr any_dyn(Generator *g);
Expr lend_place(Generator *g, Place place, bool is_mutable);
Expr lend_elements(Generator *g, Place sequence, const char *range, bool is_mutable);
const char *text_literal(Generator *g);

/* functions.c */

const Function *define_function(Generator *g, Function function);
Expr closure(Generator *g, const Type *type);
Expr owning_closure(Generator *g, const Type *type);
const Type *implementer(Generator *g, bool must_copy);
void write_entry(Generator *g);

/* calls.c */

/* A null type asks for any result or none. */
Expr direct_call(Generator *g, const Type *type);
Expr indirect_call(Generator *g, const Type *type);
Expr self_call(Generator *g, const Type *type);
Expr lending_call(Generator *g);
bool call_with_callback(Generator *g);
void call_back(Generator *g);
Expr define_and_call(Generator *g, Function function, Exprs arguments);

/* statements.c */

void statement(Generator *g);
void statements(Generator *g, uint32_t most);
void block(Generator *g, uint32_t most); /* without its braces */
bool assignment(Generator *g);
bool accumulation(Generator *g);

/* collections.c */

void push_onto(Generator *g, Place collection);
bool change_collection(Generator *g);
bool change_elements(Generator *g);
bool use_library(Generator *g);
bool guarded_access(Generator *g);
bool element_access(Generator *g);

/* loops.c */

bool any_loop(Generator *g);
void filling_loop(Generator *g, Place collection);

/* kernels.c */

bool kernel_loop(Generator *g);
bool store_element(Generator *g);
bool swap_elements(Generator *g);
const char *element_test(Generator *g);

/* buffers.c */

/* Buffers that are filled with the same noise start out equal. */
typedef struct {
    uint32_t variety, shift;
    uint32_t run_bits; /* each number stands 2^run_bits times in a row */
} Noise;

Noise any_noise(Generator *g);
void scramble(Generator *g, Place array);
Place declare_buffer(Generator *g, const Type *element, uint32_t length, Noise noise);
bool kernel_on_buffers(Generator *g);

/* twins.c */

/* If there are cursors, each arm advances one of them. */
void write_twins(Generator *g, Variable *cursor, Variable *other_cursor);
bool twin_branch(Generator *g);

/* routines.c */

bool routine_on_buffers(Generator *g);

/* observers.c */

void observe(Generator *g, Place place);
void observe_from(Generator *g, uint32_t first_variable);
