/* Turns a draft's variables into SSA values.
 *
 * The notes become a list of events for each variable, and each variable is then solved alone, in time that
 * depends on its own events and phis and not on the size of the function. Phis stand at the iterated
 * dominance frontier of the definitions, and are filled only on demand. A phi with an unknown operand is
 * unknown. */
#include "frontend/lower/ssa.h"

#include "mir/graph.h"

#include <stdlib.h>

typedef struct {
    NoteKind kind; /* only a FORGET defines the variable as unknown */
    BlockId block;
    ValueId value;
    uint32_t in_enum;
} Event;

typedef struct {
    const Path *path;
    LIST(Event) events; /* by block, then by position */
    bool is_ever_forgotten;
} Variable;

typedef struct Node Node;

/* A value, a phi that may turn out to be unknown, or neither: unknown. */
typedef struct {
    ValueId value;
    Node *phi;
} Definition;

/* What one block does to the variable in hand. */
struct Node {
    BlockId block;
    uint32_t first, last; /* the blocks that it dominates, as in BlockShape */
    Node *outer;          /* the nearest node that dominates it */
    bool has_phi;
    Definition on_exit;

    bool is_demanded, is_unknown;
    Definition *operands; /* by predecessor */
    LIST(Node *) users;
    ValueId phi;
};

/* In the blocks whose `first` is at least `start`, up to the next range, `node` is the nearest dominator. */
typedef struct {
    uint32_t start;
    Node *node;
} Range;

typedef struct {
    Draft *draft;
    MirBuilder *builder;
    const Graph *graph;
    Variable *variables;
    Blocks *frontiers; /* by BlockId */
    BlockId *earliest; /* by BlockId: the first block that can be reached from it */
    Values *additions; /* by ValueId: instructions that belong just before it */

    /* Of the variable in hand. */
    Arena *scratch;
    Node **node_at; /* by BlockId */
    LIST(Node *) nodes;
    LIST(Range) ranges;
    LIST(Node *) demanded;
} Promoter;

static void add_event(Promoter *p, const Path *path, NoteKind kind, ValueId value, uint32_t in_enum)
{
    Variable *variable = &p->variables[path->variable];
    variable->path = path;
    variable->is_ever_forgotten |= kind == NOTE_FORGET;
    LIST_PUSH(p->draft->arena, &variable->events, (Event){kind, p->builder->block, value, in_enum});
}

static void forget(Promoter *p, const Path *path)
{
    if (path->variable)
        add_event(p, path, NOTE_FORGET, (ValueId){0}, 0);
    for (const Path *child = path->first_child; child; child = child->next_sibling)
        forget(p, child);
}

/* What proofs and addresses are made of is loaded at once, so that a later loop sees one value. Most of these
 * loads are never used. */
static bool is_loaded_early(const MirType *type)
{
    return type->kind != MIR_FLOAT && type->kind != MIR_ENUM;
}

static void define(Promoter *p, const Path *path, ValueId address, ValueId value)
{
    Draft *draft = p->draft;
    if (path->variable) {
        if (!value.n && is_loaded_early(path->type))
            value = EMIT(draft, OP_LOAD, path->type, address);
        if (value.n)
            name_value(draft, value, path->name);
        add_event(p, path, value.n ? NOTE_DEFINE : NOTE_FORGET, value, 0);
    }
    for (const Path *child = path->first_child; child; child = child->next_sibling) {
        if (child->step == STEP_TARGET) {
            define(p, child, place_behind(draft, value).address, (ValueId){0});
            continue;
        }
        const Place field = place_field(draft, (Place){.address = address}, child->step);
        define(p, child, field.address, value.n ? emit_extract(draft, value, child->step) : value);
    }
}

static void expand_note(Promoter *p, const PathNote *note)
{
    const Place *place = &note->place;
    switch (note->kind) {
    case NOTE_READ:
    case NOTE_PEEK: add_event(p, place->path, note->kind, note->value, place->in_enum); break;
    case NOTE_DEFINE: define(p, place->path, place->address, note->value); break;
    case NOTE_FORGET: forget(p, place->path); break;
    }
}

/* Only now is every path known that lies beneath a note's place. */
static void expand_notes(Promoter *p, BlockId block)
{
    const PathNotes *notes = &p->draft->notes.items[block.n];
    if (!notes->count)
        return;
    const Values insts = mir_block(p->builder->function, block)->insts;
    mir_edit_block(p->builder, block)->insts = (Values){0};
    p->builder->block = block;
    uint32_t placed = 0;
    LIST_EACH (note, notes) {
        for (; placed < note->position; placed++)
            mir_place(p->builder, insts.items[placed]);
        p->builder->span = placed ? mir_inst(p->builder->function, insts.items[placed - 1])->span : (Span){0};
        expand_note(p, note);
    }
    for (; placed < insts.count; placed++)
        mir_place(p->builder, insts.items[placed]);
}

static BlockId dominator_of(const Promoter *p, BlockId block)
{
    return p->graph->blocks[block.n].dominator;
}

static void find_frontiers(Promoter *p)
{
    EACH_BLOCK (join, p->builder->function)
        LIST_EACH (from, &mir_block(p->builder->function, join)->predecessors)
            for (BlockId block = *from; block.n != dominator_of(p, join).n; block = dominator_of(p, block)) {
                Blocks *frontier = &p->frontiers[block.n];
                if (frontier->count && LIST_LAST(frontier).n == join.n)
                    break;
                LIST_PUSH(p->draft->arena, frontier, join);
            }
}

static void find_earliest(Promoter *p)
{
    Blocks pending = {0};
    EACH_BLOCK (target, p->builder->function) {
        LIST_PUSH(p->draft->arena, &pending, target);
        while (pending.count) {
            const BlockId block = LIST_POP(&pending);
            if (p->earliest[block.n].n)
                continue;
            p->earliest[block.n] = target;
            LIST_EACH (from, &mir_block(p->builder->function, block)->predecessors)
                LIST_PUSH(p->draft->arena, &pending, *from);
        }
    }
}

static Node *node_for(Promoter *p, BlockId block)
{
    if (!p->node_at[block.n]) {
        const BlockShape *shape = &p->graph->blocks[block.n];
        Node *node = ARENA_NEW(p->scratch, Node);
        *node = (Node){.block = block, .first = shape->first, .last = shape->last, .on_exit = {.phi = node}};
        p->node_at[block.n] = node;
        LIST_PUSH(p->scratch, &p->nodes, node);
    }
    return p->node_at[block.n];
}

/* After a read the value is known, whether it was before or not. */
static bool defines(const Variable *variable, const Event *event)
{
    return event->kind != NOTE_PEEK && (event->kind != NOTE_READ || variable->is_ever_forgotten);
}

/* The variable is unknown on entry to the block that dominates all its events, so no phi stands outside. Nor
 * does one stand where no event can follow. */
static void place_nodes(Promoter *p, const Variable *variable)
{
    const BlockId last = LIST_LAST(&variable->events).block;
    BlockId top = variable->events.items[0].block;
    LIST_EACH (event, &variable->events) {
        while (!graph_dominates(p->graph, top, event->block))
            top = dominator_of(p, top);
        if (defines(variable, event))
            node_for(p, event->block)->on_exit = (Definition){.value = event->value};
    }
    for (uint32_t i = 0; i < p->nodes.count; i++)
        LIST_EACH (join, &p->frontiers[p->nodes.items[i]->block.n])
            if (join->n != top.n && p->earliest[join->n].n <= last.n && graph_dominates(p->graph, top, *join))
                node_for(p, *join)->has_phi = true;
}

static int by_preorder(const void *a, const void *b)
{
    const uint32_t left = (*(Node *const *)a)->first;
    const uint32_t right = (*(Node *const *)b)->first;
    return (left > right) - (left < right);
}

static Node *close_ranges(Promoter *p, Node *open, uint32_t before)
{
    for (; open && open->last < before; open = open->outer)
        LIST_PUSH(p->scratch, &p->ranges, (Range){open->last + 1, open->outer});
    return open;
}

static void index_nodes(Promoter *p)
{
    if (p->nodes.count)
        qsort((void *)p->nodes.items, p->nodes.count, sizeof(Node *), by_preorder);
    LIST_PUSH(p->scratch, &p->ranges, (Range){0, NULL});
    Node *open = NULL;
    LIST_EACH (node, &p->nodes) {
        (*node)->outer = close_ranges(p, open, (*node)->first);
        open = *node;
        LIST_PUSH(p->scratch, &p->ranges, (Range){open->first, open});
    }
    close_ranges(p, open, UINT32_MAX);
}

static Definition on_exit_from(const Promoter *p, BlockId block)
{
    const uint32_t place = p->graph->blocks[block.n].first;
    uint32_t low = 0;
    for (uint32_t high = p->ranges.count; high - low > 1;) {
        const uint32_t middle = low + (high - low) / 2;
        *(p->ranges.items[middle].start <= place ? &low : &high) = middle;
    }
    const Node *node = p->ranges.items[low].node;
    return node ? node->on_exit : (Definition){0};
}

static Definition on_entry_to(const Promoter *p, BlockId block)
{
    Node *node = p->node_at[block.n];
    return node && node->has_phi ? (Definition){.phi = node} : on_exit_from(p, dominator_of(p, block));
}

static void demand(Promoter *p, Definition definition)
{
    if (definition.phi && !definition.phi->is_demanded) {
        definition.phi->is_demanded = true;
        LIST_PUSH(p->scratch, &p->demanded, definition.phi);
    }
}

/* Returns what reaches each event. */
static const Definition *find_definitions(Promoter *p, const Variable *variable)
{
    Definition *reaching = ARENA_ARRAY(p->scratch, Definition, variable->events.count);
    Definition current = {0};
    for (uint32_t i = 0; i < variable->events.count; i++) {
        const Event *event = &variable->events.items[i];
        if (!i || event[-1].block.n != event->block.n)
            current = on_entry_to(p, event->block);
        reaching[i] = current;
        if (event->kind == NOTE_READ || event->kind == NOTE_PEEK)
            demand(p, current);
        if (defines(variable, event))
            current = (Definition){.value = event->value};
    }
    return reaching;
}

static void fill_demanded_phis(Promoter *p)
{
    LIST(Node *) unknown = {0};
    for (uint32_t i = 0; i < p->demanded.count; i++) {
        Node *node = p->demanded.items[i];
        const Blocks *predecessors = &mir_block(p->builder->function, node->block)->predecessors;
        node->operands = ARENA_ARRAY(p->scratch, Definition, predecessors->count);
        for (uint32_t k = 0; k < predecessors->count; k++) {
            const Definition operand = on_exit_from(p, predecessors->items[k]);
            node->operands[k] = operand;
            demand(p, operand);
            if (operand.phi)
                LIST_PUSH(p->scratch, &operand.phi->users, node);
            else if (!operand.value.n)
                LIST_PUSH(p->scratch, &unknown, node);
        }
    }
    while (unknown.count) {
        Node *node = LIST_POP(&unknown);
        if (!node->is_unknown)
            LIST_EACH (user, &node->users)
                LIST_PUSH(p->scratch, &unknown, *user);
        node->is_unknown = true;
    }
}

static ValueId value_of(Definition definition)
{
    return definition.phi ? definition.phi->phi : definition.value;
}

static void emit_phis(Promoter *p, const Path *path)
{
    LIST_EACH (node, &p->demanded) {
        p->builder->block = (*node)->block;
        if (!(*node)->is_unknown)
            (*node)->phi = emit_leaf(p->draft, (Inst){.op = OP_PHI, .type = path->type, .name = path->name});
    }
    LIST_EACH (node, &p->demanded) {
        if ((*node)->is_unknown)
            continue;
        const uint32_t count = mir_block(p->builder->function, (*node)->block)->predecessors.count;
        const Values operands = {ARENA_ARRAY(p->draft->arena, ValueId, count), count, count};
        for (uint32_t k = 0; k < count; k++)
            operands.items[k] = value_of((*node)->operands[k]);
        mir_edit(p->builder, (*node)->phi)->operands = operands;
    }
}

/* Takes from `whole` the part that `address` reaches in `steps` steps. The new instructions go before `user`.
 */
static ValueId project(Promoter *p, ValueId whole, ValueId address, uint32_t steps, ValueId user)
{
    if (!steps)
        return whole;
    Inst inst = *draft_inst(p->draft, address);
    const ValueId outer = project(p, whole, inst.operands.items[0], steps - 1, user);
    inst.op = inst.op == OP_FIELD ? OP_EXTRACT : OP_PAYLOAD;
    inst.type = inst.type->element;
    inst.name = NULL;
    p->builder->block = draft_inst(p->draft, user)->block;
    const ValueId part = EMIT_INST(p->draft, inst, outer);
    mir_edit_block(p->builder, p->builder->block)->insts.count--;
    LIST_PUSH(p->draft->arena, &p->additions[user.n], part);
    return part;
}

static void replace_load(Promoter *p, const Event *event, ValueId known)
{
    const ValueId address = draft_inst(p->draft, event->value)->operands.items[0];
    const ValueId part = project(p, known, address, event->in_enum, event->value);
    Inst *load = mir_edit(p->builder, event->value);
    if (load->op == OP_LOAD_TAG) {
        load->op = OP_TAG;
        load->operands.items[0] = part;
    } else {
        name_value(p->draft, part, load->name);
        mir_forward(p->builder, event->value, part);
    }
}

static void solve(Promoter *p, const Variable *variable)
{
    place_nodes(p, variable);
    index_nodes(p);
    const Definition *reaching = find_definitions(p, variable);
    fill_demanded_phis(p);
    emit_phis(p, variable->path);
    for (uint32_t i = 0; i < variable->events.count; i++) {
        const Event *event = &variable->events.items[i];
        if ((event->kind == NOTE_READ || event->kind == NOTE_PEEK) && value_of(reaching[i]).n)
            replace_load(p, event, value_of(reaching[i]));
    }

    LIST_EACH (node, &p->nodes)
        p->node_at[(*node)->block.n] = NULL;
    p->nodes = (__typeof__(p->nodes)){0};
    p->ranges = (__typeof__(p->ranges)){0};
    p->demanded = (__typeof__(p->demanded)){0};
    arena_clear(p->scratch);
}

static void place_additions(Promoter *p, BlockId block, uint32_t value_count)
{
    const Values insts = mir_block(p->builder->function, block)->insts;
    mir_edit_block(p->builder, block)->insts = (Values){0};
    p->builder->block = block;
    LIST_EACH (value, &insts) {
        if (value->n < value_count)
            LIST_EACH (addition, &p->additions[value->n])
                mir_place(p->builder, *addition);
        mir_place(p->builder, *value);
    }
}

static bool is_exposed(const Path *path)
{
    while (path && !path->is_exposed)
        path = path->parent;
    return path != NULL;
}

void promote_variables(Draft *draft)
{
    const MirFunction *function = draft->builder.function;
    const uint32_t value_count = function->insts.count;
    Promoter p = {.draft = draft,
                  .builder = &draft->builder,
                  .graph = graph_create(draft->arena, function),
                  .variables = ARENA_ARRAY(draft->arena, Variable, draft->variable_count + 1),
                  .frontiers = ARENA_ARRAY(draft->arena, Blocks, function->blocks.count),
                  .earliest = ARENA_ARRAY(draft->arena, BlockId, function->blocks.count),
                  .additions = ARENA_ARRAY(draft->arena, Values, value_count),
                  .scratch = arena_create(),
                  .node_at = ARENA_ARRAY(draft->arena, Node *, function->blocks.count)};
    find_frontiers(&p);
    find_earliest(&p);
    EACH_BLOCK (block, function)
        expand_notes(&p, block);
    p.builder->span = (Span){0};
    for (uint32_t i = 1; i <= draft->variable_count; i++)
        if (p.variables[i].events.count && !is_exposed(p.variables[i].path))
            solve(&p, &p.variables[i]);
    EACH_BLOCK (block, function)
        place_additions(&p, block, value_count);
    arena_destroy(p.scratch);
}
