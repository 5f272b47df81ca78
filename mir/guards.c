/* Says which guards each instruction raises. Trusted. */
#include "mir/guards.h"

#define X(name, id) id,
const char *const guard_ids[GUARD_COUNT] = {MIR_GUARDS(X)};
#undef X

#define RAISES(guard) GUARD_BIT(GUARD_##guard)

/* Code that cannot be seen may do anything. */
static const GuardSet unseen = RAISES(EFFECT) | RAISES(TRAP);

static GuardSet allocation_guards(const Inst *inst)
{
    const bool is_foreign = inst->op == OP_BOX_NEW && inst->type->element->has_foreign_layout;
    return (inst->is_failing ? RAISES(EFFECT) : 0) | (is_foreign ? RAISES(UNKNOWN) : 0);
}

/* NOLINTNEXTLINE(readability-function-size): a table */
GuardSet mir_guards(const Inst *inst)
{
    switch (inst->op) {
    case OP_ADD:
    case OP_SUB:
    case OP_MUL:
    case OP_DIV:
    case OP_REM:
    case OP_SHL:
    case OP_SHR: return inst->site ? RAISES(TRAP) : 0;
    case OP_BOUNDS:
    case OP_RANGE:
    case OP_SAME_LENGTH:
    case OP_BOUNDARY:
    case OP_PANIC: return RAISES(TRAP);

    case OP_EXIT: return RAISES(EFFECT);
    case OP_RUNTIME: return RAISES(EFFECT) | (inst->runtime == RUNTIME_NAMED ? RAISES(UNKNOWN) : 0);
    case OP_CALL_INDIRECT: return RAISES(DYNAMIC) | unseen;
    case OP_FOREIGN:
    case OP_FOREIGN_INDIRECT: return RAISES(UNKNOWN) | unseen;

    case OP_EXPOSE:
    case OP_FROM_RAW: return RAISES(UNSAFE_POINTER);
    case OP_VOLATILE_LOAD:
    case OP_VOLATILE_STORE: return RAISES(VOLATILE) | RAISES(UNSAFE_POINTER);
    case OP_ATOMIC_LOAD:
    case OP_ATOMIC_STORE:
    case OP_ATOMIC_SWAP:
    case OP_ATOMIC_ADD:
    case OP_ATOMIC_COMPARE_EXCHANGE: return RAISES(EFFECT) | RAISES(UNSAFE_POINTER);

    case OP_BOX_NEW:
    case OP_RESERVE:
    case OP_ARENA_CREATE: return allocation_guards(inst);

    case OP_CONST:
    case OP_FLOAT:
    case OP_STATIC:
    case OP_SLOT:
    case OP_PHI:
    case OP_FORWARD:
    case OP_MARK:
    case OP_PARAM:
    case OP_INPUT:
    case OP_CALL:
    case OP_OUTPUT:
    case OP_FUNCTION:
    case OP_TABLE:
    case OP_SYMBOL:
    case OP_CAST:
    case OP_WRAP_ADD:
    case OP_WRAP_SUB:
    case OP_WRAP_MUL:
    case OP_ADD_OVERFLOWS:
    case OP_SUB_OVERFLOWS:
    case OP_MUL_OVERFLOWS:
    case OP_AND:
    case OP_OR:
    case OP_XOR:
    case OP_NOT:
    case OP_MIN:
    case OP_MAX:
    case OP_EQ:
    case OP_NE:
    case OP_LT:
    case OP_LE:
    case OP_SELECT:
    case OP_CONVERT:
    case OP_TRUNCATE:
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
    case OP_FCEIL:
    case OP_FEQ:
    case OP_FLT:
    case OP_FLE:
    case OP_TO_FLOAT:
    case OP_TO_INT:
    case OP_BITS:
    case OP_AGGREGATE:
    case OP_REPEAT:
    case OP_VARIANT:
    case OP_FROM_TAG:
    case OP_EXTRACT:
    case OP_TAG:
    case OP_PAYLOAD:
    case OP_FIELD:
    case OP_PAYLOAD_AT:
    case OP_FIRST:
    case OP_ELEMENT:
    case OP_LOAD:
    case OP_LOAD_TAG:
    case OP_STORE:
    case OP_STORE_TAG:
    case OP_COPY:
    case OP_FILL:
    case OP_EQUAL_BYTES:
    case OP_ADDRESS:
    case OP_SIZE_OF:
    case OP_ALIGN_OF:
    case OP_ZERO:
    case OP_IS_NULL:
    case OP_CONTENTS:
    case OP_BOX_FREE:
    case OP_DANGLING:
    case OP_BUFFER_FREE:
    case OP_ARENA_ALLOCATE:
    case OP_ARENA_RESET:
    case OP_JUMP:
    case OP_BRANCH:
    case OP_RETURN:
    case OP_UNREACHABLE: return 0;
    }
    return ~(GuardSet)0;
}
