/* Says whether an instruction can reach a place. Trusted.
 *
 * Nova has no mutable globals. So an instruction reaches memory only through its operands, or behind one of
 * the hidden-use guards. An operand is apart from the place if
 *  - it holds no pointer, or points to static data;
 *  - the place is in a private slot, and the operand is not computed from that slot; or
 *  - it owns all that it reaches, or points to such a value in another slot or behind another parameter. Two
 *    parameters are apart only if one is exclusive, in a program that cannot make references from raw
 * pointers. */
#include "evidence/record/places.h"

enum { MAX_WAY = 256, MAX_ADDRESS_DEPTH = 64, MAX_PASSED_IN_REGISTERS = 16 };

typedef enum { HOLDS_UNKNOWN, HOLDS_NO_POINTER, HOLDS_OWNERS, HOLDS_REFERENCES } Holding;
typedef enum { BOXES_UNKNOWN, BOXES_NONE, BOXES_MAYBE } Boxing;
typedef enum { SLOT_UNKNOWN, SLOT_PRIVATE, SLOT_SHARED } Privacy;

struct Places {
    Arena *arena;
    const MirProgram *program;
    const CallGraph *calls;
    Holding *holdings; /* by type number */
    Boxing *boxings;   /* by type number */
    Privacy **slots;   /* by FunctionId, then ValueId */
};

Places *places_create(Arena *arena, const MirProgram *program, const CallGraph *calls)
{
    const Places places = {arena,
                           program,
                           calls,
                           ARENA_ARRAY(arena, Holding, program->types->count),
                           ARENA_ARRAY(arena, Boxing, program->types->count),
                           ARENA_ARRAY(arena, Privacy *, program->functions.count)};
    return ARENA_COPY(arena, Places, &places, 1);
}

bool is_handed_over_by_address(const MirType *type)
{
    return type->size > MAX_PASSED_IN_REGISTERS && !type->is_interior &&
           (type->kind == MIR_STRUCT || type->kind == MIR_ARRAY || type->kind == MIR_ENUM);
}

bool is_shared_value(const MirProgram *program, const MirFunction *function, const MirParam *param)
{
    const bool is_slice = param != &LIST_LAST(&function->params) && param[1].type == program->types->length;
    return param->access == ACCESS_SHARED && param->type->kind == MIR_POINTER && !is_slice &&
           param->type->element->kind != MIR_VOID && param->type->element->kind != MIR_ARENA &&
           !param->type->element->is_interior;
}

static Holding holding_of(Places *places, const MirType *type);

static Holding with_fields(Places *places, Holding holding, const MirFields *fields)
{
    LIST_EACH (field, fields) {
        const Holding part = holding_of(places, field->type);
        holding = part > holding ? part : holding;
    }
    return holding;
}

static Holding find_holding(Places *places, const MirType *type)
{
    Holding holding = type->is_cell ? HOLDS_REFERENCES : HOLDS_NO_POINTER;
    switch (type->kind) {
    case MIR_VOID:
    case MIR_BOOL:
    case MIR_INT:
    case MIR_FLOAT: return holding;
    case MIR_ARRAY: return holding_of(places, type->element);
    case MIR_STRUCT: return with_fields(places, holding, &type->fields);
    case MIR_ENUM:
        LIST_EACH (variant, &type->variants)
            holding = with_fields(places, holding, &variant->fields);
        return holding;
    case MIR_BOX:
    case MIR_VECTOR:
        return type->element->kind != MIR_VOID && holding_of(places, type->element) != HOLDS_REFERENCES
                   ? HOLDS_OWNERS
                   : HOLDS_REFERENCES;
    case MIR_POINTER:
    case MIR_SLICE:
    case MIR_ARENA:
    case MIR_RAW:
    case MIR_CODE: break;
    }
    return HOLDS_REFERENCES;
}

/* A type that reaches itself counts as holding references. */
static Holding holding_of(Places *places, const MirType *type)
{
    Holding *known = &places->holdings[type->number];
    if (*known == HOLDS_UNKNOWN) {
        *known = HOLDS_REFERENCES;
        *known = find_holding(places, type);
    }
    return *known;
}

static bool may_reach_box(Places *places, const MirType *type)
{
    Boxing *known = &places->boxings[type->number];
    if (*known == BOXES_UNKNOWN) {
        *known = BOXES_MAYBE;
        bool reaches =
            type->kind == MIR_BOX ||
            (type->element && (type->element->kind == MIR_VOID || may_reach_box(places, type->element)));
        LIST_EACH (field, &type->fields)
            reaches = reaches || may_reach_box(places, field->type);
        LIST_EACH (variant, &type->variants)
            LIST_EACH (field, &variant->fields)
                reaches = reaches || may_reach_box(places, field->type);
        *known = reaches ? BOXES_MAYBE : BOXES_NONE;
    }
    return *known == BOXES_MAYBE;
}

bool call_may_handle_boxes(Places *places, const MirFunction *function, const Inst *call)
{
    LIST_EACH (operand, &call->operands)
        if (may_reach_box(places, mir_inst(function, *operand)->type))
            return true;
    return may_reach_box(places, call->type);
}

static bool points_to_no_reference(Places *places, const MirType *type)
{
    return type->kind == MIR_POINTER && type->element->kind != MIR_VOID &&
           holding_of(places, type->element) != HOLDS_REFERENCES;
}

/* Whether the call has nowhere to leave a pointer that it is given. */
static bool forgets_pointers(Places *places, const MirFunction *function, const Inst *call)
{
    if (call->operands.count > MAX_WAY || call_graph_guards(places->calls, call) & HIDDEN_USES)
        return false;
    LIST_EACH (operand, &call->operands) {
        const MirType *type = mir_inst(function, *operand)->type;
        if (holding_of(places, type) == HOLDS_REFERENCES && !points_to_no_reference(places, type))
            return false;
    }
    return holding_of(places, call->type) != HOLDS_REFERENCES;
}

static bool is_only_followed(Places *places, const Graph *graph, ValueId address, unsigned depth)
{
    LIST_EACH (user, &graph->users[address.n]) {
        const Inst *inst = mir_inst(graph->function, *user);
        const Op op = inst->op;
        bool follows = op == OP_LOAD || op == OP_LOAD_TAG || op == OP_STORE_TAG || op == OP_COPY ||
                       op == OP_EQUAL_BYTES || op == OP_RESERVE;
        if (mir_is_inner_address(inst))
            follows = depth < MAX_ADDRESS_DEPTH && is_only_followed(places, graph, *user, depth + 1);
        else if (op == OP_STORE || op == OP_FILL)
            follows = inst->operands.items[1].n != address.n;
        else if (op == OP_CALL)
            follows = forgets_pointers(places, graph->function, inst);
        if (!follows)
            return false;
    }
    return true;
}

static bool is_private_slot(Places *places, const Graph *graph, ValueId slot)
{
    Privacy **known = &places->slots[graph->function->id.n];
    if (!*known)
        *known = ARENA_ARRAY(places->arena, Privacy, graph->function->insts.count);
    if ((*known)[slot.n] == SLOT_UNKNOWN)
        (*known)[slot.n] = is_only_followed(places, graph, slot, 0) ? SLOT_PRIVATE : SLOT_SHARED;
    return (*known)[slot.n] == SLOT_PRIVATE;
}

/* Whether the store runs at most once, and before all other uses of the slot. */
static bool is_first_use(const Graph *graph, ValueId slot, ValueId store)
{
    LIST_EACH (user, &graph->users[slot.n])
        if (user->n != store.n && !graph_precedes(graph, store, *user))
            return false;
    return !graph->blocks[mir_inst(graph->function, store)->block.n].loop.n;
}

static ValueId root_of(const MirFunction *function, ValueId address)
{
    for (unsigned depth = 0; depth < MAX_ADDRESS_DEPTH && mir_is_inner_address(mir_inst(function, address));
         depth++)
        address = mir_inst(function, address)->operands.items[0];
    return address;
}

MemoryPlace place_of_vector(Places *places, const Graph *graph, ValueId address)
{
    return (MemoryPlace){.places = places, .graph = graph, .root = root_of(graph->function, address)};
}

MemoryPlace place_at(Places *places, const Graph *graph, ValueId address, ValueId first_write)
{
    MemoryPlace place = place_of_vector(places, graph, address);
    place.is_private = mir_inst(graph->function, place.root)->op == OP_SLOT &&
                       (is_private_slot(places, graph, place.root) ||
                        (first_write.n && is_first_use(graph, place.root, first_write)));
    return place;
}

MemoryPlace place_of_result(Places *places, const Graph *graph, ValueId home)
{
    return home.n ? place_at(places, graph, home, (ValueId){0})
                  : (MemoryPlace){.places = places, .graph = graph, .is_private = true};
}

static bool is_named_storage(const Inst *root)
{
    return root->op == OP_SLOT || root->op == OP_PARAM;
}

static bool is_sole_way(const MemoryPlace *place, const Inst *root)
{
    return root->op == OP_SLOT ||
           (place->graph->function->params.items[root->index].access == ACCESS_EXCLUSIVE &&
            !place->places->program->unsafe_code.count);
}

static bool is_apart(const MemoryPlace *place, ValueId value)
{
    const MirFunction *function = place->graph->function;
    const MirType *type = mir_inst(function, value)->type;
    const Holding holding = holding_of(place->places, type);
    const Inst *root = mir_inst(function, root_of(function, value));
    const Inst *own = mir_inst(function, place->root);
    if (root == own)
        return false;
    if (holding == HOLDS_NO_POINTER || place->is_private || root->op == OP_STATIC)
        return true;
    if (!is_named_storage(own))
        return false;
    return holding == HOLDS_OWNERS ||
           (points_to_no_reference(place->places, type) && is_named_storage(root) &&
            (is_sole_way(place, root) || is_sole_way(place, own)));
}

static bool follows_no_pointer(const Inst *inst)
{
    const Op op = inst->op;
    return mir_is_inner_address(inst) || mir_is_constructor(inst) || op == OP_CONTENTS || op == OP_EXTRACT ||
           op == OP_PHI || op == OP_MARK || op == OP_OUTPUT;
}

bool place_is_left_alone(const MemoryPlace *place, ValueId value)
{
    const MirFunction *function = place->graph->function;
    const Inst *inst = mir_inst(function, value);
    if (follows_no_pointer(inst) || (place->may_be_read && (inst->op == OP_LOAD || inst->op == OP_LOAD_TAG)))
        return true;
    if (!place->is_private && call_graph_guards(place->places->calls, inst) & HIDDEN_USES)
        return false;
    LIST_EACH (operand, &inst->operands) {
        /* The callee may read such an argument where it was loaded from. */
        const Inst *source = mir_inst(function, *operand);
        const bool is_read_there = inst->op == OP_CALL && source->op == OP_LOAD && !place->may_be_read &&
                                   is_handed_over_by_address(source->type);
        if (!is_apart(place, *operand) || (is_read_there && !is_apart(place, source->operands.items[0])))
            return false;
    }
    return true;
}

typedef struct {
    ValueId starts[2 * MAX_WAY + 1];
    uint32_t count;
} Way;

static void go_on(Way *way, const MirFunction *function, BlockId block)
{
    LIST_EACH (next, &mir_block(function, block)->successors) {
        const ValueId first = mir_block(function, *next)->insts.items[0];
        uint32_t known = 0;
        while (known < way->count && way->starts[known].n != first.n)
            known++;
        if (known == way->count)
            way->starts[way->count++] = first;
    }
}

ValueId place_disturbance(const MemoryPlace *place, ValueId from, ValueId to)
{
    const MirFunction *function = place->graph->function;
    const BlockId loop = place->graph->blocks[mir_inst(function, to)->block.n].loop;
    if (loop.n && !graph_loop_holds(place->graph, loop, mir_inst(function, from)->block))
        return to;

    Way way = {.starts = {{from.n + 1}}, .count = 1};
    uint32_t length = 0;
    for (uint32_t i = 0; i < way.count; i++)
        for (ValueId at = way.starts[i]; at.n != to.n; at.n++) {
            const Inst *inst = mir_inst(function, at);
            if (++length > MAX_WAY || at.n == from.n || inst->op == OP_RETURN ||
                !place_is_left_alone(place, at))
                return at;
            if (op_infos[inst->op].class == OP_IS_END) {
                go_on(&way, function, inst->block);
                break;
            }
        }
    return (ValueId){0};
}
