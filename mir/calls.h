/* The call graph of a program whose functions are compact. */
#pragma once

#include "mir/guards.h"

typedef struct {
    FunctionId caller;
    ValueId call;
} CallSite;

typedef struct {
    LIST(CallSite) callers; /* in order of function and value */
    bool is_recursive;      /* it lies on a cycle */
    bool under_recursion;   /* it lies on a cycle, or is reached from one */
    GuardSet guards;        /* all that a call of it can raise */
} CallNode;

typedef struct {
    CallNode *nodes; /* by FunctionId */
    LIST(FunctionId) callees_first;
} CallGraph;

const CallGraph *call_graph_create(Arena *arena, const MirProgram *program);

/* The instruction's own guards, and for a direct call its callee's. */
GuardSet call_graph_guards(const CallGraph *graph, const Inst *inst);
