/* Makes and frees boxes, with any allocator, and builds in them the structs that never move. */
#include "frontend/lower/intrinsics.h"

bool is_failing_allocator(const Lowering *l, const Type *allocator)
{
    return allocator && allocator->nominal == l->checked->program->failing_allocator;
}

static bool has_user_allocator(const Lowering *l, const Type *box)
{
    return box->allocator && !is_failing_allocator(l, box->allocator);
}

/* Calls `allocate`, or with a block `deallocate`. An allocator has no fields, so any value of it will do. */
static ValueId call_allocator(Lowering *l, const Type *box, ValueId block_or_none)
{
    Draft *draft = l->draft;
    const Nominal *allocator = box->allocator->nominal;
    Instance *method =
        instance_of(l, block_or_none.n ? allocator->deallocate : allocator->allocate, (TypeList){0});
    const TypeList types = method->parameters;
    const ValueId receiver =
        emit_leaf(draft, (Inst){.op = OP_AGGREGATE, .type = layout_of(l, box->allocator)});
    const ValueId size = emit_block_size(l, box->element);
    const ValueId align = emit_alignment(l, box->element);

    Operand arguments[3] = {reference_to(place_spill(draft, receiver), types.items[0]),
                            {.value = block_or_none, .type = types.items[1]}};
    arguments[types.count - 1] = operand_of(
        l, EMIT(draft, OP_AGGREGATE, layout_of(l, LIST_LAST(&types)), size, align), LIST_LAST(&types));
    return emit_call(l, method, &(Arguments){.items = arguments, .count = types.count});
}

void emit_box_free(Lowering *l, ValueId box, const Type *type)
{
    if (has_user_allocator(l, type))
        call_allocator(l, type, EMIT(l->draft, OP_EXPOSE, l->draft->types->raw, box));
    else
        EMIT(l->draft, OP_BOX_FREE, NULL, box);
}

static ValueId allocate_box(const Expansion *e, const Type *type, Label *failed)
{
    Lowering *l = e->l;
    Draft *draft = e->draft;
    if (has_user_allocator(l, type)) {
        note_user_allocation(l, type, e->span);
        const Place result = place_spill(draft, call_allocator(l, type, (ValueId){0}));
        branch_unless(draft, emit_foldable_test(draft, place_read_tag(draft, result), VARIANT_OK), failed);
        return EMIT(draft, OP_FROM_RAW, layout_of(l, type),
                    place_read(draft, place_payload(draft, result, VARIANT_OK, 0)));
    }
    Site *site = new_site(l, SITE_ALLOCATION, e->span);
    site->subject = type_text(l->program->arena, type);
    const ValueId box = emit_leaf(draft, (Inst){.op = OP_BOX_NEW,
                                                .type = layout_of(l, type),
                                                .site = site,
                                                .is_failing = is_failing_allocator(l, type->allocator)});
    branch_if(draft, TEST(draft, OP_IS_NULL, box), failed);
    return box;
}

/* The place is zeroed, which is all that an imported field needs. */
static void store_fields(Lowering *l, Place place, const Operand *literal)
{
    if (!is_pinned(literal->type))
        store_operand(l, place, literal, false);
    else if (literal->fields)
        for (uint32_t i = 0; i < literal->type->nominal->fields.count; i++)
            store_fields(l, place_field(l->draft, place, i), &literal->fields[i]);
}

static void call_placed_methods(Lowering *l, Place place, const Type *type)
{
    if (type->kind != TYPE_STRUCT)
        return;
    const TypeList fields = type_fields(l->types, type);
    for (uint32_t i = 0; is_pinned(type) && i < fields.count; i++)
        call_placed_methods(l, place_field(l->draft, place, i), fields.items[i]);
    if (type->nominal->placed)
        call_on_place(l, instance_of(l, type->nominal->placed, type->arguments), place);
}

void expand_box_create(const Expansion *e, const Operand *contents)
{
    Label failed = {0};
    const ValueId box = allocate_box(e, ok_type(e), &failed);
    const Place place = place_behind(e->draft, box);
    if (is_pinned(contents->type)) {
        EMIT(e->draft, OP_ZERO, NULL, place.address);
        store_fields(e->l, place, contents);
        call_placed_methods(e->l, place, contents->type);
    } else {
        store_operand(e->l, place, contents, true);
    }
    give_ok_or_failure(e, box, &failed, contents);
}
