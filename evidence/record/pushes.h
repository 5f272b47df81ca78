/* What it means for the pushes of a loop to be counted. A push is any `reserve`, so an append is one too. */
#pragma once

#include "evidence/record/claims.h"

enum { LOOP_MAX_PUSHES = 8 };

typedef struct {
    BlockId header;
    Values pushes; /* all that a trip makes to the vector, in their order; none if they cannot be counted */
    ValueId obstacle; /* then what stands in the way, if one instruction does */

    /* That each trip brings the two sides of the header's `<` one nearer, and that each push starts at the
     * length at which the one before it ended. */
    Debts debts;
} CountedPushes;

/* Of the innermost loop that holds the reserve, and of the reserve's vector. */
CountedPushes pushes_of(Arena *arena, const CallGraph *calls, const Graph *graph, ValueId reserve);
