/* Says how each instruction makes or passes on a reference of unknown origin. Trusted.
 * Memory is told apart by type alone: once an untraced reference to a T may be stored anywhere, every
 * reference to a T that is loaded is untraced. */
#include "evidence/record/origins.h"

typedef struct TypeOrigins {
    bool is_known, refers;
    bool is_stored;   /* an untraced value of the type may be in memory */
    bool is_admitted; /* so may an untraced reference that leads to the type */
    bool is_fetched;  /* it holds such a reference, as far as was known at `as_of` */
    uint32_t as_of;
} TypeOrigins;

typedef bool (*TypeTest)(Origins *origins, const MirType *type);

Origins origins_create(Arena *arena, const MirProgram *program)
{
    return (Origins){program->types, ARENA_ARRAY(arena, TypeOrigins, program->types->count), 0};
}

/* Asks of every part, whatever the answers. */
static bool any_part(Origins *origins, const MirType *type, TypeTest test)
{
    if (type->kind == MIR_VECTOR)
        return false;
    bool found = type->kind == MIR_ARRAY && test(origins, type->element);
    LIST_EACH (field, &type->fields)
        found |= test(origins, field->type);
    LIST_EACH (variant, &type->variants)
        LIST_EACH (field, &variant->fields)
            found |= test(origins, field->type);
    return found;
}

/* Types that agree have the same target. */
static TypeOrigins *target_of(Origins *origins, const MirType *type)
{
    while (mir_is_pointer_or_box(type))
        type = type->element;
    return &origins->by_number[(type == origins->types->length ? origins->types->u64 : type)->number];
}

bool origins_type_refers(Origins *origins, const MirType *type)
{
    TypeOrigins *known = &origins->by_number[type->number];
    if (!known->is_known)
        known->refers = mir_is_pointer_or_box(type) || any_part(origins, type, origins_type_refers);
    known->is_known = true;
    return known->refers;
}

static bool admit_type(Origins *origins, const MirType *type)
{
    TypeOrigins *known = &origins->by_number[type->number];
    if (known->is_stored)
        return false;
    known->is_stored = true;
    if (!mir_is_pointer_or_box(type))
        return any_part(origins, type, admit_type);
    TypeOrigins *target = target_of(origins, type);
    origins->admitted += !target->is_admitted;
    target->is_admitted = true;
    return true;
}

void origins_admit(Origins *origins, const MirFunction *function, const Inst *inst)
{
    if (inst->op == OP_STORE || inst->op == OP_COPY || inst->op == OP_FILL)
        admit_type(origins, mir_operand(function, inst, 0)->type->element);
    else if (inst->op == OP_VOLATILE_STORE)
        admit_type(origins, mir_operand(function, inst, 1)->type);
}

static bool is_fetched(Origins *origins, const MirType *type)
{
    TypeOrigins *known = &origins->by_number[type->number];
    if (known->as_of != origins->admitted)
        known->is_fetched = mir_is_pointer_or_box(type) ? target_of(origins, type)->is_admitted
                                                        : any_part(origins, type, is_fetched);
    known->as_of = origins->admitted;
    return known->is_fetched;
}

/* Within a function, a vector that is loaded through an untraced reference need not have moved. */
bool origins_result_follows(Origins *origins, const Inst *inst)
{
    const MirKind kind = inst->type->kind;
    const bool may_hold_vector =
        kind == MIR_VECTOR || kind == MIR_STRUCT || kind == MIR_ENUM || kind == MIR_ARRAY;
    return origins_type_refers(origins, inst->type) || (may_hold_vector && inst->op != OP_CALL);
}

static bool is_buffer_of_vector(const MirFunction *function, const Inst *address)
{
    return address->op == OP_FIELD && mir_operand(function, address, 0)->type->element->kind == MIR_VECTOR;
}

bool origins_is_source(Origins *origins, const MirFunction *function, const Inst *inst)
{
    static const Op traced[] = {OP_STATIC,    OP_SLOT,          OP_PHI,     OP_PARAM,    OP_CALL,
                                OP_TABLE,     OP_CAST,          OP_SELECT,  OP_REPEAT,   OP_VARIANT,
                                OP_AGGREGATE, OP_EXTRACT,       OP_PAYLOAD, OP_FIELD,    OP_FIRST,
                                OP_ELEMENT,   OP_PAYLOAD_AT,    OP_BOX_NEW, OP_CONTENTS, OP_DANGLING,
                                OP_FROM_TAG,  OP_ARENA_ALLOCATE};
    if (!origins_type_refers(origins, inst->type))
        return false;
    if (inst->op == OP_LOAD)
        return is_fetched(origins, inst->type) &&
               !is_buffer_of_vector(function, mir_operand(function, inst, 0));
    for (size_t i = 0; i < COUNT_OF(traced); i++)
        if (inst->op == traced[i])
            return false;
    return true;
}

bool origins_target_is_interior(const MirType *pointer)
{
    const MirType *target = pointer->element;
    return target->is_interior || target->has_foreign_layout || target->kind == MIR_ARENA ||
           target->kind == MIR_VOID;
}
