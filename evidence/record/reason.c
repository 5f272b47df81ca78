/* Says why a site was decided as it was, from its witness alone. The reasons that all passes share are here.
 */
#include "evidence/record/form.h"
#include "rules/preconditions.h"

#include <inttypes.h>

const char *reason_at(const Renderer *r, Span span)
{
    if (!span.file)
        return "";
    const Position position = span_position(span);
    if (r->inst && span.file != r->inst->span.file)
        return arena_printf(r->arena, " at %s:%u:%u", span.file->name, position.line, position.column);
    return arena_printf(r->arena, " at %u:%u", position.line, position.column);
}

Reason reason_of(const Renderer *r, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    Reason reason = {0};
    LIST_PUSH(r->arena, &reason, arena_vprintf(r->arena, format, arguments));
    va_end(arguments);
    return reason;
}

const char *reason_guard(const Renderer *r, GuardKind guard)
{
    const Guard *row = &r->subject->rules->guards[guard];
    return arena_printf(r->arena, "%s: %s", row->code, row->text);
}

static const char *unmet_text(const Renderer *r, const Step *witness)
{
    const Precondition *unmet =
        &rules_find(r->subject->rules, witness->id)->preconditions.items[witness->index];
    const uint64_t size = site_size(r->function, r->inst);
    switch (unmet->kind) {
    case PRECONDITION_SIZE_AT_MOST:
    case PRECONDITION_SIZE_AT_LEAST:
        return arena_printf(r->arena, "its %" PRIu64 " bytes are %s the limit of %" PRIu64 " in rule %s",
                            size, size > unmet->limit ? "above" : "below", unmet->limit, witness->id);
    case PRECONDITION_FRAME_AT_MOST:
        return arena_printf(r->arena, "the frame would pass the limit of %" PRIu64 " bytes in rule %s",
                            unmet->limit, witness->id);
    case PRECONDITION_OF_BOX:
    case PRECONDITION_OF_VECTOR: return arena_printf(r->arena, "rule %s is for other memory", witness->id);
    case PRECONDITION_OUTSIDE_RECURSION: return arena_printf(r->arena, "%s is recursive", r->function->name);
    case PRECONDITION_COUNT: break;
    }
    return "";
}

static Reason blocked_reason(const Renderer *r, const Step *witness)
{
    const Inst *cause = mir_inst(r->function, witness->value);
    const char *what =
        cause->op == OP_CALL
            ? arena_printf(r->arena, "the call of %s", mir_function(r->subject->program, cause->callee)->name)
            : arena_printf(r->arena, "`%s`",
                           cause->span.file ? span_excerpt(r->arena, cause->span) : op_infos[cause->op].text);
    return reason_of(r, "blocked by %s%s (%s)", what, reason_at(r, cause->span),
                     reason_guard(r, witness->index));
}

Reason reason_render(Arena *arena, const Subject *subject, const Record *record)
{
    const MirFunction *function = mir_function(subject->program, record->function);
    const Renderer r = {arena, subject, function, record->value.n ? mir_inst(function, record->value) : NULL};
    const Step *witness = record->witness;
    switch (witness->kind) {
    case STEP_OFF:
        return reason_of(&r, "the pass is switched off by --%s",
                         pass_infos[record_pass(subject->program, record)].option);
    case STEP_NO_RULE: return reason_of(&r, "no rule applies");
    case STEP_UNMET: return reason_of(&r, "%s", unmet_text(&r, witness));
    case STEP_BLOCKED: return blocked_reason(&r, witness);
    case STEP_CONFLICTS: {
        const Decision wanted = rules_find(subject->rules, witness->id)->decision;
        return reason_of(&r, "%s gives way to %s: %s", decision_texts[wanted], decision_texts[witness->index],
                         subject->rules->conflicts[wanted][witness->index]);
    }
    default: {
        const Reason reason = form_of(subject->program, record)->render(&r, record);
        return reason.count ? reason : reason_of(&r, "%s", record->rule->text);
    }
    }
}
