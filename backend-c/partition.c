/* Any division gives the same behaviour. This one aims to keep what the C compiler could inline, and to
 * change little when the source does, so that a cache of objects stays useful.
 *
 * A function that only one other uses stands beneath that one, and the rest are roots. The forest is laid out
 * in preorder, with siblings in the source's order. A stretch that is too large is cut in its middle half,
 * before the shallowest function there, and among those before the one with the least number. A number is a
 * digest of a name. So a cut stays where it is unless an edit moves it out of that half. */
#include "backend-c/partition.h"

#include "mir/graph.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

/* Sizes count instructions. */
enum {
    PARTS_IN_ONE_FILE = 4, /* a program of up to so many times a part's size is not divided */
    MAX_COPY_SIZE = 250,   /* about the most that gcc inlines at several calls */
    MAX_COPIES_SIZE = 3000,
};

typedef struct {
    FunctionId function;
    bool is_in_loop;
} Use;

typedef struct Node {
    const MirFunction *function;
    LIST(Use) uses;
    FunctionId user; /* one of the other functions that use it */
    bool is_root;
    LIST(struct Node *) children;
    uint32_t depth;
    uint64_t start; /* the size of all that is laid out before it */
} Node;

typedef LIST(Node *) Nodes;

/* A function in a part. */
typedef struct {
    FunctionId head, function;
} Seat;

typedef struct {
    Arena *arena;
    const MirProgram *program;
    uint32_t part_size;
    Partition result;
    Node *nodes; /* by FunctionId */
    Nodes layout;
    Map seats; /* by Seat: whether that definition is needed */
} Divider;

static uint32_t size_of(const Node *node)
{
    return node->function->insts.count;
}

static uint32_t digest(const char *name, uint32_t seed)
{
    return XXH32(name, strlen(name), seed);
}

/* Two objects that are linked together cannot both have a `main`, nor one export. */
static uint32_t program_tag(const MirProgram *program)
{
    const char *least = NULL;
    EACH_FUNCTION (id, program) {
        const char *symbol = mir_function(program, id)->symbol;
        if (symbol && (!least || strcmp(symbol, least) < 0))
            least = symbol;
    }
    return least && !program->main.n ? digest(least, 0) : 0;
}

static void number_by_name(Divider *d)
{
    Map taken = {.arena = d->arena};
    EACH_FUNCTION (id, d->program) {
        uint32_t number = digest(mir_function(d->program, id)->name, d->result.tag);
        while (map_get(&taken, &number, sizeof number))
            number++;
        map_put(&taken, &number, sizeof number, d);
        d->result.numbers[id.n] = number;
    }
}

static bool is_entry(const Divider *d, const Node *node)
{
    return node->function->symbol || node->function->id.n == d->program->main.n;
}

static void find_uses(Divider *d)
{
    Arena *scratch = arena_create();
    EACH_FUNCTION (id, d->program) {
        Node *node = &d->nodes[id.n];
        node->function = mir_function(d->program, id);
        node->is_root |= is_entry(d, node);
        const Graph *graph = graph_create(scratch, node->function);
        EACH_VALUE (value, node->function) {
            const Inst *inst = mir_inst(node->function, value);
            if ((inst->op != OP_CALL && inst->op != OP_FUNCTION) || inst->callee.n == id.n)
                continue;
            LIST_PUSH(d->arena, &node->uses, (Use){inst->callee, graph->blocks[inst->block.n].loop.n != 0});
            Node *used = &d->nodes[inst->callee.n];
            used->is_root |= used->user.n && used->user.n != id.n;
            used->user = id;
        }
        arena_clear(scratch);
    }
    arena_destroy(scratch);
}

static int compare_in_source(const void *left, const void *right)
{
    const MirFunction *a = (*(Node *const *)left)->function;
    const MirFunction *b = (*(Node *const *)right)->function;
    int order = strcmp(a->span.file ? a->span.file->name : "", b->span.file ? b->span.file->name : "");
    if (!order && a->span.start != b->span.start)
        return a->span.start < b->span.start ? -1 : 1;
    if (!order)
        order = strcmp(a->name, b->name);
    return order ? order : (a->id.n > b->id.n) - (a->id.n < b->id.n);
}

static void lay_out(Divider *d)
{
    Nodes sorted = {0};
    EACH_FUNCTION (id, d->program)
        LIST_PUSH(d->arena, &sorted, &d->nodes[id.n]);
    assert(sorted.count);
    qsort((void *)sorted.items, sorted.count, sizeof(Node *), compare_in_source);

    /* Each list is filled backwards, since it will be popped. */
    Nodes stack = {0};
    while (sorted.count) {
        Node *node = LIST_POP(&sorted);
        if (node->is_root || !node->user.n)
            LIST_PUSH(d->arena, &stack, node);
        else
            LIST_PUSH(d->arena, &d->nodes[node->user.n].children, node);
    }
    for (uint64_t start = 0; stack.count;) {
        Node *node = LIST_POP(&stack);
        node->start = start;
        start += size_of(node);
        LIST_PUSH(d->arena, &d->layout, node);
        LIST_EACH (child, &node->children) {
            (*child)->depth = node->depth + 1;
            LIST_PUSH(d->arena, &stack, *child);
        }
    }
}

/* Lower is better. */
static uint64_t cost_of_cut(const Divider *d, const Node *before, uint64_t start, uint64_t size)
{
    const uint64_t left = before->start - start;
    const uint64_t smaller = left < size - left ? left : size - left;
    if (smaller < size / 4)
        return UINT64_MAX - smaller;
    return (uint64_t)before->depth << 32 | d->result.numbers[before->function->id.n];
}

static void divide(Divider *d, Node *const *nodes, uint32_t count)
{
    const uint64_t start = nodes[0]->start;
    const uint64_t size = nodes[count - 1]->start + size_of(nodes[count - 1]) - start;
    if (count > 1 && size > d->part_size) {
        uint32_t cut = 1;
        for (uint32_t i = 2; i < count; i++)
            if (cost_of_cut(d, nodes[i], start, size) < cost_of_cut(d, nodes[cut], start, size))
                cut = i;
        divide(d, nodes, cut);
        divide(d, nodes + cut, count - cut);
        return;
    }
    Part part = {.head = nodes[0]->function->id};
    for (uint32_t i = 0; i < count; i++) {
        LIST_PUSH(d->arena, &part.functions, nodes[i]->function->id);
        d->result.homes[nodes[i]->function->id.n] = part.head;
    }
    LIST_PUSH(d->arena, &d->result.parts, part);
}

static bool *find_seat(const Divider *d, Seat seat)
{
    return map_get(&d->seats, &seat, sizeof seat);
}

static void add_seat(Divider *d, Seat seat)
{
    map_put(&d->seats, &seat, sizeof seat, ARENA_NEW(d->arena, bool));
}

/* One whose address is taken keeps one address. */
static bool is_worth_copying(const Divider *d, const Node *node)
{
    const MirFunction *function = node->function;
    return size_of(node) <= MAX_COPY_SIZE && !is_entry(d, node) && !function->has_unknown_callers &&
           !function->is_cold && !function->has_wide_clone;
}

/* Copies first what the part's loops call, with all that those call, and then the rest while there is room.
 */
static void add_copies(Divider *d, Part *part)
{
    const uint32_t own_count = part->functions.count;
    LIST_EACH (id, &part->functions)
        add_seat(d, (Seat){part->head, *id});
    uint32_t room = MAX_COPIES_SIZE;
    for (int round = 0; round < 2; round++)
        for (uint32_t i = 0; i < part->functions.count; i++)
            LIST_EACH (use, &d->nodes[part->functions.items[i].n].uses) {
                const Node *used = &d->nodes[use->function.n];
                const Seat seat = {part->head, use->function};
                const bool is_due = round || use->is_in_loop || i >= own_count;
                if (!is_due || size_of(used) > room || !is_worth_copying(d, used) || find_seat(d, seat))
                    continue;
                room -= size_of(used);
                add_seat(d, seat);
                LIST_PUSH(d->arena, &part->functions, use->function);
            }
}

/* Follows each use to the definition that it will reach: the one in its own part, or else the shared one. */
static void mark_needed(Divider *d)
{
    LIST(Seat) reached = {0};
    EACH_FUNCTION (id, d->program)
        if (is_entry(d, &d->nodes[id.n]))
            LIST_PUSH(d->arena, &reached, (Seat){.function = id});
    while (reached.count) {
        Seat seat = LIST_POP(&reached);
        if (!find_seat(d, seat)) {
            seat.head = d->result.homes[seat.function.n];
            d->result.is_shared[seat.function.n] = true;
        }
        bool *is_needed = find_seat(d, seat);
        if (*is_needed)
            continue;
        *is_needed = true;
        LIST_EACH (use, &d->nodes[seat.function.n].uses)
            LIST_PUSH(d->arena, &reached, (Seat){seat.head, use->function});
    }
}

static void drop_unneeded(Divider *d)
{
    uint32_t part_count = 0;
    LIST_EACH (part, &d->result.parts) {
        uint32_t count = 0;
        LIST_EACH (id, &part->functions)
            if (*find_seat(d, (Seat){part->head, *id}))
                part->functions.items[count++] = *id;
        part->functions.count = count;
        if (count)
            d->result.parts.items[part_count++] = *part;
    }
    d->result.parts.count = part_count;
}

Partition partition_program(Arena *arena, const MirProgram *program, BackendOptions options)
{
    const uint32_t count = program->functions.count;
    Divider d = {.arena = arena,
                 .program = program,
                 .part_size = options.part_size ? options.part_size : DEFAULT_PART_SIZE,
                 .result = {.numbers = ARENA_ARRAY(arena, uint32_t, count),
                            .homes = ARENA_ARRAY(arena, FunctionId, count),
                            .is_shared = ARENA_ARRAY(arena, bool, count)},
                 .seats = {.arena = arena}};
    uint64_t size = 0;
    EACH_FUNCTION (id, program) {
        size += mir_function(program, id)->insts.count;
        d.result.numbers[id.n] = id.n;
    }

    /* A debugger wants the plain names, which could clash as symbols. */
    if (size <= (uint64_t)PARTS_IN_ONE_FILE * d.part_size || options.debug == DEBUG_FULL)
        return d.result;

    d.nodes = ARENA_ARRAY(arena, Node, count);
    d.result.tag = program_tag(program);
    number_by_name(&d);
    find_uses(&d);
    lay_out(&d);
    divide(&d, d.layout.items, d.layout.count);
    LIST_EACH (part, &d.result.parts)
        add_copies(&d, part);
    mark_needed(&d);
    drop_unneeded(&d);
    return d.result;
}
