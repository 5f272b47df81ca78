/* Checks the structure of each function: numbering, edges, dominance and loops. The checker's arguments rest
 * on all of these. */
#include "mir/verify.h"

#include "mir/graph.h"
#include "mir/print.h"
#include "mir/typing.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    const MirProgram *program;
    const MirFunction *function;
    const char *stage;
    Arena *scratch;
} Verifier;

static void require(const Verifier *v, bool holds, ValueId at, const char *fault)
{
    if (holds)
        return;
    Text text = {.arena = v->scratch};
    mir_print_function(&text, v->program, v->function);
    fprintf(stderr, "%s\nnova: internal error: after %s, v%u of %s %s\n", text_string(&text), v->stage, at.n,
            v->function->name, fault);
    abort();
}

static void verify_edges(const Verifier *v)
{
    const MirFunction *function = v->function;
    uint32_t *incoming = ARENA_ARRAY(v->scratch, uint32_t, function->blocks.count);
    EACH_BLOCK (id, function) {
        const ValueId end = mir_block_end(function, id);
        const Op op = mir_inst(function, end)->op;
        const Blocks *successors = &mir_block(function, id)->successors;
        require(v, successors->count == (op == OP_BRANCH ? 2 : op == OP_JUMP), end, "has the wrong edges");
        LIST_EACH (to, successors) {
            require(v, to->n > ENTRY_BLOCK.n && to->n < function->blocks.count, end, "goes nowhere");
            require(v, op != OP_BRANCH || mir_block(function, *to)->predecessors.count == 1, end,
                    "branches to a join");
            incoming[to->n]++;
        }
    }

    BlockId *listed_by = ARENA_ARRAY(v->scratch, BlockId, function->blocks.count);
    EACH_BLOCK (id, function) {
        const Block *block = mir_block(function, id);
        const ValueId first = block->insts.items[0];
        bool is_reached = id.n == ENTRY_BLOCK.n;
        LIST_EACH (from, &block->predecessors) {
            const Blocks *onward = &mir_block(function, *from)->successors;
            const bool leads_here =
                onward->count && (onward->items[0].n == id.n || LIST_LAST(onward).n == id.n);
            require(v, leads_here && listed_by[from->n].n != id.n, first, "has a false predecessor");
            listed_by[from->n] = id;
            is_reached |= from->n < id.n;
        }
        require(v, incoming[id.n] == block->predecessors.count, first, "lacks a predecessor");
        require(v, is_reached, first, "is not in reverse postorder");
    }
}

static void verify_numbering(const Verifier *v)
{
    const MirFunction *function = v->function;
    ValueId next = {1};
    EACH_BLOCK (id, function) {
        const Values *insts = &mir_block(function, id)->insts;
        require(v, insts->count > 0, next, "follows an empty block");
        LIST_EACH (value, insts) {
            require(v, value->n == next.n++, *value, "is out of order");
            const Inst *inst = mir_inst(function, *value);
            const OpInfo *info = &op_infos[inst->op];
            const bool belongs_first = inst->op == OP_PARAM || inst->op == OP_INPUT || inst->op == OP_SLOT;
            require(v, inst->block.n == id.n, *value, "names the wrong block");
            require(v, (info->class == OP_IS_END) == (value == &LIST_LAST(insts)), *value,
                    "ends its block wrongly");
            require(v, inst->op != OP_PHI || value == insts->items || inst[-1].op == OP_PHI, *value,
                    "is a late phi");
            require(v, !belongs_first || id.n == ENTRY_BLOCK.n, *value, "belongs in the first block");
            require(v, info->operands == OP_VARIADIC || info->operands == (int)inst->operands.count, *value,
                    "has the wrong number of operands");
            LIST_EACH (operand, &inst->operands)
                require(v, operand->n && operand->n < function->insts.count, *value, "lacks an operand");
        }
    }
    require(v, next.n == function->insts.count, next, "is in no block");
}

static void verify_value(const Verifier *v, const Graph *graph, ValueId id)
{
    const MirFunction *function = v->function;
    const Inst *inst = mir_inst(function, id);
    const Block *block = mir_block(function, inst->block);
    require(v, mir_is_well_typed(v->program, function, inst), id, "is ill typed");
    require(v, mir_site_fits(inst), id, "has the wrong site");
    for (uint32_t i = 0; i < inst->operands.count; i++) {
        const ValueId use = inst->op == OP_PHI ? mir_block_end(function, block->predecessors.items[i]) : id;
        require(v, graph_precedes(graph, inst->operands.items[i], use), id,
                "uses a value that does not dominate it");
    }
    if (inst->op == OP_JUMP && block->successors.items[0].n <= inst->block.n)
        require(v, graph_dominates(graph, block->successors.items[0], inst->block), id,
                "closes a loop that has two entries");
}

void mir_verify(const MirProgram *program, const char *stage)
{
    Verifier v = {.program = program, .stage = stage, .scratch = arena_create()};
    EACH_FUNCTION (id, program) {
        v.function = mir_function(program, id);
        verify_numbering(&v);
        verify_edges(&v);
        const Graph *graph = graph_create(v.scratch, v.function);
        EACH_VALUE (value, v.function)
            verify_value(&v, graph, value);
        arena_clear(v.scratch);
    }
    arena_destroy(v.scratch);
}
