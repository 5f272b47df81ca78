/* The state of the second phase, and the steps that work on declarations. `body.h` has those for code.
 * Names are interned, so they are compared as pointers. */
#pragma once

#include "frontend/codes.h"
#include "frontend/types/attributes.h"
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
    DECLARATION_FAULTY, /* was refused, and is passed over */

    /* The rest exist only in the library. */
    DECLARATION_BUILT_IN_TYPE,
    DECLARATION_NAMESPACE,   /* `Console`, `Process`, `Ptr` */
    DECLARATION_CONSTRUCTOR, /* `Some`, `Ok`, `Err` */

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
    Attributes attributes;
    bool is_library;
    bool is_built_in; /* of the library, and declared by the compiler itself */
    bool is_reserved; /* no item may hide it */
    bool is_hosted;   /* a freestanding program may not name it */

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
    AstBlock *block;             /* of a `drop` */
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

typedef enum { IN_VALUE, IN_RESULT } TypeContext; /* in a result, a `borrow` may list parameters */

/* A field or a variant by its index, or a function. */
typedef struct {
    Span span;
    uint32_t index;
    Declaration *function;
    bool is_hidden; /* from programs */
} Member;

typedef struct {
    const void *owner;
    const char *name;
} MemberKey;

/* A type that must pass a test, once enough is known to make it. */
typedef struct {
    enum { MUST_BE_MOVABLE, MUST_ALLOCATE_BOXES, MUST_BE_BUILT_IN_ALLOCATOR } kind;
    const Type *type;
    Span span;
} Requirement;

/* A closure, or what stands for a call through a value. */
typedef struct {
    Function *function;
    bool takes_callee; /* its first parameter is the environment or the value */
} AnonymousFunction;

typedef struct {
    Arena *arena;
    Arena *scratch; /* for one step that calls no other */
    Map *names;
    CheckOptions options;
    Diagnostics *diagnostics;
    Program *program;
    Types *types;

    /* From a name to its Declaration: the program's, the library's public ones, and all the library's. */
    Map items, library, library_items;
    Map members; /* from a Nominal, an Interface or an impl's Type, and a name, to a Member */
    LIST(MemberKey) member_keys;
    Declarations declarations; /* each before its members, in source order after the library's */
    Declarations nominals;     /* by the nominal's id */
    Declarations
        library_functions; /* those with an owner: by Intrinsic, and then the members that files add */
    LIST(Requirement) requirements;
    LIST(AnonymousFunction) anonymous_functions;
    uint32_t suggestion_count;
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
const char *show(Checker *c, const Type *type);
const char *plural(uint32_t count);
const char *intern_name(Checker *c, const char *name);
const Type *primitive(const Checker *c, Primitive which);
bool is_error(const Type *type);
bool is_number(const Type *type);
bool is_sequence(const Type *type);

bool names_contain(Names names, const char *name);

Declaration *declaration_create(Checker *c, DeclarationKind kind, AstName name);
void *name_get(const Map *map, const char *name);
void name_put(Map *map, const char *name, const void *value);
/* What the name means in the current declaration, locals aside; or null. */
Declaration *find_global(const Checker *c, const char *name);
/* The same for a name that is being used, which a freestanding build may forbid. */
Declaration *use_global(Checker *c, AstName name);
/* Public or not; null if its file is not loaded. */
Declaration *find_library_item(Checker *c, const char *name);
/* A program sees only the public part of the library. */
bool is_visible(const Checker *c, const Declaration *declaration);
bool is_member_visible(const Checker *c, const void *owner, const char *name);
const Member *find_member(const Checker *c, const void *owner, const char *name);
/* Of two with one name the earlier in the source wins, and the later is an error. Returns whether this won.
 */
bool add_member(Checker *c, const void *owner, const char *name, Member member);
/* The declaration's own type parameters, as type arguments. */
TypeList identity_arguments(Checker *c, const Declaration *declaration);

/* attributes.c */

Attributes read_attributes(Checker *c, const AstAttributes *list, AttributeSite site);
void apply_attributes(Checker *c, Declaration *declaration, AttributeSite site);
bool has_attribute(const Declaration *declaration, Attribute attribute);
/* Its first argument; `fallback` if it has none or is null. */
const char *attribute_text(const AstAttribute *attribute, const char *fallback);
Effects listed_effects(Checker *c, const Attributes *attributes);

/* collect.c */

/* Makes the declaration of an item and of the functions inside it, without looking at any type. */
Declaration *declare_item(Checker *c, const AstItem *item, FunctionKind kind);
Nominal *add_nominal(Checker *c, Declaration *declaration, NominalKind kind);
void collect_file(Checker *c, const AstFile *file, bool is_hosted);

/* A bit for each file of the library. */
typedef uint64_t LibrarySet;

/* loading.c */

const AstFile *parse_library_text(Checker *c, const char *path, const char *text);
/* Collects the files of the library that are needed, and those that they need. */
void load_library(Checker *c, LibrarySet needed);

/* The files that declare any of the names. */
LibrarySet library_needed_by(const Map *names);

/* prelude.c */

void declare_built_ins(Checker *c);
/* OWNER_NONE for a type that has no functions in the library. */
IntrinsicOwner intrinsic_owner(const Type *type);
/* Makes a function with `@method` or `@member` a member of its owner. */
void add_library_member(Checker *c, Declaration *function);
/* Of two with the name, the one that takes `argument_count`. Null if there is none. */
Declaration *find_library_function(const Checker *c, IntrinsicOwner owner, const char *name,
                                   uint32_t argument_count);
Declaration *find_library_method(const Checker *c, const Type *type, const char *name);

/* suggestions.c: each gives the end of an error message, which is empty if no name is near. */

const char *suggest_name(Checker *c, const char *name, bool is_type);
const char *suggest_member(Checker *c, const Type *type, IntrinsicOwner owner, const char *name);

/* resolve_indirect.c */

const Type *resolve_reference(Checker *c, const AstType *ast, TypeContext context);
const Type *resolve_pointer(Checker *c, const AstType *ast);
const Type *resolve_function_type(Checker *c, const AstType *ast, Type shape);
const Type *resolve_dyn(Checker *c, const AstType *ast);
/* The function or callable type of that shape, if a call could tell where the result's loans come from. */
const Type *checked_signature_type(Checker *c, Type shape, Span span);
Bound bound_of_dyn(Checker *c, const Type *dyn, const Type *subject);

/* requirements.c */

void require(Checker *c, Requirement requirement);
void check_requirements(Checker *c);
bool is_built_in_allocator(const Checker *c, const Type *type);
/* The type itself, or the error type if it is one that only locals, parameters and results may have. */
const Type *refuse_if_local(Checker *c, const Type *type, Span span);

/* send.c */

bool is_send(Checker *c, const Type *type);

/* A parameter that is only `Send` passes, and from then on asks `Share` of its own arguments. Those that are
 * newly marked so are added to `marked`. */
bool require_share(Checker *c, const Type *type, TypeParameters *marked);

/* c_interface.c */

bool check_crosses_to_c(Checker *c, const Type *type, Span span);
void check_c_interface(Checker *c);

/* resolve.c */

const Type *resolve_type(Checker *c, const AstType *ast);
/* Any type at all: `void`, `CChar` and those with no size too. */
const Type *resolve_any(Checker *c, const AstType *ast, TypeContext context);
/* The type of a referent, of a box's contents or of a field, none of which need ever move. */
const Type *resolve_stored(Checker *c, const AstType *ast, TypeContext context);
const Type *require_sized(Checker *c, const Type *type, Span span);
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

void resolve_generics(Checker *c, Declaration *declaration);
/* Resolves the other types that a declaration names outside its body. */
void resolve_declaration(Checker *c, Declaration *declaration);
Local *add_local(Checker *c, Function *function, LocalKind kind, AstName name, const Type *type);
void check_main(Checker *c);

/* impls.c */

void check_impl(Checker *c, Declaration *impl);
bool is_bound_met(Checker *c, Bound bound);

/* loan_flow.c */

/* Whether its only scoped parts are string views, bare or in optionals and results. */
bool is_static_text(const Type *type);
void derive_anonymous_loan_flow(Checker *c, AnonymousFunction anonymous);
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

/* pointers.c */

void require_safety_comment(Checker *c, const Declaration *function);

/* statements.c */

void check_function_body(Checker *c, Declaration *declaration);
