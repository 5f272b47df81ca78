/* The library's functions, each expanded in place into MIR. */
#pragma once

#include "frontend/lower/lowering.h"

typedef struct {
    Lowering *l;
    Draft *draft;
    Intrinsic intrinsic;
    const Operand *arguments;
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

/* storage.c */
void expand_box_create(const Expansion *e, const Operand *contents);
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
