/* Searches what each struct and enum holds by value. That finds the types of infinite size, and sums up for
 * each declaration what makes an instance a move type or need drop. */
#include "frontend/types/checker.h"

enum { MAX_NESTING = 10000 };

typedef enum { HOLDING_FINITE, HOLDING_CYCLE, HOLDING_TOO_DEEP } Holding;

static void visit(Checker *c, Declaration *declaration, uint32_t depth);

static Holding hold(Checker *c, Declaration *holder, const Type *type, uint32_t depth)
{
    Nominal *nominal = holder->nominal;
    if (type->kind == TYPE_PARAMETER) {
        nominal->holds[type->parameter->index] = true;
        return HOLDING_FINITE;
    }
    if (type->kind == TYPE_ARRAY)
        return hold(c, holder, type->element, depth + 1);
    if (!type->nominal) {
        nominal->is_move_type |= !type->is_copy;
        nominal->needs_drop |= type->needs_drop;
        return HOLDING_FINITE;
    }

    Declaration *held = c->nominals.items[type->nominal->id];
    if (held->state == SEARCH_ACTIVE)
        return HOLDING_CYCLE;
    if (depth >= MAX_NESTING)
        return HOLDING_TOO_DEEP;
    visit(c, held, depth + 1);
    if (held->nesting >= MAX_NESTING)
        return HOLDING_TOO_DEEP;
    if (holder->nesting <= held->nesting)
        holder->nesting = held->nesting + 1;
    nominal->is_move_type |= held->nominal->is_move_type;
    nominal->needs_drop |= held->nominal->needs_drop;
    nominal->is_pinned |= held->nominal->is_pinned && nominal->kind == NOMINAL_STRUCT;

    Holding holding = HOLDING_FINITE;
    for (uint32_t i = 0; holding == HOLDING_FINITE && i < type->arguments.count; i++)
        if (held->nominal->holds[i])
            holding = hold(c, holder, type->arguments.items[i], depth + 1);
    return holding;
}

/* A faulty member gets the error type, so later walks over members end. */
static void visit_member(Checker *c, Declaration *holder, const Type **type, Span span, uint32_t depth)
{
    Holding holding = hold(c, holder, *type, depth);
    if (holding == HOLDING_CYCLE)
        *type = refuse(c, ERROR_INFINITE_SIZE, span,
                       "this member makes '%s' contain itself; hold it in a 'Box' instead", holder->name);
    else if (holding == HOLDING_TOO_DEEP)
        *type =
            refuse(c, ERROR_UNSUPPORTED, span, "types are nested by value more than %d deep", MAX_NESTING);
}

static void visit(Checker *c, Declaration *declaration, uint32_t depth)
{
    if (declaration->state != SEARCH_UNSEEN)
        return;
    declaration->state = SEARCH_ACTIVE;
    LIST_EACH (field, &declaration->nominal->fields)
        visit_member(c, declaration, &field->type, field->span, depth);
    LIST_EACH (variant, &declaration->nominal->variants)
        LIST_EACH (payload, &variant->payloads)
            visit_member(c, declaration, payload, variant->span, depth);
    declaration->state = SEARCH_DONE;
}

void check_containment(Checker *c)
{
    LIST_EACH (declaration, &c->nominals)
        if ((*declaration)->nominal->kind == NOMINAL_STRUCT)
            visit(c, *declaration, 0);
    LIST_EACH (declaration, &c->nominals)
        visit(c, *declaration, 0);
    types_refresh(c->types);
}
