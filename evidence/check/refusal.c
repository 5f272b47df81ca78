/* The ways to refuse a record. Trusted. Each gives false if it refuses, and the gate stops at the first. */
#include "evidence/check/checker.h"

bool checker_refuse(Checker *checker, const char *code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    *checker->refusal = (Refusal){checker->line, code, arena_vprintf(checker->arena, format, arguments)};
    va_end(arguments);
    return false;
}

bool checker_refuse_guard(Checker *checker, GuardKind guard, const char *format, ...)
{
    const Guard *row = &checker->subject.rules->guards[guard];
    va_list arguments;
    va_start(arguments, format);
    checker_refuse(checker, row->code, "%s: %s", row->text,
                   arena_vprintf(checker->scratch, format, arguments));
    va_end(arguments);
    return false;
}

bool check_unguarded(Checker *checker, GuardSet guards, FunctionId function, ValueId value)
{
    const MirFunction *code = mir_function(checker->subject.program, function);
    const Inst *inst = mir_inst(code, value);
    const GuardSet raised = call_graph_guards(checker->calls, inst) & guards;
    return !raised || checker_refuse_guard(checker, (GuardKind)__builtin_ctz(raised), "the %s at v%u of %s",
                                           op_infos[inst->op].text, value.n, code->name);
}

bool check_witness_kind(Checker *checker, const Record *record, StepKind wanted)
{
    return record->witness->kind == wanted ||
           checker_refuse(checker, REFUSE_WITNESS, "'%s' needs a '%s' witness, not '%s'",
                          decision_texts[record->rule->decision], step_text(wanted),
                          step_text(record->witness->kind));
}

bool check_fits(Checker *checker, const Record *record, bool fits)
{
    return fits || checker_refuse(checker, REFUSE_WITNESS, "the '%s' witness is not true of this site",
                                  step_text(record->witness->kind));
}
