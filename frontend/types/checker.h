/* The state of the second phase, and the steps that work on declarations. `body.h` has those for code.
 * Names are interned, so they are compared as pointers. */
#pragma once

#include "frontend/codes.h"
#include "frontend/types/check.h"
#include "frontend/types/table.h"

typedef struct Declaration Declaration;
typedef struct Body Body;

typedef LIST(Declaration *) Declarations;
typedef LIST(const char *) Names;

typedef enum {
    DECLARATION_NOMINAL,
    DECLARATION_FUNCTION,
    DECLARATION_CONSTANT,
    DECLARATION_INTERFACE,
    DECLARATION_IMPL,
    DECLARATION_FAULTY, /* was refused, so its uses are passed over in silence */

    /* The rest exist only in the library. */
    DECLARATION_BUILT_IN_TYPE,
    DECLARATION_NAMESPACE,   /* `Console`, `Process` */
    DECLARATION_CONSTRUCTOR, /* `Some`, `Ok`, `Err` */
    DECLARATION_UNSUPPORTED,
} DeclarationKind;

/* A place in the source that gives type arguments to a generic declaration. */
typedef struct {
    Declaration *generic;
    TypeList arguments;
    Span span;
} Instantiation;

/* An array type, to be checked once it is known what is Copy and how large. */
typedef struct {
    const Type *type;
    Span element, length;
    bool is_refused;
} ArrayUse;

typedef enum { SEARCH_UNSEEN, SEARCH_ACTIVE, SEARCH_DONE } SearchState;

struct Declaration {
    DeclarationKind kind;
    const char *name;
    Span span;          /* of the name */
    const AstItem *ast; /* null for a `drop` block, and for much of the library */
    bool is_library;
    bool is_reserved; /* no item may hide it */

    Declaration *parent;  /* the struct, interface or impl around a function */
    Declarations members; /* the functions inside one of those */
    TypeParameters parameters;
    Names regions; /* a function's begin with its struct's */

    Nominal *nominal;
    Interface *interface;
    Function *function;
    Constant *constant;
    const Type *type;            /* of `this`, in a struct, interface or impl; or a primitive type */
    TypeKind built_in;           /* of a built-in type */
    IntrinsicOwner owner;        /* of a built-in type or a namespace: whose functions it has */
    const AstBlock *block;       /* of a `drop` */
    const Declaration *required; /* the interface's method that this function implements */

    LIST(Instantiation) instantiations; /* those written inside it */
    LIST(ArrayUse) arrays;
    bool has_runaway_instances;

    /* For the searches that order structs and enums by what they hold, and constants by what they name. */
    SearchState state;
    uint32_t nesting;
    const Expr *initialiser;
    Declarations dependencies;
    bool is_in_cycle;
};

/* A field or a variant by its index, or a function. */
typedef struct {
    Span span;
    uint32_t index;
    Declaration *function;
} Member;

typedef struct {
    Arena *arena;
    Arena *scratch; /* for one step that calls no other */
    Map *names;
    CheckOptions options;
    Diagnostics *diagnostics;
    Program *program;
    Types *types;

    Map items, library;        /* from a name to its Declaration */
    Map members;               /* from a Nominal, an Interface or an impl's Type, and a name, to a Member */
    Declarations declarations; /* each before its members, in source order after the library's */
    Declarations nominals;     /* by the nominal's id */
    Declarations intrinsics;   /* by Intrinsic */
    TypeParameters type_parameters; /* by id */
    const Nominal *optional, *result, *system_heap;
    const Type *error;

    Declaration *current; /* whose type parameters and regions are in scope */
    Body *body;
} Checker;

/* checker.c */

/* Reports an error, and returns the error type. */
const Type *refuse(Checker *c, DiagnosticCode code, Span span, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
const Type *refuse_unsupported(Checker *c, Span span, const char *what);
const char *show(Checker *c, const Type *type);
const char *plural(uint32_t count);
const char *intern_name(Checker *c, const char *name);
const Type *primitive(const Checker *c, Primitive which);
bool is_error(const Type *type);
bool is_number(const Type *type);
bool is_reference_or_slice(const Type *type);
bool names_contain(Names names, const char *name);

Declaration *declaration_create(Checker *c, DeclarationKind kind, AstName name);
void *name_get(const Map *map, const char *name);
void name_put(Map *map, const char *name, const void *value);
/* One of the package's items, or else of the library; or null. */
Declaration *find_global(const Checker *c, const char *name);
const Member *find_member(const Checker *c, const void *owner, const char *name);
/* Of two with one name the earlier in the source wins, and the later is an error. Returns whether this won.
 */
bool add_member(Checker *c, const void *owner, const char *name, Member member);
/* The declaration's own type parameters, as type arguments. */
TypeList identity_arguments(Checker *c, const Declaration *declaration);

/* collect.c */

/* Makes the declaration of an item and of the functions inside it, without looking at any type. */
Declaration *declare_item(Checker *c, const AstItem *item, bool is_library);
void collect_file(Checker *c, const AstFile *file);

/* prelude.c */

void declare_library(Checker *c);
/* OWNER_NONE for a kind of type that has no functions in the library. */
IntrinsicOwner intrinsic_owner(TypeKind kind);
/* Of two with the name, the one that takes `argument_count`. Null if there is none. */
Declaration *find_intrinsic(const Checker *c, IntrinsicOwner owner, const char *name,
                            uint32_t argument_count);
Declaration *find_library_method(const Checker *c, const Type *type, const char *name);

/* resolve.c */

const Type *resolve_type(Checker *c, const AstType *ast);
/* The same, but `void` is allowed, and a `borrow` may list parameters. */
const Type *resolve_result_type(Checker *c, const AstType *ast);
const Type *resolve_named_type(Checker *c, AstName name, AstTypes arguments);
/* The type itself, or the error type if it is too heavy to work with. */
const Type *limit_weight(Checker *c, const Type *type, Span span);
/* The interface is null after an error. */
Bound resolve_bound(Checker *c, const AstType *ast, const Type *subject);
const TypeParameter *find_type_parameter(const Checker *c, const char *name);
/* The region that a type argument names, `static` too; or null. */
const char *region_named_by(Checker *c, const AstType *ast);
/* 0 after an error. */
uint64_t resolve_array_length(Checker *c, const AstExpr *ast);
const Type *checked_array_type(Checker *c, const Type *element, uint64_t length, Span element_span,
                               Span length_span);
/* For what a box, an array or a slice holds: the type itself, or the error type if it is scoped. */
const Type *require_unscoped(Checker *c, const Type *type, Span span, const char *holder);

/* signatures.c */

/* Resolves the types that a declaration names outside its body. */
void resolve_declaration(Checker *c, Declaration *declaration);
Local *add_local(Checker *c, Function *function, LocalKind kind, AstName name, const Type *type);
void check_main(Checker *c);

/* impls.c */

void check_impl(Checker *c, Declaration *impl);
bool is_bound_met(Checker *c, Bound bound);

/* loan_flow.c */

void derive_loan_flow(Checker *c, Declaration *declaration);
void check_impl_loan_flow(Checker *c, const Declaration *declaration);

/* containment.c */

/* Refuses types of infinite size, and settles which types are Copy and which need drop. */
void check_containment(Checker *c);

/* sizes.c */

/* Checks the sizes of one instance of a declaration, and of the arrays in it. `layouts` is a cache. */
void check_sizes(Checker *c, Map *layouts, Declaration *declaration, TypeList arguments);

/* bounds.c */

void record_instantiation(Checker *c, Declaration *generic, TypeList arguments, Span span);
/* Notes that no type parameter in the type may stand for a scoped type. */
void mark_unscoped(Checker *c, const Type *type);
void check_bounds(Checker *c);

/* instances.c */

void check_instances(Checker *c);

/* constants.c */

void check_constants(Checker *c);

/* statements.c */

void check_function_body(Checker *c, Declaration *declaration);
