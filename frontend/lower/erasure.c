/* Function values, closures and `dyn`: how a type is forgotten, and how such a value is called.
 *
 * A reference to a closure holds its code, and a reference to a `dyn` a table of its methods. A box of either
 * holds such a table, with the box's destructor after the methods. */
#include "frontend/lower/lowering.h"

static ValueId emit_code(Lowering *l, Instance *entry)
{
    declare_instance(l, entry);
    return emit_leaf(l->draft,
                     (Inst){.op = OP_FUNCTION, .type = l->draft->types->code, .callee = entry->function->id});
}

ValueId emit_function_value(Lowering *l, const Function *function, TypeList arguments, const Type *type)
{
    if (function->kind == FUNCTION_FOREIGN)
        return emit_leaf(l->draft,
                         (Inst){.op = OP_SYMBOL, .type = l->draft->types->code, .symbol = function->symbol});
    return emit_code(
        l, entry_of(l, instance_of(l, function, arguments), type->is_foreign ? ENTRY_C : ENTRY_PLAIN));
}

static uint32_t method_count(const Type *unsized)
{
    return unsized->kind == TYPE_DYN ? unsized->interface->methods.count : 1;
}

static ValueId emit_method(Lowering *l, const Type *source, const Type *unsized, uint32_t index)
{
    if (unsized->kind == TYPE_CALLABLE)
        return emit_code(
            l, entry_of(l, instance_of(l, source->nominal->closure, source->arguments), ENTRY_ERASED));
    TypeList arguments = {0};
    LIST_PUSH(l->draft->arena, &arguments, source);
    LIST_EACH (argument, &unsized->arguments)
        LIST_PUSH(l->draft->arena, &arguments, *argument);
    Instance *method = instance_of(l, unsized->interface->methods.items[index], arguments);
    return emit_code(l, entry_of(l, method, ENTRY_ERASED));
}

/* For a reference to, or a box of, a value that becomes `unsized`. */
static ValueId emit_table(Lowering *l, const Type *holder, const Type *unsized)
{
    Draft *draft = l->draft;
    Values codes = {0};
    for (uint32_t i = 0; i < method_count(unsized); i++)
        LIST_PUSH(draft->arena, &codes, emit_method(l, holder->element, unsized, i));
    if (holder->kind == TYPE_BOX)
        LIST_PUSH(draft->arena, &codes, emit_code(l, entry_of(l, destructor_of(l, holder), ENTRY_ERASED)));
    const Inst table = {.op = codes.count ? OP_TABLE : OP_DANGLING,
                        .type = mir_pointer_type(draft->types, draft->types->code)};
    return mir_emit(&draft->builder, table, codes.items, codes.count);
}

static ValueId read_table(Draft *draft, ValueId erased, uint32_t index)
{
    const ValueId table = emit_extract(draft, erased, ERASED_BEHAVIOUR);
    return place_read(draft, place_behind(draft, emit_element(draft, table, emit_length(draft, index))));
}

/* A function that is known here is entered directly. Any other is its own environment. */
static ValueId emit_closure_code(Lowering *l, const Operand *function)
{
    const Inst *code = draft_inst(l->draft, function->value);
    if (code->op == OP_FUNCTION)
        return emit_code(l, entry_of(l, l->called.items[code->callee.n]->target, ENTRY_NO_CAPTURES));
    return emit_code(l, relay_of(l, function->type));
}

ValueId emit_erasure(Lowering *l, const Operand *operand, const Type *type)
{
    const Type *source = operand->type;
    if (type->kind == TYPE_FUNCTION || is_erased(source))
        return operand->value;

    ValueId behaviour;
    if (source->kind == TYPE_FUNCTION)
        behaviour = emit_closure_code(l, operand);
    else if (type->kind == TYPE_REFERENCE && type->element->kind == TYPE_CALLABLE)
        behaviour = emit_method(l, source->element, type->element, 0);
    else
        behaviour = emit_table(l, source, type->element);
    const MirType *layout = layout_of(l, type);
    const ValueId object =
        EMIT(l->draft, OP_CAST, layout->fields.items[ERASED_OBJECT].type, release(l, operand));
    return EMIT(l->draft, OP_AGGREGATE, layout, object, behaviour);
}

ValueId emit_erased_borrow(Lowering *l, const Operand *holder, const Type *type)
{
    Draft *draft = l->draft;
    if (holder->type->kind == TYPE_REFERENCE)
        return holder->value;
    const ValueId object = place_behind(draft, emit_extract(draft, holder->value, ERASED_OBJECT)).address;
    const ValueId behaviour = type->element->kind == TYPE_CALLABLE
                                  ? read_table(draft, holder->value, 0)
                                  : emit_extract(draft, holder->value, ERASED_BEHAVIOUR);
    return EMIT(draft, OP_AGGREGATE, layout_of(l, type), object, behaviour);
}

void emit_erased_drop(Lowering *l, ValueId box, const Type *type)
{
    const ValueId destructor = read_table(l->draft, box, method_count(type->element));
    EMIT(l->draft, OP_CALL_INDIRECT, NULL, destructor, emit_extract(l->draft, box, ERASED_OBJECT));
}

static uint32_t method_index(const Interface *interface, const Function *method)
{
    uint32_t index = 0;
    while (interface->methods.items[index] != method)
        index++;
    return index;
}

ValueId emit_indirect_call(Lowering *l, const Function *method, const Arguments *arguments,
                           const Type *result)
{
    Draft *draft = l->draft;
    const Operand *callee = arguments->items;
    Values operands = {0};
    if (callee->type->kind == TYPE_FUNCTION) {
        LIST_PUSH(draft->arena, &operands, callee->value);
    } else {
        const Type *unsized = callee->type->element;
        LIST_PUSH(draft->arena, &operands,
                  unsized->kind == TYPE_DYN
                      ? read_table(draft, callee->value, method_index(unsized->interface, method))
                      : emit_extract(draft, callee->value, ERASED_BEHAVIOUR));
        LIST_PUSH(draft->arena, &operands, emit_extract(draft, callee->value, ERASED_OBJECT));
    }
    for (uint32_t i = 1; i < arguments->count; i++)
        pass_value(draft, &operands, arguments->items[i].value);
    const Inst inst = {.op = OP_CALL_INDIRECT, .type = layout_of(l, result)};
    const ValueId call = mir_emit(&draft->builder, inst, operands.items, operands.count);
    for (uint32_t i = 1; i < arguments->count; i++)
        take_back(l, arguments, i);
    return call;
}
