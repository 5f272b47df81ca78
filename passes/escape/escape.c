/* The escape pass: proposes the stack for a box that never leaves its own value, and otherwise finds the way
 * in which it leaves. Untrusted. */
#include "passes/proposal.h"

enum { MAX_ROUTE = 8 };

/* A use that hands the box on to the user's own value. */
static bool carries(const Inst *user)
{
    return mir_is_constructor(user) || user->op == OP_PHI || user->op == OP_SELECT;
}

static bool is_harmless(const Inst *user)
{
    return user->op == OP_IS_NULL || user->op == OP_CONTENTS || user->op == OP_BOX_FREE || user->op == OP_TAG;
}

/* The use that best explains an escape: a return, else a store or call, else one that leads on. None if the
 * value stays where it is. */
static ValueId telling_use(const Graph *graph, ValueId owner)
{
    ValueId best = {0};
    int best_rank = 0;
    LIST_EACH (use, &graph->users[owner.n]) {
        const Inst *user = mir_inst(graph->function, *use);
        const int rank = is_harmless(user) ? 0 : user->op == OP_RETURN ? 3 : carries(user) ? 1 : 2;
        if (rank > best_rank) {
            best = *use;
            best_rank = rank;
        }
    }
    return best;
}

static bool is_on_route(const Step *route, ValueId use)
{
    LIST_EACH (part, &route->parts)
        if ((*part)->value.n == use.n)
            return true;
    return false;
}

static Proposal propose(const Question *question)
{
    const Graph *graph = question->graph;
    ValueId use = telling_use(graph, question->site);
    if (!use.n) {
        Step *blocked = NULL;
        EACH_VALUE (value, graph->function)
            blocked = blocked ? blocked : proposal_blocked_by(question, value);
        return blocked ? (Proposal){false, blocked} : proposal_of(question, true, STEP_CONFINED);
    }

    Step *route = step_create(question->workshop->arena, (Step){.kind = STEP_ESCAPES});
    while (use.n && route->parts.count < MAX_ROUTE && !is_on_route(route, use)) {
        LIST_PUSH(question->workshop->arena, &route->parts,
                  step_create(question->workshop->arena, (Step){.kind = STEP_USE, .value = use}));
        use = carries(mir_inst(graph->function, use)) ? telling_use(graph, use) : (ValueId){0};
    }
    return (Proposal){false, route};
}

const PassDefinition escape_pass = {.propose = propose};
