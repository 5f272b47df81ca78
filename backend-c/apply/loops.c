/* Finds the loops whose checks were hoisted, or whose pushes were counted, and copies them. */
#include "backend-c/apply/loops.h"

const Site *loop_tag(Application *application, const Site *site, Order order)
{
    const Site *tag = ARENA_COPY(application->program->arena, Site, site, 1);
    map_put(&application->loop_tags, (const void *)&tag, sizeof(const Site *),
            ARENA_COPY(application->arena, Order, &order, 1));
    return tag;
}

const Order *loop_tag_of(const Application *application, const Inst *inst)
{
    return inst->site ? map_get(&application->loop_tags, (const void *)&inst->site, sizeof(const Site *))
                      : NULL;
}

static const Order *check_tag_of(const Application *application, const Inst *inst)
{
    return inst->op == OP_RESERVE ? NULL : loop_tag_of(application, inst);
}

static ValueId emit_both(MirBuilder *builder, ValueId a, ValueId b)
{
    const MirType *boolean = builder->program->types->boolean;
    return MIR_OP(builder, OP_SELECT, boolean, a, b, mir_const(builder, boolean, false));
}

void tag_loop_check(Application *application, Editor *editor, ValueId check, Order order)
{
    const MirFunction *original = editor->original->function;
    const Site *site = loop_tag(application, mir_inst(original, check)->site, order);
    mir_edit(&editor->builder, check)->site = site;

    /* A mark with the check's site keeps its guard alive, and says whose it is. */
    const BlockId *entry = mir_block(original, order.check->header)->predecessors.items;
    while (entry->n >= order.check->header.n)
        entry++;
    MirBuilder *builder = editor_before(editor, mir_block_end(original, *entry));
    const MirType *boolean = builder->program->types->boolean;
    ValueId holds = mir_const(builder, boolean, true);
    LIST_EACH (guard, &order.check->guards)
        holds = guard == order.check->guards.items ? emit_guard(builder, guard)
                                                   : emit_both(builder, holds, emit_guard(builder, guard));
    MIR_EMIT(builder, ((Inst){.op = OP_MARK, .site = site}), holds);
}

/* Values and blocks share the map, so a key says which it is. */
static uint32_t copy_of(const LoopCopy *loop, bool is_block, uint32_t id)
{
    const uint32_t *copy = map_get(&loop->copies, (const uint32_t[]){is_block, id}, 2 * sizeof id);
    return copy ? *copy : id;
}

static void note_copy(LoopCopy *loop, bool is_block, uint32_t id, uint32_t copy)
{
    map_put(&loop->copies, (const uint32_t[]){is_block, id}, 2 * sizeof id,
            ARENA_COPY(loop->copies.arena, uint32_t, &copy, 1));
}

ValueId loop_copy_of(const LoopCopy *loop, ValueId value)
{
    return (ValueId){copy_of(loop, false, value.n)};
}

BlockId loop_copy_of_block(const LoopCopy *loop, BlockId block)
{
    return (BlockId){copy_of(loop, true, block.n)};
}

static void copy_edges(const LoopCopy *loop, Blocks *copies, Blocks originals)
{
    LIST_EACH (block, &originals)
        LIST_PUSH(loop->builder->program->arena, copies, loop_copy_of_block(loop, *block));
}

Editor loop_editor(Application *application, MirFunction *function)
{
    mir_compact(application->program, function);
    return (Editor){.builder = {.program = application->program, .function = function},
                    .original = graph_create(application->arena, function)};
}

void loop_locate(LoopCopy *loop, Editor *editor, BlockId header)
{
    loop->builder = &editor->builder;
    loop->header = header;
    while (mir_block(editor->builder.function, header)->predecessors.items[loop->entry].n >= header.n)
        loop->entry++;
}

void loop_join_exits(const LoopCopy *loop)
{
    MirBuilder *builder = loop->builder;
    LIST_EACH (block, &loop->blocks)
        LIST_EACH (next, &mir_block(builder->function, *block)->successors)
            if (loop_copy_of_block(loop, *next).n == next->n)
                LIST_PUSH(builder->program->arena, &mir_edit_block(builder, *next)->predecessors,
                          loop_copy_of_block(loop, *block));
}

void loop_copy(LoopCopy *loop, Arena *scratch)
{
    loop->copies = (Map){.arena = scratch};
    MirBuilder *builder = loop->builder;
    const MirFunction *function = builder->function;
    LIST_EACH (block, &loop->blocks)
        note_copy(loop, true, block->n, mir_add_block(builder).n);
    const ValueId first_copy = {function->insts.count};
    LIST_EACH (block, &loop->blocks) {
        const Block original = *mir_block(function, *block);
        builder->block = loop_copy_of_block(loop, *block);
        LIST_EACH (value, &original.insts) {
            const Inst inst = *mir_inst(function, *value);
            if (inst.op != OP_SLOT)
                note_copy(loop, false, value->n,
                          mir_emit(builder, inst, inst.operands.items, inst.operands.count).n);
        }
        copy_edges(loop, &mir_edit_block(builder, builder->block)->predecessors, original.predecessors);
        copy_edges(loop, &mir_edit_block(builder, builder->block)->successors, original.successors);
    }
    for (ValueId copy = first_copy; copy.n < function->insts.count; copy.n++)
        LIST_EACH (operand, &mir_edit(builder, copy)->operands)
            *operand = loop_copy_of(loop, *operand);
}

typedef struct {
    LoopCopy copy;
    Values marks;
} TaggedLoop;

/* By the BlockId of their headers. */
static TaggedLoop *find_loops(Application *application, Editor *editor)
{
    Arena *arena = application->arena;
    const Graph *graph = editor->original;
    const MirFunction *function = graph->function;
    TaggedLoop *loops = ARENA_ARRAY(arena, TaggedLoop, function->blocks.count);
    Map marks = {.arena = arena};
    EACH_VALUE (value, function) {
        const Inst *inst = mir_inst(function, value);
        const Order *tag = check_tag_of(application, inst);
        TaggedLoop *loop = &loops[graph->blocks[inst->block.n].loop.n];
        if (tag && inst->op == OP_MARK) {
            map_put(&marks, (const void *)&tag, sizeof(const Order *), ARENA_COPY(arena, ValueId, &value, 1));
        } else if (tag) {
            LIST_PUSH(arena, &loop->copy.checks, value);

            LIST_PUSH(arena, &loop->marks,
                      *(const ValueId *)map_get(&marks, (const void *)&tag, sizeof(const Order *)));
        }
    }
    EACH_BLOCK (block, function)
        for (BlockId header = graph->blocks[block.n].loop; header.n;
             header = graph->blocks[header.n].outer_loop)
            if (loops[header.n].copy.checks.count)
                LIST_PUSH(arena, &loops[header.n].copy.blocks, block);
    return loops;
}

/* Whether all the guards hold, computed at the end of the block that leads in. */
static ValueId join_guards(Editor *editor, const TaggedLoop *loop)
{
    const MirFunction *function = editor->builder.function;
    const BlockId entry = mir_block(function, loop->copy.header)->predecessors.items[loop->copy.entry];
    MirBuilder *builder = editor_before(editor, mir_block_end(function, entry));
    ValueId all = mir_inst(function, loop->marks.items[0])->operands.items[0];
    LIST_EACH (mark, &loop->marks) {
        const ValueId holds = mir_inst(function, *mark)->operands.items[0];
        all = mark == loop->marks.items ? holds : emit_both(builder, all, holds);
        mir_delete(builder, *mark);
    }
    return all;
}

static void copy_loops(Application *application, MirFunction *function)
{
    Arena *arena = application->arena;
    Editor editor = loop_editor(application, function);
    const uint32_t block_count = function->blocks.count;
    TaggedLoop *loops = find_loops(application, &editor);
    ValueId *guards = ARENA_ARRAY(arena, ValueId, block_count);
    for (BlockId header = {1}; header.n < block_count; header.n++) {
        LoopCopy *copy = &loops[header.n].copy;
        if (!copy->checks.count)
            continue;
        loop_locate(copy, &editor, header);
        demote_values_used_outside(&editor, copy);
        guards[header.n] = join_guards(&editor, &loops[header.n]);
    }
    editor_flush(&editor);

    for (BlockId header = {1}; header.n < block_count; header.n++) {
        LoopCopy *copy = &loops[header.n].copy;
        if (!copy->checks.count)
            continue;
        loop_copy(copy, arena);
        link_hoisted(copy, guards[header.n]);
    }
}

void apply_loop_copies(Application *application)
{
    EACH_FUNCTION (id, application->program) {
        MirFunction *function = application->program->functions.items[id.n];
        bool has_check = false, has_push = false;
        LIST_EACH (inst, &function->insts) {
            has_check |= check_tag_of(application, inst) != NULL;
            has_push |= inst->op == OP_RESERVE && loop_tag_of(application, inst);
        }
        if (has_check)
            copy_loops(application, function);
        if (has_push)
            copy_pushing_loops(application, function);
    }
}
