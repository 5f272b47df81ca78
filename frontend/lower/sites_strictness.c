/* Gives a site to each parameter, result and part of a result, to each computation that both arms of a branch
 * begin with, and to each field and capture, where its struct is first built. */
#include "frontend/lower/lowering.h"
#include "frontend/lower/sites.h"
#include "mir/twins.h"

enum { MAX_RESULT_PARTS = 8 };

typedef struct {
    bool *is_marked; /* by type number */
    bool *has_twin;  /* by ValueId, in the function at hand */
} Marking;

static void mark_part(MirBuilder *builder, Site site, Span span, ValueId operand, uint32_t index)
{
    const ValueId mark = emit_site_mark(builder, site, span, operand);
    mir_edit(builder, mark)->index = index;
}

/* The index is 0 for the whole, and otherwise one more than the field's. */
static void mark_result(MirBuilder *builder)
{
    const MirFunction *function = builder->function;
    const MirType *type = function->result;
    if (type->kind == MIR_VOID || function->id.n == builder->program->main.n)
        return;
    mark_part(builder, (Site){.kind = SITE_RESULT, .expression = "result"}, function->span, (ValueId){0}, 0);
    if (type->origin != ORIGIN_DECLARED || type->fields.count < 2 || type->fields.count > MAX_RESULT_PARTS ||
        type->size > LARGE_VALUE_SIZE)
        return;
    for (uint32_t i = 0; i < type->fields.count; i++) {
        const char *name = arena_printf(builder->program->arena, "result.%s", type->fields.items[i].name);
        mark_part(builder, (Site){.kind = SITE_RESULT, .expression = name}, function->span, (ValueId){0},
                  i + 1);
    }
}

static void mark_fields(MirBuilder *builder, ValueId value)
{
    const Inst inst = *mir_inst(builder->function, value);
    const bool is_closure = inst.type->origin == ORIGIN_CLOSURE;
    for (uint32_t i = 0; i < inst.type->fields.count; i++) {
        const char *name =
            arena_printf(builder->program->arena, "%s.%s", inst.type->name, inst.type->fields.items[i].name);
        mark_part(builder, (Site){.kind = is_closure ? SITE_CAPTURE : SITE_FIELD, .expression = name},
                  inst.span, value, i);
    }
}

static void mark_sites(MirBuilder *builder, ValueId value, void *state)
{
    const Marking *marking = state;
    const MirFunction *function = builder->function;
    const Inst *inst = mir_inst(function, value);
    if (!value.n) {
        mark_result(builder);
    } else if (inst->op == OP_PARAM) {
        const Site site = {.kind = SITE_DEMAND, .expression = function->params.items[inst->index].name};
        emit_site_mark(builder, site, function->span, value);
    } else if (marking->has_twin[value.n]) {
        const Site site = {.kind = SITE_DEMAND,
                           .expression = span_excerpt(builder->program->arena, inst->span)};
        emit_site_mark(builder, site, inst->span, value);
    } else if (inst->op == OP_AGGREGATE && inst->type->origin != ORIGIN_GENERATED && inst->span.file &&
               !marking->is_marked[inst->type->number]) {
        marking->is_marked[inst->type->number] = true;
        mark_fields(builder, value);
    }
}

static bool *find_twins(Arena *arena, const MirFunction *function)
{
    bool *has_twin = ARENA_ARRAY(arena, bool, function->insts.count);
    const Graph *graph = graph_create(arena, function);
    EACH_BLOCK (block, function) {
        const BlockId other = graph_other_arm(graph, block);
        const Values *insts = &mir_block(function, block)->insts;
        for (uint32_t i = 0; other.n && i < insts->count && i < MAX_TWIN_DISTANCE; i++) {
            const Inst *inst = mir_inst(function, insts->items[i]);
            has_twin[insts->items[i].n] = inst->span.file && mir_may_have_twin(inst) &&
                                          mir_find_twin(function, insts->items[i], other).n;
        }
    }
    return has_twin;
}

void add_strictness_sites(MirProgram *program, MirFunction *function, bool *has_field_sites)
{
    if (!function->span.file || function->has_unknown_callers)
        return;
    Marking marking = {.has_twin = find_twins(function->arena, function)};
    marking.is_marked = has_field_sites;
    add_site_marks(program, function, mark_sites, &marking);
}
