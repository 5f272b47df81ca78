/* The types of Nova. They are interned, so equal types are the same pointer. Regions are erased. */
#pragma once

#include "base/list.h"
#include "base/wide.h"

typedef struct Type Type;
typedef struct Types Types; /* the table that interns them */
typedef struct Nominal Nominal;
typedef struct TypeParameter TypeParameter;
typedef struct Interface Interface;

typedef LIST(const Type *) TypeList;

typedef enum {
    TYPE_ERROR, /* fits everywhere; never in a program that passed the check */
    TYPE_NEVER,
    TYPE_VOID,
    TYPE_BOOL,
    TYPE_INTEGER,
    TYPE_FLOAT,
    TYPE_STRUCT,
    TYPE_ENUM, /* optionals and results too */
    TYPE_ARRAY,
    TYPE_REFERENCE,
    TYPE_SLICE,
    TYPE_STRING_VIEW,
    TYPE_BOX,
    TYPE_VECTOR,
    TYPE_STRING,
    TYPE_ARENA,
    TYPE_PARAMETER,
    TYPE_POINTER,
    TYPE_C_CHAR,   /* only behind a pointer */
    TYPE_FUNCTION, /* a code address, of Nova or of C */

    /* These have no size, and stand only behind a reference or in a box, which is then two words. A place may
     * have one as its type, but is only ever borrowed. */
    TYPE_DYN,
    TYPE_CALLABLE, /* `dyn fn`. `borrow fn` is a reference to one, and `borrow mut fn` to a `dyn mut fn` */
} TypeKind;

typedef enum { EFFECT_SLEEP = 1, EFFECT_ALLOC = 2, EFFECTS_ALL = 3 } Effect;
typedef uint8_t Effects; /* a set of them */

/* clang-format off */
#define PRIMITIVES(X) /* name, text, kind, bits, is signed */ \
    X(ERROR, "{error}", ERROR, 0, false) \
    X(NEVER, "{never}", NEVER, 0, false) \
    X(VOID,  "void",  VOID,    0,  false) \
    X(BOOL,  "bool",  BOOL,    8,  false) \
    X(I8,    "i8",    INTEGER, 8,  true) \
    X(I16,   "i16",   INTEGER, 16, true) \
    X(I32,   "i32",   INTEGER, 32, true) \
    X(I64,   "i64",   INTEGER, 64, true) \
    X(ISIZE, "isize", INTEGER, 64, true) \
    X(U8,    "u8",    INTEGER, 8,  false) \
    X(U16,   "u16",   INTEGER, 16, false) \
    X(U32,   "u32",   INTEGER, 32, false) \
    X(U64,   "u64",   INTEGER, 64, false) \
    X(USIZE, "usize", INTEGER, 64, false) \
    X(F32,   "f32",   FLOAT,   32, true) \
    X(F64,   "f64",   FLOAT,   64, true) \
    X(STRING_VIEW, "StringView", STRING_VIEW, 0, false) \
    X(STRING,      "String",     STRING,      0, false) \
    X(ARENA,       "Arena",      ARENA,       0, false) \
    X(C_CHAR,      "CChar",      C_CHAR,      8, false)
/* clang-format on */

#define X(name, text, kind, bits, is_signed) PRIMITIVE_##name,
typedef enum { PRIMITIVES(X) PRIMITIVE_COUNT } Primitive;
#undef X

/* The variants of `T?` and of `Result<T, E>`, in tag order. */
enum { VARIANT_NULL, VARIANT_SOME };
enum { VARIANT_OK, VARIANT_ERR };

struct Type {
    TypeKind kind;
    uint32_t id; /* dense, in order of creation: an index for side tables */

    const char *name;       /* of a primitive */
    const Type *element;    /* the referent, contents or element; `u8` for text */
    uint64_t length;        /* array */
    const Nominal *nominal; /* struct, enum */
    TypeList arguments;     /* struct, enum, dyn; the parameters of a function or a callable */
    const Type *allocator;  /* box, vector, string; null for `SystemHeap`. A scoped one makes a `PoolBox` */
    const Type *pointee;    /* pointer */
    const Type *result;     /* function, callable */
    const Interface *interface;     /* dyn */
    const TypeParameter *parameter; /* parameter */
    uint32_t bits;                  /* integer, float */
    bool is_signed;                 /* integer; true of floats */
    bool is_mutable;                /* reference, slice */
    bool can_write;                 /* `*mut T`, `dyn mut fn` */
    bool is_foreign;                /* `extern "C" fn` */
    bool is_send;                   /* dyn, callable */
    Effects effects;                /* that a call of a function or a callable may have */

    bool is_copy;
    bool needs_drop;
    bool is_scoped;      /* whatever its type parameters stand for */
    bool may_hold_loans; /* is scoped, or mentions a type parameter that could stand for a scoped type */
    bool is_generic;     /* mentions a type parameter */
    uint32_t weight;     /* how many names it takes to write, up to a ceiling */
};

const Type *type_primitive(const Types *types, Primitive primitive);

/* A constructor that is given the error type returns it. */
const Type *type_reference(Types *types, const Type *referent, bool is_mutable);
const Type *type_slice(Types *types, const Type *element, bool is_mutable);
const Type *type_array(Types *types, const Type *element, uint64_t length);
const Type *type_box(Types *types, const Type *contents);
const Type *type_optional(Types *types, const Type *payload);
const Type *type_instance(Types *types, const Nominal *nominal, TypeList arguments);
const Type *type_parameter(Types *types, const TypeParameter *parameter);
const Type *type_pointer(Types *types, const Type *pointee, bool can_write);

/* Replaces each type parameter by the argument at its index. With no arguments, nothing changes. */
const Type *type_substitute(Types *types, const Type *type, TypeList arguments);
TypeList type_list_substitute(Types *types, TypeList list, TypeList arguments);

/* The types of a struct instance's fields, or of one variant's payloads, in order. The `Ok` of a
 * `Result<void, E>` has none. Names, and the number of variants, are in `type->nominal`. */
TypeList type_fields(Types *types, const Type *type);
TypeList type_payloads(Types *types, const Type *type, uint32_t variant);

/* Whether destroying a value could use a loan that it holds: a `drop` block, or a type parameter, is in
 * reach of one. False for `Vector<StringView>`. */
bool type_drop_reads_loans(Types *types, const Type *type);

bool type_is_optional(const Type *type);
bool type_is_result(const Type *type);
bool type_is_unsized(const Type *type);

/* An address, a handle, or what stands behind `dyn`, holds no value of the types that it names. */
bool type_holds_parts(const Type *type);

/* The reference that a value is, or holds as the payload of optionals and results in which nothing else may
 * hold loans; else null. Loans are followed through such a value as through the reference itself. */
const Type *type_sole_reference(const Type *type);

/* The bounds of an integer type. */
Wide type_minimum(const Type *type);
Wide type_maximum(const Type *type);

/* As a program writes it. Text past a few hundred bytes is cut short, so it is not a unique name. */
const char *type_text(Arena *arena, const Type *type);

static inline bool is_reference_or_slice(const Type *type)
{
    return type->kind == TYPE_REFERENCE || type->kind == TYPE_SLICE;
}
