/* Writes a type as a program does. */
#include "frontend/types/declarations.h"

#include "base/text.h"

#include <inttypes.h>
#include <string.h>

enum { MAX_TEXT_BYTES = 300 };

static void write_type(Text *text, const Type *type);

static void write_between(Text *text, const char *before, const Type *type, const char *after)
{
    text_add(text, before);
    write_type(text, type);
    text_add(text, after);
}

static void write_list(Text *text, const char *open, TypeList types, const char *close)
{
    for (uint32_t i = 0; i < types.count; i++)
        write_between(text, i ? ", " : open, types.items[i], i + 1 < types.count ? "" : close);
}

static void write_named(Text *text, const char *name, const Type *type)
{
    TypeList arguments = type->arguments;
    const Nominal *last = type->nominal && arguments.count ? LIST_LAST(&arguments)->nominal : NULL;
    if (last && LIST_LAST(&type->nominal->parameters)->is_allocator && strcmp(last->name, "SystemHeap") == 0)
        arguments.count--;
    text_add(text, name);
    write_list(text, "<", arguments, ">");
}

static void write_container(Text *text, const char *open, const Type *type)
{
    bool is_pooled = type->allocator && type->allocator->is_scoped;
    write_between(text, is_pooled ? "PoolBox<" : open, type->element, "");
    if (type->allocator && !is_pooled)
        write_between(text, ", ", type->allocator, "");
    text_add(text, ">");
}

static void write_signature(Text *text, const Type *type)
{
    static const char *const lists[] = {"@effects() ", "@effects(sleep) ", "@effects(alloc) ", ""};
    text_printf(text, "%s%sfn(", type->is_foreign ? "extern \"C\" " : "", lists[type->effects]);
    write_list(text, "", type->arguments, "");
    text_add(text, ")");
    if (type->result->kind != TYPE_VOID)
        write_between(text, " -> ", type->result, "");
}

static void write_referent(Text *text, const char *prefix, const Type *referent)
{
    bool is_grouped = type_is_optional(referent);
    text_add(text, prefix);
    write_between(text, is_grouped ? "(" : "", referent, is_grouped ? ")" : "");
}

static void write_reference(Text *text, const Type *type)
{
    const char *prefix = type->is_mutable ? "borrow mut " : "borrow ";
    const Type *referent = type->element;
    if (referent->kind != TYPE_CALLABLE || referent->can_write != type->is_mutable || referent->is_send) {
        write_referent(text, prefix, referent);
        return;
    }
    text_add(text, prefix);
    write_signature(text, referent);
}

static void write_unsized(Text *text, const Type *type)
{
    text_add(text, type->can_write ? "dyn mut " : "dyn ");
    if (type->interface)
        write_named(text, type->interface->name, type);
    else
        write_signature(text, type);
    text_add(text, type->is_send ? " + Send" : "");
}

static void write_type(Text *text, const Type *type)
{
    if (text->size > MAX_TEXT_BYTES)
        return;
    switch (type->kind) {
    case TYPE_STRUCT:
    case TYPE_ENUM:
        if (type_is_optional(type))
            write_between(text, "", type->arguments.items[0], "?");
        else
            write_named(text, type->nominal->name, type);
        break;
    case TYPE_POINTER: write_referent(text, type->can_write ? "*mut " : "*", type->pointee); break;
    case TYPE_FUNCTION: write_signature(text, type); break;
    case TYPE_DYN:
    case TYPE_CALLABLE: write_unsized(text, type); break;
    case TYPE_STRING:
        text_add(text, type->name);
        if (type->allocator)
            write_between(text, "<", type->allocator, ">");
        break;
    case TYPE_ARRAY:
        write_between(text, "[", type->element, "; ");
        text_printf(text, "%" PRIu64 "]", type->length);
        break;
    case TYPE_REFERENCE: write_reference(text, type); break;
    case TYPE_SLICE:
        write_between(text, type->is_mutable ? "SliceMut<" : "Slice<", type->element, ">");
        break;
    case TYPE_BOX: write_container(text, "Box<", type); break;
    case TYPE_VECTOR: write_container(text, "Vector<", type); break;
    case TYPE_PARAMETER: text_add(text, type->parameter->name); break;
    default: text_add(text, type->name); break;
    }
}

const char *type_text(Arena *arena, const Type *type)
{
    Text text = {.arena = arena};
    write_type(&text, type);
    if (text.size <= MAX_TEXT_BYTES)
        return text_string(&text);
    return arena_printf(arena, "%.*s...", MAX_TEXT_BYTES, text_string(&text));
}
