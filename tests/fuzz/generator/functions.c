/* Writes the bodies of functions, methods and closures, each when something first needs it.
 * A body calls only finished functions, or itself with a smaller count. An `impl` may be written after the
 * code that dispatches to it, so nothing beneath one dispatches. */
#include "tests/fuzz/generator/generator.h"

#include <assert.h>

enum { RECURSION_REPEATS = 12 };

/* Even the smallest statement may need a function value, and so another body. Below this, bodies have none.
 */
enum { LEAST_FUEL = -1000 };

static void write_return(Generator *g)
{
    if (g->context.result)
        line(g, "return %s;", value(g, g->context.result).text);
}

/* Returns them as they stand in the signature. */
static const char *declare_parameters(Generator *g, const Function *function)
{
    Exprs declared = {0};
    LIST_EACH (parameter, &function->parameters) {
        const Type *type = *parameter;
        const bool is_receiver = function->is_method && !declared.count;
        const Variable *variable = declare(g, is_receiver ? "this" : fresh_name(g, "p"), type, false);
        const char *mode = !variable->is_reference ? "" : type->is_mutable ? "borrow mut " : "borrow ";
        LIST_PUSH(g->arena, &declared,
                  is_receiver ? EXPR(g, type, "%sthis", mode)
                              : EXPR(g, type, "%s: %s", variable->name, type->name));
    }
    if (function->is_indexed) {
        assert(g->body.variables.items);
        note_use(g, g->body.variables.items[1], false);
        add_hint(g, whole_place(g, g->body.variables.items[0]), g->body.variables.items[1]->name, 0);
    }
    return joined(g, declared);
}

static void write_base_case(Generator *g)
{
    g->body.countdown = LIST_LAST(&g->body.variables);
    line(g, "if (%s == 0) {", g->body.countdown->name);
    write_return(g);
    line(g, g->context.result ? "}" : "return;\n}");
    g->body.self_calls_left = 1 + below(g, 2);
    g->context.repeats *= RECURSION_REPEATS;
}

/* Its result, and so the result's type, is whatever can be borrowed from its first parameter. */
static void write_lending_body(Generator *g, Function *function)
{
    g->context.may_return = g->context.may_defer = false;
    g->context.result = NULL;
    const Scope scope = scope_open(g);
    statements(g, 2);
    scope_close(g, scope);
    Variable *lender = g->body.variables.items[0];
    g->context.lender = lender;
    Expr result = lend_any(g);
    if (!result.text || (result.type->inner && result.type->inner->is_scoped))
        result = (Expr){lender->name, function->parameters.items[0]};
    function->result = result.type;
    line(g, "return %s;", result.text);
}

static void write_body(Generator *g, Function *function)
{
    if (function->result && function->result->is_scoped) {
        write_lending_body(g, function);
        return;
    }
    if (function->is_recursive)
        write_base_case(g);
    if (function->is_indexed)
        element_access(g);
    if (function->calls_back)
        call_back(g);
    else if (function->is_recursive && chance(g, 30))
        twin_branch(g);
    if (function->is_kernel)
        kernel_loop(g);
    else if (g->fuel > LEAST_FUEL && (!function->result || chance(g, 75)))
        statements(g, 4);
    const Expr again = function->result && !is_scalar(function->result) ? NO_EXPR : self_call(g, NULL);
    if (again.text)
        line(g, function->result ? "Console.writeLine(%s);" : "%s;", again.text);
    observe_from(g, function->result || function->is_kernel ? function->parameters.count : 0);
    write_return(g);
}

static void write_function(Generator *g, Function *function, Text *destination)
{
    const Body outer_body = g->body;
    const Context outer = g->context;
    Text text = {.arena = g->arena};
    g->body = (Body){.function = function};
    g->context = (Context){.out = &text,
                           .result = function->result,
                           .repeats = outer.repeats,
                           .may_return = true,
                           .may_defer = true,
                           .may_dispatch = outer.may_dispatch};
    g->fuel -= 3;
    const char *parameters = declare_parameters(g, function);
    write_body(g, function);
    const char *generics = !function->generic           ? ""
                           : function->generic->is_copy ? "<T: Counter + Copy>"
                                                        : "<T: Counter>";
    text_printf(destination, "fn %s%s(%s)%s%s {\n%s}\n", function->name, generics, parameters,
                function->result ? " -> " : "", function->result ? function->result->name : "",
                text_string(&text));
    function->cost = (uint32_t)(g->body.cost / outer.repeats) + 1;
    g->body = outer_body;
    g->context = outer;
}

const Function *define_function(Generator *g, Function function)
{
    Function *defined = ARENA_COPY(g->arena, Function, &function, 1);
    defined->name = fresh_name(g, function.is_method ? "method" : "task");
    const Type *receiver = function.is_method ? function.parameters.items[0] : NULL;
    if (receiver && receiver->kind == KIND_REFERENCE)
        receiver = receiver->inner;
    write_function(g, defined, receiver ? &receiver->declaration->source : &g->items);
    LIST_PUSH(g->arena, &g->functions, defined);
    return defined;
}

static void implement(Generator *g, const Type *type)
{
    Text methods = {.arena = g->arena};
    const Context outer = g->context;
    g->context.may_dispatch = false;
    for (uint32_t is_mutable = 0; is_mutable < 2; is_mutable++) {
        Function method = {
            .name = is_mutable ? "advance" : "peek", .result = integer_type(g, "u32"), .is_method = true};
        LIST_PUSH(g->arena, &method.parameters, lent(g, KIND_REFERENCE, type, is_mutable));
        LIST_PUSH(g->arena, &method.parameters, integer_type(g, "u8"));
        const int32_t kept_fuel = g->fuel - 12;
        g->fuel = g->fuel < 12 ? g->fuel : 12;
        write_function(g, &method, &methods);
        g->fuel = kept_fuel;
    }
    g->context = outer;
    text_printf(&g->items, "impl Counter for %s {\n%s}\n", type->name, text_string(&methods));
}

/* Making a value of it must not need another `dyn` box, without end. */
static bool can_implement(const Type *type)
{
    if (type->kind == KIND_INTEGER)
        return true;
    if (!type->declaration || type->declaration->generic_form)
        return false;
    LIST_EACH (variant, &type->variants)
        LIST_EACH (member, &variant->members)
            if (!(*member)->is_copy && (*member)->kind != KIND_VECTOR && (*member)->kind != KIND_STRING)
                return false;
    return true;
}

const Type *implementer(Generator *g, bool must_copy)
{
    const Type *type =
        g->implementers.count && chance(g, g->fuel > 0 ? 50 : 100) ? ANY_OF(g, g->implementers) : any_type(g);
    if (!can_implement(type) || (must_copy && !type->is_copy))
        type = any_integer(g);
    LIST_EACH (known, &g->implementers)
        if (same_type(*known, type))
            return type;
    LIST_PUSH(g->arena, &g->implementers, type);
    implement(g, type);
    return type;
}

static const char *closure_text(Generator *g, const Type *signature, bool is_mutable)
{
    const Scope scope = scope_open(g);
    Text text = {.arena = g->arena};
    const uint32_t self_calls_left = g->body.self_calls_left;
    g->body.self_calls_left = 0;
    g->context = (Context){.out = &text,
                           .result = signature->inner,
                           .loop_depth = scope.context.loop_depth + 1,
                           .block_depth = scope.context.block_depth + 1,
                           .expression_depth = scope.context.expression_depth,
                           .repeats = 4 * scope.context.repeats,
                           .first_own = scope.variables,
                           .first_writable = is_mutable ? scope.context.first_writable : scope.variables,
                           .may_return = true,
                           .may_dispatch = false};
    g->fuel -= 2;
    const char *name = declare(g, fresh_name(g, "p"), signature->argument, false)->name;
    if (g->fuel > 0 && chance(g, 60)) {
        line(g, "{");
        statements(g, 2);
        write_return(g);
        text_add(&text, "}");
    } else {
        text_add(&text, value(g, signature->inner).text);
    }
    g->body.self_calls_left = self_calls_left;
    scope_close(g, scope);
    return TEXT(g, "(%s) => %s", name, text_string(&text));
}

Expr closure(Generator *g, const Type *type)
{
    const uint32_t first_use = g->body.uses.count, outer_count = g->body.variables.count;
    const char *text = closure_text(g, type->inner, type->is_mutable);
    for (uint32_t i = first_use, end = g->body.uses.count; i < end; i++)
        if (g->body.uses.items[i].variable->index < outer_count)
            LIST_PUSH(g->arena, &g->body.loans, g->body.uses.items[i]);
    return (Expr){text, type};
}

/* What it cannot capture is put out of reach by a loan. */
Expr owning_closure(Generator *g, const Type *type)
{
    const uint32_t first_use = g->body.uses.count, outer_count = g->body.variables.count,
                   loans = g->body.loans.count;
    LIST_EACH (outer, &g->body.variables) {
        const Type *held = (*outer)->type;
        const bool is_copied = held->is_copy && !held->is_scoped && !(*outer)->is_reference;
        if (held->is_open || !(is_copied || can_move(g, *outer)))
            LIST_PUSH(g->arena, &g->body.loans, (Use){*outer, true});
    }
    const char *text = closure_text(g, type, type->is_mutable);
    g->body.loans.count = loans;
    for (uint32_t i = first_use; i < g->body.uses.count; i++) {
        Variable *used = g->body.uses.items[i].variable;
        used->is_moved |= used->index < outer_count && !used->type->is_copy;
    }
    return EXPR(g, type, "move %s", text);
}

void write_entry(Generator *g)
{
    Text text = {.arena = g->arena};
    g->body = (Body){.function = ARENA_NEW(g->arena, Function)};
    g->context = (Context){.out = &text, .repeats = 1, .may_defer = true, .may_dispatch = true};
    line(g, "fn run(input: usize) {");
    declare(g, "input", index_type(g, 3), false);
    if (has(g, WITH_ROUTINES) && chance(g, 70))
        routine_on_buffers(g);
    const bool is_all_kernels = has(g, WITH_KERNELS) && chance(g, 40);
    for (uint32_t count = 0; is_all_kernels && count < 3 && g->fuel > 0; count++)
        kernel_on_buffers(g);
    while (!is_all_kernels && g->fuel > 0)
        statement(g);
    observe_from(g, 1);
    line(g, "}\nfn main()%s",
         chance(g, 80) ? " {\nrun(Process.argumentCount());\n}"
                       : " -> i32 {\nrun(Process.argumentCount());\nreturn 3;\n}");
    text_add(&g->items, text_string(&text));
}
