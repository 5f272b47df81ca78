/* Says which operand and result types each instruction takes. The rows of `facts.tsv` are true only of
 * instructions that pass these rules. */
#include "mir/typing.h"

#define AGREE mir_types_agree

typedef struct {
    const MirProgram *program;
    const MirFunction *function;
    const Inst *inst;
} Subject;

/* Void if there is no such operand, which fails every rule that wanted one. */
static const MirType *operand_type(const Subject *s, uint32_t index)
{
    return index < s->inst->operands.count ? mir_operand(s->function, s->inst, index)->type
                                           : s->program->types->none;
}

static bool is_size(const MirType *type)
{
    return type->kind == MIR_INT && type->bits == 64 && !mir_is_signed(type);
}

static bool points_to(const MirType *pointer, const MirType *element)
{
    return pointer->kind == MIR_POINTER && element && AGREE(pointer->element, element);
}

static bool points_to_kind(const MirType *pointer, MirKind kind)
{
    return pointer->kind == MIR_POINTER && pointer->element->kind == kind;
}

static const MirType *field_type(const MirFields *fields, uint32_t field)
{
    return field < fields->count ? fields->items[field].type : NULL;
}

static const MirType *payload_type(const MirType *type, const Inst *inst)
{
    const bool exists = inst->variant < type->variants.count;
    return exists ? field_type(&type->variants.items[inst->variant].fields, inst->field) : NULL;
}

static bool is_type(const MirType *type, const MirType *wanted)
{
    return wanted && AGREE(type, wanted);
}

static bool operands_are(const Subject *s, uint32_t first, const MirType *type)
{
    for (uint32_t i = first; i < s->inst->operands.count; i++)
        if (!AGREE(operand_type(s, i), type))
            return false;
    return true;
}

static bool operands_fill(const Subject *s, const MirFields *fields)
{
    for (uint32_t i = 0; i < fields->count; i++)
        if (!AGREE(operand_type(s, i), fields->items[i].type))
            return false;
    return s->inst->operands.count == fields->count;
}

static bool ends_with_ghosts(const Subject *s, uint32_t first, uint32_t ghosts)
{
    for (uint32_t i = first; i < s->inst->operands.count; i++)
        if (!mir_is_integral(operand_type(s, i)))
            return false;
    return s->inst->operands.count == first + ghosts;
}

/* Null if there is no such function. */
static const MirFunction *callee_of(const Subject *s)
{
    const FunctionId id = s->inst->callee;
    return id.n && id.n < s->program->functions.count ? mir_function(s->program, id) : NULL;
}

static bool is_open(const MirFunction *function)
{
    return function && function->has_unknown_callers && !function->ghost_inputs && !function->ghost_outputs;
}

static bool operands_are_functions(const Subject *s)
{
    for (uint32_t i = 0; i < s->inst->operands.count; i++)
        if (mir_operand(s->function, s->inst, i)->op != OP_FUNCTION)
            return false;
    return s->inst->operands.count > 0;
}

static bool erases(const MirType *erased, const MirType *type)
{
    return mir_is_pointer_or_box(erased) && erased->element->kind == MIR_VOID &&
           erased->kind == (type->kind == MIR_CODE ? MIR_POINTER : type->kind);
}

static bool is_address(const MirType *type)
{
    return type->kind == MIR_RAW || type->kind == MIR_CODE || is_size(type);
}

static bool is_unsigned(const MirType *type)
{
    return type->kind == MIR_INT && !mir_is_signed(type);
}

static bool call_fits(const Subject *s)
{
    const MirFunction *callee = callee_of(s);
    if (!callee)
        return false;
    for (uint32_t i = 0; i < callee->params.count; i++)
        if (!AGREE(operand_type(s, i), callee->params.items[i].type))
            return false;
    return AGREE(s->inst->type, callee->result) &&
           ends_with_ghosts(s, callee->params.count, callee->ghost_inputs);
}

static uint32_t result_count(const MirFunction *function)
{
    return function->result->kind != MIR_VOID;
}

static bool names_ghost(const Subject *s, uint32_t first, uint32_t ghosts)
{
    return mir_is_integral(s->inst->type) && AGREE(s->inst->type, operand_type(s, 0)) &&
           s->inst->index >= first && s->inst->index < first + ghosts;
}

static bool output_fits(const Subject *s)
{
    const Inst *call = mir_operand(s->function, s->inst, 1);
    if (call->op != OP_CALL)
        return false;
    const MirFunction *callee = mir_function(s->program, call->callee);
    return names_ghost(s, result_count(callee), callee->ghost_outputs);
}

/* NOLINTNEXTLINE(readability-function-cognitive-complexity,readability-function-size): a table */
bool mir_is_well_typed(const MirProgram *program, const MirFunction *function, const Inst *inst)
{
    const Subject s = {program, function, inst};
    const MirTypes *types = program->types;
    const MirType *r = inst->type;
    const MirType *a = operand_type(&s, 0);
    const MirType *b = operand_type(&s, 1);
    const MirType *c = operand_type(&s, 2);
    const uint32_t count = inst->operands.count;
    const bool is_test = r == types->boolean && AGREE(a, b);

    switch (inst->op) {
    case OP_CONST: return mir_is_integral(r) && r->min <= inst->integer && inst->integer <= r->max;
    case OP_FLOAT: return r->kind == MIR_FLOAT;
    case OP_STATIC: return points_to(r, inst->data->element);
    case OP_SLOT:
    case OP_DANGLING: return r->kind == MIR_POINTER;
    case OP_PHI:
        return count == mir_block(function, inst->block)->predecessors.count && operands_are(&s, 0, r);
    case OP_FORWARD: return false;
    case OP_MARK: return r == types->none;
    case OP_PARAM:
        return inst->index < function->params.count && AGREE(r, function->params.items[inst->index].type);
    case OP_INPUT: return names_ghost(&s, function->params.count, function->ghost_inputs);
    case OP_CALL: return call_fits(&s);
    case OP_OUTPUT: return output_fits(&s);
    case OP_RUNTIME:
        return inst->runtime == RUNTIME_NAMED ? inst->symbol != NULL
                                              : (int)count == runtime_infos[inst->runtime].operands;

    case OP_FUNCTION: return r == types->code && is_open(callee_of(&s));
    case OP_TABLE: return points_to(r, types->code) && operands_are_functions(&s);
    case OP_SYMBOL: return r == types->code && inst->symbol;
    case OP_FOREIGN: return inst->symbol && r != types->length;
    case OP_CALL_INDIRECT:
    case OP_FOREIGN_INDIRECT: return a == types->code && r != types->length;
    case OP_CAST: return erases(r, a) || erases(a, r);

    case OP_ADD:
    case OP_SUB:
    case OP_MUL:
    case OP_DIV:
    case OP_REM:
    case OP_MIN:
    case OP_MAX:
        /* A check is against the whole machine type, so its result cannot claim to be a length. */
        return r->kind == MIR_INT && operands_are(&s, 0, r) && !(inst->site && r == types->length);
    case OP_WRAP_ADD:
    case OP_WRAP_SUB:
    case OP_WRAP_MUL: return r->kind == MIR_INT && r != types->length && operands_are(&s, 0, r);
    case OP_SHL:
    case OP_SHR:
        return r->kind == MIR_INT && r != types->length && !mir_is_signed(r) && AGREE(r, a) &&
               b->kind == MIR_INT;
    case OP_ADD_OVERFLOWS:
    case OP_SUB_OVERFLOWS:
    case OP_MUL_OVERFLOWS:
    case OP_LT:
    case OP_LE: return is_test && a->kind == MIR_INT;
    case OP_EQ:
    case OP_NE: return is_test && mir_is_integral(a);
    case OP_AND:
    case OP_OR:
    case OP_XOR: return mir_is_integral(r) && !mir_is_signed(r) && operands_are(&s, 0, r);
    case OP_NOT: return r == types->boolean && a == r;
    case OP_SELECT: return a == types->boolean && operands_are(&s, 1, r);
    case OP_CONVERT: return r->kind == MIR_INT && mir_is_integral(a);
    case OP_TRUNCATE: return r->kind == MIR_INT && r != types->length && a->kind == MIR_INT;

    case OP_FADD:
    case OP_FSUB:
    case OP_FMUL:
    case OP_FDIV:
    case OP_FMIN:
    case OP_FMAX:
    case OP_FNEG:
    case OP_FABS:
    case OP_FSQRT:
    case OP_FFLOOR:
    case OP_FCEIL: return r->kind == MIR_FLOAT && operands_are(&s, 0, r);
    case OP_FEQ:
    case OP_FLT:
    case OP_FLE: return is_test && a->kind == MIR_FLOAT;
    case OP_TO_FLOAT: return r->kind == MIR_FLOAT && (a->kind == MIR_FLOAT || a->kind == MIR_INT);
    case OP_TO_INT: return r->kind == MIR_INT && a->kind == MIR_FLOAT;
    case OP_BITS: return r->bits == a->bits && (r->kind == MIR_FLOAT) != (a->kind == MIR_FLOAT);

    case OP_BOUNDS:
    case OP_RANGE:
    case OP_SAME_LENGTH: return operands_are(&s, 0, types->u64);
    case OP_BOUNDARY: return points_to(a, types->u8) && operands_are(&s, 1, types->u64);

    case OP_AGGREGATE:
        if (r->kind == MIR_ARRAY)
            return count == r->count && operands_are(&s, 0, r->element);
        return (r->kind == MIR_STRUCT || r->fields.count) && operands_fill(&s, &r->fields);
    case OP_REPEAT: return r->kind == MIR_ARRAY && AGREE(a, r->element);
    case OP_VARIANT:
        return inst->variant < r->variants.count &&
               operands_fill(&s, &r->variants.items[inst->variant].fields);
    case OP_FROM_TAG: return is_type(a, r->tag) && r->size == a->size;
    case OP_EXTRACT: return is_type(r, field_type(&a->fields, inst->field));
    case OP_TAG: return is_type(r, a->tag);
    case OP_PAYLOAD: return is_type(r, payload_type(a, inst));

    case OP_FIELD:
        return a->kind == MIR_POINTER && points_to(r, field_type(&a->element->fields, inst->field));
    case OP_PAYLOAD_AT: return a->kind == MIR_POINTER && points_to(r, payload_type(a->element, inst));
    case OP_FIRST: return points_to_kind(a, MIR_ARRAY) && points_to(r, a->element->element);
    case OP_ELEMENT: return a->kind == MIR_POINTER && AGREE(r, a) && is_size(b);
    case OP_LOAD: return points_to(a, r);
    case OP_LOAD_TAG: return a->kind == MIR_POINTER && is_type(r, a->element->tag);
    case OP_STORE: return points_to(a, b);
    case OP_STORE_TAG: return a->kind == MIR_POINTER && inst->variant < a->element->variants.count;
    case OP_COPY: return a->kind == MIR_POINTER && AGREE(a, b) && is_size(c);
    case OP_FILL: return points_to(a, b) && is_size(c);
    case OP_EQUAL_BYTES: return is_test && points_to(a, types->u8) && is_size(c);

    case OP_EXPOSE: return r == types->raw && mir_is_pointer_or_box(a);
    case OP_FROM_RAW: return mir_is_pointer_or_box(r) && a == types->raw;
    case OP_ADDRESS: return is_address(r) && r != types->length && is_address(a);
    case OP_VOLATILE_LOAD: return a == types->raw && r != types->none && r != types->length;
    case OP_VOLATILE_STORE: return a == types->raw && b != types->none;
    case OP_ATOMIC_LOAD:
    case OP_ATOMIC_SWAP:
    case OP_ATOMIC_ADD:
    case OP_ATOMIC_COMPARE_EXCHANGE:
        return a == types->raw && is_unsigned(r) && r != types->length && operands_are(&s, 1, r);
    case OP_ATOMIC_STORE: return a == types->raw && is_unsigned(b);
    case OP_SIZE_OF:
    case OP_ALIGN_OF: return r == types->u64 && inst->measured;
    case OP_ZERO: return a->kind == MIR_POINTER && a->element->has_foreign_layout;

    case OP_BOX_NEW: return r->kind == MIR_BOX;
    case OP_IS_NULL: return r == types->boolean && mir_is_pointer_or_box(a);
    case OP_CONTENTS: return a->kind == MIR_BOX && points_to(r, a->element);
    case OP_BOX_FREE: return a->kind == MIR_BOX;
    case OP_RESERVE:
        return r == types->boolean && points_to_kind(a, MIR_VECTOR) && operands_are(&s, 1, types->u64);
    case OP_BUFFER_FREE: return a->kind == MIR_POINTER && is_size(b);
    case OP_ARENA_CREATE: return r == types->region && is_size(a);
    case OP_ARENA_ALLOCATE: return r->kind == MIR_POINTER && points_to(a, types->region) && is_size(b);
    case OP_ARENA_RESET: return points_to(a, types->region);

    case OP_JUMP:
    case OP_UNREACHABLE: return true;
    case OP_BRANCH: return a == types->boolean;
    case OP_RETURN:
        return (!result_count(function) || AGREE(a, function->result)) &&
               ends_with_ghosts(&s, result_count(function), function->ghost_outputs);
    case OP_PANIC:
        return inst->reason == PANIC_MESSAGE ? count == 2 && points_to(a, types->u8) && is_size(b) : !count;
    case OP_EXIT: return a->kind == MIR_INT;
    }
    return false;
}

bool mir_site_fits(const Inst *inst)
{
    const Op op = inst->op;
    if (!inst->site)
        return op != OP_BOUNDS && op != OP_RANGE && op != OP_SAME_LENGTH && op != OP_BOUNDARY;
    if (!inst->span.file || !inst->site->expression)
        return false;

    switch (inst->site->kind) {
    case SITE_BOUNDS: return op == OP_BOUNDS;
    case SITE_RANGE: return op == OP_RANGE;
    case SITE_LENGTH: return op == OP_SAME_LENGTH;
    case SITE_UTF8: return op == OP_BOUNDARY;
    case SITE_OVERFLOW: return op == OP_ADD || op == OP_SUB || op == OP_MUL;
    case SITE_DIVIDE: return op == OP_DIV || op == OP_REM;
    case SITE_SHIFT: return op == OP_SHL || op == OP_SHR;
    case SITE_ALLOCATION:
        return (op == OP_BOX_NEW || op == OP_DANGLING || op == OP_ARENA_ALLOCATE) && inst->site->subject;
    case SITE_GROWTH: return op == OP_RESERVE;
    case SITE_CONSTRUCTION: return (op == OP_STORE || op == OP_MARK) && inst->site->subject;
    case SITE_CALL:
    case SITE_WIDTH: return op == OP_MARK && inst->operands.count == 1;
    case SITE_LOOP:
    case SITE_BRANCH:
    case SITE_REFERENCE:
    case SITE_DEMAND:
    case SITE_FIELD:
    case SITE_RESULT:
    case SITE_CAPTURE: return op == OP_MARK;
    case SITE_KIND_COUNT: break;
    }
    return false;
}
