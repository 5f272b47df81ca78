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
    bool is_optimised;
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
    order = order ? order : compare_numbers(a->is_optimised, b->is_optimised);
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
            const SiteKind kind = inst->site->kind;
            const bool is_optimised = plan_decision(plan, id, value) != site_kind_infos[kind].fallback;
            LIST_PUSH(arena, &answers, (Answer){function, value, inst, is_optimised});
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
    fprintf(out, "%s%s\n", check_words[site->kind], answer->is_optimised ? "removed" : "kept");
}

static void print_instances(FILE *out, const char *verdict, const Answer *first, const Answer *end)
{
    fprintf(out, "    %s in ", verdict);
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

    const Answer *better = first;
    while (better < end && better->is_optimised == first->is_optimised)
        better++;
    if (better < end) {
        print_instances(out, decision_texts[plan_decision(plan, first->function->id, first->value)], first,
                        better);
        print_instances(out, decision_texts[plan_decision(plan, better->function->id, better->value)], better,
                        end);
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
    uint32_t optimised = 0;
    for (uint32_t first = 0, end = 0; first < answers.count; first = end) {
        while (end < answers.count && compare_places(&answers.items[first], &answers.items[end]) == 0)
            end++;
        print_place(verdicts, scratch, plan, &answers.items[first], &answers.items[end]);
        arena_clear(scratch);
        places++;
        optimised += answers.items[first].is_optimised;
    }
    fflush(verdicts);
    fprintf(totals, "%u of %u %s\n", optimised, places, summaries[report]);
    arena_destroy(scratch);
    arena_destroy(arena);
}
