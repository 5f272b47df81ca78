/* A function's control flow. Blocks stand in reverse postorder, joined by `goto`, so each variable can be
 * declared where it gets its value. An arm of a branch that runs straight to its end is written in braces. */
#include "backend-c/print/printer.h"

typedef struct {
    bool is_nested; /* it is written inside the `if` that leads to it */
    bool is_target; /* of a `goto` */
    uint32_t edge;  /* if it ends in a jump: its place among the successor's predecessors */
} BlockLayout;

typedef struct {
    Printer *printer;
    const MirFunction *function;
    BlockLayout *blocks; /* by BlockId */
} Flow;

static Op end_of(const Flow *flow, BlockId id)
{
    return mir_inst(flow->function, mir_block_end(flow->function, id))->op;
}

/* Braces hide a block's variables, so it must dominate no other. */
static bool can_nest(const Flow *flow, BlockId id)
{
    const Blocks *successors = &mir_block(flow->function, id)->successors;
    return !successors->count || (successors->count == 1 &&
                                  flow->printer->graph->blocks[successors->items[0].n].dominator.n != id.n);
}

static void lay_out(Flow *flow)
{
    EACH_BLOCK (id, flow->function) {
        const Block *block = mir_block(flow->function, id);
        for (uint32_t i = 0; i < block->predecessors.count; i++)
            flow->blocks[block->predecessors.items[i].n].edge = i;
        flow->blocks[id.n].is_target = graph_is_header(flow->printer->graph, id);
        if (block->successors.count != 2)
            continue;
        const BlockId if_true = block->successors.items[0];
        const BlockId if_false = block->successors.items[1];
        if (can_nest(flow, if_true) && end_of(flow, if_false) != OP_PANIC)
            flow->blocks[if_true.n].is_nested = true;
        else
            flow->blocks[if_false.n].is_nested = can_nest(flow, if_false);
    }
}

static const char *label(const Flow *flow, BlockId id)
{
    return arena_printf(flow->printer->scratch, "%s%u",
                        graph_is_header(flow->printer->graph, id) ? "loop" : "block", id.n);
}

static const char *goto_text(Flow *flow, BlockId target)
{
    flow->blocks[target.n].is_target = true;
    return arena_printf(flow->printer->scratch, "goto %s;", label(flow, target));
}

/* Nothing, if `target` is what is written next. */
static void print_goto(Flow *flow, BlockId from, BlockId target)
{
    BlockId next = {from.n + 1};
    while (!flow->blocks[from.n].is_nested && next.n < target.n && flow->blocks[next.n].is_nested)
        next.n++;
    if (flow->blocks[from.n].is_nested || next.n != target.n)
        print_line(flow->printer, "%s", goto_text(flow, target));
}

/* The phis take their values all at once. So a value that is an earlier phi of the block is saved first. */
static void print_phi_moves(Flow *flow, BlockId from, BlockId to)
{
    Printer *printer = flow->printer;
    LIST(const char *) moves = {0};
    LIST_EACH (id, &mir_block(flow->function, to)->insts) {
        const Inst *phi = mir_inst(flow->function, *id);
        if (phi->op != OP_PHI)
            break;
        const ValueId source = phi->operands.items[flow->blocks[from.n].edge];
        if (source.n == id->n)
            continue;
        const char *value = value_code(printer, source).text;
        if (source.n < id->n && mir_inst(flow->function, source)->block.n == to.n) {
            const char *saved = arena_printf(printer->scratch, "next%uat%u", id->n, from.n);
            print_line(printer, "%s = %s;", declaration(printer->unit, printer->scratch, phi->type, saved),
                       value);
            value = saved;
        }
        LIST_PUSH(printer->scratch, &moves,
                  arena_printf(printer->scratch, "%s = %s;", printer->value_names[id->n], value));
    }
    LIST_EACH (move, &moves)
        print_line(printer, "%s", *move);
}

static void print_block(Flow *flow, BlockId id);

static void print_branch(Flow *flow, BlockId id, const Inst *branch)
{
    Printer *printer = flow->printer;
    const BlockId *successors = mir_block(flow->function, id)->successors.items;
    const bool leaves_if_true = flow->blocks[successors[0].n].is_nested;
    const BlockId aside = successors[!leaves_if_true];
    const char *condition = expand(printer, branch, leaves_if_true ? "#a" : "!$a");
    if (flow->blocks[aside.n].is_nested) {
        print_line(printer, "if (%s) {", condition);
        printer->depth++;
        print_block(flow, aside);
        printer->depth--;
        print_line(printer, "}");
    } else {
        print_line(printer, "if (%s) %s", condition, goto_text(flow, aside));
    }
    print_goto(flow, id, successors[leaves_if_true]);
}

static void print_block(Flow *flow, BlockId id)
{
    const Block *block = mir_block(flow->function, id);
    LIST_EACH (value, &block->insts) {
        const Inst *inst = mir_inst(flow->function, *value);
        if (inst->span.file)
            flow->printer->span = inst->span;
        if (inst->op == OP_BRANCH) {
            print_branch(flow, id, inst);
        } else if (inst->op == OP_JUMP) {
            print_phi_moves(flow, id, block->successors.items[0]);
            print_goto(flow, id, block->successors.items[0]);
        } else if (inst->op != OP_PHI && !flow->printer->folded[value->n]) {
            print_statement(flow->printer, *value);
        }
    }
}

static void declare_slots_and_phis(Printer *printer)
{
    EACH_VALUE (id, printer->function) {
        const Inst *inst = mir_inst(printer->function, id);
        if (inst->op != OP_SLOT && inst->op != OP_PHI)
            continue;
        const MirType *type = inst->op == OP_SLOT ? inst->type->element : inst->type;
        print_line(printer, "%s;",
                   declaration(printer->unit, printer->scratch, type, printer->value_names[id.n]));
    }
}

void print_body(Printer *printer)
{
    const MirFunction *function = printer->function;
    Flow flow = {printer, function, ARENA_ARRAY(printer->scratch, BlockLayout, function->blocks.count)};
    lay_out(&flow);
    declare_slots_and_phis(printer);
    EACH_BLOCK (id, function) {
        if (flow.blocks[id.n].is_nested)
            continue;
        if (flow.blocks[id.n].is_target) {
            const Span first = mir_inst(function, mir_block(function, id)->insts.items[0])->span;
            printer->span = first.file ? first : printer->span;
            printer->depth--;
            print_line(printer, "%s:;", label(&flow, id));
            printer->depth++;
        }
        print_block(&flow, id);
    }
}
