/* Prints what a place holds, so that a wrong value shows. Some fields are passed over, and so stay unread. */
#include "tests/fuzz/generator/generator.h"

enum { MAX_OBSERVED_DEPTH = 11 };

static void observe_parts(Generator *g, Place place);

static bool is_recursive(const Type *type)
{
    return type->declaration && type->declaration->is_recursive;
}

static void observe_arm(Generator *g, uint32_t first_binding)
{
    line(g, "Console.write(\"%s \");", fresh_name(g, "k"));
    for (uint32_t i = first_binding, end = g->body.variables.count; i < end; i++)
        observe(g, whole_place(g, g->body.variables.items[i]));
}

/* A recursive type gets a function that walks it. */
static const char *observer(Generator *g, const Type *type)
{
    Declaration *declaration = type->declaration;
    if (declaration->observer)
        return declaration->observer;
    declaration->observer = fresh_name(g, "show");
    const Body outer_body = g->body;
    const Context outer = g->context;
    Text text = {.arena = g->arena};
    g->body = (Body){.function = ARENA_NEW(g->arena, Function)};
    g->context = (Context){.out = &text, .repeats = 1, .is_pure = true};
    line(g, "fn %s(node: borrow %s) {", declaration->observer, type->name);
    observe_parts(g, whole_place(g, declare(g, "node", lent(g, KIND_REFERENCE, type, false), false)));
    line(g, "}");
    text_add(&g->items, text_string(&text));
    g->body = outer_body;
    g->context = outer;
    return declaration->observer;
}

static void observe_elements(Generator *g, Place sequence)
{
    const Type *element = sequence.type->inner;
    const char *name = fresh_name(g, "x");
    if (is_scalar(element)) {
        line(g, "digest%s(%s[..]);", element->name, sequence.text);
        return;
    }
    const Scope scope = scope_open(g);
    g->context.loop_depth++;
    line(g, "for (%s in 0..%s.length.min(3)) {", name, sequence.text);
    observe(g,
            (Place){.text = TEXT(g, "%s[%s]", sequence.text, name), .type = element, .root = sequence.root});
    line(g, "}");
    scope_close(g, scope);
}

static void observe_parts(Generator *g, Place place)
{
    const Type *type = place.type;
    if (is_scalar(type)) {
        line(g, "Console.writeLine(%s);", read_place(g, place).text);
    } else if (TEXTS >> type->kind & 1) {
        line(g, "Console.writeLine(%s[..]);", place.text);
    } else if (is_sequence(type)) {
        observe_elements(g, place);
    } else if (type->kind == KIND_MAP) {
        line(g, "Console.writeLine(%s.length());", place.text);
    } else if (type->kind == KIND_BOX) {
        observe(g, boxed_place(place));
    } else if (is_sum(type) && !place.is_boxed) {
        match_place(g, place, observe_arm);
    } else if (type->kind == KIND_STRUCT) {
        for (uint32_t i = 0; i < type->variants.items[0].members.count; i++)
            if (chance(g, is_recursive(type) ? 90 : 70))
                observe(g, field_place(g, place, i));
    }
}

void observe(Generator *g, Place place)
{

    note_use(g, place.root, false);
    g->fuel--;
    if (is_recursive(place.type))
        line(g, "%s(%s);", observer(g, place.type), place.text);
    else if (g->context.block_depth < MAX_OBSERVED_DEPTH)
        observe_parts(g, place);
}

void observe_from(Generator *g, uint32_t first_variable)
{
    for (uint32_t i = first_variable, end = g->body.variables.count; i < end; i++)
        if (can_read(g, g->body.variables.items[i]) && chance(g, 75))
            observe(g, whole_place(g, g->body.variables.items[i]));
}
