/* Lists the calls that allocate. A call that grows a vector takes the answer of the site where the vector is
 * made. A place in the source may have several sites, one for each instance or inlined copy; it gets the
 * weakest answer. */
#include "evidence/audit/allocations.h"

#include "evidence/check/gate.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    Span span;
    const MirFunction *function; /* null, like `inst`, for a fixed one */
    const Inst *inst;
    ValueId site; /* whose record answers for it; or none */
    Decision decision;
    const MirFixedAllocation *fixed;
} Allocation;

typedef LIST(Allocation) Allocations;

static bool has_allocation_site(const Inst *inst)
{
    return inst->site && inst->site->kind == SITE_ALLOCATION;
}

/* Makes the vector's site answer for each growth that its witness names. Returns whether there is one. */
static bool claim_growths(const MirFunction *function, const Step *witness, ValueId vector,
                          ValueId *answerers)
{
    const Step *list = witness->kind == STEP_BOUNDED ? witness->parts.items[0] : witness;
    const MirType *element = mir_inst(function, vector)->type->element;
    bool has_growth = false;
    LIST_EACH (part, &list->parts) {
        const Inst *inst = mir_inst(function, (*part)->value);
        if ((*part)->kind != STEP_HOLDER || inst->op != OP_RESERVE ||
            mir_operand(function, inst, 0)->type->element->element != element)
            continue;
        has_growth = true;
        answerers[(*part)->value.n] = vector;
    }
    return has_growth;
}

/* Making a vector allocates nothing. It is listed only when it has something to say that no growth says. */
static void find_answerers(Arena *arena, const Plan *plan, const MirFunction *function, ValueId *answerers)
{
    EACH_VALUE (value, function) {
        if (!has_allocation_site(mir_inst(function, value)))
            continue;
        answerers[value.n] = value;
        if (mir_inst(function, value)->op != OP_DANGLING)
            continue;
        const Step *witness = plan_record(arena, plan, function->id, value).witness;
        if (claim_growths(function, witness, value, answerers) || witness->kind == STEP_ESCAPES ||
            witness->kind == STEP_UNFIT || witness->kind == STEP_OFF || witness->kind == STEP_BOUNDED)
            answerers[value.n] = (ValueId){0};
    }
}

static int compare_numbers(uint32_t a, uint32_t b)
{
    return (a > b) - (a < b);
}

static int compare_spans(Span a, Span b)
{
    const int by_name = strcmp(a.file->name, b.file->name);
    const int by_file = by_name ? by_name : strcmp(a.file->path, b.file->path);
    return by_file              ? by_file
           : a.start != b.start ? compare_numbers(a.start, b.start)
                                : compare_numbers(a.end, b.end);
}

/* Of one place, the weakest comes first, and of those one that has a record. */
static int compare_allocations(const void *left, const void *right)
{
    const Allocation *a = left;
    const Allocation *b = right;
    const int orders[] = {compare_spans(a->span, b->span), compare_numbers(a->decision, b->decision),
                          compare_numbers(!a->site.n, !b->site.n),
                          compare_numbers(a->fixed ? 0 : a->function->id.n, b->fixed ? 0 : b->function->id.n),
                          (a->fixed > b->fixed) - (a->fixed < b->fixed)};
    for (size_t i = 0; i < COUNT_OF(orders); i++)
        if (orders[i])
            return orders[i];
    return (a->inst > b->inst) - (a->inst < b->inst);
}

static Allocations collect(Arena *arena, const Plan *plan)
{
    Allocations all = {0};
    EACH_FUNCTION (id, plan_program(plan)) {
        const MirFunction *function = mir_function(plan_program(plan), id);
        ValueId *answerers = ARENA_ARRAY(arena, ValueId, function->insts.count);
        find_answerers(arena, plan, function, answerers);
        EACH_VALUE (value, function) {
            const Inst *inst = mir_inst(function, value);
            const ValueId site = answerers[value.n];
            const bool is_raw = inst->op == OP_RUNTIME && inst->runtime == RUNTIME_RAW_ALLOCATE;
            if (inst->span.file && (site.n || is_raw || inst->op == OP_RESERVE))
                LIST_PUSH(arena, &all,
                          (Allocation){inst->span, function, inst, site,
                                       site.n ? plan_decision(plan, id, site) : DECISION_HEAP, NULL});
        }
    }
    LIST_EACH (fixed, &plan_program(plan)->fixed_allocations)
        LIST_PUSH(arena, &all, (Allocation){.span = fixed->span, .decision = DECISION_HEAP, .fixed = fixed});
    if (all.count)
        qsort(all.items, all.count, sizeof(Allocation), compare_allocations);
    return all;
}

static const Allocation *end_of_place(const Allocations *all, const Allocation *first)
{
    const Allocation *end = first;
    while (end < all->items + all->count && compare_spans(first->span, end->span) == 0)
        end++;
    return end;
}

/* The verdict, and then the further parts of its reason. */
static Reason describe(Arena *arena, const Plan *plan, const Allocation *allocation)
{
    const Inst *inst = allocation->inst;
    const char *what = allocation->fixed        ? allocation->fixed->subject
                       : inst->op == OP_RUNTIME ? "a block"
                       : inst->op == OP_RESERVE ? "vector storage"
                                                : inst->site->subject;
    Reason reason = {0};
    if (allocation->fixed) {
        LIST_PUSH(arena, &reason, allocation->fixed->reason);
    } else if (allocation->site.n) {
        const Record record = plan_record(arena, plan, allocation->function->id, allocation->site);
        reason = reason_render(arena, plan_subject(plan), &record);
    } else {
        LIST_PUSH(arena, &reason,
                  inst->op == OP_RUNTIME ? "the library manages it" : "its size is known only at run time");
    }
    const Decision decision = allocation->decision;
    const char *place = decision == DECISION_ARENA_PLACE    ? "in an arena"
                        : decision == DECISION_REGION_PLACE ? "in a region"
                                                            : "on stack";
    reason.items[0] = decision == DECISION_HEAP
                          ? arena_printf(arena, "%s stays on heap: %s", what, reason.items[0])
                          : arena_printf(arena, "%s placed %s (%s)", what, place, reason.items[0]);
    return reason;
}

/* Names the instances, if their decisions differ. */
static void print_instances(FILE *out, const Allocation *first, const Allocation *end)
{
    for (const Allocation *one = first; first->decision != end[-1].decision && one < end; one++) {
        if (one == first || one->decision != one[-1].decision)
            fprintf(out, "    %s in %s", decision_texts[one->decision], one->function->name);
        else if (one->function != one[-1].function)
            fprintf(out, ", %s", one->function->name);
        if (one + 1 == end || one[1].decision != one->decision)
            fputc('\n', out);
    }
}

void allocations_print(const Plan *plan, FILE *verdicts, FILE *totals)
{
    Arena *arena = arena_create();
    const Allocations all = collect(arena, plan);
    uint32_t places = 0;
    uint32_t placed = 0;
    for (const Allocation *first = all.items; first && first < all.items + all.count;
         first = end_of_place(&all, first)) {
        const Span span = first->span;
        if (span.file->is_library)
            continue;
        const Reason reason = describe(arena, plan, first);
        fprintf(verdicts, "%s:%u:%u: ", span.file->name, span_position(span).line,
                span_position(span).column);
        LIST_EACH (part, &reason)
            fprintf(verdicts, "%s%s\n", part == reason.items ? "" : "    ", *part);
        print_instances(verdicts, first, end_of_place(&all, first));
        places++;
        placed += first->decision != DECISION_HEAP;
    }
    fflush(verdicts);
    fprintf(totals, "%u of %u allocations placed off the heap\n", placed, places);
    arena_destroy(arena);
}

void allocations_refuse_heap(const Plan *plan, Diagnostics *diagnostics, DiagnosticCode code)
{
    const Allocations all = collect(diagnostics->arena, plan);
    for (const Allocation *first = all.items; first && first < all.items + all.count;
         first = end_of_place(&all, first)) {
        const bool takes_no_heap =
            first->fixed ? first->fixed->has_user_allocator
                         : first->inst->op == OP_DANGLING && first + 1 == end_of_place(&all, first);
        if (first->decision >= DECISION_STACK_PROMOTE || takes_no_heap)
            continue;
        const Reason reason = describe(diagnostics->arena, plan, first);
        const bool has_chunks =
            first->decision == DECISION_ARENA_PLACE || first->decision == DECISION_REGION_PLACE;
        diagnose(diagnostics, code, first->span, "%s%s", reason.items[0],
                 has_chunks ? ", whose chunks come from the heap" : "");
        for (uint32_t i = 1; i < reason.count; i++)
            diagnose_note(diagnostics, (Span){0}, "%s", reason.items[i]);
    }
}
