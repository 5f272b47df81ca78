/* Lowers the statements and the control flow of a body, and those of the bodies that are inlined into it.
 *
 * Jumps are threaded as they are made. Where a value is assigned only to be tested or returned, each way of
 * making it goes straight to the code for that value. So `v.push(x)!` leaves no join and no Result. */
#include "frontend/lower/frame.h"
#include "frontend/lower/intrinsics.h"

#include <string.h>

/* How many statements and blocks a search for a value's test looks at. */
enum { MAX_LOOKAHEAD = 64 };

/* The point before a statement, or before the block's exit. */
typedef struct {
    const FlowBlock *block;
    uint32_t index;
} Point;

static void lower_blocks(Frame *frame);

static Frame open_frame(Lowering *l, const Instance *instance)
{
    const FlowFunction *body = instance->body;
    const Frame frame = {.l = l,
                         .draft = l->draft,
                         .instance = instance,
                         .uses = local_uses(l, body),
                         .bindings = ARENA_ARRAY(l->draft->arena, Binding, body->locals.count),
                         .labels = ARENA_ARRAY(l->draft->arena, Label, body->blocks.count),
                         .is_header = ARENA_ARRAY(l->draft->arena, bool, body->blocks.count)};
    for (uint32_t i = 0; i < body->locals.count; i++)
        frame.bindings[i].needs_memory =
            !is_pinned(body->locals.items[i]->place->type) &&
            (frame.uses[i].needs_memory || (l->for_debugging && body->locals.items[i]->source));
    return frame;
}

static void assign_parameters(Frame *frame, const Operand *arguments)
{
    for (uint32_t i = 0; i < frame->instance->parameters.count; i++)
        assign_place(frame, frame->instance->body->locals.items[i]->place, arguments[i], true);
}

static void inline_call(Lowering *l, const Instance *callee, const Operand *arguments, Outcomes *outcomes)
{
    const char *outer_path = l->inline_path;
    const char *outer_origin = l->origin;
    Frame frame = open_frame(l, callee);
    frame.returns = outcomes;
    assign_parameters(&frame, arguments);
    l->inline_path =
        outer_path ? arena_printf(l->program->arena, "%s/%s", outer_path, callee->name) : callee->name;
    l->origin = callee->name;
    lower_blocks(&frame);
    l->inline_path = outer_path;
    l->origin = outer_origin;
}

/* The body takes the position of its call, but for the sites of what it calls in turn. That of an index
 * method is inside the brackets. */
static void inline_at_caller(Lowering *l, const Instance *callee, const Operand *arguments,
                             Outcomes *outcomes)
{
    static const char index_method[] = "elementAt";
    const bool is_index = strncmp(callee->body->function->name, index_method, sizeof index_method - 1) == 0;
    MirBuilder *builder = &l->draft->builder;
    const Span position = is_index && arguments[1].span.file ? arguments[1].span : builder->span;
    const ValueId first = {builder->function->insts.count};
    inline_call(l, callee, arguments, outcomes);
    for (ValueId value = first; value.n < builder->function->insts.count; value.n++) {
        Inst *inst = mir_edit(builder, value);
        if (inst->site && inst->site->origin != callee->name)
            continue;
        inst->span = position;
        if (inst->site) {
            Site *site = ARENA_COPY(l->program->arena, Site, inst->site, 1);
            site->origin = l->origin;
            inst->site = site;
        }
    }
}

static void lower_direct_call(Lowering *l, Instance *callee, Arguments arguments, Outcomes *outcomes)
{
    const Function *function = callee->body->function;
    arguments.may_be_exposed = l->exposers && l->exposers[function->id];
    if (function->panics_at_caller)
        inline_at_caller(l, callee, arguments.items, outcomes);
    else if (!l->for_debugging && is_inlined(l, callee))
        inline_call(l, callee, arguments.items, outcomes);
    else
        add_outcome(l, outcomes, operand_of(l, emit_call(l, callee, &arguments), callee->result));
}

static bool leaves_nova(const Function *function, const Arguments *arguments)
{
    return function->kind == FUNCTION_FOREIGN || function->kind == FUNCTION_RUNTIME ||
           arguments->items[0].type->is_foreign;
}

static Outcomes lower_call(Frame *frame, const FlowValue *value)
{
    Lowering *l = frame->l;
    const Function *function = value->call->function;
    const TypeList types =
        type_list_substitute(l->types, value->call->type_arguments, frame->instance->arguments);
    const Type *result = function->kind == FUNCTION_INDIRECT
                             ? concrete(frame, function->result)
                             : type_substitute(l->types, function->result, types);
    const Arguments arguments = {lower_operands(frame, &value->operands), value->operands.count,
                                 value->call->lendings, .may_be_exposed = l->exposers != NULL};
    Outcomes outcomes = {0};
    if (function->kind == FUNCTION_INTRINSIC) {
        expand_intrinsic(&(Expansion){l, l->draft, function->intrinsic, types, arguments.items,
                                      arguments.count, result, value->span, &outcomes});
    } else if (is_direct(function, types)) {
        note_library_allocation(l, function, value->span);
        lower_direct_call(l, instance_of(l, function, types), arguments, &outcomes);
    } else {
        const ValueId call = leaves_nova(function, &arguments)
                                 ? emit_foreign_call(l, function, &arguments, result)
                                 : emit_indirect_call(l, function, &arguments, result);
        add_outcome(l, &outcomes, operand_of(l, call, result));
    }
    return outcomes;
}

static void lower_return(Frame *frame, Operand result)
{
    if (frame->returns)
        add_outcome(frame->l, frame->returns, result);
    else
        emit_return(frame->l, frame->instance, frame->parameters, result.value);
}

static bool does_nothing(const Frame *frame, const FlowStatement *statement)
{
    return statement->kind == FLOW_END || statement->kind == FLOW_INSPECT ||
           (statement->kind == FLOW_DROP && !concrete(frame, statement->place->type)->needs_drop);
}

/* Moves on to the next statement that does something, or to the exit. */
static const FlowStatement *skip_to_work(const Frame *frame, Point *point, uint32_t *budget)
{
    for (; point->index < point->block->statements.count; point->index++) {
        const FlowStatement *statement = &point->block->statements.items[point->index];
        if (!*budget || !does_nothing(frame, statement))
            return statement;
        --*budget;
    }
    return NULL;
}

/* Where the exit leads while `place` holds `value`, if that is settled. A condition is settled only by one of
 * several values of a temporary, so that the checks under a constant one keep their sites. */
static const FlowBlock *settled_target(const Frame *frame, const FlowExit *exit, const FlowPlace *place,
                                       const Inst *value)
{
    const bool is_choice = !place->root->source && frame->bindings[place->root->id].needs_memory;
    if (exit->kind == EXIT_TEST && exit->place == place && value->op == OP_VARIANT)
        return exit->targets[value->variant == exit->variant ? 0 : 1];
    if (exit->kind == EXIT_BRANCH && flow_operand_is_place(&exit->condition) &&
        exit->condition.place == place && is_choice && value->op == OP_CONST)
        return exit->targets[value->integer ? 0 : 1];
    return NULL;
}

/* `place` was given `value` just before `point`. If only tests of it or its return follow, takes them at
 * once. Never passes a loop's header, which keeps the graph reducible. */
static void thread_from(Frame *frame, Point point, const FlowPlace *place, Operand value)
{
    const FlowBlock *destination = NULL;
    for (uint32_t budget = MAX_LOOKAHEAD; !skip_to_work(frame, &point, &budget) && budget; budget--) {
        const FlowExit *exit = &point.block->exit;
        const FlowLocal *result = frame->instance->body->result;
        if (exit->kind == EXIT_RETURN && result && place == result->place) {
            lower_return(frame, value);
            return;
        }
        const FlowBlock *next = settled_target(frame, exit, place, draft_inst(frame->draft, value.value));
        if (next)
            destination = next;
        else if (exit->kind == EXIT_JUMP)
            next = exit->targets[0];
        if (!next || frame->is_header[next->id])
            break;
        point = (Point){next, 0};
    }
    if (destination)
        go_to(frame->draft, &frame->labels[destination->id]);
}

/* Whether the place is a temporary that the very next statement passes to a call. */
static bool is_passed_next(const Frame *frame, Point point, const FlowPlace *place)
{
    uint32_t budget = MAX_LOOKAHEAD;
    const FlowStatement *next = skip_to_work(frame, &point, &budget);
    if (place->root->source || !next || next->kind != FLOW_ASSIGN || next->value.kind != VALUE_CALL)
        return false;
    LIST_EACH (operand, &next->value.operands)
        if (operand->kind == OPERAND_MOVE && operand->place == place)
            return true;
    return false;
}

static void deliver(Frame *frame, Point after, const FlowPlace *place, Operand value)
{
    if (!place)
        return;
    const bool is_reference = is_plain_reference(value.type);
    const FlowLocal *result = frame->instance->body->result;
    assign_place(frame, place, value, is_reference && is_passed_next(frame, after, place));
    if (place->base)
        return;
    if (is_reference && result && place == result->place)
        value = read_place(frame, place);
    thread_from(frame, after, place, value);
}

/* A result goes by value, which lets the place that it comes from live at the caller's destination. */
static bool returns_place(const Frame *frame, const FlowPlace *target, const FlowPlace *source)
{
    const FlowLocal *result = frame->instance->body->result;
    return result && target == result->place && !source->root->constant;
}

static void lower_assignment(Frame *frame, const FlowStatement *statement, Point after)
{
    Draft *draft = frame->draft;
    const FlowPlace *place = statement->place;
    const FlowValue *value = &statement->value;
    if (value->span.file)
        draft->builder.span = value->span;
    if (value->kind == VALUE_USE && flow_operand_is_place(value->operands.items) &&
        !returns_place(frame, place, value->operands.items->place) &&
        copy_in_memory(frame, place, value->operands.items->place))
        return;
    if (value->kind != VALUE_CALL) {
        deliver(frame, after, place, lower_value(frame, value, concrete(frame, place->type)));
        return;
    }

    const Span span = draft->builder.span;
    const Outcomes outcomes = lower_call(frame, value);
    if (place && !place->base && outcomes.count > 1)
        frame->bindings[place->root->id].needs_memory = true;
    Label rest = {0};
    LIST_EACH (outcome, &outcomes) {
        draft->builder.block = outcome->block;
        draft->builder.span = span;
        deliver(frame, after, place, outcome->result);
        go_to(draft, &rest);
    }
    place_label(draft, &rest);
}

static void lower_index_check(Frame *frame, const FlowStatement *check)
{
    Lowering *l = frame->l;
    const ValueId index = read_index(frame, check->place);
    const Site *site = check_site(l, SITE_BOUNDS, check->span, source_text(l, check->check.index_span),
                                  length_text(l, check->check.base_span), NULL);
    EMIT_INST(frame->draft, ((Inst){.op = OP_BOUNDS, .site = site, .span = check->check.index_span}), index,
              sequence_length(frame, check->place->base));
}

static void lower_drop(Frame *frame, const FlowPlace *place)
{
    if (is_pinned(place->type) && !place->base)
        emit_drop_operand(frame->l, &frame->bindings[place->root->id].value);
    else
        emit_drop(frame->l, lower_place(frame, place), concrete(frame, place->type));
}

static void lower_box_free(Frame *frame, const FlowPlace *place)
{
    const Operand box = read_place(frame, place);
    emit_box_free(frame->l, box.value, box.type);
}

static void lower_statement(Frame *frame, const FlowStatement *statement, Point after)
{
    Draft *draft = frame->draft;
    if (does_nothing(frame, statement))
        return;
    if (statement->span.file)
        draft->builder.span = statement->span;
    switch (statement->kind) {
    case FLOW_ASSIGN: lower_assignment(frame, statement, after); break;
    case FLOW_CHECK_INDEX: lower_index_check(frame, statement); break;
    case FLOW_DROP: lower_drop(frame, statement->place); break;
    case FLOW_FREE_BOX: lower_box_free(frame, statement->place); break;
    case FLOW_END:
    case FLOW_INSPECT: break;
    }
}

static ValueId lower_condition(Frame *frame, const FlowExit *exit)
{
    if (exit->kind == EXIT_TEST)
        return emit_foldable_test(frame->draft, place_read_tag(frame->draft, lower_place(frame, exit->place)),
                                  exit->variant);
    const FlowOperand *condition = &exit->condition;
    const ValueId value = lower_operand(frame, condition).value;
    const bool is_flag = flow_operand_is_place(condition) && frame->uses[condition->place->root->id].is_flag;
    return is_flag ? emit_foldable_test(frame->draft, value, true) : value;
}

static void lower_exit(Frame *frame, const FlowExit *exit)
{
    Draft *draft = frame->draft;
    const FlowLocal *result = frame->instance->body->result;
    if (exit->span.file)
        draft->builder.span = exit->span;
    switch (exit->kind) {
    case EXIT_UNREACHABLE: end_with(draft, (Inst){.op = OP_UNREACHABLE}, NULL, 0); break;
    case EXIT_JUMP: go_to(draft, &frame->labels[exit->targets[0]->id]); break;
    case EXIT_BRANCH:
    case EXIT_TEST:
        branch_to(draft, lower_condition(frame, exit), &frame->labels[exit->targets[0]->id],
                  &frame->labels[exit->targets[1]->id]);
        break;
    case EXIT_RETURN: lower_return(frame, result ? read_place(frame, result->place) : (Operand){0}); break;
    case EXIT_UNWRAP_FAILED: {
        const PanicReason reason = type_is_optional(exit->place->type) ? PANIC_NULL : PANIC_ERR;
        end_with(draft, (Inst){.op = OP_PANIC, .reason = reason}, NULL, 0);
        break;
    }
    }
}

static void lower_blocks(Frame *frame)
{
    Draft *draft = frame->draft;
    const FlowFunction *body = frame->instance->body;
    LIST_EACH (block, &body->blocks)
        frame->is_header[(*block)->id] = is_loop_header(*block);
    LIST_EACH (entry, &body->blocks) {
        const FlowBlock *block = *entry;
        (frame->is_header[block->id] ? place_loop_label : place_label)(draft, &frame->labels[block->id]);
        for (uint32_t i = 0; i < block->statements.count && is_reachable(draft); i++)
            lower_statement(frame, &block->statements.items[i], (Point){block, i + 1});
        if (is_reachable(draft))
            lower_exit(frame, &block->exit);
    }
}

void lower_body(Lowering *l, const Instance *instance)
{
    Frame frame = open_frame(l, instance);
    const Operand *parameters = emit_parameters(l, instance);
    LIST_EACH (ghost, &instance->inputs)
        if (!is_plain_reference(parameters[ghost->parameter].type))
            frame.bindings[ghost->parameter].needs_memory = true;
    assign_parameters(&frame, parameters);

    frame.parameters = ARENA_ARRAY(l->draft->arena, Place, instance->parameters.count);
    for (uint32_t i = 0; i < instance->parameters.count; i++)
        frame.parameters[i] = is_plain_reference(parameters[i].type)
                                  ? read_place(&frame, instance->body->locals.items[i]->place).referent
                                  : frame.bindings[i].slot;
    learn_inputs(l, instance, frame.parameters);
    lower_blocks(&frame);
}
