/* Closes a family over the flow of pointers. Trusted.
 *
 * A *carrier* is a value that reaches integers of the read's type through pointers, boxes, arrays, slices,
 * vectors and enums. A struct is none: each of its fields is one member for the whole program. The family
 * starts with the read's operand, and any instruction that touches a member makes members of all the carriers
 * that it touches. So a pointer that can reach the same memory as a member is a member, and every write
 * through one is listed. The exception is a shared parameter, which joins only from the callee's side, since
 * nothing writes through it; unless the program has raw pointers, one of which might be made from it.
 *
 * An instruction that is not known here ends the attempt. Raw pointers, foreign code and indirect calls
 * therefore never touch a member; but they could reach a struct's field unseen, so a field joins only in a
 * program without the first two, and to which no unknown caller passes a struct. An indirect call reaches a
 * field as any other code does. */
#include "evidence/record/family.h"

typedef LIST(Member) Members;

struct FamilyIndex {
    Arena *arena;
    const MirProgram *program;
    const CallGraph *calls;
    const Graph **graphs;
    Members *struct_uses; /* by the type's number: each instruction that builds it or selects a field */
    bool has_unsafe_code; /* raw pointers or foreign calls */
    bool takes_structs;   /* from unknown callers; set with `struct_uses` */
};

typedef struct {
    FamilyIndex *index;
    Arena *arena;
    FunctionId home;
    Family family;
    Members pending;
    Map visited, fields;
    bool is_lost;
} Closure;

FamilyIndex *family_index_create(Arena *arena, const MirProgram *program, const CallGraph *calls,
                                 const Graph **graphs)
{
    FamilyIndex index = {.arena = arena, .program = program, .calls = calls, .graphs = graphs};
    EACH_FUNCTION (id, program)
        index.has_unsafe_code |=
            (calls->nodes[id.n].guards & (GUARD_BIT(GUARD_UNKNOWN) | GUARD_BIT(GUARD_UNSAFE_POINTER))) != 0;
    return ARENA_COPY(arena, FamilyIndex, &index, 1);
}

/* The struct, slice or vector that the instruction builds or selects from; or null. */
static const MirType *record_of(const MirFunction *function, const Inst *inst)
{
    if (inst->op == OP_FIELD)
        return mir_operand(function, inst, 0)->type->element;
    if (inst->op == OP_EXTRACT)
        return mir_operand(function, inst, 0)->type;
    return inst->op == OP_AGGREGATE && inst->type->kind != MIR_ARRAY ? inst->type : NULL;
}

static void index_structs(FamilyIndex *index)
{
    index->struct_uses = ARENA_ARRAY(index->arena, Members, index->program->types->count);
    EACH_FUNCTION (id, index->program) {
        const MirFunction *function = mir_function(index->program, id);

        LIST_EACH (param, &function->params)
            index->takes_structs |= function->has_unknown_callers && param->type->kind == MIR_STRUCT;
        EACH_VALUE (value, function) {
            const MirType *record = record_of(function, mir_inst(function, value));
            if (record && record->kind == MIR_STRUCT)
                LIST_PUSH(index->arena, &index->struct_uses[record->number], (Member){id, value});
        }
    }
}

static bool is_integer(const Closure *c, const MirType *type)
{
    return type->kind == MIR_INT && mir_types_agree(type, c->family.integer);
}

/* Looks only so deep, since an enum may hold itself; past that, anything may be there. */
static bool reaches_integer(const Closure *c, const MirType *type, int *steps)
{
    if (--*steps < 0 || is_integer(c, type))
        return true;
    LIST_EACH (variant, &type->variants)
        LIST_EACH (field, &variant->fields)
            if (reaches_integer(c, field->type, steps))
                return true;
    return type->element && reaches_integer(c, type->element, steps);
}

static void join(Closure *c, FunctionId id, ValueId value)
{
    const MirType *type = mir_inst(mir_function(c->index->program, id), value)->type;
    const Member member = {id, value};
    int steps = 64;
    if (c->is_lost || type->kind == MIR_INT || map_get(&c->family.members, &member, sizeof member) ||
        !reaches_integer(c, type, &steps))
        return;
    c->is_lost |= c->family.members.count >= FAMILY_MAX_MEMBERS;
    c->family.is_local &= id.n == c->home.n;
    map_put(&c->family.members, &member, sizeof member, c);
    LIST_PUSH(c->arena, &c->pending, member);
}

/* What the instruction puts into a member: a carrier, or an integer. */
static void put(Closure *c, Member at, uint32_t operand)
{
    const MirFunction *function = mir_function(c->index->program, at.function);
    const ValueId value = mir_inst(function, at.value)->operands.items[operand];
    if (is_integer(c, mir_inst(function, value)->type))
        LIST_PUSH(c->arena, &c->family.writes, (Write){at.function, at.value, value});
    join(c, at.function, value);
}

static bool is_first_time(Map *seen, uint32_t a, uint32_t b)
{
    const uint32_t key[] = {a, b};
    if (map_get(seen, key, sizeof key))
        return false;
    map_put(seen, key, sizeof key, seen);
    return true;
}

static void join_field(Closure *c, const MirType *record, uint32_t field)
{
    if (!c->index->struct_uses)
        index_structs(c->index);
    c->is_lost |= c->index->has_unsafe_code || c->index->takes_structs ||
                  c->index->struct_uses[record->number].count > FAMILY_MAX_MEMBERS;
    c->family.is_local = false;
    if (c->is_lost || !is_first_time(&c->fields, record->number, field))
        return;
    LIST_EACH (use, &c->index->struct_uses[record->number]) {
        const Inst *inst = mir_inst(mir_function(c->index->program, use->function), use->value);
        if (inst->op == OP_AGGREGATE)
            put(c, *use, field);
        else if (inst->field == field)
            join(c, use->function, use->value);
    }
}

static void join_parameter(Closure *c, FunctionId id, uint32_t index)
{
    const MirFunction *function = mir_function(c->index->program, id);
    c->is_lost |= function->has_unknown_callers;
    c->family.is_local = false;
    LIST_EACH (value, &mir_block(function, ENTRY_BLOCK)->insts)
        if (mir_inst(function, *value)->op == OP_PARAM && mir_inst(function, *value)->index == index)
            join(c, id, *value);
    LIST_EACH (site, &c->index->calls->nodes[id.n].callers)
        join(c, site->caller,
             mir_inst(mir_function(c->index->program, site->caller), site->call)->operands.items[index]);
}

static void join_result(Closure *c, FunctionId id)
{
    const MirFunction *function = mir_function(c->index->program, id);
    c->is_lost |= function->has_unknown_callers;
    c->family.is_local = false;
    if (!is_first_time(&c->visited, id.n, 0))
        return;
    EACH_BLOCK (block, function) {
        if (c->is_lost)
            return;
        const Inst *end = mir_inst(function, mir_block_end(function, block));
        if (end->op == OP_RETURN)
            join(c, id, end->operands.items[0]);
    }
    LIST_EACH (site, &c->index->calls->nodes[id.n].callers)
        join(c, site->caller, site->call);
}

/* Only the data of a slice or vector leads to its elements. */
static void visit_record(Closure *c, Member at, ValueId member, const MirType *record)
{
    const Inst *inst = mir_inst(mir_function(c->index->program, at.function), at.value);
    const bool builds = inst->op == OP_AGGREGATE;
    for (uint32_t i = 0; i < inst->operands.count && record->kind == MIR_STRUCT; i++)
        if (builds ? inst->operands.items[i].n == member.n : member.n == at.value.n)
            join_field(c, record, builds ? i : inst->field);
    if (record->kind == MIR_STRUCT)
        return;
    if (builds || inst->field == MIR_DATA) {
        join(c, at.function, at.value);
        join(c, at.function, inst->operands.items[0]);
    } else {
        c->is_lost |= member.n == at.value.n; /* a length is no element */
    }
}

static void visit_call(Closure *c, Member at, ValueId member)
{
    const Inst *call = mir_inst(mir_function(c->index->program, at.function), at.value);
    const MirFunction *callee = mir_function(c->index->program, call->callee);
    if (member.n == at.value.n)
        join_result(c, call->callee);
    for (uint32_t i = 0; i < callee->params.count; i++)
        if (call->operands.items[i].n == member.n &&
            (callee->params.items[i].access != ACCESS_SHARED || c->index->has_unsafe_code))
            join_parameter(c, call->callee, i);
}

/* For an instruction that joins all its carriers. The operands from `first_put` to `last_put` go into memory.
 */
static void visit_all(Closure *c, Member at, uint32_t first_put, uint32_t last_put)
{
    const Inst *inst = mir_inst(mir_function(c->index->program, at.function), at.value);
    if (!is_first_time(&c->visited, at.function.n, at.value.n))
        return;
    join(c, at.function, at.value);
    for (uint32_t i = 0; i < inst->operands.count && !c->is_lost; i++)
        if (first_put <= i && i <= last_put)
            put(c, at, i);
        else
            join(c, at.function, inst->operands.items[i]);
}

/* `member` is the instruction's result or one of its operands. */
static void visit(Closure *c, Member at, ValueId member)
{
    const MirFunction *function = mir_function(c->index->program, at.function);
    const Inst *inst = mir_inst(function, at.value);
    const MirType *record = record_of(function, inst);
    if (record) {
        visit_record(c, at, member, record);
        return;
    }
    switch (inst->op) {
    case OP_PARAM: join_parameter(c, at.function, inst->index); break;
    case OP_CALL: visit_call(c, at, member); break;
    case OP_RETURN: join_result(c, at.function); break;
    case OP_STATIC:
        c->is_lost |= inst->data->element->kind != MIR_INT;
        LIST_PUSH(c->arena, &c->family.statics, inst->data);
        break;
    case OP_STORE:
    case OP_FILL: visit_all(c, at, 1, 1); break;
    case OP_AGGREGATE:
    case OP_REPEAT:
    case OP_VARIANT: visit_all(c, at, 0, UINT32_MAX); break;
    case OP_PHI:
    case OP_SELECT:
    case OP_PAYLOAD:
    case OP_PAYLOAD_AT:
    case OP_FIRST:
    case OP_ELEMENT:
    case OP_LOAD:
    case OP_COPY:
    case OP_CONTENTS: visit_all(c, at, 1, 0); break;
    case OP_RUNTIME: c->is_lost |= inst->runtime != RUNTIME_WRITE_BYTES; break;
    /* These make memory with nothing in it, or neither write an integer nor pass a pointer on. */
    case OP_SLOT:
    case OP_DANGLING:
    case OP_BOX_NEW:
    case OP_ARENA_ALLOCATE:
    case OP_RESERVE:
    case OP_BOX_FREE:
    case OP_BUFFER_FREE:
    case OP_IS_NULL:
    case OP_TAG:
    case OP_LOAD_TAG:
    case OP_STORE_TAG:
    case OP_EQUAL_BYTES:
    case OP_BOUNDARY:
    case OP_PANIC:
        c->is_lost |= (mir_guards(inst) & ~GUARD_BIT(GUARD_TRAP) & ~GUARD_BIT(GUARD_EFFECT)) != 0;
        break;
    case OP_OUTPUT: break;
    default: c->is_lost = true;
    }
}

bool family_can_start_at(const MirFunction *function, ValueId read)
{
    if (!read.n || read.n >= function->insts.count)
        return false;
    const Inst *inst = mir_inst(function, read);
    return inst->type->kind == MIR_INT && (inst->op == OP_LOAD || inst->op == OP_PAYLOAD);
}

const Family *family_of(FamilyIndex *index, Arena *arena, FunctionId function, ValueId read, int64_t *visited)
{
    const Inst *inst = mir_inst(mir_function(index->program, function), read);
    Closure c = {.index = index,
                 .arena = arena,
                 .home = function,
                 .family = {.integer = inst->type, .members = {.arena = arena}, .is_local = true},
                 .visited = {.arena = arena},
                 .fields = {.arena = arena}};
    join(&c, function, inst->operands.items[0]);
    for (uint32_t i = 0; i < c.pending.count && !c.is_lost; i++) {
        const Member member = c.pending.items[i];
        if (!index->graphs[member.function.n])
            index->graphs[member.function.n] =
                graph_create(index->arena, mir_function(index->program, member.function));
        visit(&c, member, member.value);
        LIST_EACH (user, &index->graphs[member.function.n]->users[member.value.n])
            visit(&c, (Member){member.function, *user}, member.value);
    }
    *visited += c.pending.count;
    return c.is_lost ? NULL : ARENA_COPY(arena, Family, &c.family, 1);
}

bool family_gives(const Family *family, const MirFunction *function, ValueId read)
{
    /* An enum may hold integers of other types too, whose writes are not listed. */
    if (!family_can_start_at(function, read) ||
        !mir_types_agree(mir_inst(function, read)->type, family->integer))
        return false;
    const Member source = {function->id, mir_inst(function, read)->operands.items[0]};
    return map_get(&family->members, &source, sizeof source) != NULL;
}
