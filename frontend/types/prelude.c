/* Declares the names that are in scope everywhere. What Nova can declare is written in Nova, and goes through
 * the parser and the same steps as a program's items. */
#include "frontend/types/checker.h"

#include "base/text.h"
#include "frontend/syntax/parse.h"

#include <assert.h>
#include <string.h>

static const char library_types[] =
    "enum Optional<T> { None, Some(T) }\n"
    "enum Result<T, E> { Ok(T), Err(E) }\n"
    "struct SystemHeap {}\n"
    "enum AllocError { OutOfMemory }\n"
    "struct SliceHalves<region r, T> { left: Slice<r, T>; right: Slice<r, T>; }\n"
    "struct SliceHalvesMut<region r, T> { left: SliceMut<r, T>; right: SliceMut<r, T>; }\n";

enum { ID_OPTIONAL, ID_RESULT, ID_SYSTEM_HEAP };

#define X(name, owner, signature) {OWNER_##owner, signature},
static const struct {
    IntrinsicOwner owner;
    const char *signature;
} intrinsics[] = {INTRINSICS(X)};
#undef X

/* Of the types that are not among the primitives. */
static const struct {
    const char *name;
    TypeKind kind;
} generic_types[] = {
    {"Box", TYPE_BOX}, {"Vector", TYPE_VECTOR}, {"Slice", TYPE_SLICE}, {"SliceMut", TYPE_SLICE}};

static const char *const unsupported_names[] = {
    "Allocator",    "Arc",
    "AtomicBool",   "AtomicU32",
    "AtomicU64",    "AtomicUSize",

    "Cpu",          "FailingAllocator",
    "File",         "FixedBufferAllocator",
    "Handle",       "IoError",
    "Layout",       "MmioPtr",
    "Mutex",        "MutexGuard",
    "PhysAddr",     "Pool",
    "PoolBox",      "Ptr",
    "Scratch",      "ScratchFrame",
    "SlotMap",      "SpawnError",
    "StableVector", "Target",
    "TcpListener",  "TcpStream",
    "Thread",       "VirtAddr",
    "Volatile",
};

IntrinsicOwner intrinsic_owner(TypeKind kind)
{
    switch (kind) {
    case TYPE_INTEGER: return OWNER_INTEGER;
    case TYPE_FLOAT: return OWNER_FLOAT;
    case TYPE_BOX: return OWNER_BOX;
    case TYPE_ARENA: return OWNER_ARENA;
    case TYPE_SLICE: return OWNER_SLICE;
    case TYPE_STRING_VIEW: return OWNER_STRING_VIEW;
    case TYPE_VECTOR: return OWNER_VECTOR;
    case TYPE_STRING: return OWNER_STRING;
    default: return OWNER_NONE;
    }
}

static Declaration *declare_name(Checker *c, DeclarationKind kind, const char *name, bool is_reserved)
{
    Declaration *declaration = declaration_create(c, kind, (AstName){.text = intern_name(c, name)});
    declaration->is_reserved = is_reserved;
    name_put(&c->library, declaration->name, declaration);
    return declaration;
}

static Declaration *declare_built_in_type(Checker *c, const char *name, TypeKind kind)
{
    Declaration *declaration = declare_name(c, DECLARATION_BUILT_IN_TYPE, name, true);
    declaration->built_in = kind;
    declaration->owner = intrinsic_owner(kind);
    return declaration;
}

static void declare_built_in_names(Checker *c)
{
    for (Primitive which = PRIMITIVE_VOID; which < PRIMITIVE_COUNT; which++) {
        const Type *type = primitive(c, which);
        declare_built_in_type(c, type->name, type->kind)->type = type;
    }
    for (size_t i = 0; i < COUNT_OF(generic_types); i++)
        declare_built_in_type(c, generic_types[i].name, generic_types[i].kind);
    for (size_t i = 0; i < COUNT_OF(unsupported_names); i++)
        declare_name(c, DECLARATION_UNSUPPORTED, unsupported_names[i], true);
    declare_name(c, DECLARATION_UNSUPPORTED, "HashMap", false);
    declare_name(c, DECLARATION_NAMESPACE, "Console", false)->owner = OWNER_CONSOLE;
    declare_name(c, DECLARATION_NAMESPACE, "Process", false)->owner = OWNER_PROCESS;
    declare_name(c, DECLARATION_CONSTRUCTOR, "Some", false);
    declare_name(c, DECLARATION_CONSTRUCTOR, "Ok", true);
    declare_name(c, DECLARATION_CONSTRUCTOR, "Err", true);
}

static const AstFile *parse_library(Checker *c)
{
    Text text = {.arena = c->arena};
    text_add(&text, library_types);
    for (size_t i = 0; i < COUNT_OF(intrinsics); i++)
        text_printf(&text, "fn %s {}\n", intrinsics[i].signature);
    const SourceFile *source = source_create(c->arena, "<library>", text_string(&text), text.size);
    return parse_file(c->arena, c->names, source, c->diagnostics);
}

static void declare_library_item(Checker *c, const AstItem *item)
{
    Declaration *declaration = declare_item(c, item, true);
    if (declaration->function) {
        declaration->function->intrinsic = (Intrinsic)c->intrinsics.count;
        declaration->owner = intrinsics[c->intrinsics.count].owner;
        LIST_PUSH(c->arena, &c->intrinsics, declaration);
        if (declaration->owner == OWNER_NONE)
            name_put(&c->library, declaration->name, declaration);
    } else if (declaration->nominal->id != ID_OPTIONAL) {
        declaration->is_reserved = true;
        name_put(&c->library, declaration->name, declaration);
    }
}

void declare_library(Checker *c)
{
    uint32_t errors_before = c->diagnostics->errors.count;
    declare_built_in_names(c);
    const AstFile *file = parse_library(c);
    LIST_EACH (item, &file->items)
        declare_library_item(c, *item);

    Nominal **nominals = c->program->nominals.items;
    nominals[ID_OPTIONAL]->kind = NOMINAL_OPTIONAL;
    nominals[ID_RESULT]->kind = NOMINAL_RESULT;
    types_set_optional(c->types, nominals[ID_OPTIONAL]);
    c->optional = nominals[ID_OPTIONAL];
    c->result = nominals[ID_RESULT];
    c->system_heap = nominals[ID_SYSTEM_HEAP];

    LIST_EACH (declaration, &c->declarations) {
        (*declaration)->is_library = true;
        resolve_declaration(c, *declaration);
    }
    nominals[ID_OPTIONAL]->variants.items[VARIANT_NULL].name = "null";
    c->intrinsics.items[INTRINSIC_PANIC]->function->result = primitive(c, PRIMITIVE_NEVER);
    c->intrinsics.items[INTRINSIC_EXIT]->function->result = primitive(c, PRIMITIVE_NEVER);
    assert(c->diagnostics->errors.count == errors_before);
}

Declaration *find_intrinsic(const Checker *c, IntrinsicOwner owner, const char *name, uint32_t argument_count)
{
    Declaration *found = NULL;
    LIST_EACH (each, &c->intrinsics) {
        Declaration *candidate = *each;
        if (candidate->name == name && candidate->owner == owner &&
            (!found || candidate->function->parameter_count == argument_count))
            found = candidate;
    }
    return found;
}

Declaration *find_library_method(const Checker *c, const Type *type, const char *name)
{
    IntrinsicOwner owner = intrinsic_owner(type->kind);
    if (owner == OWNER_NONE)
        return NULL;
    Declaration *found = find_intrinsic(c, owner, name, 0);
    if (!found && (owner == OWNER_VECTOR || owner == OWNER_STRING))
        found = find_intrinsic(c, owner == OWNER_VECTOR ? OWNER_SLICE : OWNER_STRING_VIEW, name, 0);
    return found && found->function->has_receiver ? found : NULL;
}
