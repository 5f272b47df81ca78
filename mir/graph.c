/* Finds dominators, loops and users.
 * Blocks are in reverse postorder, so an edge that does not go to a higher number closes a loop. The verifier
 * checks that such an edge goes to a dominator; then it changes no dominator, and one round finds them all.
 */
#include "mir/graph.h"

static BlockId common_dominator(const BlockShape *shapes, BlockId a, BlockId b)
{
    while (a.n != b.n) {
        if (a.n > b.n)
            a = shapes[a.n].dominator;
        else
            b = shapes[b.n].dominator;
    }
    return a;
}

static void find_dominators(const MirFunction *function, BlockShape *shapes)
{
    EACH_BLOCK (id, function) {
        const Blocks *predecessors = &mir_block(function, id)->predecessors;
        BlockId dominator = {0};
        /* Last first: after a chain of tests, the answer then climbs the chain only once. */
        for (uint32_t i = predecessors->count; i-- > 0;) {
            const BlockId from = predecessors->items[i];
            if (from.n < id.n)
                dominator = dominator.n ? common_dominator(shapes, dominator, from) : from;
        }
        shapes[id.n].dominator = dominator;
    }
}

/* Numbers the dominator tree in preorder. */
static void number_tree(Arena *arena, const MirFunction *function, BlockShape *shapes)
{
    uint32_t *sizes = ARENA_ARRAY(arena, uint32_t, function->blocks.count);
    for (uint32_t n = function->blocks.count - 1; n > 0; n--)
        sizes[shapes[n].dominator.n] += ++sizes[n];

    /* A block's `last` grows as its children take their ranges. */
    EACH_BLOCK (id, function) {
        BlockShape *parent = &shapes[shapes[id.n].dominator.n];
        shapes[id.n].first = shapes[id.n].last = parent->last + 1;
        parent->last += sizes[id.n];
    }
}

static void fill_loop(Arena *arena, const MirFunction *function, BlockShape *shapes, BlockId header)
{
    Blocks pending = {0};
    LIST_EACH (from, &mir_block(function, header)->predecessors)
        if (from->n >= header.n) {
            shapes[header.n].loop = header;
            LIST_PUSH(arena, &pending, *from);
        }

    while (pending.count) {
        /* An inner loop is done already, and its header stands for it. */
        BlockId block = LIST_POP(&pending);
        if (shapes[block.n].loop.n)
            for (block = shapes[block.n].loop; shapes[block.n].outer_loop.n;)
                block = shapes[block.n].outer_loop;
        if (block.n <= header.n)
            continue;

        if (shapes[block.n].loop.n)
            shapes[block.n].outer_loop = header;
        else
            shapes[block.n].loop = header;
        LIST_EACH (from, &mir_block(function, block)->predecessors)
            LIST_PUSH(arena, &pending, *from);
    }
}

static Values *find_users(Arena *arena, const MirFunction *function)
{
    Values *users = ARENA_ARRAY(arena, Values, function->insts.count);
    EACH_VALUE (id, function)
        LIST_EACH (operand, &mir_inst(function, id)->operands)
            users[operand->n].capacity++;
    EACH_VALUE (id, function)
        users[id.n].items = ARENA_ARRAY(arena, ValueId, users[id.n].capacity);
    EACH_VALUE (id, function)
        LIST_EACH (operand, &mir_inst(function, id)->operands)
            if (mir_inst(function, id)->op != OP_MARK)
                LIST_PUSH(arena, &users[operand->n], id);
    return users;
}

const Graph *graph_create(Arena *arena, const MirFunction *function)
{
    Graph *graph = ARENA_NEW(arena, Graph);
    graph->function = function;
    graph->blocks = ARENA_ARRAY(arena, BlockShape, function->blocks.count);
    graph->users = find_users(arena, function);
    find_dominators(function, graph->blocks);
    number_tree(arena, function, graph->blocks);
    for (BlockId id = {function->blocks.count - 1}; id.n > 0; id.n--)
        fill_loop(arena, function, graph->blocks, id);
    return graph;
}

bool graph_loop_holds(const Graph *graph, BlockId header, BlockId block)
{
    BlockId loop = graph->blocks[block.n].loop;
    while (loop.n > header.n)
        loop = graph->blocks[loop.n].outer_loop;
    return loop.n == header.n;
}
