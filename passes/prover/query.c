/* Keeps the stack of assumptions and cases that a search is under. */
#include "passes/prover/query.h"

#include <assert.h>

Query query_at(Prover *prover, FunctionId function, ValueId point)
{
    return (Query){.prover = prover,
                   .arena = prover->scratch,
                   .knowledge = prover->knowledge[function.n],
                   .point = point};
}

static void push_frame(Query *query, Frame frame)
{
    assert(query->frame_count < MAX_FRAMES);
    frame.rests_on |= (FrameSet)1 << query->frame_count;
    query->frames[query->frame_count++] = frame;
}

void query_assume(Query *query, Fact *assumption)
{
    push_frame(query, (Frame){.assumption = assumption});
    assumption->rests_on = query->frames[query->frame_count - 1].rests_on;
}

void query_enter_case(Query *query, BlockId join, uint32_t predecessor)
{
    const MirFunction *function = query->knowledge->function;
    Frame frame = {.join = join,
                   .predecessor = predecessor,
                   .point =
                       mir_block_end(function, mir_block(function, join)->predecessors.items[predecessor])};
    query_sees(query, join, (ValueId){0}, &frame.rests_on);
    push_frame(query, frame);
}

bool query_has_split(const Query *query, BlockId join)
{
    for (uint32_t i = 0; i < query->frame_count; i++)
        if (query->frames[i].join.n == join.n)
            return true;
    return false;
}

static bool point_sees(const Query *query, ValueId point, BlockId block, ValueId from)
{
    const Knowledge *knowledge = query->knowledge;
    return point.n && from.n <= point.n &&
           graph_dominates(knowledge->graph, block, mir_inst(knowledge->function, point)->block);
}

bool query_sees(const Query *query, BlockId block, ValueId from, FrameSet *rests_on)
{
    *rests_on = 0;
    if (point_sees(query, query->point, block, from))
        return true;
    for (uint32_t i = 0; i < query->frame_count; i++)
        if (point_sees(query, query->frames[i].point, block, from)) {
            *rests_on = query->frames[i].rests_on;
            return true;
        }
    return false;
}
