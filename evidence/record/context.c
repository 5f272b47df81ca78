/* Writes what an audit needs to know of the program. Sites are named by their place among the records of
 * sites, from 0. The shape pass's have a record only where a rule applies, so they are not counted, and each
 * has a line of its own: without it, a lost optimisation would look like deleted code. */
#include "evidence/record/context.h"

#include "evidence/record/record.h"
#include "evidence/record/site_ids.h"
#include "mir/graph.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *kind, *what;
    Span span;
} Assumed;

typedef LIST(Assumed) Assumptions;

typedef struct {
    uint32_t first, last;
} Run;

/* The sites of which one line speaks. */
typedef struct {
    const char *key, *value;
    LIST(Run) runs;
} Group;

typedef struct {
    Map by_value;
    LIST(Group *) list;
} Groups;

static const char *file_of(Span span)
{
    return span.file ? span.file->name : "-";
}

static void write_position(Text *out, Span span)
{
    const Position at = span.file ? span_position(span) : (Position){0};
    record_write_cell(out, file_of(span));
    text_printf(out, "\t%u\t%u\t", at.line, at.column);
}

static int compare_assumed(const void *left, const void *right)
{
    const Assumed *a = left;
    const Assumed *b = right;
    int order = strcmp(a->kind, b->kind);
    order = order ? order : strcmp(file_of(a->span), file_of(b->span));
    order = order ? order : (a->span.start > b->span.start) - (a->span.start < b->span.start);
    return order ? order : strcmp(a->what, b->what);
}

/* What C calls is generated: it calls the function that was written, or holds its code. */
static Span export_span(const MirProgram *program, const MirFunction *entry)
{
    Span span = entry->span;
    EACH_VALUE (value, entry) {
        const Inst *inst = mir_inst(entry, value);
        const Span own = inst->op == OP_CALL ? mir_function(program, inst->callee)->span : inst->span;
        span = span.file ? span : own;
    }
    return span;
}

static Assumptions collect_assumptions(Arena *arena, const MirProgram *program)
{
    Assumptions found = {0};
    LIST_EACH (span, &program->unsafe_code)
        LIST_PUSH(arena, &found, (Assumed){"unsafe", span_excerpt(arena, *span), *span});
    EACH_FUNCTION (id, program) {
        const MirFunction *function = mir_function(program, id);
        if (function->symbol)
            LIST_PUSH(arena, &found, (Assumed){"export", function->symbol, export_span(program, function)});
        EACH_VALUE (value, function) {
            const Inst *inst = mir_inst(function, value);
            if ((inst->op != OP_FOREIGN && inst->op != OP_FOREIGN_INDIRECT) || !inst->span.file)
                continue;
            const char *what = inst->op == OP_FOREIGN ? inst->symbol : span_excerpt(arena, inst->span);
            LIST_PUSH(arena, &found, (Assumed){"foreign", what, inst->span});
        }
    }
    if (found.count)
        qsort(found.items, found.count, sizeof(Assumed), compare_assumed);
    return found;
}

static void write_assumptions(Text *out, Arena *scratch, const MirProgram *program)
{
    const Assumptions found = collect_assumptions(scratch, program);
    LIST_EACH (assumed, &found) {
        if (assumed > found.items && compare_assumed(assumed - 1, assumed) == 0)
            continue;
        text_printf(out, "# assumes\t%s\t", assumed->kind);
        write_position(out, assumed->span);
        record_write_cell(out, assumed->what);
        text_add(out, "\n");
    }
}

static void add_site(Groups *groups, const char *key, const char *value, uint32_t site)
{
    Arena *arena = groups->by_value.arena;
    Group *group = map_get(&groups->by_value, value, strlen(value));
    if (!group) {
        group = ARENA_NEW(arena, Group);
        *group = (Group){.key = key, .value = arena_printf(arena, "%s", value)};
        map_put(&groups->by_value, value, strlen(value), group);
        LIST_PUSH(arena, &groups->list, group);
    }
    if (group->runs.count && LIST_LAST(&group->runs).last + 1 == site)
        LIST_LAST(&group->runs).last = site;
    else
        LIST_PUSH(arena, &group->runs, (Run){site, site});
}

static void write_groups(Text *out, const Groups *groups)
{
    LIST_EACH (group, &groups->list) {
        text_printf(out, "# %s\t", (*group)->key);
        record_write_cell(out, (*group)->value);
        LIST_EACH (run, &(*group)->runs) {
            text_printf(out, "%c%u", run == (*group)->runs.items ? '\t' : ',', run->first);
            if (run->last > run->first)
                text_printf(out, "-%u", run->last);
        }
        text_add(out, "\n");
    }
}

/* By BlockId. A header comes before the blocks of its loop. */
static const uint32_t *loop_depths(Arena *arena, const MirFunction *function)
{
    const Graph *graph = graph_create(arena, function);
    uint32_t *depths = ARENA_ARRAY(arena, uint32_t, function->blocks.count);
    EACH_BLOCK (block, function) {
        const BlockShape *shape = &graph->blocks[block.n];
        depths[block.n] =
            graph_is_header(graph, block) ? depths[shape->outer_loop.n] + 1 : depths[shape->loop.n];
    }
    return depths;
}

static void write_candidate(Text *out, SiteIds *ids, const MirProgram *program, const Record *record,
                            uint32_t depth)
{
    const MirFunction *function = mir_function(program, record->function);
    const Inst *inst = mir_inst(function, record->value);
    text_printf(out, "# candidate\t%s\t", site_ids_next(ids, record));
    write_position(out, inst->span);
    record_write_cell(out, function->name);
    text_printf(out, "\t%s\t%u\t", site_kind_infos[inst->site->kind].text, depth);
    record_write_cell(out, inst->site->origin ? inst->site->origin : function->name);
    text_add(out, "\n");
}

void context_write(Text *out, Arena *scratch, const MirProgram *program)
{
    write_assumptions(out, scratch, program);

    Arena *graphs = arena_create();
    Groups loops = {.by_value = {.arena = scratch}};
    Groups inlined = {.by_value = {.arena = scratch}};
    SiteIds *ids = site_ids_create(scratch, program);
    uint32_t site = 0;
    EACH_FUNCTION (id, program) {
        const MirFunction *function = mir_function(program, id);
        const uint32_t *depths = loop_depths(graphs, function);
        EACH_VALUE (value, function) {
            const Inst *inst = mir_inst(function, value);
            if (!inst->site)
                continue;
            if (site_kind_infos[inst->site->kind].pass == PASS_SHAPE) {
                write_candidate(out, ids, program, &(Record){.function = id, .value = value},
                                depths[inst->block.n]);
                continue;
            }
            if (depths[inst->block.n])
                add_site(&loops, "loops", wide_text(depths[inst->block.n]).digits, site);
            if (inst->site->origin)
                add_site(&inlined, "inlined", inst->site->origin, site);
            site++;
        }
        arena_clear(graphs);
    }
    arena_destroy(graphs);
    write_groups(out, &loops);
    write_groups(out, &inlined);
}
