/* Finds the types whose layout must stay. Trusted.
 *
 * Bytes become visible only through a raw pointer, a foreign call, a measurement, or an arena, whose chunks
 * fill sooner or later. Boxes of user allocators, pools and fixed buffers all go through raw pointers. An
 * erased pointer comes back only as the type that it had, unless it is itself observed. */
#include "evidence/record/layouts.h"

typedef struct {
    Arena *arena;
    Exposure *exposures;
    LIST(const MirType *) pending;
} Search;

static void expose(Search *s, const MirType *type, ProgramPoint cause)
{
    if (s->exposures[type->number].is_observable)
        return;
    s->exposures[type->number] = (Exposure){true, cause};
    LIST_PUSH(s->arena, &s->pending, type);
}

static void spread(Search *s)
{
    while (s->pending.count) {
        const MirType *type = LIST_POP(&s->pending);
        const ProgramPoint cause = s->exposures[type->number].cause;
        if (type->element)
            expose(s, type->element, cause);
        LIST_EACH (field, &type->fields)
            expose(s, field->type, cause);
        LIST_EACH (variant, &type->variants)
            LIST_EACH (field, &variant->fields)
                expose(s, field->type, cause);
    }
}

static void expose_types_of(Search *s, const MirFunction *function, ValueId value, ProgramPoint cause)
{
    const Inst *inst = mir_inst(function, value);
    if (inst->type->kind != MIR_VOID)
        expose(s, inst->type, cause);
    LIST_EACH (operand, &inst->operands)
        expose(s, mir_inst(function, *operand)->type, cause);
}

static void visit(Search *s, const MirFunction *function, ValueId value)
{
    const Inst *inst = mir_inst(function, value);
    const ProgramPoint here = {function->id, value};
    if (inst->op == OP_SIZE_OF || inst->op == OP_ALIGN_OF)
        expose(s, inst->measured, here);
    else if (inst->op == OP_ARENA_ALLOCATE || inst->op == OP_ZERO ||
             mir_guards(inst) & (GUARD_BIT(GUARD_UNKNOWN) | GUARD_BIT(GUARD_UNSAFE_POINTER)))
        expose_types_of(s, function, value, here);
}

/* The first `expose` that the program's own text makes, or none. */
static ProgramPoint find_own_exposure(const MirProgram *program)
{
    EACH_FUNCTION (id, program) {
        const MirFunction *function = mir_function(program, id);
        EACH_VALUE (value, function) {
            const Inst *inst = mir_inst(function, value);
            if (inst->op == OP_EXPOSE && inst->span.file && !inst->span.file->is_library)
                return (ProgramPoint){id, value};
        }
    }
    return (ProgramPoint){0};
}

const Exposure *find_observable_layouts(Arena *arena, const MirProgram *program)
{
    Search s = {.arena = arena, .exposures = ARENA_ARRAY(arena, Exposure, program->types->count)};
    EACH_FUNCTION (id, program)
        EACH_VALUE (value, mir_function(program, id))
            visit(&s, mir_function(program, id), value);

    /* A raw pointer reaches the whole object, and a reference that the program exposes may be part of any.
     * The library keeps within what it is given. */
    const ProgramPoint anywhere = find_own_exposure(program);
    LIST_EACH (type, &program->types->defined)
        if ((*type)->origin == ORIGIN_FOR_C || (*type)->is_cell ||
            (anywhere.value.n && (*type)->kind != MIR_VOID))
            expose(&s, *type,
                   (*type)->origin == ORIGIN_FOR_C || (*type)->is_cell ? (ProgramPoint){0} : anywhere);
    spread(&s);

    const Exposure erased = s.exposures[program->types->none->number];
    EACH_FUNCTION (id, program) {
        const MirFunction *function = mir_function(program, id);
        EACH_VALUE (value, function)
            if (erased.is_observable && mir_inst(function, value)->op == OP_CAST)
                expose_types_of(&s, function, value, erased.cause);
    }
    spread(&s);
    return s.exposures;
}
