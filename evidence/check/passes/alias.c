/* Checks the records of the alias pass. Trusted.
 *
 * The borrow check shows that, for the whole of a call, an exclusive parameter is the only way to its target
 * and that the target of a shared one does not change, unless it is interior-mutable. That covers the
 * references which it has followed from their owners. So it is enough that the call meets no other kind: the
 * guards keep raw pointers and unseen code out of it, and the `untraced` lemmas keep out what was made of
 * them elsewhere.
 *
 * The lemmas list the untraced values of each function, and say whether it has a source of them, in itself or
 * in what it calls. A function with no lemma has neither. One look at each instruction shows that the lists
 * are closed under all that can make or move such a value, and then by induction on the run no other value
 * ever holds one. A function with no untraced parameter and no source has none to use or to pass on. */
#include "evidence/check/checker.h"
#include "evidence/record/origins.h"

typedef struct {
    bool *is_untraced;    /* by ValueId; null if there is no lemma */
    bool *takes_untraced; /* by parameter; the same */
    bool takes_any, has_source;
    uint32_t lemma;
} Labels;

typedef struct {
    Labels *labels; /* by FunctionId */
    Origins origins;
    bool is_closed;
} Aliases;

static Aliases *aliases_of(Checker *checker)
{
    if (!checker->states[PASS_ALIAS]) {
        const MirProgram *program = checker->subject.program;
        const Aliases fresh = {.labels = ARENA_ARRAY(checker->arena, Labels, program->functions.count),
                               .origins = origins_create(checker->arena, program)};
        checker->states[PASS_ALIAS] = ARENA_COPY(checker->arena, Aliases, &fresh, 1);
    }
    return checker->states[PASS_ALIAS];
}

static bool exists(const MirFunction *function, ValueId value)
{
    return value.n && value.n < function->insts.count;
}

static bool is_untraced(const Labels *labels, ValueId value)
{
    return labels->is_untraced && labels->is_untraced[value.n];
}

static bool read_lemma(Checker *checker, FunctionId id, const Step *lemma)
{
    const MirFunction *function = mir_function(checker->subject.program, id);
    Aliases *aliases = aliases_of(checker);
    Labels *labels = &aliases->labels[id.n];
    if (lemma->kind != STEP_UNTRACED || lemma->index > 1 || labels->is_untraced)
        return checker_refuse(checker, REFUSE_LEMMA,
                              "a function has at most one 'untraced' lemma, of 0 or 1");
    *labels = (Labels){.is_untraced = ARENA_ARRAY(checker->arena, bool, function->insts.count),
                       .takes_untraced = ARENA_ARRAY(checker->arena, bool, function->params.count),
                       .has_source = lemma->index,
                       .lemma = checker->subject.lemmas[id.n].count - 1};
    ValueId last = {0};
    LIST_EACH (part, &lemma->parts) {
        if ((*part)->kind != STEP_USE || !exists(function, (*part)->value) || (*part)->value.n <= last.n)
            return checker_refuse(checker, REFUSE_LEMMA, "the lemma does not list values in their order");
        last = (*part)->value;
        labels->is_untraced[last.n] = true;
        if (mir_inst(function, last)->op == OP_PARAM)
            labels->takes_any = labels->takes_untraced[mir_inst(function, last)->index] = true;
    }
    EACH_VALUE (value, function) {
        const Inst *inst = mir_inst(function, value);
        if (inst->operands.count > 1 && is_untraced(labels, inst->operands.items[1]))
            origins_admit(&aliases->origins, function, inst);
    }
    return true;
}

/* The lemmas stand or fall together, when the first record rests on them. */
static bool owes_nothing(Checker *checker, FunctionId id, const Step *lemma)
{
    (void)checker, (void)id, (void)lemma;
    return true;
}

static bool is_source(Aliases *aliases, const MirFunction *function, const Inst *inst)
{
    return inst->op == OP_CALL ? aliases->labels[inst->callee.n].has_source
                               : origins_is_source(&aliases->origins, function, inst);
}

static bool passes_untraced(Aliases *aliases, const MirFunction *caller, const Inst *call, uint32_t index)
{
    return is_untraced(&aliases->labels[caller->id.n], call->operands.items[index]) &&
           origins_type_refers(&aliases->origins, mir_operand(caller, call, index)->type);
}

static bool is_closed_at(Aliases *aliases, const MirFunction *function, ValueId value)
{
    const Labels *labels = &aliases->labels[function->id.n];
    const Inst *inst = mir_inst(function, value);
    bool is_reached = is_source(aliases, function, inst);
    if (is_reached && !labels->has_source)
        return false;
    if (inst->op == OP_PARAM)
        is_reached = (function->has_unknown_callers && origins_type_refers(&aliases->origins, inst->type)) ||
                     (labels->takes_any && labels->takes_untraced[inst->index]);
    for (uint32_t i = 0; i < inst->operands.count; i++) {
        is_reached |= is_untraced(labels, inst->operands.items[i]);
        if (inst->op != OP_CALL || !passes_untraced(aliases, function, inst, i))
            continue;
        const Labels *callee = &aliases->labels[inst->callee.n];
        if (!callee->takes_any || !callee->takes_untraced[i])
            return false;
    }
    return !is_reached || !origins_result_follows(&aliases->origins, inst) || is_untraced(labels, value);
}

static bool cite_lemmas(Checker *checker)
{
    Aliases *aliases = aliases_of(checker);
    if (aliases->is_closed)
        return true;
    EACH_FUNCTION (id, checker->subject.program) {
        const MirFunction *function = mir_function(checker->subject.program, id);
        if (aliases->labels[id.n].is_untraced)
            checker_cite_lemma(checker, id, aliases->labels[id.n].lemma);
        EACH_VALUE (value, function)
            if (!is_closed_at(aliases, function, value))
                return checker_refuse_guard(checker, GUARD_ALIAS,
                                            "no lemma follows a reference of unknown origin past v%u of %s",
                                            value.n, function->name);
    }
    aliases->is_closed = true;
    return true;
}

static const MirParam *parameter_of(const SiteContext *site)
{
    return &site->function->params.items[site->inst->index];
}

static bool check_decision(Checker *checker, const Record *record, const SiteContext *site, Order *order)
{
    const GuardSet hidden_uses =
        GUARD_BIT(GUARD_UNKNOWN) | GUARD_BIT(GUARD_DYNAMIC) | GUARD_BIT(GUARD_UNSAFE_POINTER);
    const MirParam *parameter = parameter_of(site);
    const bool is_exclusive = order->decision == DECISION_MARK_NOALIAS;
    if (!check_witness_kind(checker, record, STEP_DISTINCT) ||
        !check_fits(checker, record,
                    is_exclusive ||
                        (order->decision == DECISION_MARK_READONLY && parameter->access == ACCESS_SHARED)))
        return false;
    const GuardSet raised =
        checker->calls->nodes[record->function.n].guards & (hidden_uses | record->rule->guards);
    if (raised)
        return checker_refuse_guard(checker, (GuardKind)__builtin_ctz(raised), "in a call of %s",
                                    site->function->name);
    if (is_exclusive && parameter->access != ACCESS_EXCLUSIVE)
        return checker_refuse_guard(checker, GUARD_ALIAS, "%s is a shared reference", parameter->name);
    if (origins_target_is_interior(parameter->type))
        return checker_refuse_guard(checker, GUARD_ALIAS, "%s is interior-mutable", parameter->name);

    const Labels *labels = &aliases_of(checker)->labels[record->function.n];
    if (labels->takes_any || labels->has_source || site->function->has_unknown_callers)
        return checker_refuse_guard(checker, GUARD_ALIAS, "%s may meet a reference of unknown origin",
                                    site->function->name);
    return cite_lemmas(checker);
}

static bool is_untraced_call(Checker *checker, const Step *witness, FunctionId callee)
{
    const MirProgram *program = checker->subject.program;
    if (!witness->function.n || witness->function.n >= program->functions.count)
        return false;
    const MirFunction *caller = mir_function(program, witness->function);
    const Inst *call = exists(caller, witness->value) ? mir_inst(caller, witness->value) : NULL;
    if (!call || call->op != OP_CALL || call->callee.n != callee.n)
        return false;
    for (uint32_t i = 0; i < call->operands.count; i++)
        if (passes_untraced(aliases_of(checker), caller, call, i))
            return true;
    return false;
}

static bool check_advice(Checker *checker, const Record *record, const SiteContext *site)
{
    const Step *witness = record->witness;
    const MirFunction *function = site->function;
    if (witness->kind == STEP_LENT_BY)
        return check_fits(checker, record, is_untraced_call(checker, witness, function->id)) &&
               cite_lemmas(checker);
    if (witness->kind == STEP_FETCHED)
        return check_fits(checker, record,
                          exists(function, witness->value) &&
                              is_source(aliases_of(checker), function, mir_inst(function, witness->value))) &&
               cite_lemmas(checker);
    return check_fits(
        checker, record,
        (witness->kind == STEP_OPEN && function->has_unknown_callers) ||
            (witness->kind == STEP_SHARED && parameter_of(site)->access == ACCESS_SHARED) ||
            (witness->kind == STEP_INTERIOR && origins_target_is_interior(parameter_of(site)->type)));
}

const PassChecker alias_checker = {.check_decision = check_decision,
                                   .check_advice = check_advice,
                                   .check_lemma_statement = read_lemma,
                                   .check_lemma_proofs = owes_nothing};
