/* `region-place`: the function that owns a region opens and closes it, uses it directly, and makes it the
 * current one for the calls that build and change its structure. */
#include "backend-c/apply/escape.h"

/* Turns a box-new or box-free into a call on the region in `slot`, or else on the current one. */
static void redirect(Editor *editor, ValueId value, const Placement *placement, ValueId slot)
{
    const MirFunction *original = editor->original->function;
    const Inst *inst = mir_inst(original, value);
    const bool frees = inst->op == OP_BOX_FREE;
    const MirType *box = frees ? mir_operand(original, inst, 0)->type : inst->type;
    uint32_t index = 0;
    while (placement->region_types.items[index] != box)
        index++;

    static const char *const names[2][2] = {{"region_allocate", "region_free"},
                                            {"region_take", "region_give"}};
    MirBuilder *builder = editor_before(editor, value);
    const ValueId type = emit_index(builder, index);
    const ValueId operands[] = {slot, type, emit_measure_of(builder, OP_SIZE_OF, box),
                                frees ? inst->operands.items[0] : type};
    const bool is_own = slot.n != 0;
    turn_into_call(editor, value, names[is_own][frees], operands + !is_own, 2U + is_own + frees);
}

void ask_for_region(Editor *editor, ValueId value, const Placement *placement)
{
    redirect(editor, value, placement, (ValueId){0});
}

/* `after` is the waiting block that follows the call. */
static void wrap_call(Editor *editor, ValueId call, const RegionOrder *region, ValueId slot, BlockId after)
{
    MirBuilder *builder = editor_before(editor, call);
    const BlockId before = builder->block;
    LIST_EACH (index, &region->types) {
        builder->block = before;
        const ValueId type = emit_index(builder, *index);
        const ValueId outer =
            emit_named_call(builder, builder->program->types->raw, "region_enter", OPERANDS(slot, type));
        builder->block = after;
        emit_named_call(builder, NULL, "region_leave", OPERANDS(outer, type));
    }
}

static void place_region(Application *application, const Placement *placement, const RegionOrder *region,
                         const BlockId *afters)
{
    Editor *editor = &application->editors[region->function.n];
    MirTypes *types = application->program->types;
    MirBuilder *builder = editor_before(editor, region->anchor);
    const ValueId slot = emit_room(builder, mir_array_type(types, types->u64, REGION_WORDS), "region");
    emit_named_call(builder, NULL, "region_open", OPERANDS(slot));
    LIST_EACH (index, &region->types) {
        const ValueId type = emit_index(builder, *index);
        emit_named_call(builder, NULL, "region_serve", OPERANDS(slot, type));
    }
    LIST_EACH (user, &region->users) {
        const Change change = placement->changes[region->function.n][user->n];
        if (change.is_skipped)
            continue;
        if (change.asks_for_region)
            redirect(editor, *user, placement, slot);
        else if (mir_inst(editor->original->function, *user)->op == OP_CALL)
            wrap_call(editor, *user, region, slot, afters[user - region->users.items]);
    }
    LIST_EACH (end, &region->ends)
        emit_named_call(editor_before(editor, *end), NULL, "region_close", OPERANDS(slot));
}

/* A region must be left before the next instruction's is entered, so the places for that are taken first. */
void place_regions(Application *application, const Placement *placement)
{
    Blocks *afters = ARENA_ARRAY(application->arena, Blocks, placement->regions.count);
    for (uint32_t i = 0; i < placement->regions.count; i++) {
        Editor *editor = &application->editors[placement->regions.items[i].function.n];
        LIST_EACH (user, &placement->regions.items[i].users)
            LIST_PUSH(application->arena, &afters[i], editor_before(editor, (ValueId){user->n + 1})->block);
    }
    for (uint32_t i = 0; i < placement->regions.count; i++)
        place_region(application, placement, &placement->regions.items[i], afters[i].items);
}
