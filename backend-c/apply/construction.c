/* Carries out the decisions of the construction pass. A function with a destination takes it as its last
 * parameter, and returns nothing. */
#include "backend-c/apply/in_place.h"

enum { MAX_FOLLOWED_USES = 256 };

/* The order of the function's own site, if that gives it a destination. */
static const ConstructionOrder *destination_order(const Plan *plan, const MirFunction *original)
{
    LIST_EACH (value, &mir_block(original, ENTRY_BLOCK)->insts) {
        const Inst *inst = mir_inst(original, *value);
        if (inst->site && inst->site->kind == SITE_CONSTRUCTION && !inst->operands.count)
            return plan_order(plan, original->id, *value).construction;
    }
    return NULL;
}

static void take_destination(Construction *c, const ConstructionOrder *order)
{
    Editor *editor = &c->residence.editor;
    MirFunction *function = editor->builder.function;
    MirTypes *types = editor->builder.program->types;
    const char *name = mir_inst(function, order->home)->name;
    c->destination = add_last_parameter(editor, (MirParam){.name = name ? name : "result",
                                                           .type = mir_pointer_type(types, function->result),
                                                           .access = ACCESS_EXCLUSIVE});
    function->result = types->none;
    if (order->home.n)
        mir_forward(&editor->builder, order->home, c->destination);
    LIST_EACH (end, &order->returns)
        c->is_written[end->n] = true;
}

static void build_sites(Construction *c)
{
    const MirFunction *original = c->residence.editor.original->function;
    EACH_VALUE (value, original) {
        const Inst *inst = mir_inst(original, value);
        if (!inst->site || inst->site->kind != SITE_CONSTRUCTION)
            continue;
        const Order order = plan_order(c->residence.application->plan, original->id, value);
        if (order.decision != DECISION_IN_PLACE)
            continue;
        if (inst->op == OP_STORE)
            c->is_split[value.n] = true;
        else if (inst->operands.count)
            build_call_in_place(c, inst->operands.items[0], order.construction);
    }
}

static void write_values(Construction *c)
{
    Editor *editor = &c->residence.editor;
    EACH_VALUE (value, editor->original->function) {
        const Inst inst = *mir_inst(editor->builder.function, value);
        if (inst.op == OP_STORE && c->is_split[value.n]) {
            editor_before(editor, value);
            store_in_parts(c, inst.operands.items[0], inst.operands.items[1]);
            mir_delete(&editor->builder, value);
        } else if (inst.op == OP_RETURN && c->destination.n) {
            editor_before(editor, value);
            if (!c->is_written[value.n])
                store_in_parts(c, c->destination, inst.operands.items[0]);
            mir_edit(&editor->builder, value)->operands.count = 0;
        }
    }
}

/* The last instruction that may read the value, or what holds it or is a large part of it. None if that is
 * not in its block. */
static ValueId last_local_use(const Graph *graph, ValueId value, unsigned *budget)
{
    ValueId last = value;
    LIST_EACH (user, &graph->users[value.n]) {
        const Inst *inst = mir_inst(graph->function, *user);
        if (!*budget || inst->op == OP_PHI || inst->block.n != mir_inst(graph->function, value)->block.n)
            return (ValueId){0};
        --*budget;
        const bool passes_it_on =
            mir_is_constructor(inst) ||
            ((inst->op == OP_EXTRACT || inst->op == OP_PAYLOAD) && inst->type->size > MAX_READ_AT_ONCE);
        const ValueId use = passes_it_on ? last_local_use(graph, *user, budget) : *user;
        if (!use.n)
            return use;
        last = use.n > last.n ? use : last;
    }
    return last;
}

/* Results that live within one block take turns in a slot, which keeps the frame small. */
static ValueId temporary_for(Construction *c, ValueId call)
{
    Editor *editor = &c->residence.editor;
    const Inst inst = *mir_inst(editor->builder.function, call);
    unsigned budget = MAX_FOLLOWED_USES;
    const bool is_original = editor->original && call.n < editor->original->function->insts.count;
    const ValueId last = is_original ? last_local_use(editor->original, call, &budget) : (ValueId){0};
    for (Temporary *shared = c->temporaries; last.n && shared < c->temporaries + MAX_SHARED_TEMPORARIES;
         shared++) {
        if (!shared->type)
            *shared = (Temporary){.type = inst.type, .slot = add_slot(editor, inst.type, inst.name)};
        if (shared->type == inst.type && shared->last_use.n < call.n) {
            shared->last_use = last;
            return shared->slot;
        }
    }
    return add_slot(editor, inst.type, inst.name);
}

static void pass_destination(Construction *c, ValueId call, bool has_destination)
{
    Residence *residence = &c->residence;
    Editor *editor = &residence->editor;
    Inst inst = *mir_inst(editor->builder.function, call);
    const ValueId chosen = residence_of(residence, call);
    const ValueId home = chosen.n ? chosen : temporary_for(c, call);
    residence_take_over(residence, call, home);

    MirBuilder *builder = editor_before(editor, call);
    if (has_destination) {
        LIST_PUSH(builder->program->arena, &inst.operands, home);
        inst.type = NULL;
    }
    const ValueId result = mir_emit(builder, inst, inst.operands.items, inst.operands.count);
    if (!has_destination)
        MIR_OP(builder, OP_STORE, NULL, home, result);
}

void apply_construction(Application *application)
{
    Arena *arena = application->arena;
    const MirProgram *original = plan_program(application->plan);
    const uint32_t count = application->program->functions.count;
    const ConstructionOrder **destinations = ARENA_ARRAY(arena, const ConstructionOrder *, count);
    FunctionId *discarders = ARENA_ARRAY(arena, FunctionId, count);
    EACH_FUNCTION (id, original)
        destinations[id.n] = destination_order(application->plan, mir_function(original, id));

    EACH_FUNCTION (id, application->program) {
        Construction c = {.residence = residence_open(application, id), .discarders = discarders};
        const MirFunction *function = c.residence.editor.builder.function;
        if (c.residence.editor.original) {
            c.is_written = ARENA_ARRAY(arena, bool, function->insts.count);
            c.is_split = ARENA_ARRAY(arena, bool, function->insts.count);
            if (destinations[id.n])
                take_destination(&c, destinations[id.n]);
            build_sites(&c);
            write_values(&c);
        }
        const uint32_t end = function->insts.count;
        for (ValueId value = {1}; value.n < end; value.n++) {
            const Inst *inst = mir_inst(function, value);
            const bool has_destination =
                inst->op == OP_CALL && inst->callee.n < count && destinations[inst->callee.n];
            if (has_destination || residence_of(&c.residence, value).n)
                pass_destination(&c, value, has_destination);
        }
        residence_close(&c.residence);
    }
}
