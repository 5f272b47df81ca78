/* Calls. A new function takes its parameters from the arguments that are at hand. */
#include "tests/fuzz/generator/loops.h"

#include <assert.h>
#include <string.h>

enum { MAX_COST = 4000, MAX_RECURSION_DEPTH = 4 };

/* The callee may believe what is believed of the argument, unless that is a single value. */
static const Type *parameter_for(Generator *g, Expr argument)
{
    const Type *type = argument.type;
    if (type->kind != KIND_INTEGER)
        return type;
    return chance(g, 30) ? unranged(g, type) : ranged(g, type, type->least < 0 ? type->least : 0, type->most);
}

/* A call can take most loans by itself. */
static const char *implicit(Generator *g, const char *argument)
{
    const size_t size = strlen("borrow ");
    return strncmp(argument, "borrow ", size) == 0 && chance(g, 60) ? argument + size : argument;
}

static Expr spell_call(Generator *g, const Function *function, Exprs arguments, const Type *actual)
{
    const char *name = actual ? TEXT(g, "%s<%s>", function->name, actual->name) : function->name;
    if (function->is_method) {
        assert(arguments.items);
        name = TEXT(g, "(%s).%s", arguments.items[0].text, name);
        arguments.items++;
        arguments.count--;
    }
    LIST_EACH (argument, &arguments)
        argument->text = implicit(g, argument->text);
    g->body.cost += (uint64_t)g->context.repeats * function->cost;
    g->body.function->dispatches |= function->dispatches;
    return EXPR(g, substituted(g, function->result, actual), "%s(%s)", name, joined(g, arguments));
}

static Expr recursion_depth(Generator *g)
{
    const Type *type = ranged(g, integer_type(g, "u32"), 0, MAX_RECURSION_DEPTH);
    return chance(g, 60) ? EXPR(g, type, "%u", 1 + below(g, MAX_RECURSION_DEPTH))
                         : EXPR(g, type, "%s %% %u", integer(g, type).text, MAX_RECURSION_DEPTH + 1);
}

/* A hinted sequence, and its index. False if there is none that suits `parameter`, which may be null. */
static bool add_indexed(Generator *g, Exprs *arguments, const Type *parameter)
{
    const Hint *hint = find_hint(g, NULL);
    if (!hint || hint->sequence.type->is_open || !(SLICEABLE >> hint->sequence.type->kind & 1))
        return false;
    const Place sequence = hint->sequence;
    const bool is_mutable = parameter ? parameter->is_mutable : sequence.is_mutable && chance(g, 50);
    const bool is_slice =
        sequence.type->kind == KIND_SLICE || (parameter ? parameter->kind == KIND_SLICE : chance(g, 60));
    if (is_mutable && !sequence.is_mutable)
        return false;
    LIST_EACH (use, &hint->uses)
        if (is_mutable && use->variable == sequence.root && strstr(hint->index, sequence.root->name))
            return false;
    LIST_PUSH(g->arena, arguments,
              is_slice ? lend_elements(g, sequence, "..", is_mutable) : lend_place(g, sequence, is_mutable));
    LIST_PUSH(g->arena, arguments, EXPR(g, integer_type(g, "usize"), slip(g) ? "%s + 1" : "%s", hint->index));
    return !parameter || same_type(parameter, arguments->items[0].type);
}

/* A receiver has no expected type, so it is a place. */
static Expr receiver(Generator *g, const Type *parameter)
{
    const bool is_lent = parameter ? parameter->kind == KIND_REFERENCE : chance(g, 80);
    const bool is_mutable = is_lent && (parameter ? parameter->is_mutable : chance(g, 60));
    const Place place =
        FIND_PLACE(g, .kinds = KIND(STRUCT), .type = parameter && is_lent ? parameter->inner : parameter,
                   .is_mutable = is_mutable, .is_movable = !is_lent);
    if (!place.text || place.type->declaration->generic_form || place.type->is_scoped)
        return NO_EXPR;
    place.root->is_moved = !is_lent && !place.type->is_copy;
    return (Expr){place.text, is_lent ? lend_place(g, place, is_mutable).type : place.type};
}

static Expr call_again(Generator *g, const Function *function, const Type *actual, const char *depth)
{
    Exprs arguments = {0};
    if (function->is_indexed && !add_indexed(g, &arguments, function->parameters.items[0]))
        return NO_EXPR;
    while (arguments.count < function->parameters.count - function->is_recursive) {
        const Type *parameter = substituted(g, function->parameters.items[arguments.count], actual);
        const Expr argument =
            function->is_method && !arguments.count ? receiver(g, parameter) : value(g, parameter);
        if (!argument.text)
            return NO_EXPR;
        LIST_PUSH(g->arena, &arguments, argument);
    }
    if (function->is_recursive)
        LIST_PUSH(g->arena, &arguments, depth ? (Expr){depth, NULL} : recursion_depth(g));
    return spell_call(g, function, arguments, actual);
}

static Expr call_known(Generator *g, const Type *type)
{
    const Function *chosen = NULL;
    uint32_t count = 0;
    LIST_EACH (known, &g->functions) {
        const Function *function = *known;
        const bool suits = type ? same_type(function->result, type) && !type->is_open
                                : !function->result || !function->result->is_scoped;
        if (suits && (uint64_t)function->cost * g->context.repeats <= MAX_COST &&
            (g->context.may_dispatch || !function->dispatches) && below(g, ++count) == 0)
            chosen = function;
    }
    if (!chosen)
        return NO_EXPR;
    return call_again(g, chosen, chosen->generic ? implementer(g, chosen->generic->is_copy) : NULL, NULL);
}

/* The arguments are made for the type that stands for the parameter. */
static Expr call_generic(Generator *g, const Type *type)
{
    const Type *parameter = type_parameter(g, chance(g, 50));
    const Type *shapes[] = {parameter, lent(g, KIND_REFERENCE, parameter, chance(g, 50)),
                            wrapped(g, KIND_OPTIONAL, parameter), wrapped(g, KIND_VECTOR, parameter),
                            any_scalar(g)};
    Function function = {.result = type, .generic = parameter};
    if (!type && chance(g, 60))
        function.result = shapes[2 + below(g, 2)];
    LIST_PUSH(g->arena, &function.parameters, parameter);
    for (uint32_t count = below(g, 3); count; count--)
        LIST_PUSH(g->arena, &function.parameters, shapes[below(g, COUNT_OF(shapes))]);
    const Function *defined = define_function(g, function);
    return call_again(g, defined, implementer(g, parameter->is_copy), NULL);
}

static void add_any_arguments(Generator *g, Exprs *arguments, bool may_lend)
{
    for (uint32_t count = below(g, arguments->count ? 2 : 4); count; count--) {
        Expr argument = may_lend && chance(g, 55) ? lend_any(g) : NO_EXPR;
        if (!argument.text || argument.type->is_open)
            argument = value(g, any_type(g));
        LIST_PUSH(g->arena, arguments, argument);
    }
}

Expr define_and_call(Generator *g, Function function, Exprs arguments)
{
    if (function.is_recursive)
        LIST_PUSH(g->arena, &arguments, recursion_depth(g));
    LIST_EACH (argument, &arguments)
        LIST_PUSH(g->arena, &function.parameters, parameter_for(g, *argument));
    return spell_call(g, define_function(g, function), arguments, NULL);
}

static Expr call_new(Generator *g, const Type *type)
{
    if (has(g, WITH_GENERICS) && chance(g, 30))
        return call_generic(g, type);
    Function function = {.result = type || chance(g, 60) ? type : any_type(g)};
    function.is_recursive = has(g, WITH_RECURSION) && g->context.repeats < 20 && chance(g, 45);
    Exprs arguments = {0};
    function.is_indexed = chance(g, 50) && add_indexed(g, &arguments, NULL);
    const Expr this = !function.is_indexed && chance(g, 50) ? receiver(g, NULL) : NO_EXPR;
    function.is_method = this.text != NULL;
    if (function.is_method)
        LIST_PUSH(g->arena, &arguments, this);
    add_any_arguments(g, &arguments, true);
    return define_and_call(g, function, arguments);
}

/* The loans of the arguments end with the call. */
static Scope open_call(Generator *g)
{
    const Scope scope = scope_open(g);
    g->context.expression_depth++;
    g->context.lender = NULL;
    return scope;
}

Expr direct_call(Generator *g, const Type *type)
{
    if (g->context.is_pure || (type && type->is_open))
        return NO_EXPR;
    const Scope scope = open_call(g);
    Expr call = chance(g, 55) ? call_known(g, type) : NO_EXPR;
    if (!call.text && g->fuel > 0)
        call = call_new(g, type);
    scope_close(g, scope);
    return call;
}

Expr self_call(Generator *g, const Type *type)
{
    const Function *function = g->body.function;
    if (!g->body.self_calls_left || g->context.is_pure || g->context.loop_depth ||
        (type && !same_type(type, function->result)))
        return NO_EXPR;
    g->body.self_calls_left--;
    const Scope scope = open_call(g);
    const Expr call = call_again(g, function, NULL, TEXT(g, "%s - 1", g->body.countdown->name));
    scope_close(g, scope);
    return call;
}

/* Its result is borrowed from its first argument. */
Expr lending_call(Generator *g)
{
    if (g->context.is_pure || g->fuel <= 0)
        return NO_EXPR;
    g->fuel--;
    const Expr source = lend_any(g);
    const Type *type = source.type;
    if (!source.text || type->is_open || type->kind == KIND_STRUCT || type->inner->is_scoped ||
        type->inner->kind == KIND_CLOSURE || type->inner->kind == KIND_ARENA)
        return NO_EXPR;
    Exprs arguments = {0};
    LIST_PUSH(g->arena, &arguments, source);
    const Scope scope = open_call(g);
    add_any_arguments(g, &arguments, false);
    const Expr call = define_and_call(g, (Function){.result = type}, arguments);
    scope_close(g, scope);
    return call;
}

static Expr call_through(Generator *g, Place target)
{
    const Type *type = target.type;
    if (type->kind == KIND_FUNCTION || type->kind == KIND_CLOSURE) {
        if ((type->is_mutable && !target.is_mutable) || (type->kind == KIND_FUNCTION && target.is_boxed))
            return NO_EXPR;
        take_loan(g, target.root, type->is_mutable);
        return EXPR(g, type->inner, "%s(%s)", target.text, value(g, type->argument).text);
    }
    if (!g->context.may_dispatch)
        return NO_EXPR;
    g->body.function->dispatches = true;
    const bool is_mutable = target.is_mutable && chance(g, 60);
    take_loan(g, target.root, is_mutable);
    return EXPR(g, integer_type(g, "u32"), "%s.%s(%s)", target.text, is_mutable ? "advance" : "peek",
                value(g, integer_type(g, "u8")).text);
}

Expr indirect_call(Generator *g, const Type *type)
{
    if (g->context.is_pure || (type && !is_scalar(type)))
        return NO_EXPR;
    const Place target = FIND_PLACE(g, .kinds = KIND(FUNCTION) | KIND(CLOSURE) | KIND(DYN) | KIND(PARAMETER));
    if (!target.text)
        return NO_EXPR;
    const Scope scope = open_call(g);
    const Expr call = call_through(g, target);
    scope_close(g, scope);
    g->body.cost += 10 * (uint64_t)g->context.repeats;
    if (!call.text || !type)
        return call;
    if (type->kind == KIND_INTEGER && call.type->kind == KIND_INTEGER)
        return converted(g, call, type);
    return same_type(type, call.type) ? call : NO_EXPR;
}

static Expr any_callback(Generator *g)
{
    if (has(g, WITH_DYN) && chance(g, 50)) {
        implementer(g, false);
        return any_dyn(g);
    }
    if (chance(g, 75))
        return any_closure(g);
    const Type *argument = any_scalar(g);
    return value(g, callable(g, KIND_FUNCTION, argument, any_scalar(g), false));
}

/* A function that was given a callback passes it on as it is, or within a new closure. */
bool call_with_callback(Generator *g)
{
    if (g->context.is_pure)
        return false;
    const Scope scope = open_call(g);
    const Function *current = g->body.function;
    const Expr callback = current->calls_back ? value(g, current->parameters.items[0]) : any_callback(g);
    if (callback.text) {
        Exprs arguments = {0};
        LIST_PUSH(g->arena, &arguments, callback);
        const Expr second = chance(g, 30) ? any_callback(g) : NO_EXPR;
        if (second.text)
            LIST_PUSH(g->arena, &arguments, second);
        const Function function = {.calls_back = true,
                                   .is_recursive = g->context.repeats < 20 && chance(g, 30)};
        line(g, "%s;", define_and_call(g, function, arguments).text);
    }
    scope_close(g, scope);
    return callback.text;
}

void call_back(Generator *g)
{
    const Loop loop = begin_loop(g, any_extent(g, 1 + below(g, 4)));
    for (uint32_t count = 1 + below(g, 2); count; count--) {
        const Expr call = indirect_call(g, NULL);
        if (call.text)
            line(g, is_scalar(call.type) ? "Console.writeLine(%s);" : "%s;", call.text);
    }
    leave_loop(g, loop);
    if (g->fuel > 0 && chance(g, 40))
        call_with_callback(g);
}
