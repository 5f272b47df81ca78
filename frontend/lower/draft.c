/* Emits the values, memory accesses and control flow of a draft. */
#include "frontend/lower/draft.h"

#include "frontend/lower/ssa.h"

enum {
    MAX_PATHS_OF_A_ROOT = 256,
    MAX_FOLLOWED_ENUM_SIZE = 64,
    MAX_SPLIT_SIZE = 128,
    MAX_SPLIT_FIELDS = 16,
};

static BlockId add_block(Draft *draft)
{
    LIST_PUSH(draft->arena, &draft->notes, (PathNotes){0});
    return mir_add_block(&draft->builder);
}

void draft_start(Draft *draft, MirProgram *scratch, MirFunction *function)
{
    *draft = (Draft){.builder = {.program = scratch, .function = function, .block = ENTRY_BLOCK},
                     .arena = scratch->arena,
                     .types = scratch->types};
    while (draft->notes.count < function->blocks.count)
        LIST_PUSH(draft->arena, &draft->notes, (PathNotes){0});
}

static void mark_exposed_paths(Draft *draft)
{
    bool *is_exposed = ARENA_ARRAY(draft->arena, bool, draft->builder.function->insts.count);
    LIST_EACH (start, &draft->exposed)
        for (ValueId address = *start; !is_exposed[address.n];) {
            is_exposed[address.n] = true;
            if (mir_is_inner_address(draft_inst(draft, address)))
                address = draft_inst(draft, address)->operands.items[0];
        }
    LIST_EACH (object, &draft->objects)
        object->path->is_exposed |= is_exposed[object->address.n];
}

void draft_finish(Draft *draft, bool keeps_named_slots)
{
    mark_exposed_paths(draft);
    promote_variables(draft);
    simplify_function(&draft->builder, keeps_named_slots);
}

ValueId emit_leaf(Draft *draft, Inst inst)
{
    return mir_emit(&draft->builder, inst, NULL, 0);
}

ValueId emit_length(Draft *draft, Wide length)
{
    return mir_const(&draft->builder, draft->types->length, length);
}

ValueId emit_extract(Draft *draft, ValueId aggregate, uint32_t field)
{
    const Inst *whole = draft_inst(draft, aggregate);
    if (whole->op == OP_AGGREGATE)
        return whole->operands.items[field];
    const Inst inst = {.op = OP_EXTRACT, .type = whole->type->fields.items[field].type, .field = field};
    return EMIT_INST(draft, inst, aggregate);
}

ValueId emit_variant(Draft *draft, const MirType *type, uint32_t variant, ValueId payload_or_none)
{
    const Inst inst = {.op = OP_VARIANT, .type = type, .variant = variant};
    return mir_emit(&draft->builder, inst, &payload_or_none, payload_or_none.n != 0);
}

ValueId emit_element(Draft *draft, ValueId data, ValueId index)
{
    return EMIT(draft, OP_ELEMENT, type_of(draft, data), data, index);
}

ValueId emit_slice(Draft *draft, ValueId data, ValueId length)
{
    const MirType *type = mir_slice_type(draft->types, type_of(draft, data)->element);
    return EMIT(draft, OP_AGGREGATE, type, data, length);
}

void name_value(Draft *draft, ValueId value, const char *name)
{
    Inst *inst = mir_edit(&draft->builder, value);
    if (!inst->name && inst->op != OP_CONST && inst->op != OP_FLOAT)
        inst->name = name;
}

static bool is_variable(const MirType *type)
{
    if (type->kind == MIR_ENUM)
        return type->size <= MAX_FOLLOWED_ENUM_SIZE && !type->is_interior;
    return mir_is_integral(type) || type->kind == MIR_FLOAT || type->kind == MIR_POINTER ||
           type->kind == MIR_BOX || type->kind == MIR_RAW || type->kind == MIR_CODE;
}

static Place object_at(Draft *draft, ValueId address, Path *path)
{
    const Place place = {.address = address, .path = path};
    if (path)
        LIST_PUSH(draft->arena, &draft->objects, place);
    return place;
}

static Path *add_path(Draft *draft, const MirType *type, const char *name)
{
    Path *path = ARENA_NEW(draft->arena, Path);
    *path = (Path){.type = type, .name = name, .root = path};
    if (is_variable(type))
        path->variable = ++draft->variable_count;
    return path;
}

/* A path that is refused once is refused ever after, so no access to it is noted. */
static Path *child_path(Draft *draft, Path *parent, uint32_t step)
{
    if (!parent || parent->type->is_cell)
        return NULL;
    Path **link = &parent->first_child;
    for (; *link; link = &(*link)->next_sibling)
        if ((*link)->step == step)
            return *link;
    if (parent->root->descendants == MAX_PATHS_OF_A_ROOT)
        return NULL;
    parent->root->descendants++;

    const MirField *field = step == STEP_TARGET ? NULL : &parent->type->fields.items[step];
    const char *name = parent->name;
    if (field && name)
        name = arena_printf(draft->types->arena, "%s.%s", name, field->name);
    Path *child = add_path(draft, field ? field->type : parent->type->element, name);
    child->step = step;
    child->parent = parent;
    child->root = parent->root;
    child->can_be_repointed = parent->can_be_repointed || parent->type->kind == MIR_POINTER;
    return *link = child;
}

static void note(Draft *draft, NoteKind kind, Place place, ValueId value)
{
    if (!place.path)
        return;
    const BlockId block = draft->builder.block;
    const uint32_t position = mir_block(draft->builder.function, block)->insts.count;
    LIST_PUSH(draft->arena, &draft->notes.items[block.n], (PathNote){kind, position, place, value});
}

Place place_at_root(Draft *draft, ValueId address, const char *name)
{
    const Place place = object_at(draft, address, add_path(draft, type_of(draft, address)->element, name));
    place_reload(draft, place);
    return place;
}

Place place_slot(Draft *draft, const MirType *type, const char *name)
{
    /* A slot may be used far from where it is first named, so it stands where it dominates everything. */
    const BlockId block = draft->builder.block;
    draft->builder.block = ENTRY_BLOCK;
    const ValueId slot =
        emit_leaf(draft, (Inst){.op = OP_SLOT, .type = mir_pointer_type(draft->types, type), .name = name});
    draft->builder.block = block;
    return object_at(draft, slot, add_path(draft, type, name));
}

Place place_field(Draft *draft, Place whole, uint32_t field)
{
    const MirType *type = mir_pointer_type(draft->types, place_type(draft, whole)->fields.items[field].type);
    const ValueId address =
        EMIT_INST(draft, ((Inst){.op = OP_FIELD, .type = type, .field = field}), whole.address);
    if (whole.in_enum)
        return (Place){address, whole.path, whole.in_enum + 1};
    return (Place){.address = address, .path = child_path(draft, whole.path, field)};
}

Place place_payload(Draft *draft, Place whole, uint32_t variant, uint32_t field)
{
    const MirType *type = place_type(draft, whole)->variants.items[variant].fields.items[field].type;
    const Inst inst = {.op = OP_PAYLOAD_AT,
                       .type = mir_pointer_type(draft->types, type),
                       .variant = variant,
                       .field = field};
    const ValueId address = EMIT_INST(draft, inst, whole.address);
    if (!whole.path || !whole.path->variable)
        return (Place){.address = address};
    return (Place){address, whole.path, whole.in_enum + 1};
}

Place place_behind(Draft *draft, ValueId pointer)
{
    const MirType *type = type_of(draft, pointer);
    if (type->kind == MIR_BOX)
        pointer = EMIT(draft, OP_CONTENTS, mir_pointer_type(draft->types, type->element), pointer);
    return (Place){.address = pointer};
}

Place place_target(Draft *draft, Place holder)
{
    const Place target = place_behind(draft, place_read(draft, holder));
    return holder.in_enum ? target
                          : object_at(draft, target.address, child_path(draft, holder.path, STEP_TARGET));
}

ValueId emit_first(Draft *draft, Place array)
{
    /* Elements are not followed, so nothing would tell the enum around them that they change. */
    if (array.in_enum)
        place_forget(draft, array);
    return EMIT(draft, OP_FIRST, mir_pointer_type(draft->types, place_type(draft, array)->element),
                array.address);
}

/* A small struct is read field by field, so that what is known of each goes with it. */
static bool is_read_in_parts(const MirType *type)
{
    return (type->kind == MIR_STRUCT || type->fields.count) && type->size <= MAX_SPLIT_SIZE &&
           type->fields.count <= MAX_SPLIT_FIELDS;
}

ValueId place_read(Draft *draft, Place place)
{
    const MirType *type = place_type(draft, place);
    if (place.path && !place.in_enum && is_read_in_parts(type)) {
        ValueId parts[MAX_SPLIT_FIELDS];
        for (uint32_t i = 0; i < type->fields.count; i++)
            parts[i] = place_read_field(draft, place, i);
        return mir_emit(&draft->builder, (Inst){.op = OP_AGGREGATE, .type = type}, parts, type->fields.count);
    }

    const ValueId value = EMIT(draft, OP_LOAD, type, place.address);
    if (place.in_enum) {
        note(draft, NOTE_PEEK, place, value);
    } else if (place.path && place.path->variable) {
        name_value(draft, value, place.path->name);
        note(draft, NOTE_READ, place, value);
    }
    return value;
}

ValueId place_read_field(Draft *draft, Place whole, uint32_t field)
{
    return place_read(draft, place_field(draft, whole, field));
}

ValueId place_read_tag(Draft *draft, Place place)
{
    const ValueId tag = EMIT(draft, OP_LOAD_TAG, place_type(draft, place)->tag, place.address);
    if (place.path && place.path->variable)
        note(draft, NOTE_PEEK, place, tag);
    return tag;
}

ValueId place_write(Draft *draft, Place place, ValueId value)
{
    const ValueId store = EMIT(draft, OP_STORE, NULL, place.address, value);
    place_learn(draft, place, value);
    return store;
}

Place place_spill(Draft *draft, ValueId value)
{
    const Place place = place_slot(draft, type_of(draft, value), NULL);
    place_write(draft, place, value);
    return place;
}

void place_learn(Draft *draft, Place place, ValueId value)
{
    note(draft, place.in_enum ? NOTE_FORGET : NOTE_DEFINE, place, value);
}

void place_reload(Draft *draft, Place place)
{
    place_learn(draft, place, (ValueId){0});
}

void place_forget(Draft *draft, Place place)
{
    note(draft, NOTE_FORGET, place, (ValueId){0});
}

void place_expose(Draft *draft, ValueId address)
{
    LIST_PUSH(draft->arena, &draft->exposed, address);
}

void go_to(Draft *draft, Label *label)
{
    if (!is_reachable(draft))
        return;
    if (label->header.n)
        mir_jump(&draft->builder, label->header);
    else
        LIST_PUSH(draft->arena, &label->waiting, draft->builder.block);
    draft->builder.block = (BlockId){0};
}

void branch_to(Draft *draft, ValueId condition, Label *if_true, Label *if_false)
{
    const BlockId true_edge = add_block(draft);
    const BlockId false_edge = add_block(draft);
    mir_branch(&draft->builder, condition, true_edge, false_edge);
    draft->builder.block = true_edge;
    go_to(draft, if_true);
    draft->builder.block = false_edge;
    go_to(draft, if_false);
}

void end_with(Draft *draft, Inst inst, const ValueId *operands, uint32_t count)
{
    mir_emit(&draft->builder, inst, operands, count);
    draft->builder.block = (BlockId){0};
}

void branch_unless(Draft *draft, ValueId condition, Label *otherwise)
{
    Label onward = {0};
    branch_to(draft, condition, &onward, otherwise);
    place_label(draft, &onward);
}

void branch_if(Draft *draft, ValueId condition, Label *target)
{
    Label onward = {0};
    branch_to(draft, condition, target, &onward);
    place_label(draft, &onward);
}

void panic_unless(Draft *draft, ValueId condition, PanicReason reason)
{
    Label holds = {0};
    branch_if(draft, condition, &holds);
    end_with(draft, (Inst){.op = OP_PANIC, .reason = reason}, NULL, 0);
    place_label(draft, &holds);
}

ValueId emit_foldable_test(Draft *draft, ValueId value, Wide constant)
{
    const Inst test = {.op = OP_EQ, .type = draft->types->boolean, .index = FOLDABLE_TEST};
    return EMIT_INST(draft, test, value, mir_const(&draft->builder, type_of(draft, value), constant));
}

static void join(Draft *draft, Label *label)
{
    const BlockId block = add_block(draft);
    LIST_EACH (from, &label->waiting) {
        draft->builder.block = *from;
        mir_jump(&draft->builder, block);
    }
    draft->builder.block = block;
}

void place_label(Draft *draft, Label *label)
{
    go_to(draft, label);
    if (label->waiting.count == 1)
        draft->builder.block = label->waiting.items[0];
    else if (label->waiting.count)
        join(draft, label);
}

void place_loop_label(Draft *draft, Label *label)
{
    /* All that enter the loop meet first, so that it has one edge from outside. */
    place_label(draft, label);
    if (!is_reachable(draft))
        return;
    label->header = add_block(draft);
    mir_jump(&draft->builder, label->header);
    draft->builder.block = label->header;
}

CountedLoop loop_open(Draft *draft, ValueId start, ValueId end)
{
    CountedLoop loop = {.counter = place_slot(draft, draft->types->u64, NULL)};
    place_write(draft, loop.counter, start);
    place_loop_label(draft, &loop.top);
    loop.index = place_read(draft, loop.counter);
    branch_unless(draft, TEST(draft, OP_LT, loop.index, end), &loop.exit);
    return loop;
}

void loop_close(Draft *draft, CountedLoop *loop)
{
    place_write(draft, loop->counter,
                EMIT(draft, OP_ADD, draft->types->u64, loop->index, emit_length(draft, 1)));
    go_to(draft, &loop->top);
    place_label(draft, &loop->exit);
}
