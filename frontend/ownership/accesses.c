/* What each statement does to places. */
#include "frontend/ownership/accesses.h"

#include "base/text.h"

const FlowPlace *borrowed_place(FlowFunction *function, const FlowValue *value)
{
    if (value->kind == VALUE_BORROW)
        return value->place;
    if (value->kind != VALUE_VIEW && value->kind != VALUE_SLICE)
        return NULL;
    const TypeKind kind = value->place->type->kind;
    return kind == TYPE_SLICE || kind == TYPE_STRING_VIEW ? flow_element(function, value->place, NULL, NULL)
                                                          : value->place;
}

static void add(Arena *arena, Accesses *accesses, AccessKind kind, const FlowPlace *place, Span span)
{
    LIST_PUSH(arena, accesses, (Access){kind, place, span, span});
}

static void add_operand(Arena *arena, Accesses *accesses, const FlowOperand *operand)
{
    if (flow_operand_is_place(operand))
        add(arena, accesses, operand->kind == OPERAND_MOVE ? ACCESS_MOVE : ACCESS_READ, operand->place,
            operand->span);
}

static void add_assignment(Arena *arena, Accesses *accesses, FlowFunction *function,
                           const FlowStatement *statement)
{
    const FlowValue *value = &statement->value;
    LIST_EACH (operand, &value->operands)
        add_operand(arena, accesses, operand);

    const FlowPlace *borrowed = borrowed_place(function, value);
    if (borrowed) {
        const AccessKind kind = statement->place->type->is_mutable ? ACCESS_BORROW_MUT : ACCESS_BORROW;
        LIST_PUSH(arena, accesses, (Access){kind, borrowed, value->span, value->place_span});
    } else if (value->place) {
        add(arena, accesses, ACCESS_READ, value->place, value->place_span);
    }
    if (statement->place)
        add(arena, accesses, ACCESS_WRITE, statement->place, statement->span);
}

static void add_statement(Arena *arena, Accesses *accesses, FlowFunction *function,
                          const FlowStatement *statement)
{
    const FlowPlace *place = statement->place;
    const Span span = statement->span;
    switch (statement->kind) {
    case FLOW_ASSIGN: add_assignment(arena, accesses, function, statement); break;
    case FLOW_CHECK_INDEX:
        if (place->base->type->kind != TYPE_ARRAY)
            add(arena, accesses, ACCESS_MEASURE, place->base, span);
        break;
    case FLOW_DROP:
    case FLOW_FREE_BOX:
        add(arena, accesses, statement->is_overwritten ? ACCESS_REPLACE : ACCESS_DROP, place, span);
        break;
    case FLOW_END: add(arena, accesses, ACCESS_END, place, span); break;
    case FLOW_INSPECT:
        add(arena, accesses, statement->is_borrow ? ACCESS_BORROW : ACCESS_READ, place, span);
        break;
    }
}

static void add_exit(Arena *arena, Accesses *accesses, const FlowFunction *function, const FlowExit *exit)
{
    switch (exit->kind) {
    case EXIT_BRANCH: add_operand(arena, accesses, &exit->condition); break;
    case EXIT_TEST: add(arena, accesses, ACCESS_READ, exit->place, exit->span); break;
    case EXIT_RETURN:
        if (function->result)
            add(arena, accesses, ACCESS_READ, function->result->place, function->function->body->block.end);
        break;
    case EXIT_UNREACHABLE:
    case EXIT_JUMP:
    case EXIT_UNWRAP_FAILED: break;
    }
}

void accesses_of_step(Arena *arena, Accesses *accesses, FlowFunction *function, const FlowBlock *block,
                      uint32_t step)
{
    accesses->count = 0;
    if (step < block->statements.count)
        add_statement(arena, accesses, function, &block->statements.items[step]);
    else
        add_exit(arena, accesses, function, &block->exit);
}

static void add_path(Text *text, const FlowPlace *place)
{
    if (!place->base) {
        text_add(text, place->root->source->name);
        return;
    }
    add_path(text, place->base);
    if (place->kind == PLACE_FIELD) {
        const Field *field = &place->base->type->nominal->fields.items[place->field];
        if (field->is_public || !field->span.file || !field->span.file->is_library)
            text_printf(text, ".%s", field->name);
    } else if (place->index)
        text_printf(text, "[%s]", place->literal ? wide_text(*place->literal).digits : "_");
}

const char *place_text(Arena *arena, const FlowPlace *place)
{
    if (!place->root->source)
        return "a temporary";
    Text text = {.arena = arena};
    text_add(&text, "'");
    add_path(&text, place);
    text_add(&text, "'");
    return text_string(&text);
}
