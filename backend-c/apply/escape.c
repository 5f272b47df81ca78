/* Carries out the decisions of the escape pass, and what follows from them for the program's frees. */
#include "backend-c/apply/escape.h"

void turn_into_call(Editor *editor, ValueId value, const char *name, const ValueId *operands, uint32_t count)
{
    Inst *inst = mir_edit(&editor->builder, value);
    inst->op = OP_RUNTIME;
    inst->site = NULL;
    inst->runtime = RUNTIME_NAMED;
    inst->symbol = name;
    inst->operands =
        (Values){ARENA_COPY(editor->builder.program->arena, ValueId, operands, count), count, count};
}

ValueId emit_named_call(MirBuilder *builder, const MirType *type, const char *name, const ValueId *operands,
                        uint32_t count)
{
    return mir_emit(builder, (Inst){.op = OP_RUNTIME, .type = type, .runtime = RUNTIME_NAMED, .symbol = name},
                    operands, count);
}

ValueId emit_index(MirBuilder *builder, uint32_t index)
{
    return mir_const(builder, builder->program->types->u64, index);
}

ValueId emit_room(MirBuilder *builder, const MirType *type, const char *name)
{
    builder->function->has_placed_memory = true;
    return mir_emit(
        builder, (Inst){.op = OP_SLOT, .type = mir_pointer_type(builder->program->types, type), .name = name},
        NULL, 0);
}

ValueId emit_measure_of(MirBuilder *builder, Op op, const MirType *box)
{
    return mir_emit(builder, (Inst){.op = op, .type = builder->program->types->u64, .measured = box->element},
                    NULL, 0);
}

void assume_allocated(Editor *editor, ValueId box)
{
    LIST_EACH (user, &editor->original->users[box.n]) {
        Inst *inst = mir_edit(&editor->builder, *user);
        if (inst->op == OP_IS_NULL)
            *inst = (Inst){.op = OP_CONST, .block = inst->block, .type = inst->type, .integer = false};
    }
}

static void edit_site(Application *application, Editor *editor, ValueId site, Order order)
{
    (void)application;
    const bool is_box = mir_inst(editor->original->function, site)->op == OP_BOX_NEW;
    if (order.decision == DECISION_SCALAR_REPLACE)
        replace_by_scalars(editor, site, order.escape->store);
    else if (order.decision == DECISION_STACK_PROMOTE && is_box)
        promote_box(editor, site, order.escape);
    else if (order.decision == DECISION_STACK_PROMOTE)
        promote_vector(editor, site, order.escape);
    else if (order.decision == DECISION_HEAPIFY)
        give_small_buffer(editor, site);
    else if (order.decision == DECISION_ARENA_PLACE) /* only one that has a site is a call */
        mir_edit(&editor->builder, site)->site = NULL;
}

static void make_change(Editor *editor, ValueId value, Change change, const Placement *placement)
{
    const Inst inst = *mir_inst(editor->builder.function, value);
    if (change.is_skipped) {
        mir_delete(&editor->builder, value);
    } else if (change.tests_frame && inst.op == OP_BOX_FREE) {
        const MirType *box =
            mir_operand(editor->original->function, mir_inst(editor->original->function, value), 0)->type;
        const ValueId size = emit_measure_of(editor_before(editor, value), OP_SIZE_OF, box);
        turn_into_call(editor, value, "frame_free", OPERANDS(inst.operands.items[0], size));
    } else if (change.asks_for_region && inst.op != OP_RUNTIME) {
        ask_for_region(editor, value, placement);
    }
}

/* Every decision has the same one. Null if nothing was decided. */
static const Placement *placement_of(const Plan *plan)
{
    EACH_FUNCTION (id, plan_program(plan)) {
        const MirFunction *function = mir_function(plan_program(plan), id);
        EACH_VALUE (value, function) {
            const Site *site = mir_inst(function, value)->site;
            if (site && site->kind == SITE_ALLOCATION && plan_decision(plan, id, value) != DECISION_HEAP)
                return plan_order(plan, id, value).escape->placement;
        }
    }
    return NULL;
}

void apply_escape(Application *application)
{
    const MirProgram *original = plan_program(application->plan);
    const Placement *placement = placement_of(application->plan);
    if (!placement)
        return;
    apply_to_sites(application, PASS_ESCAPE, edit_site);
    apply_to_sites(application, PASS_ESCAPE, offer_room);
    place_regions(application, placement);
    EACH_FUNCTION (id, original)
        EACH_VALUE (value, mir_function(original, id))
            make_change(&application->editors[id.n], value, placement->changes[id.n][value.n], placement);
}
