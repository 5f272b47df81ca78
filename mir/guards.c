/* Says which guards each instruction raises. Trusted. */
#include "mir/guards.h"

#define X(name, id) id,
const char *const guard_ids[GUARD_COUNT] = {MIR_GUARDS(X)};
#undef X

GuardSet mir_guards(const Inst *inst)
{
    const Pass pass = inst->site ? site_kind_infos[inst->site->kind].pass : PASS_COUNT;
    if (pass == PASS_BOUNDS || pass == PASS_OVERFLOW || inst->op == OP_PANIC)
        return GUARD_BIT(GUARD_TRAP);
    return inst->op == OP_RUNTIME || inst->op == OP_EXIT ? GUARD_BIT(GUARD_EFFECT) : 0;
}
