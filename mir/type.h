/* The types of MIR values, with their layout. Types are unique, so equal types are equal pointers. */
#pragma once

#include "base/list.h"
#include "base/map.h"
#include "base/wide.h"

/* No length or capacity is larger. */
#define MIR_MAX_LENGTH (((Wide)1 << 48) - 1)

typedef enum {
    MIR_VOID,
    MIR_BOOL,
    MIR_INT,
    MIR_FLOAT,
    MIR_POINTER, /* to an `element`, or to the first of several; owns nothing and is never null */
    MIR_BOX,     /* owns one `element` */
    MIR_ARRAY,   /* `count` elements */
    MIR_STRUCT,
    MIR_SLICE,  /* a struct of data and length; text too */
    MIR_VECTOR, /* a struct of data, length and capacity, which owns its buffer; strings too */
    MIR_ENUM,
    MIR_ARENA, /* four words that only the runtime reads */
    MIR_RAW,   /* a raw pointer to anything: C's `void *`. It may be null */
    MIR_CODE,  /* the address of any function. That of a C function may be null */
} MirKind;

/* The fields of slices and vectors. */
enum { MIR_DATA, MIR_LENGTH, MIR_CAPACITY };

/* Where a struct comes from. */
typedef enum { ORIGIN_GENERATED, ORIGIN_DECLARED, ORIGIN_FOR_C, ORIGIN_CLOSURE } StructOrigin;

typedef struct MirType MirType;

typedef struct {
    const char *name; /* null in a variant */
    const MirType *type;
    uint64_t offset; /* from the start of the whole value; set when the type is defined */

    /* In an imported struct: the member's name in C, and the C type that it must have, as a cast writes it.
     */
    const char *c_name, *c_type;
} MirField;

typedef LIST(MirField) MirFields;

typedef struct {
    const char *name;
    MirFields fields;
} MirVariant;

typedef LIST(MirVariant) MirVariants;

struct MirType {
    MirKind kind;
    uint32_t number;  /* in order of creation */
    const char *name; /* for people; a struct's or enum's is the source's, such as `Pair<u8>` */
    uint64_t size, align;

    uint8_t bits;  /* of an integer or float */
    Wide min, max; /* of an integer or bool */
    const MirType *element;
    uint64_t count;
    MirFields fields;
    MirVariants variants;
    const MirType *tag; /* an enum's: an unsigned integer that counts variants from 0 */
    bool null_niche;    /* the enum is stored as variant 1's only field, which is null for variant 0 */

    StructOrigin origin;
    bool is_cell;     /* all of it may change behind a shared reference */
    bool is_interior; /* it is a cell, or holds one by value */

    /* It is imported from C, or holds by value something that is. Only the C compiler knows its size, its
     * alignment and its offsets: the numbers here are stand-ins. It is never a value, and never moves. */
    bool has_foreign_layout;
    const char *c_type; /* of an imported struct, as C spells it; `fields` has only those that Nova uses */
};

typedef struct {
    Arena *arena;
    Map interned;
    uint32_t count;
    LIST(const MirType *) defined; /* each after the types that it holds by value */

    const MirType *none, *boolean, *f32, *f64, *region, *raw, *code;
    const MirType *u8, *u64, *i64; /* `usize` is u64, and `isize` is i64 */

    /* A u64 that is at most MIR_MAX_LENGTH. The two mix freely as operands; giving a result this type is the
     * front end's word that the limit holds. */
    const MirType *length;
} MirTypes;

void mir_types_init(MirTypes *types, Arena *arena);

const MirType *mir_int_type(MirTypes *types, unsigned bits, bool is_signed);

/* The element of these four may be declared and not yet defined. */
const MirType *mir_pointer_type(MirTypes *types, const MirType *element);
const MirType *mir_box_type(MirTypes *types, const MirType *element);
const MirType *mir_slice_type(MirTypes *types, const MirType *element);
const MirType *mir_vector_type(MirTypes *types, const MirType *element);

const MirType *mir_array_type(MirTypes *types, const MirType *element, uint64_t count);

/* Structs and enums may reach themselves through pointers, so they are made in two steps. Whatever one holds
 * by value must be defined before it is. The layout is C's, and an empty struct takes a byte. Between the
 * steps, a struct may be given a least `align`, `is_cell` or a `c_type`, and an enum its `tag`. */
MirType *mir_declare_type(MirTypes *types, MirKind kind, const char *name);
void mir_define_struct(MirTypes *types, MirType *type, MirFields fields);
void mir_define_enum(MirTypes *types, MirType *type, MirVariants variants, bool is_optional);

static inline bool mir_is_signed(const MirType *type)
{
    return type->min < 0;
}

static inline bool mir_is_pointer_or_box(const MirType *type)
{
    return type->kind == MIR_POINTER || type->kind == MIR_BOX;
}

/* Whether proofs read its values as numbers. A bool is 0 or 1. */
static inline bool mir_is_integral(const MirType *type)
{
    return type->kind == MIR_INT || type->kind == MIR_BOOL;
}

/* Equal, but for the difference between `length` and u64, also behind a pointer. */
bool mir_types_agree(const MirType *a, const MirType *b);
