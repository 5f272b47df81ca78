/* What the files of the escape pass share. */
#pragma once

#include "mir/holding.h"
#include "passes/proposal.h"

/* Where memory goes in one function. */
typedef struct {
    Values members; /* holders and lent parts, in order */
    Values holders; /* in order */
    Step *witness;  /* a `circle`, with its anchor if it has one */
    bool is_anchored;

    /* What stands in the way, if anything does. */
    Values route;    /* from the start to a parameter, a return or an instruction that is not understood */
    ValueId guarded; /* raises a guard */
    bool is_tangled;
} Trail;

typedef struct {
    const Graph *graph;
    ValueId start;
    const bool *carriers;  /* null to follow only the pointers into a box that never moves */
    const MirType *vector; /* if it is a buffer that is followed */
    GuardSet guards;
    uint32_t limit; /* of members */
    bool may_return;
} Quarry;

typedef struct Regions Regions;

typedef struct {
    Workshop *workshop;
    Arena *scratch; /* for trails; cleared before each question */
    Holding *holding;
    Regions *regions;
    uint64_t *budgets;            /* by FunctionId: how many more members may be visited */
    uint32_t *handed_up, *hosted; /* by FunctionId: counts of boxes */
} Escape;

/* trail.c. The witness is in the workshop's arena, and the rest in `scratch`. */
Trail trail_follow(Escape *escape, Quarry quarry);

static inline bool trail_is_clear(const Trail *trail)
{
    return !trail->route.count && !trail->guarded.n && !trail->is_tangled;
}

/* regions.c */
void regions_find(Escape *escape);
bool regions_serve(const Regions *regions, const MirType *box);
Proposal regions_propose(const Question *question);
void regions_finish(const Escape *escape);
