/* Declares the names that are in scope everywhere. What Nova can declare is written in Nova, and goes through
 * the parser and the same steps as a program's items. */
#include "frontend/types/checker.h"

#include "base/text.h"

#include <assert.h>
#include <string.h>

static const char library_types[] =
    "enum Optional<T> { None, Some(T) }\n"
    "enum Result<T, E> { Ok(T), Err(E) }\n"
    "struct SystemHeap {}\n"
    "struct FailingAllocator {}\n"
    "enum AllocError { OutOfMemory }\n"
    "struct SliceHalves<region r, T> { public left: Slice<r, T>; public right: Slice<r, T>; }\n"
    "struct SliceHalvesMut<region r, T> { public left: SliceMut<r, T>; public right: SliceMut<r, T>; }\n";

enum { ID_OPTIONAL, ID_RESULT, ID_SYSTEM_HEAP, ID_FAILING_ALLOCATOR };

#define X(name, owner, signature) {OWNER_##owner, signature},
static const struct {
    IntrinsicOwner owner;
    const char *signature;
} intrinsics[] = {INTRINSICS(X)};
#undef X

static const struct {
    const char *name;
    TypeKind kind;
    IntrinsicOwner owner;
} generic_types[] = {
    {"Box", TYPE_BOX, OWNER_BOX},
    {"PoolBox", TYPE_BOX, OWNER_NONE},
    {"Vector", TYPE_VECTOR, OWNER_VECTOR},
    {"Slice", TYPE_SLICE, OWNER_SLICE},
    {"SliceMut", TYPE_SLICE, OWNER_SLICE_MUT},
};

static const char *const hosted_names[] = {"Console", "Process", "SystemHeap", "FailingAllocator",
                                           "Vector",  "String",  "Arena",      "PoolBox"};

IntrinsicOwner intrinsic_owner(const Type *type)
{
    switch (type->kind) {
    case TYPE_INTEGER: return OWNER_INTEGER;
    case TYPE_FLOAT: return OWNER_FLOAT;
    case TYPE_ARENA: return OWNER_ARENA;
    case TYPE_SLICE: return OWNER_SLICE;
    case TYPE_STRING_VIEW: return OWNER_STRING_VIEW;
    case TYPE_VECTOR: return OWNER_VECTOR;
    case TYPE_STRING: return OWNER_STRING;
    default: return type->pointee || type->is_foreign ? OWNER_POINTER : OWNER_NONE;
    }
}

static Declaration *declare_name(Checker *c, DeclarationKind kind, const char *name, bool is_reserved)
{
    Declaration *declaration = declaration_create(c, kind, (AstName){.text = intern_name(c, name)});
    declaration->is_reserved = is_reserved;
    name_put(&c->library, declaration->name, declaration);
    return declaration;
}

static Declaration *declare_built_in_type(Checker *c, const char *name, TypeKind kind, IntrinsicOwner owner)
{
    Declaration *declaration = declare_name(c, DECLARATION_BUILT_IN_TYPE, name, true);
    declaration->built_in = kind;
    declaration->owner = owner;
    return declaration;
}

static void declare_built_in_names(Checker *c)
{
    for (Primitive which = PRIMITIVE_VOID; which < PRIMITIVE_COUNT; which++) {
        const Type *type = primitive(c, which);
        declare_built_in_type(c, type->name, type->kind, intrinsic_owner(type))->type = type;
    }
    for (size_t i = 0; i < COUNT_OF(generic_types); i++)
        declare_built_in_type(c, generic_types[i].name, generic_types[i].kind, generic_types[i].owner);
    declare_name(c, DECLARATION_NAMESPACE, "Console", false)->owner = OWNER_CONSOLE;
    declare_name(c, DECLARATION_NAMESPACE, "Process", false)->owner = OWNER_PROCESS;
    declare_name(c, DECLARATION_NAMESPACE, "Ptr", true)->owner = OWNER_PTR;
    declare_name(c, DECLARATION_CONSTRUCTOR, "Some", false);
    declare_name(c, DECLARATION_CONSTRUCTOR, "Ok", true);
    declare_name(c, DECLARATION_CONSTRUCTOR, "Err", true);
}

static const AstFile *parse_prelude(Checker *c)
{
    static const char unsafe[] = "unsafe ";
    Text text = {.arena = c->arena};
    text_add(&text, library_types);
    for (size_t i = 0; i < COUNT_OF(intrinsics); i++) {
        const char *signature = intrinsics[i].signature;
        int prefix = strncmp(signature, unsafe, sizeof unsafe - 1) == 0 ? sizeof unsafe - 1 : 0;
        text_printf(&text, "%.*sfn %s {}\n", prefix, signature, signature + prefix);
    }
    return parse_library_text(c, "<library>/built_in.nova", text_string(&text));
}

static void declare_prelude_item(Checker *c, const AstItem *item)
{
    Declaration *declaration = declare_item(c, item, FUNCTION_INTRINSIC);
    if (declaration->function) {
        declaration->function->intrinsic = (Intrinsic)c->library_functions.count;
        declaration->owner = intrinsics[c->library_functions.count].owner;
        LIST_PUSH(c->arena, &c->library_functions, declaration);
        if (declaration->owner == OWNER_NONE || declaration->owner == OWNER_LIBRARY)
            name_put(declaration->owner == OWNER_NONE ? &c->library : &c->library_items, declaration->name,
                     declaration);
    } else if (declaration->nominal->id != ID_OPTIONAL) {
        declaration->is_reserved = true;
        name_put(&c->library, declaration->name, declaration);
    }
}

static void name_built_in_nominals(Checker *c)
{
    Nominal **nominals = c->program->nominals.items;
    nominals[ID_OPTIONAL]->kind = NOMINAL_OPTIONAL;
    nominals[ID_RESULT]->kind = NOMINAL_RESULT;
    c->optional = nominals[ID_OPTIONAL];
    c->result = nominals[ID_RESULT];
    c->system_heap = nominals[ID_SYSTEM_HEAP];
    c->program->failing_allocator = nominals[ID_FAILING_ALLOCATOR];
    c->nominals.items[ID_FAILING_ALLOCATOR]->owner = OWNER_FAILING_ALLOCATOR;
    types_set_built_ins(c->types, c->optional, c->system_heap);
}

void declare_built_ins(Checker *c)
{
    uint32_t errors_before = c->diagnostics->errors.count;
    declare_built_in_names(c);
    const AstFile *file = parse_prelude(c);
    LIST_EACH (item, &file->items)
        declare_prelude_item(c, *item);
    name_built_in_nominals(c);
    LIST_EACH (declaration, &c->declarations) {
        (*declaration)->is_built_in = true;
        resolve_generics(c, *declaration);
        resolve_declaration(c, *declaration);
    }
    assert(c->diagnostics->errors.count == errors_before);

    /* What Nova cannot say. */
    c->program->nominals.items[ID_OPTIONAL]->variants.items[VARIANT_NULL].name = "null";
    Declaration **functions = c->library_functions.items;
    functions[INTRINSIC_PANIC]->function->result = functions[INTRINSIC_EXIT]->function->result =
        primitive(c, PRIMITIVE_NEVER);
    functions[INTRINSIC_BOX_CREATE]->is_hosted = true;
    for (size_t i = 0; i < COUNT_OF(hosted_names); i++)
        find_global(c, intern_name(c, hosted_names[i]))->is_hosted = true;
}

void add_library_member(Checker *c, Declaration *function)
{
    const char *namespace = attribute_text(function->attributes.of[ATTRIBUTE_MEMBER], NULL);
    if (!namespace && !has_attribute(function, ATTRIBUTE_METHOD))
        return;
    const Type *self = namespace ? NULL : function->function->locals.items[0]->type;
    if (self && self->kind == TYPE_REFERENCE)
        self = self->element;
    if (self && self->nominal) {
        add_member(c, self, function->name, (Member){.span = function->span, .function = function});
        return;
    }
    function->owner = self ? intrinsic_owner(self) : find_global(c, namespace)->owner;
    function->function->full_name =
        arena_printf(c->arena, "%s.%s", self ? show(c, self) : namespace, function->name);
    LIST_PUSH(c->arena, &c->library_functions, function);
}

Declaration *find_library_function(const Checker *c, IntrinsicOwner owner, const char *name,
                                   uint32_t argument_count)
{
    Declaration *found = NULL;
    LIST_EACH (each, &c->library_functions) {
        Declaration *candidate = *each;
        if (candidate->name == name && candidate->owner == owner && is_visible(c, candidate) &&
            (!found || candidate->function->parameter_count == argument_count))
            found = candidate;
    }
    return found;
}

Declaration *find_library_method(const Checker *c, const Type *type, const char *name)
{
    IntrinsicOwner owner = intrinsic_owner(type);
    if (owner == OWNER_NONE)
        return NULL;
    Declaration *found = find_library_function(c, owner, name, 0);
    if (!found && (owner == OWNER_VECTOR || owner == OWNER_STRING))
        found = find_library_function(c, owner == OWNER_VECTOR ? OWNER_SLICE : OWNER_STRING_VIEW, name, 0);
    return found && found->function->has_receiver ? found : NULL;
}
