/* `absent`, of a field or a capture: the struct is declared again without it, and so is each type that may
 * reach that struct. This comes after all other edits, on compact functions. */
#include "backend-c/apply/editor.h"
#include "evidence/check/plan_strictness.h"

typedef struct {
    Arena *arena;
    MirProgram *program;
    const bool *keeps_layout; /* by type number, for the first `judged` types */
    uint32_t judged;
    bool **is_absent;      /* by type number, then field; null if no field is */
    uint32_t **indices;    /* the same: where each field goes */
    const MirType **fresh; /* by type number */
    LIST(const MirType *) undefined;
} Relayout;

static bool is_absent(const Relayout *r, const MirType *type, uint32_t field)
{
    return r->is_absent[type->number] && r->is_absent[type->number][field];
}

static const MirType *defined_type(Relayout *r, const MirType *type);

static const MirType *declared_type(Relayout *r, const MirType *type)
{
    MirTypes *types = r->program->types;
    const MirType **known = &r->fresh[type->number];
    if (*known)
        return *known;
    if (type->number < r->judged && r->keeps_layout[type->number])
        return *known = type;
    switch (type->kind) {
    case MIR_POINTER: return *known = mir_pointer_type(types, declared_type(r, type->element));
    case MIR_BOX: return *known = mir_box_type(types, declared_type(r, type->element));
    case MIR_SLICE: return *known = mir_slice_type(types, declared_type(r, type->element));
    case MIR_VECTOR: return *known = mir_vector_type(types, declared_type(r, type->element));
    case MIR_ARRAY: return *known = mir_array_type(types, defined_type(r, type->element), type->count);
    case MIR_STRUCT:
    case MIR_ENUM:
        LIST_PUSH(r->arena, &r->undefined, type);
        return *known = mir_declare_type(types, type->kind, type->name);
    case MIR_VOID:
    case MIR_BOOL:
    case MIR_INT:
    case MIR_FLOAT:
    case MIR_ARENA:
    case MIR_RAW:
    case MIR_CODE: break;
    }
    return *known = type;
}

static MirFields remaining_fields(Relayout *r, const MirType *type, const MirFields *fields)
{
    MirFields remaining = {0};
    for (uint32_t i = 0; i < fields->count; i++)
        if (!is_absent(r, type, i))
            LIST_PUSH(
                r->program->types->arena, &remaining,
                (MirField){.name = fields->items[i].name, .type = defined_type(r, fields->items[i].type)});
    return remaining;
}

static const MirType *defined_type(Relayout *r, const MirType *type)
{
    MirTypes *types = r->program->types;
    MirType *fresh = (MirType *)declared_type(r, type);
    if (fresh->align || (type->kind != MIR_STRUCT && type->kind != MIR_ENUM))
        return fresh;
    if (type->kind == MIR_STRUCT) {
        const MirFields fields = remaining_fields(r, type, &type->fields);
        fresh->align = type->align > sizeof(uint64_t) ? type->align : 0;
        mir_define_struct(types, fresh, fields);
        return fresh;
    }
    MirVariants variants = {0};
    LIST_EACH (variant, &type->variants)
        LIST_PUSH(types->arena, &variants,
                  (MirVariant){variant->name, remaining_fields(r, type, &variant->fields)});
    fresh->tag = type->tag;
    mir_define_enum(types, fresh, variants, type->null_niche);
    return fresh;
}

static const MirType *new_type(Relayout *r, const MirType *type)
{
    const MirType *fresh = declared_type(r, type);
    while (r->undefined.count)
        defined_type(r, LIST_POP(&r->undefined));
    return fresh;
}

/* The struct whose field the instruction names, or null. */
static const MirType *named_struct(const MirFunction *function, const Inst *inst)
{
    if (inst->op != OP_EXTRACT && inst->op != OP_FIELD)
        return NULL;
    const MirType *type = mir_operand(function, inst, 0)->type;
    return inst->op == OP_FIELD ? type->element : type;
}

static bool is_write(const Inst *inst)
{
    return inst->op == OP_STORE || inst->op == OP_STORE_TAG || inst->op == OP_FILL || inst->op == OP_COPY;
}

static bool lies_in_absent_field(const Relayout *r, const MirFunction *function, const Inst *address)
{
    for (; mir_is_inner_address(address); address = mir_operand(function, address, 0))
        if (address->op == OP_FIELD && is_absent(r, named_struct(function, address), address->field))
            return true;
    return false;
}

/* And with them, all that only they needed. */
static void drop_writes(const Relayout *r, MirProgram *program, MirFunction *function)
{
    MirBuilder *builder = &(MirBuilder){.program = program, .function = function};
    EACH_VALUE (value, function) {
        Inst *inst = mir_edit(builder, value);
        if (is_write(inst) && lies_in_absent_field(r, function, mir_operand(function, inst, 0)))
            mir_delete(builder, value);
        if (inst->op != OP_AGGREGATE)
            continue;
        const Values parts = inst->operands;
        inst->operands.count = 0;
        for (uint32_t i = 0; i < parts.count; i++)
            if (!is_absent(r, inst->type, i))
                parts.items[inst->operands.count++] = parts.items[i];
    }
    mir_compact(program, function);
}

/* The original program reads no absent field, but a test that another decision has added may. Such a field
 * stays. Returns whether the function has one. */
static bool keep_fields_that_edits_read(const Relayout *r, const MirFunction *original)
{
    MirProgram bench = {.arena = arena_create(), .types = r->program->types};
    MirFunction *function = mir_function_copy(bench.arena, original);
    drop_writes(r, &bench, function);
    bool keeps = false;
    EACH_VALUE (value, function) {
        const Inst *inst = mir_inst(function, value);
        const MirType *type = named_struct(function, inst);
        if (type && is_absent(r, type, inst->field)) {
            r->is_absent[type->number][inst->field] = false;
            keeps = true;
        }
    }
    arena_destroy(bench.arena);
    return keeps;
}

static uint32_t new_index(const Relayout *r, const MirType *type, uint32_t field)
{
    uint32_t **indices = &r->indices[type->number];
    if (!*indices) {
        *indices = ARENA_ARRAY(r->arena, uint32_t, type->fields.count);
        for (uint32_t i = 1; i < type->fields.count; i++)
            (*indices)[i] = (*indices)[i - 1] + !is_absent(r, type, i - 1);
    }
    return (*indices)[field];
}

static void retype_function(Relayout *r, MirFunction *function)
{
    MirBuilder builder = {.program = r->program, .function = function};
    drop_writes(r, r->program, function);
    EACH_VALUE (value, function) {
        Inst *inst = mir_edit(&builder, value);
        const MirType *type = named_struct(function, inst);
        if (type)
            inst->field = new_index(r, type, inst->field);
    }
    EACH_VALUE (value, function) {
        Inst *inst = mir_edit(&builder, value);
        inst->type = new_type(r, inst->type);
        if (inst->op == OP_SIZE_OF || inst->op == OP_ALIGN_OF)
            inst->measured = new_type(r, inst->measured);
    }
    LIST_EACH (param, &function->params)
        param->type = new_type(r, param->type);
    function->result = new_type(r, function->result);
}

static void read_orders(Relayout *r, const Plan *plan, const MirFunction *original)
{
    EACH_VALUE (value, original) {
        const Inst *mark = mir_inst(original, value);
        if (!mark->site || (mark->site->kind != SITE_FIELD && mark->site->kind != SITE_CAPTURE) ||
            plan_decision(plan, original->id, value) != DECISION_ABSENT)
            continue;
        const MirType *type = mir_operand(original, mark, 0)->type;
        if (!r->is_absent[type->number])
            r->is_absent[type->number] = ARENA_ARRAY(r->arena, bool, type->fields.count);
        r->is_absent[type->number][mark->index] = true;
        r->keeps_layout = plan_order(plan, original->id, value).strictness->keeps_layout;
        r->judged = plan_order(plan, original->id, value).strictness->type_count;
    }
}

void apply_absent_fields(Application *application)
{
    Arena *arena = application->arena;
    MirProgram *program = application->program;
    const MirProgram *original = plan_program(application->plan);
    const uint32_t count = program->types->count;
    Relayout r = {.arena = arena,
                  .program = program,
                  .is_absent = ARENA_ARRAY(arena, bool *, count),
                  .indices = ARENA_ARRAY(arena, uint32_t *, count),
                  .fresh = ARENA_ARRAY(arena, const MirType *, count)};
    EACH_FUNCTION (id, original)
        read_orders(&r, application->plan, mir_function(original, id));
    if (!r.keeps_layout)
        return;
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        EACH_FUNCTION (id, program)
            has_changed |= keep_fields_that_edits_read(&r, mir_function(program, id));
    }
    EACH_FUNCTION (id, program)
        retype_function(&r, program->functions.items[id.n]);
}
