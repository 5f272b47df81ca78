/* Prints the explain reports. A place in the source may have several sites, one for each instance or inlined
 * copy; they are merged into one line with the weakest verdict. */
#include "evidence/audit/explain.h"

#include "evidence/audit/allocations.h"
#include "evidence/check/gate.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const MirFunction *function;
    ValueId value;
    const Inst *inst;
    Decision decision;
} Answer;

typedef LIST(Answer) Answers;

static bool belongs(Report report, SiteKind kind)
{
    return site_kind_infos[kind].pass == (report == REPORT_BOUNDS_CHECKS ? PASS_BOUNDS : PASS_OVERFLOW);
}

static int compare_numbers(uint32_t a, uint32_t b)
{
    return (a > b) - (a < b);
}

/* 0 for two copies of one site. `a + b + c` is two sites that start at one place. */
static int compare_places(const Answer *a, const Answer *b)
{
    const Span left = a->inst->span;
    const Span right = b->inst->span;
    int order = strcmp(left.file->name, right.file->name);
    order = order ? order : strcmp(left.file->path, right.file->path);
    order = order ? order : compare_numbers(left.start, right.start);
    order = order ? order : compare_numbers(left.end, right.end);
    return order ? order : compare_numbers(a->inst->site->kind, b->inst->site->kind);
}

/* The weakest copy of a site comes first. */
static int compare_answers(const void *left, const void *right)
{
    const Answer *a = left;
    const Answer *b = right;
    int order = compare_places(a, b);
    order = order ? order : compare_numbers(a->decision, b->decision);
    order = order ? order : compare_numbers(a->function->id.n, b->function->id.n);
    return order ? order : compare_numbers(a->value.n, b->value.n);
}

static Answers collect(Arena *arena, const Plan *plan, Report report)
{
    Answers answers = {0};
    EACH_FUNCTION (id, plan_program(plan)) {
        const MirFunction *function = mir_function(plan_program(plan), id);
        EACH_VALUE (value, function) {
            const Inst *inst = mir_inst(function, value);
            if (!inst->site || inst->span.file->is_library || !belongs(report, inst->site->kind))
                continue;
            LIST_PUSH(arena, &answers, (Answer){function, value, inst, plan_decision(plan, id, value)});
        }
    }
    if (answers.count)
        qsort(answers.items, answers.count, sizeof(Answer), compare_answers);
    return answers;
}

static void print_verdict(FILE *out, const Answer *answer)
{
    static const char *const check_words[SITE_KIND_COUNT] = {
        [SITE_BOUNDS] = "",   [SITE_RANGE] = "range ",   [SITE_LENGTH] = "length ", [SITE_UTF8] = "boundary ",
        [SITE_OVERFLOW] = "", [SITE_DIVIDE] = "divide ", [SITE_SHIFT] = "shift "};

    const Site *site = answer->inst->site;
    const Position at = span_position(answer->inst->span);
    fprintf(out, "%s:%u:%u: ", answer->inst->span.file->name, at.line, at.column);
    fprintf(out, "%s%s\n", check_words[site->kind], decision_texts[answer->decision]);
}

static void print_instances(FILE *out, const Answer *first, const Answer *end)
{
    fprintf(out, "    %s in ", decision_texts[first->decision]);
    for (const Answer *answer = first; answer < end; answer++)
        if (answer == first || answer->function != answer[-1].function)
            fprintf(out, "%s%s", answer == first ? "" : ", ", answer->function->name);
    fputc('\n', out);
}

static void print_place(FILE *out, Arena *arena, const Plan *plan, const Answer *first, const Answer *end)
{
    const Record record = plan_record(arena, plan, first->function->id, first->value);
    const Reason reason = reason_render(arena, plan_subject(plan), &record);
    print_verdict(out, first);
    for (uint32_t i = 0; i < reason.count; i++)
        fprintf(out, "    %s\n", reason.items[i]);

    for (const Answer *next = first; first->decision != end[-1].decision && next < end;) {
        const Answer *alike = next;
        while (next < end && next->decision == alike->decision)
            next++;
        print_instances(out, alike, next);
    }
}

void explain_print(const Plan *plan, Report report, FILE *verdicts, FILE *totals)
{
    static const char *const summaries[] = {[REPORT_BOUNDS_CHECKS] = "bounds checks removed",
                                            [REPORT_OVERFLOW_CHECKS] = "overflow checks removed"};
    if (report == REPORT_ALLOCATIONS) {
        allocations_print(plan, verdicts, totals);
        return;
    }

    Arena *arena = arena_create();
    Arena *scratch = arena_create();
    const Answers answers = collect(arena, plan, report);
    uint32_t places = 0;
    uint32_t counts[DECISION_COUNT] = {0};
    for (uint32_t first = 0, end = 0; first < answers.count; first = end) {
        while (end < answers.count && compare_places(&answers.items[first], &answers.items[end]) == 0)
            end++;
        print_place(verdicts, scratch, plan, &answers.items[first], &answers.items[end]);
        arena_clear(scratch);
        places++;
        counts[answers.items[first].decision]++;
    }
    fflush(verdicts);
    fprintf(totals, "%u of %u %s", counts[DECISION_REMOVED], places, summaries[report]);
    for (Decision decision = DECISION_HOISTED; decision > DECISION_KEPT; decision--)
        if (counts[decision])
            fprintf(totals, ", %u %s", counts[decision], decision_texts[decision]);
    fputc('\n', totals);
    arena_destroy(scratch);
    arena_destroy(arena);
}
