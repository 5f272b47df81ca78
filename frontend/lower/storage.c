/* Arenas, vectors and strings. Every change of a length is exact arithmetic on its SSA value. */
#include "frontend/lower/intrinsics.h"

void expand_arena_create(const Expansion *e)
{
    const Inst inst = {.op = OP_ARENA_CREATE,
                       .type = e->draft->types->region,
                       .is_failing = is_failing_allocator(e->l, e->arguments->type)};
    give(e, EMIT_INST(e->draft, inst, e->arguments[1].value));
}

static ValueId arena_allocate_elements(const Expansion *e, ValueId count, Label *failed)
{
    Draft *draft = e->draft;
    const MirType *type = mir_pointer_type(draft->types, layout_of(e->l, ok_type(e)->element));
    Site *site = new_site(e->l, SITE_ALLOCATION, e->span);
    site->subject = type_text(e->l->program->arena, ok_type(e)->element);
    const Inst inst = {.op = OP_ARENA_ALLOCATE, .type = type, .site = site};
    const ValueId data = EMIT_INST(draft, inst, e->arguments->value, count);
    branch_if(draft, TEST(draft, OP_IS_NULL, data), failed);
    return data;
}

void expand_arena_alloc(const Expansion *e)
{
    Label failed = {0};
    const ValueId data = arena_allocate_elements(e, emit_length(e->draft, 1), &failed);
    store_operand(e->l, place_behind(e->draft, data), &e->arguments[1], false);
    give_ok_or_failure(e, data, &failed, NULL);
}

void expand_arena_alloc_array(const Expansion *e)
{
    Draft *draft = e->draft;
    Label failed = {0};
    const ValueId data = arena_allocate_elements(e, e->arguments[1].value, &failed);
    const ValueId length = EMIT(draft, OP_CONVERT, draft->types->length, e->arguments[1].value);
    EMIT(draft, OP_FILL, NULL, data, e->arguments[2].value, length);
    give_ok_or_failure(e, emit_slice(draft, data, length), &failed, NULL);
}

/* A vector or a string that is being changed. */
typedef struct {
    const Expansion *e;
    Draft *draft;
    Place place;
    const Type *type;
    ValueId length; /* before the change */
    Label failed;
} Vector;

static Vector vector_at(const Expansion *e, Place place, const Type *type)
{
    return (Vector){e, e->draft, place, type, .length = place_read_field(e->draft, place, MIR_LENGTH)};
}

static Vector receiver(const Expansion *e)
{
    return vector_at(e, e->arguments->referent, e->arguments->type->element);
}

static ValueId emit_empty(const Expansion *e, const Type *type)
{
    const MirType *layout = layout_of(e->l, type);
    Site *site = new_site(e->l, SITE_ALLOCATION, e->span);
    site->subject = "vector storage";
    const ValueId data =
        emit_leaf(e->draft, (Inst){.op = OP_DANGLING,
                                   .type = layout->fields.items[MIR_DATA].type,
                                   .site = site,
                                   .is_failing = is_failing_allocator(e->l, type->allocator)});
    const ValueId zero = emit_length(e->draft, 0);
    return EMIT(e->draft, OP_AGGREGATE, layout, data, zero, zero);
}

static Vector new_vector(const Expansion *e)
{
    return vector_at(e, place_spill(e->draft, emit_empty(e, ok_type(e))), ok_type(e));
}

static ValueId sum(Draft *draft, ValueId a, ValueId b)
{
    return EMIT(draft, OP_ADD, draft->types->length, a, b);
}

static ValueId difference(Draft *draft, ValueId a, ValueId b)
{
    return EMIT(draft, OP_SUB, draft->types->length, a, b);
}

static void set_length(const Vector *v, ValueId length)
{
    place_write(v->draft, place_field(v->draft, v->place, MIR_LENGTH), length);
}

static Place element_at(const Vector *v, ValueId index)
{
    const ValueId data = place_read_field(v->draft, v->place, MIR_DATA);
    return place_behind(v->draft, emit_element(v->draft, data, index));
}

/* Goes on where there is room for `extra` more. */
static void reserve(Vector *v, ValueId extra)
{
    Draft *draft = v->draft;
    const Inst inst = {.op = OP_RESERVE,
                       .type = draft->types->boolean,
                       .site = new_site(v->e->l, SITE_GROWTH, v->e->span),
                       .is_failing = is_failing_allocator(v->e->l, v->type->allocator)};
    branch_unless(draft, EMIT_INST(draft, inst, v->place.address, v->length, extra), &v->failed);
    place_reload(draft, place_field(draft, v->place, MIR_DATA));
    place_reload(draft, place_field(draft, v->place, MIR_CAPACITY));
}

static void give_grown(Vector *v, const Operand *unstored)
{
    give_ok_or_failure(v->e, (ValueId){0}, &v->failed, unstored);
}

static void give_new(Vector *v)
{
    give_ok_or_failure(v->e, place_read(v->draft, v->place), &v->failed, NULL);
}

static void append(Vector *v, ValueId slice)
{
    Draft *draft = v->draft;
    const ValueId count = emit_extract(draft, slice, MIR_LENGTH);
    reserve(v, count);
    const ValueId end = element_at(v, v->length).address;
    EMIT(draft, OP_COPY, NULL, end, emit_extract(draft, slice, MIR_DATA), count);
    set_length(v, sum(draft, v->length, count));
}

/* Moves the elements from `from` on, so that they start at `to`. */
static void shift(const Vector *v, ValueId from, ValueId to)
{
    const ValueId target = element_at(v, to).address;
    const ValueId source = element_at(v, from).address;
    EMIT(v->draft, OP_COPY, NULL, target, source, difference(v->draft, v->length, from));
}

void expand_vector_create(const Expansion *e)
{
    give(e, emit_empty(e, e->result));
}

void expand_with_capacity(const Expansion *e)
{
    Vector v = new_vector(e);
    reserve(&v, e->arguments->value);
    give_new(&v);
}

void expand_string_from(const Expansion *e)
{
    Vector v = new_vector(e);
    append(&v, e->arguments->value);
    give_new(&v);
}

void expand_reserve(const Expansion *e)
{
    Vector v = receiver(e);
    reserve(&v, e->arguments[1].value);
    give_grown(&v, NULL);
}

void expand_push(const Expansion *e)
{
    Vector v = receiver(e);
    const ValueId one = emit_length(e->draft, 1);
    reserve(&v, one);
    store_operand(e->l, element_at(&v, v.length), &e->arguments[1], false);
    set_length(&v, sum(e->draft, v.length, one));
    give_grown(&v, &e->arguments[1]);
}

void expand_insert(const Expansion *e)
{
    Draft *draft = e->draft;
    Vector v = receiver(e);
    const ValueId at = e->arguments[1].value;
    const ValueId one = emit_length(draft, 1);
    const char *length = length_text(e->l, e->arguments->span);
    emit_index_check(e, &e->arguments[1], EMIT(draft, OP_ADD, draft->types->u64, v.length, one),
                     length ? arena_printf(e->l->program->arena, "%s + 1", length) : NULL);
    reserve(&v, one);
    shift(&v, at, sum(draft, at, one));
    store_operand(e->l, element_at(&v, at), &e->arguments[2], false);
    set_length(&v, sum(draft, v.length, one));
    give_grown(&v, &e->arguments[2]);
}

void expand_extend(const Expansion *e)
{
    Vector v = receiver(e);
    append(&v, e->arguments[1].value);
    give_grown(&v, NULL);
}

void expand_append_number(const Expansion *e)
{
    static const RuntimeCall formatters[] = {RUNTIME_FORMAT_SIGNED, RUNTIME_FORMAT_UNSIGNED,
                                             RUNTIME_FORMAT_F32, RUNTIME_FORMAT_F64};
    Draft *draft = e->draft;
    ValueId number = e->arguments[1].value;
    const RuntimeCall formatter = runtime_for_number(e, &number, formatters);
    const Place room =
        place_slot(draft, mir_array_type(draft->types, draft->types->u8, MIR_NUMBER_ROOM), NULL);
    const ValueId digits = emit_first(draft, room);
    const Inst format = {.op = OP_RUNTIME, .type = draft->types->length, .runtime = formatter};
    const ValueId count = EMIT_INST(draft, format, digits, number);
    Vector v = receiver(e);
    append(&v, emit_slice(draft, digits, count));
    give_grown(&v, NULL);
}

void expand_resize(const Expansion *e)
{
    Draft *draft = e->draft;
    Vector v = receiver(e);
    const ValueId wanted = e->arguments[1].value;
    const ValueId longer = EMIT(draft, OP_MAX, draft->types->u64, wanted, v.length);
    const ValueId extra = EMIT(draft, OP_SUB, draft->types->u64, longer, v.length);
    reserve(&v, extra);
    EMIT(draft, OP_FILL, NULL, element_at(&v, v.length).address, release(e->l, &e->arguments[2]), extra);
    set_length(&v, EMIT(draft, OP_CONVERT, draft->types->length, wanted));
    give_grown(&v, NULL);
}

void expand_pop(const Expansion *e)
{
    Draft *draft = e->draft;
    const Vector v = receiver(e);
    Label empty = {0};
    branch_unless(draft, TEST(draft, OP_LT, emit_length(draft, 0), v.length), &empty);
    const ValueId last = difference(draft, v.length, emit_length(draft, 1));
    set_length(&v, last);
    give_variant(e, VARIANT_SOME, place_read(draft, element_at(&v, last)));
    place_label(draft, &empty);
    give_variant(e, VARIANT_NULL, (ValueId){0});
}

void expand_remove(const Expansion *e)
{
    Draft *draft = e->draft;
    const Vector v = receiver(e);
    const ValueId at = e->arguments[1].value;
    emit_index_check(e, &e->arguments[1], v.length, length_text(e->l, e->arguments->span));
    const ValueId one = emit_length(draft, 1);
    const ValueId last = difference(draft, v.length, one);
    const Place gap = element_at(&v, at);
    const ValueId removed = place_read(draft, gap);
    if (e->intrinsic == INTRINSIC_VECTOR_SWAP_REMOVE)
        place_write(draft, gap, place_read(draft, element_at(&v, last)));
    else
        shift(&v, sum(draft, at, one), at);
    set_length(&v, last);
    give(e, removed);
}

static void shorten(const Vector *v, ValueId length)
{
    emit_drop_elements(v->e->l, v->place, v->type->element, length, v->length);
    set_length(v, length);
    give(v->e, (ValueId){0});
}

void expand_clear(const Expansion *e)
{
    const Vector v = receiver(e);
    shorten(&v, emit_length(e->draft, 0));
}

void expand_vector_truncate(const Expansion *e)
{
    const Vector v = receiver(e);
    shorten(&v, EMIT(e->draft, OP_MIN, e->draft->types->length, e->arguments[1].value, v.length));
}
