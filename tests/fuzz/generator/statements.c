/* Statements and blocks. */
#include "tests/fuzz/generator/generator.h"

enum { MAX_BLOCK_DEPTH = 7 };

static void bind(Generator *g, Expr initial, bool is_mutable)
{
    const char *name = fresh_name(g, "v");
    line(g, "%s %s: %s = %s;", is_mutable ? "var" : "let", name, initial.type->name, initial.text);
    Variable *variable = declare(g, name, initial.type, is_mutable);
    if (is_mutable && initial.type->kind == KIND_VECTOR && chance(g, 80))
        filling_loop(g, whole_place(g, variable));
    if (is_mutable && initial.type->kind == KIND_ARRAY && is_scalar(initial.type->inner) && chance(g, 40))
        scramble(g, whole_place(g, variable));
}

static bool declaration(Generator *g)
{
    const Type *type = any_type(g);
    const Type *generic = g->body.function->generic;
    if (generic && chance(g, 50))
        type = chance(g, 50) ? generic : wrapped(g, chance(g, 50) ? KIND_VECTOR : KIND_OPTIONAL, generic);
    const bool is_mutable = chance(g, type->kind == KIND_VECTOR ? 90 : 65);
    const Expr initial = value(g, type);
    if (initial.text)
        bind(g, (Expr){initial.text, is_mutable || !is_scalar(type) ? type : initial.type}, is_mutable);
    return initial.text;
}

/* Each arm gives the variable its first value. */
static bool late_declaration(Generator *g)
{
    const Type *type = any_type(g);
    const char *name = fresh_name(g, "v");
    line(g, "var %s: %s;\nif (%s) {", name, type->name, condition(g).text);
    line(g, "%s = %s;\n} else {", name, value(g, type).text);
    line(g, "%s = %s;\n}", name, value(g, type).text);
    declare(g, name, type, true);
    return true;
}

/* The loan ends with the last of the statements that may use it, and not with the block. */
static bool borrowing(Generator *g)
{
    const Scope scope = scope_open(g);
    const Expr loan = lend_any(g);
    if (loan.text) {
        g->context.may_defer = false;
        bind(g, loan, loan.type->kind == KIND_STRUCT);
        statements(g, 3);
        if (chance(g, 70))
            observe_from(g, scope.variables);
    }
    scope_close(g, scope);
    return loan.text;
}

static bool arena(Generator *g)
{
    const Place known = FIND_PLACE(g, .kinds = KIND(ARENA));
    if (known.text && known.is_mutable && chance(g, 30)) {
        note_use(g, known.root, true);
        line(g, "%s.reset();", known.text);
        return true;
    }
    if (!known.text) {
        const char *name = fresh_name(g, "a");
        line(g, "using %s = Arena.create(SystemHeap {}, %s);", name, one_of(g, "1 64 256 4096"));
        declare(g, name, simple_type(g, KIND_ARENA), true)->is_pinned = true;
    }
    return borrowing(g) || !known.text;
}

/* The new value may take the old one in, even in a loop. */
static bool replacement(Generator *g)
{
    if (!g->body.variables.count)
        return false;
    Variable *variable = ANY_OF(g, g->body.variables);
    const bool is_revived = variable->is_moved && variable->block_depth == g->context.block_depth;
    if (variable->is_reference || !variable->is_mutable || variable->type->is_copy ||
        !can_make(variable->type) || !(is_revived || can_write(g, variable)))
        return false;
    const uint32_t loop_depth = variable->loop_depth;
    if (g->context.may_continue && variable->index >= g->context.first_own)
        variable->loop_depth = g->context.loop_depth;
    const Expr next = value(g, variable->type);
    variable->loop_depth = loop_depth;
    variable->is_moved = false;
    note_use(g, variable, true);
    line(g, "%s = %s;", variable->name, next.text);
    return true;
}

bool assignment(Generator *g)
{
    const Place target = FIND_PLACE(g, .is_mutable = true, .is_unboxed = true);
    if (!target.text || !can_make(target.type))
        return false;
    const Scope scope = scope_open(g);
    take_loan(g, target.root, false);
    line(g, "%s = %s;", target.text, value(g, target.type).text);
    scope_close(g, scope);
    return true;
}

static void accumulate_integer(Generator *g, Place target)
{
    const Type *type = target.type;
    const Expr current = read_place(g, target);
    const bool is_whole = type->least == type_minimum(type) && type->most == type_maximum(type);
    if (is_whole && !type->is_signed && chance(g, 25)) {
        const char *symbol = one_of(g, "^ ^ | &");
        line(g, "%s %s= %s;", target.text, symbol, integer(g, type).text);
    } else if (is_whole && (type->count >= 32 ? chance(g, 75) : slip(g))) {
        const char *symbol = type->is_signed || slip(g) ? one_of(g, "+ + -") : "+";
        const Type *addend = ranged(g, type, -1000, (Wide)1 << type->count / 2);
        line(g, "%s %s= %s;", target.text, symbol,
             value(g, chance(g, 4 * g->slip_percent) ? type : addend).text);
    } else if (chance(g, 40)) {
        const uint32_t step = 1 + below(g, 2), is_up = chance(g, 60);
        const Wide edge = is_up ? type->most - step + slip(g) : type->least + step - slip(g);
        line(g, "if (%s %s %s) { %s %c= %u; }", current.text,
             is_up ? "<=" : ">=", integer_literal(g, type, edge).text, target.text, is_up ? '+' : '-', step);
    } else {
        const char *operation = one_of(g, "wrappingAdd wrappingAdd wrappingMul wrappingSub min max");
        const Expr next =
            EXPR(g, unranged(g, type), "%s.%s(%s)", current.text, operation, integer(g, type).text);
        line(g, "%s = %s;", target.text, fitted(g, next, type).text);
    }
}

bool accumulation(Generator *g)
{
    const Place target =
        FIND_PLACE(g, .kinds = KIND(INTEGER) | KIND(FLOAT), .is_mutable = true, .is_unboxed = true);
    if (!target.text)
        return false;
    const Scope scope = scope_open(g);
    take_loan(g, target.root, false);
    if (target.type->kind == KIND_INTEGER) {
        accumulate_integer(g, target);
    } else {
        const char *symbol = one_of(g, "+ + - * /");
        line(g, "%s %s= %s;", target.text, symbol, floating(g, target.type).text);
    }
    scope_close(g, scope);
    return true;
}

static bool call(Generator *g)
{
    Expr made = indirect_call(g, NULL);
    if (!made.text)
        made = direct_call(g, NULL);
    if (made.text && made.type && chance(g, 75))
        bind(g, made, !is_scalar(made.type) && chance(g, 50));
    else if (made.text)
        line(g, "%s;", made.text);
    return made.text;
}

static bool output(Generator *g)
{
    const Place place = find_place(g, (Wanted){0});
    if (place.text && chance(g, 60))
        observe(g, place);
    else
        line(g, "Console.writeLine(%s);", value(g, any_scalar(g)).text);
    return true;
}

/* Both arms may begin with the same computation. */
static bool branch(Generator *g)
{
    line(g, "if (%s) {", condition(g).text);
    const Expr twin = chance(g, 25) ? pure_value(g, unranged(g, any_integer(g))) : NO_EXPR;
    for (uint32_t arm = 0, arms = twin.text || chance(g, 40) ? 2 : 1; arm < arms; arm++) {
        const Scope scope = scope_open(g);
        if (arm)
            line(g, "} else {");
        if (twin.text) {
            bind(g, twin, false);
            observe_from(g, scope.variables);
        }
        block(g, 2);
        scope_close(g, scope);
    }
    line(g, "}");
    return true;
}

static bool early_exit(Generator *g)
{
    const Context *context = &g->context;
    const bool is_return = context->may_return && (!context->may_break || chance(g, 25));
    if (!is_return && !context->may_break)
        return false;
    line(g, "if (%s) {", condition(g).text);
    if (!is_return)
        line(g, context->may_continue && chance(g, 50) ? "continue;" : "break;");
    else if (context->result)
        line(g, "return %s;", value(g, context->result).text);
    else
        line(g, "return;");
    line(g, "}");
    return true;
}

static bool ending(Generator *g)
{
    if (!slip(g))
        return false;
    const char *test = condition(g).text;
    if (chance(g, 50))
        line(g, "assert(%s);", test);
    else
        line(g, "if (%s) { %s; }", test, one_of(g, "Process.exit(7) panic(\"stop\")"));
    return true;
}

/* What the block uses must still be there at every exit. */
static bool deferral(Generator *g)
{
    if (!g->context.may_defer)
        return false;
    const uint32_t first_use = g->body.uses.count;
    const Scope scope = scope_open(g);
    g->context.loop_depth++;
    g->context.may_return = g->context.may_break = g->context.may_continue = g->context.may_defer = false;
    line(g, "defer {");
    if (chance(g, 50) || !accumulation(g))
        output(g);
    line(g, "}");
    scope_close(g, scope);
    for (uint32_t i = first_use; i < g->body.uses.count; i++)
        g->body.uses.items[i].variable->is_pinned = true;
    return true;
}

void statement(Generator *g)
{
    static const StatementForm simple[] = {
        {{16, ALWAYS}, declaration},
        {{7, ALWAYS}, assignment},
        {{8, ALWAYS}, accumulation},
        {{8, ALWAYS}, replacement},
        {{12, ALWAYS}, call},
        {{4, ALWAYS}, output},
        {{3, ALWAYS}, early_exit},
        {{4, ALWAYS}, ending},
        {{10, ALWAYS}, change_collection},
        {{4, ALWAYS}, change_elements},
        {{10, ALWAYS}, element_access},
        {{8, WITH_LIBRARY}, use_library},
        {{2, WITH_DROPS}, deferral},
        {{1, ALWAYS}, late_declaration},
    };
    static const StatementForm nesting[] = {
        {{6, ALWAYS}, branch},
        {{9, ALWAYS}, any_loop},
        {{7, WITH_KERNELS}, kernel_loop},
        {{14, WITH_KERNELS}, kernel_on_buffers},
        {{10, WITH_ROUTINES}, routine_on_buffers},
        {{8, ALWAYS}, twin_branch},
        {{12, WITH_CLOSURES}, call_with_callback},
        {{6, WITH_DYN}, call_with_callback},
        {{6, ALWAYS}, borrowing},
        {{8, ALWAYS}, guarded_access},
        {{8, ALWAYS}, match_statement},
        {{5, WITH_ARENAS}, arena},
    };
    g->fuel -= 2;
    g->body.cost += g->context.repeats;
    if (g->body.variables.count < 3 && g->fuel > 0 && chance(g, 70) && declaration(g))
        return;
    for (bool is_written = false; !is_written;) {
        const bool may_nest = g->fuel > 0 && g->context.block_depth < MAX_BLOCK_DEPTH;
        is_written = may_nest && chance(g, 35) ? DRAW(g, nesting).write(g) : DRAW(g, simple).write(g);
    }
}

void statements(Generator *g, uint32_t most)
{
    uint32_t count = 1 + below(g, most);
    do
        statement(g);
    while (--count && g->fuel > 0);
}

void block(Generator *g, uint32_t most)
{
    const Scope scope = scope_open(g);
    statements(g, most);
    observe_from(g, scope.variables);
    scope_close(g, scope);
}
