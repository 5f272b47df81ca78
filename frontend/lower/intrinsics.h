/* The library's functions, each expanded in place into MIR. */
#pragma once

#include "frontend/lower/lowering.h"

typedef struct {
    Lowering *l;
    Draft *draft;
    Intrinsic intrinsic;
    TypeList types; /* its type arguments */
    const Operand *arguments;
    uint32_t argument_count;
    const Type *result;
    Span span;
    Outcomes *outcomes;
} Expansion;

/* Leaves its outcomes, of which a call that never returns has none. */
void expand_intrinsic(const Expansion *e);

/* Whether it belongs to a box, an arena, a vector or a string. */
bool manages_memory(Intrinsic intrinsic);

/* Each adds an outcome. A value that is void is none. */
void give(const Expansion *e, ValueId value);
void give_variant(const Expansion *e, uint32_t variant, ValueId payload_or_none);

/* Adds the outcome for `Ok`, and then the one for `failed`, where `unstored`, unless null, is destroyed. */
void give_ok_or_failure(const Expansion *e, ValueId payload, Label *failed, const Operand *unstored);

static inline const Type *ok_type(const Expansion *e)
{
    return e->result->arguments.items[VARIANT_OK];
}

/* A check at the call that `index < length`. */
void emit_index_check(const Expansion *e, const Operand *index, ValueId length, const char *length_text);

/* The number as the i64, u64, f32 or f64 that the runtime takes. `choices` has its calls in that order. */
RuntimeCall runtime_for_number(const Expansion *e, ValueId *number, const RuntimeCall choices[4]);

/* numbers.c */
void expand_truncate(const Expansion *e);
void expand_checked_truncate(const Expansion *e);
void expand_saturating_truncate(const Expansion *e);
void expand_checked(const Expansion *e, Op overflows, Op exact);
void expand_saturating(const Expansion *e, Op overflows, Op exact);
void expand_integer_abs(const Expansion *e);

/* pointers.c */
void expand_pointer_is_null(const Expansion *e);
void expand_pointer_step(const Expansion *e, Op step);
void expand_pointer_write(const Expansion *e);
void expand_raw_drop(const Expansion *e);
void expand_slice_from_raw(const Expansion *e);
void expand_data_pointer(const Expansion *e);

/* What the first argument points to. */
Place pointee_place(const Expansion *e);

/* Whether the first type argument is `FailingAllocator`. */
ValueId emit_is_failing(const Expansion *e);

/* boxes.c */
void expand_box_create(const Expansion *e, const Operand *contents);

/* storage.c */
void expand_arena_create(const Expansion *e);
void expand_arena_alloc(const Expansion *e);
void expand_arena_alloc_array(const Expansion *e);
void expand_vector_create(const Expansion *e);
void expand_with_capacity(const Expansion *e);
void expand_string_from(const Expansion *e);
void expand_reserve(const Expansion *e);
void expand_push(const Expansion *e);
void expand_insert(const Expansion *e);
void expand_extend(const Expansion *e);
void expand_append_number(const Expansion *e);
void expand_resize(const Expansion *e);
void expand_pop(const Expansion *e);
void expand_remove(const Expansion *e);
void expand_clear(const Expansion *e);
void expand_vector_truncate(const Expansion *e);
