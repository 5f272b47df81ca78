/* Finds callers and cycles, by Kosaraju's two walks. Neither recurses, since call chains may be deep. */
#include "mir/calls.h"

static void find_callers(Arena *arena, const MirProgram *program, CallGraph *graph)
{
    EACH_FUNCTION (id, program) {
        const MirFunction *function = mir_function(program, id);
        EACH_VALUE (value, function) {
            const Inst *inst = mir_inst(function, value);
            if (inst->op == OP_CALL)
                LIST_PUSH(arena, &graph->nodes[inst->callee.n].callers, (CallSite){id, value});
        }
    }
}

static void order_callees_first(Arena *arena, const MirProgram *program, CallGraph *graph)
{
    bool *seen = ARENA_ARRAY(arena, bool, program->functions.count);
    LIST(CallSite) stack = {0};
    EACH_FUNCTION (root, program) {
        if (!seen[root.n])
            LIST_PUSH(arena, &stack, (CallSite){.caller = root});
        seen[root.n] = true;
        while (stack.count) {
            CallSite *top = &LIST_LAST(&stack);
            const MirFunction *function = mir_function(program, top->caller);
            if (++top->call.n == function->insts.count) {
                LIST_PUSH(arena, &graph->callees_first, LIST_POP(&stack).caller);
                continue;
            }
            const Inst *inst = mir_inst(function, top->call);
            if (inst->op == OP_CALL && !seen[inst->callee.n]) {
                seen[inst->callee.n] = true;
                LIST_PUSH(arena, &stack, (CallSite){.caller = inst->callee});
            }
        }
    }
}

/* Callers come first, so a caller with no component yet lies on a cycle with `root`. */
static void mark_component(Arena *arena, CallGraph *graph, FunctionId *components, FunctionId root)
{
    LIST(FunctionId) members = {0};
    bool is_recursive = false;
    bool under_recursion = false;
    components[root.n] = root;
    LIST_PUSH(arena, &members, root);
    for (uint32_t i = 0; i < members.count; i++)
        LIST_EACH (site, &graph->nodes[members.items[i].n].callers) {
            if (!components[site->caller.n].n) {
                components[site->caller.n] = root;
                LIST_PUSH(arena, &members, site->caller);
            }
            is_recursive |= components[site->caller.n].n == root.n;
            under_recursion |= graph->nodes[site->caller.n].under_recursion;
        }
    LIST_EACH (member, &members) {
        graph->nodes[member->n].is_recursive = is_recursive;
        graph->nodes[member->n].under_recursion = is_recursive || under_recursion;
    }
}

/* Each set can grow only a few times, so each function is visited only a few times. */
static void spread_guards(Arena *arena, const MirProgram *program, CallGraph *graph)
{
    LIST(FunctionId) changed = {0};
    EACH_FUNCTION (id, program) {
        const MirFunction *function = mir_function(program, id);
        EACH_VALUE (value, function)
            graph->nodes[id.n].guards |= mir_guards(mir_inst(function, value));
        LIST_PUSH(arena, &changed, id);
    }
    while (changed.count) {
        const CallNode *callee = &graph->nodes[LIST_POP(&changed).n];
        LIST_EACH (site, &callee->callers)
            if (callee->guards & ~graph->nodes[site->caller.n].guards) {
                graph->nodes[site->caller.n].guards |= callee->guards;
                LIST_PUSH(arena, &changed, site->caller);
            }
    }
}

GuardSet call_graph_guards(const CallGraph *graph, const Inst *inst)
{
    return mir_guards(inst) | (inst->op == OP_CALL ? graph->nodes[inst->callee.n].guards : 0);
}

const CallGraph *call_graph_create(Arena *arena, const MirProgram *program)
{
    CallGraph *graph = ARENA_NEW(arena, CallGraph);
    graph->nodes = ARENA_ARRAY(arena, CallNode, program->functions.count);
    find_callers(arena, program, graph);
    order_callees_first(arena, program, graph);
    spread_guards(arena, program, graph);

    FunctionId *components = ARENA_ARRAY(arena, FunctionId, program->functions.count);
    for (uint32_t i = graph->callees_first.count; i-- > 0;)
        if (!components[graph->callees_first.items[i].n].n)
            mark_component(arena, graph, components, graph->callees_first.items[i]);
    return graph;
}
