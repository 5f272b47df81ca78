/* Holds the verified plan to the `@checkfree` attributes. A site belongs to the function in which it is
 * written. */
#include "cli/checkfree.h"

#include "frontend/codes.h"

#include <stdlib.h>

typedef LIST(const Function *) Functions;

static PassSet promised_passes(const Function *function)
{
    return (function->is_free_of_bounds_checks ? PASS_BIT(PASS_BOUNDS) : 0) |
           (function->is_free_of_overflow_checks ? PASS_BIT(PASS_OVERFLOW) : 0);
}

bool checkfree_is_used(const Program *program)
{
    LIST_EACH (function, &program->functions)
        if (promised_passes(*function))
            return true;
    return false;
}

/* 0 if the place lies within the function. The order of files is only for searching. */
static int compare_place(const void *place, const void *function)
{
    const Span *span = place;
    const Span extent = (*(const Function *const *)function)->extent;
    if (span->file != extent.file)
        return (uintptr_t)span->file < (uintptr_t)extent.file ? -1 : 1;
    return span->start < extent.start ? -1 : span->start >= extent.end;
}

static int compare_functions(const void *a, const void *b)
{
    return compare_place(&(*(const Function *const *)a)->extent, b);
}

static void report(const Plan *plan, const MirFunction *instance, ValueId value, Diagnostics *diagnostics)
{
    const Inst *check = mir_inst(instance, value);
    const Record record = plan_record(diagnostics->arena, plan, instance->id, value);
    const Reason reason = reason_render(diagnostics->arena, plan_subject(plan), &record);
    diagnose(diagnostics, ERROR_CHECK_LEFT, check->span,
             "the %s check of '%s' is %s, in a '@checkfree' function",
             site_kind_infos[check->site->kind].text, check->site->expression,
             decision_texts[plan_decision(plan, instance->id, value)]);
    LIST_EACH (part, &reason)
        diagnose_note(diagnostics, check->span, "%s", *part);
    if (check->site->inline_path)
        diagnose_note(diagnostics, instance->span, "where it is inlined into %s", instance->name);
}

bool checkfree_judge(const Program *program, const Plan *plan, Diagnostics *diagnostics)
{
    Functions promising = {0};
    LIST_EACH (function, &program->functions)
        if (promised_passes(*function))
            LIST_PUSH(diagnostics->arena, &promising, *function);
    if (!promising.count)
        return true;
    qsort((void *)promising.items, promising.count, sizeof(const Function *), compare_functions);

    const uint32_t errors_before = diagnostics->errors.count;
    EACH_FUNCTION (id, plan_program(plan)) {
        const MirFunction *instance = mir_function(plan_program(plan), id);
        EACH_VALUE (value, instance) {
            const Inst *inst = mir_inst(instance, value);
            const Function *const *home =
                inst->site ? (const Function *const *)bsearch(&inst->span, (const void *)promising.items,
                                                              promising.count, sizeof(const Function *),
                                                              compare_place)
                           : NULL;
            const PassSet judged = home ? promised_passes(*home) & ~plan_passes_off(plan) : 0;
            if (judged && judged & PASS_BIT(site_kind_infos[inst->site->kind].pass) &&
                plan_decision(plan, id, value) != DECISION_REMOVED)
                report(plan, instance, value, diagnostics);
        }
    }
    return diagnostics->errors.count == errors_before;
}
