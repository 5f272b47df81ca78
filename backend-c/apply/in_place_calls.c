/* `in-place`, of a call: its result gets the destination as its home. */
#include "backend-c/apply/in_place.h"

static bool computes_address(Op op)
{
    return op == OP_FIELD || op == OP_PAYLOAD_AT || op == OP_FIRST || op == OP_ELEMENT || op == OP_CONTENTS ||
           op == OP_CONST || op == OP_FORWARD;
}

/* Computes again, before the call, what comes after it. */
static ValueId emit_early(MirBuilder *builder, ValueId value, ValueId call)
{
    const Inst inst = *mir_inst(builder->function, value);
    if (value.n < call.n || !computes_address(inst.op))
        return value;
    ValueId operands[2];
    for (uint32_t i = 0; i < inst.operands.count; i++)
        operands[i] = emit_early(builder, inst.operands.items[i], call);
    return mir_emit(builder, inst, operands, inst.operands.count);
}

static ValueId emit_home(Construction *c, ValueId target, ValueId call, const Values *route)
{
    const MirFunction *original = c->residence.editor.original->function;
    for (uint32_t i = route->count - 1; i-- > 0;) {
        const ValueId part = i ? route->items[i - 1] : call;
        uint32_t index = 0;
        while (mir_inst(original, route->items[i])->operands.items[index].n != part.n)
            index++;
        target = emit_part_address(c, target, route->items[i], index);
    }
    return target;
}

/* A function that makes the call and forgets the result, which so takes no room in the caller's frame. */
static FunctionId discarder_of(Construction *c, const Inst *call)
{
    MirProgram *program = c->residence.editor.builder.program;
    const MirFunction *callee = mir_function(program, call->callee);
    if (c->discarders[callee->id.n].n)
        return c->discarders[callee->id.n];

    MirFunction *function =
        mir_add_function(program, arena_printf(program->arena, "discard<%s>", callee->name), (Span){0});
    function->is_cold = true;
    MirBuilder builder = {.program = program, .function = function, .block = ENTRY_BLOCK};
    Values arguments = {0};
    for (uint32_t i = 0; i < call->operands.count; i++) {
        const MirParam param = {.name = callee->params.items[i].name, .type = callee->params.items[i].type};
        LIST_PUSH(program->arena, &function->params, param);
        LIST_PUSH(program->arena, &arguments,
                  mir_emit(&builder, (Inst){.op = OP_PARAM, .type = param.type, .index = i}, NULL, 0));
    }
    mir_emit(&builder, *call, arguments.items, arguments.count);
    mir_emit(&builder, (Inst){.op = OP_RETURN}, NULL, 0);
    return c->discarders[callee->id.n] = function->id;
}

/* The call is made for its effects, and for the drop of its result. */
static void call_on_failure(Construction *c, ValueId call, const ConstructionOrder *order)
{
    Editor *editor = &c->residence.editor;
    const MirFunction *original = editor->original->function;
    Inst inst = *mir_inst(editor->builder.function, call);
    bool is_used = false;
    LIST_EACH (user, &editor->original->users[call.n])
        is_used |= user->n != order->route.items[0].n && mir_inst(original, *user)->op != OP_OUTPUT;
    if (!is_used) {
        inst.callee = discarder_of(c, &inst);
        inst.type = NULL;
    }
    MirBuilder *builder =
        editor_before(editor, mir_block(editor->builder.function, order->failure)->insts.items[0]);
    const ValueId again = mir_emit(builder, inst, inst.operands.items, inst.operands.count);
    if (is_used)
        mir_forward(builder, call, again);
    else
        mir_delete(builder, call);
}

void build_call_in_place(Construction *c, ValueId call, const ConstructionOrder *order)
{
    Editor *editor = &c->residence.editor;
    const ValueId end = LIST_LAST(&order->route);
    const Inst consumer = *mir_inst(editor->builder.function, end);
    c->is_split[end.n] = true;
    if (!order->failure.n) {
        MirBuilder *builder = editor_before(editor, call);
        const ValueId target =
            consumer.op == OP_RETURN ? c->destination : emit_early(builder, consumer.operands.items[0], call);
        residence_set(&c->residence, call, emit_home(c, target, call, &order->route));
        return;
    }
    MirBuilder *builder = editor_before(editor, end);
    const ValueId home = emit_home(c, consumer.operands.items[0], call, &order->route);
    const Inst inst = *mir_inst(builder->function, call);
    const ValueId delayed = mir_emit(builder, inst, inst.operands.items, inst.operands.count);
    residence_set(&c->residence, delayed, home);
    LIST_EACH (operand, &mir_edit(builder, order->route.items[0])->operands)
        if (operand->n == call.n)
            *operand = delayed;
    call_on_failure(c, call, order);
}
