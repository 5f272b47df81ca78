/* The variables in scope, their loans, and the hints. A loan is of a whole variable, and lasts until the
 * construct that took it ends. */
#include "tests/fuzz/generator/generator.h"

#include <string.h>

Scope scope_open(Generator *g)
{
    const Scope scope = {g->body.variables.count, g->body.loans.count, g->body.hints.count, g->context};
    g->context.block_depth++;
    return scope;
}

void scope_close(Generator *g, Scope scope)
{
    g->body.variables.count = scope.variables;
    g->body.loans.count = scope.loans;
    g->body.hints.count = scope.hints;
    g->context = scope.context;
}

Variable *declare(Generator *g, const char *name, const Type *type, bool is_mutable)
{
    const bool is_reference = type->kind == KIND_REFERENCE;
    const Variable variable = {
        .name = name,
        .type = is_reference ? type->inner : type,
        .index = g->body.variables.count,
        .loop_depth = g->context.loop_depth,
        .block_depth = g->context.block_depth,
        .is_mutable = is_reference || type->kind == KIND_SLICE ? type->is_mutable : is_mutable,
        .is_reference = is_reference,
    };
    LIST_PUSH(g->arena, &g->body.variables, ARENA_COPY(g->arena, Variable, &variable, 1));
    return LIST_LAST(&g->body.variables);
}

static bool is_available(const Generator *g, const Variable *variable, bool is_exclusive)
{
    LIST_EACH (loan, &g->body.loans)
        if (loan->variable == variable && (is_exclusive || loan->is_exclusive))
            return false;
    return !variable->is_moved;
}

bool can_read(const Generator *g, const Variable *variable)
{
    return is_available(g, variable, false);
}

bool can_write(const Generator *g, const Variable *variable)
{
    return variable->is_mutable && variable->index >= g->context.first_writable &&
           is_available(g, variable, true);
}

bool can_move(const Generator *g, const Variable *variable)
{
    return !variable->is_reference && !variable->type->is_scoped && !variable->is_pinned &&
           !g->context.is_pure && variable->loop_depth == g->context.loop_depth &&
           is_available(g, variable, true);
}

void note_use(Generator *g, Variable *variable, bool is_exclusive)
{
    LIST_PUSH(g->arena, &g->body.uses, (Use){variable, is_exclusive});
}

void take_loan(Generator *g, Variable *variable, bool is_exclusive)
{
    note_use(g, variable, is_exclusive);
    LIST_PUSH(g->arena, &g->body.loans, (Use){variable, is_exclusive});
}

void add_hint(Generator *g, Place sequence, const char *index, uint32_t first_use)
{
    note_use(g, sequence.root, false);
    Hint hint = {.sequence = sequence, .index = index};
    for (uint32_t i = first_use; i < g->body.uses.count; i++)
        if (g->body.uses.items[i].variable->index < g->body.variables.count &&
            g->body.variables.items[g->body.uses.items[i].variable->index] == g->body.uses.items[i].variable)
            LIST_PUSH(g->arena, &hint.uses, g->body.uses.items[i]);
    LIST_PUSH(g->arena, &g->body.hints, hint);
}

static bool is_usable(const Generator *g, const Hint *hint)
{
    LIST_EACH (use, &hint->uses)
        if (!can_read(g, use->variable))
            return false;
    return true;
}

const Hint *find_hint(Generator *g, const char *sequence)
{
    const Hint *chosen = NULL;
    uint32_t count = 0;
    LIST_EACH (hint, &g->body.hints)
        if ((!sequence || strcmp(hint->sequence.text, sequence) == 0) && is_usable(g, hint) &&
            below(g, ++count) == 0)
            chosen = hint;
    if (!chosen)
        return NULL;
    LIST_EACH (use, &chosen->uses)
        note_use(g, use->variable, false);
    Hint *current = ARENA_COPY(g->arena, Hint, chosen, 1);
    current->sequence.is_mutable &= can_write(g, chosen->sequence.root);
    return current;
}
