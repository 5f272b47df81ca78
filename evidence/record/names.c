/* Finds words for values. They are only for people: no decision rests on them. */
#include "evidence/record/names.h"

#include "evidence/record/claims.h"

#include <string.h>

enum { MAX_SPELLED_DEPTH = 3 };

typedef struct {
    const MirFunction *function;
    const Inst *check;
    const Statement *statement;
} Naming;

static const char *as_factor(Arena *arena, const char *name)
{
    const bool is_enclosed = name[0] == '(' && strchr(name, ')') == &name[strlen(name) - 1];
    return strchr(name, ' ') && !is_enclosed ? arena_printf(arena, "(%s)", name) : name;
}

static const char *spell(Arena *arena, const MirFunction *function, ValueId value, unsigned depth)
{
    const Inst *inst = mir_inst(function, value);
    if (inst->op == OP_CONST)
        return arena_printf(arena, "%s", wide_text(inst->integer).digits);
    if (inst->name)
        return inst->name;
    if (depth < MAX_SPELLED_DEPTH &&
        (inst->op == OP_CONVERT || inst->op == OP_INPUT || inst->op == OP_OUTPUT))
        return spell(arena, function, inst->operands.items[0], depth + 1);
    if (depth < MAX_SPELLED_DEPTH && (inst->op == OP_ADD || inst->op == OP_SUB)) {
        const char *left = spell(arena, function, inst->operands.items[0], depth + 1);
        const char *right = spell(arena, function, inst->operands.items[1], depth + 1);
        return inst->op == OP_ADD ? arena_printf(arena, "%s + %s", left, right)
                                  : arena_printf(arena, "%s - %s", left, as_factor(arena, right));
    }
    if (inst->op == OP_PHI && !inst->span.file &&
        inst->type->bits == 64) /* the counter of a `for` over elements */
        return "position";
    return inst->span.file ? span_excerpt(arena, inst->span) : arena_printf(arena, "v%u", value.n);
}

const char *name_of_value(Arena *arena, const MirFunction *function, ValueId value)
{
    return spell(arena, function, value, 0);
}

static const char *name_output(Arena *arena, const MirFunction *function, uint32_t index)
{
    if (index == 0 && function->result->kind != MIR_VOID)
        return "result";
    for (BlockId block = {function->blocks.count - 1}; block.n; block.n--) {
        const Inst *end = mir_inst(function, mir_block_end(function, block));
        if (end->op == OP_RETURN && index < end->operands.count && mir_operand(function, end, index)->name)
            return arena_printf(arena, "final %s", mir_operand(function, end, index)->name);
    }
    return arena_printf(arena, "out%u", index);
}

static const char *name_atom(Arena *arena, const Naming *naming, Atom atom)
{
    const MirFunction *function = naming->function;
    const uint32_t number = atom_number(atom);
    switch (atom_kind(atom)) {
    case ATOM_VALUE: return name_of_value(arena, function, (ValueId){number});
    case ATOM_QUOTIENT:
        return arena_printf(arena, "quotient(%s)", name_of_value(arena, function, (ValueId){number}));
    case ATOM_TRIPS: return "trips";
    case ATOM_IN: {
        const ValueId input = claim_input(function, number);
        return input.n ? name_of_value(arena, function, input) : arena_printf(arena, "in%u", number);
    }
    case ATOM_OUT: return name_output(arena, function, number);
    case ATOM_ROLE: {
        if (number == ROLE_R)
            return "element";
        const char *written = naming->check->site->operands[number - ROLE_A];
        return written ? written
                       : name_of_value(arena, function, naming->check->operands.items[number - ROLE_A]);
    }
    case ATOM_NONE:
    case ATOM_KIND_COUNT: break;
    }
    return "";
}

/* Whether a later value in the conclusion is of the same variable. */
static bool is_superseded(Arena *arena, const Naming *naming, Atom atom, const char *name)
{
    POLY_EACH_ATOM (other, naming->statement->conclusion)
        if (atom_kind(atom) == ATOM_VALUE && atom_kind(*other) == ATOM_VALUE && other->code > atom.code &&
            strcmp(name_atom(arena, naming, *other), name) == 0)
            return true;
    return false;
}

static void write_atom(Text *out, const void *context, Atom atom, bool factor)
{
    const char *name = name_atom(out->arena, context, atom);
    if (is_superseded(out->arena, context, atom, name))
        name = arena_printf(out->arena, "old(%s)", name);
    text_add(out, factor ? as_factor(out->arena, name) : name);
}

const char *name_demand(Arena *arena, const MirFunction *function, const Inst *check, const Statement *demand)
{
    Text text = {.arena = arena};
    statement_print(&text, demand, write_atom, &(Naming){function, check, demand});
    return text_string(&text);
}

const char *name_statement(Arena *arena, const MirFunction *function, const Statement *statement)
{
    return name_demand(arena, function, NULL, statement);
}
