/* A checked program: its structs, enums, interfaces, functions and constants. */
#pragma once

#include "base/diagnostics.h"
#include "base/map.h"
#include "frontend/types/intrinsics.h"
#include "frontend/types/type.h"

typedef struct Expr Expr;
typedef struct Function Function;

/* That a type implements an interface. The arguments are that type, and then the interface's own. */
typedef struct {
    const Interface *interface;
    TypeList arguments;
} Bound;

struct TypeParameter {
    const char *name;
    uint32_t id;    /* dense */
    uint32_t index; /* into the type arguments of whatever declares it */
    bool is_copy, is_send;
    bool is_share;                      /* by its bound, or because it is `Send` and the generic shares it */
    bool is_allocator, is_region_value; /* bounds that only the library writes */
    bool has_faulty_bound;              /* so nothing is known of its methods */
    bool must_be_unscoped;              /* the generic boxes it, or makes an array or a slice of it */
    LIST(Bound) bounds;
};

typedef LIST(TypeParameter *) TypeParameters;

typedef struct {
    const char *name;
    Span span;
    const Type *type; /* in terms of the struct's parameters */
    bool is_private;
    bool is_public;
    const char *c_name; /* in an imported struct */
} Field;

typedef struct {
    const char *name;
    Span span;
    TypeList payloads; /* in terms of the enum's parameters */
} Variant;

typedef enum { NOMINAL_STRUCT, NOMINAL_ENUM, NOMINAL_OPTIONAL, NOMINAL_RESULT } NominalKind;

/* The declaration of a struct or an enum. */
struct Nominal {
    NominalKind kind;
    uint32_t id; /* its index in the program */
    const char *name;
    Span span;
    TypeParameters parameters;
    uint32_t region_count;
    LIST(Field) fields;
    LIST(Variant) variants;
    const Function *drop; /* takes `borrow mut this` and the instance's type arguments; or null */

    /* Of a closure's environment: the closure's body, which takes a reference to the environment and the
     * instance's type arguments. The fields are the captures: references, or the values themselves after
     * `move`. The body may store the loans of any capture into what a mutable capture refers to. */
    const Function *closure;

    /* Of a user allocator: its methods, which take a reference to a value with no fields. */
    const Function *allocate, *deallocate;

    const Type *tag;    /* of an enum with `@repr(u8)` or the like; else null */
    const char *c_type; /* of an imported struct, whose layout only C knows: `struct name`, or its `@ctype` */
    const Function *placed; /* its `@placed` method, or null */
    uint32_t align;         /* from `@align`, or 0 */
    bool is_repr_c;
    bool is_pinned;         /* is imported, or holds what is: it never moves */
    bool is_atomic_context; /* `@context(atomic)` */
    bool is_interior;       /* a library type that changes behind a shared reference */
    bool is_phantom;        /* a library type that holds no value of its type arguments */

    /* What an instance's properties follow from. */
    bool is_move_type; /* whatever its arguments */
    bool needs_drop;   /* likewise */
    bool *holds;       /* by parameter: whether it is held by value */
};

typedef enum {
    LOCAL_LET, /* parameters, loop variables and bindings without `var` too */
    LOCAL_VAR,
    LOCAL_USING,
} LocalKind;

typedef struct {
    uint32_t id; /* its index in the function */
    LocalKind kind;
    const char *name; /* a receiver is "this" */
    Span span;
    const Type *type;
} Local;

/* A `borrow T` or `borrow mut T` whose T may hold loans keeps two sets of them apart, also where it is a
 * value's `type_sole_reference`. Every other value has only its own. */
typedef enum { LOANS_OWN, LOANS_REFERENT } LoanSet;

/* A call passes on the loans in one set of an argument. The callee may pass on no others. Flows are complete:
 * where the referent's loans go along with the reference's own, both are listed. */
typedef struct {
    uint32_t parameter;
    LoanSet from;
    LoanSet to; /* LOANS_REFERENT only if the result, as declared, is a reference with two sets */
} ResultFlow;

/* The same, into what the reference parameter `target` refers to. A shared one is listed too, since its
 * referent may hold an interior type. What a referent holds may always be stored back into it, and that is
 * not listed. */
typedef struct {
    uint32_t parameter;
    LoanSet from;
    uint32_t target;
} StoreFlow;

typedef enum {
    FUNCTION_DEFINED,   /* has a body */
    FUNCTION_INTRINSIC, /* of the library */
    FUNCTION_REQUIRED,  /* by an interface: see `program_implementation`. If the first type argument is a
                           `dyn`, the call goes through its table */
    FUNCTION_FOREIGN,   /* `extern "C"` */
    FUNCTION_RUNTIME,   /* `extern "nova"`, in the library: the runtime's function of that `symbol` */
    FUNCTION_INDIRECT,  /* stands for one call of its first argument: a function value, or a reference to a
                           callable. It has no type parameters, and its types are in terms of the caller's */
} FunctionKind;

struct Function {
    FunctionKind kind;
    Intrinsic intrinsic;
    uint32_t id;           /* its index in the program, if it is defined */
    const char *name;      /* `push`, `drop` */
    const char *full_name; /* `Stack.push`, `u32.score`, `main` */
    Span span;             /* of its name */

    /* A struct's function has its struct's. A required one has the receiver's type, then its interface's. */
    TypeParameters type_parameters;
    bool has_receiver;
    uint32_t parameter_count; /* the first locals, from the receiver on */
    LIST(Local *) locals;
    const Type *result;

    /* These are in terms of the declared types. At a call, a parameter of type T may be given a reference
     * with two sets: LOANS_OWN then means all that the argument holds, and likewise for the result. */
    LIST(ResultFlow) result_flows;
    LIST(StoreFlow) store_flows;

    const char *symbol;       /* of a foreign, runtime or exported function; else null */
    const Function *required; /* the interface's method that it implements, or null */
    bool is_callback;         /* `@callback` */
    bool is_unsafe;
    bool is_free_of_bounds_checks, is_free_of_overflow_checks; /* `@checkfree` */
    Span extent;                                               /* of all its source */
    bool panics_at_caller; /* in the library: a panic in its own body has the position of its call */

    /* What it may do, by `@effects`, `@context`, or the type of a closure. A list is trusted on a function
     * with no body and on one of the library, and is a bound to be checked on any other. */
    Effects effects;
    bool has_effects_list;

    const Expr *body; /* an EXPR_BLOCK; `=> e` is written out as one */
};

struct Interface {
    const char *name;
    Span span;
    TypeParameters parameters; /* the receiver's type first */
    LIST(Function *) methods;
};

typedef union {
    Wide integer; /* a bool is 0 or 1 */
    double real;  /* which the type holds exactly */
} Scalar;

/* An evaluated constant. The tree names only arrays: it holds the others as literals. */
typedef struct {
    uint32_t id; /* dense */
    const char *name;
    const char *symbol; /* if it is exported */
    const Type *type;
    LIST(Scalar) values; /* an array's elements; or just one, which every element has */
} Constant;

typedef struct {
    Arena *body_arena; /* of the functions' trees and graphs, so that they can be freed early */
    Types *types;
    LIST(Nominal *) nominals;
    LIST(Function *) functions; /* those with a body, `drop` blocks, closures and loaded library code too */
    LIST(const Constant *) exported_constants;
    LIST(const char *) headers; /* from `@header` */
    LIST(Span) unsafe_code;     /* blocks and functions, outside the library */
    const Nominal *failing_allocator;
    uint32_t constant_count;
    const Function *main; /* or null */
    Map implementations;
} Program;

/* The function, never generic, that a call of a required one means, given concrete type arguments. */
const Function *program_implementation(const Program *program, const Function *required, TypeList arguments);
