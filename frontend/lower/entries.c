/* Entries: the small functions whose addresses are taken, and which C calls. Each adapts its arguments and
 * passes them on. So only an entry has unknown callers, and the function behind it keeps its ghosts. */
#include "frontend/lower/lowering.h"

static const char *const entry_names[ENTRY_KIND_COUNT] = {
    [ENTRY_PLAIN] = "value",   [ENTRY_ERASED] = "erased", [ENTRY_NO_CAPTURES] = "closure",
    [ENTRY_RELAY] = "closure", [ENTRY_C] = "extern",
};

/* A box of void for a box, and a reference to void for anything else. */
static const Type *erased_holder(const Lowering *l, const Type *holder)
{
    const Type *none = type_primitive(l->types, PRIMITIVE_VOID);
    return holder->kind == TYPE_BOX ? type_box(l->types, none)
                                    : type_reference(l->types, none, holder->is_mutable);
}

static Instance *new_entry(Lowering *l, EntryKind kind, const char *name, TypeList parameters,
                           const Type *result)
{
    Instance *entry = ARENA_NEW(l->arena, Instance);
    *entry = (Instance){.kind = INSTANCE_ENTRY,
                        .entry = kind,
                        .name = arena_printf(l->program->arena, "%s<%s>", entry_names[kind], name),
                        .result = kind == ENTRY_C ? type_for_c(result) : result};
    if (kind == ENTRY_NO_CAPTURES || kind == ENTRY_RELAY)
        LIST_PUSH(l->arena, &entry->parameters, erased_holder(l, type_primitive(l->types, PRIMITIVE_VOID)));
    LIST_EACH (parameter, &parameters)
        LIST_PUSH(l->arena, &entry->parameters, kind == ENTRY_C ? type_for_c(*parameter) : *parameter);
    if (kind == ENTRY_ERASED)
        entry->parameters.items[0] = erased_holder(l, parameters.items[0]);
    return entry;
}

Instance *entry_of(Lowering *l, Instance *target, EntryKind kind)
{
    if (!target->entries[kind]) {
        target->entries[kind] = new_entry(l, kind, target->name, target->parameters, target->result);
        target->entries[kind]->target = target;
    }
    return target->entries[kind];
}

Instance *relay_of(Lowering *l, const Type *function)
{
    Instance *entry = map_get(&l->relays, &function->id, sizeof function->id);
    if (!entry) {
        entry =
            new_entry(l, ENTRY_RELAY, type_text(l->arena, function), function->arguments, function->result);
        entry->subject = function;
        map_put(&l->relays, &function->id, sizeof function->id, entry);
    }
    return entry;
}

static Operand restored(Lowering *l, const Operand *erased, const Type *type)
{
    return operand_of(l, EMIT(l->draft, OP_CAST, layout_of(l, type), erased->value), type);
}

static ValueId pass_on(Lowering *l, const Instance *entry, Operand *parameters)
{
    Instance *target = entry->target;
    Arguments arguments = {.items = parameters, .count = entry->parameters.count};
    switch (entry->entry) {
    case ENTRY_RELAY:
        parameters[0] = restored(l, parameters, entry->subject);
        return emit_indirect_call(l, NULL, &arguments, entry->result);
    case ENTRY_ERASED: parameters[0] = restored(l, parameters, target->parameters.items[0]); break;
    case ENTRY_NO_CAPTURES:
        arguments = (Arguments){.items = parameters + 1, .count = arguments.count - 1};
        break;
    case ENTRY_C:
        l->draft->builder.span = target->body->function->span;
        for (uint32_t i = 0; i < arguments.count; i++) {
            const Type *type = target->parameters.items[i];
            parameters[i] = operand_of(l, emit_from_c(l, parameters[i].value, type), type);
        }
        return emit_to_c(l, emit_call(l, target, &arguments), target->result);
    case ENTRY_PLAIN:
    case ENTRY_KIND_COUNT: break;
    }
    return emit_call(l, target, &arguments);
}

void lower_entry(Lowering *l, const Instance *entry)
{
    const ValueId result = pass_on(l, entry, emit_parameters(l, entry));
    emit_return(l, entry, NULL, entry->function->result->kind == MIR_VOID ? (ValueId){0} : result);
}
