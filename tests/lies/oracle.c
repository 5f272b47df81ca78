/* Runs a program in the interpreter before and after a plan is applied, and compares the output, the status,
 * the panic and the blocks left alive. A run stops before it touches the world, and a long one is cut short;
 * then only the output so far is compared. */
#include "tests/lies/oracle.h"

#include "backend-c/apply/apply.h"
#include "mir/print.h"
#include "tests/lies/promises.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { MAX_STEPS = 300000, RUN_MILLISECONDS = 2000, CUT_SHORT_STATUS = 75, GROWTH_IN_STEPS = 8 };

typedef struct {
    const MirProgram *program;
    const Plan *plan; /* to watch the lifetimes of, or null */
    uint32_t steps_left;
} Run;

static bool touches_the_world(const Inst *inst)
{
    static const char *const prefixes[] = {"file_", "socket_", "input_", "command_run"};
    if (inst->op == OP_RUNTIME && inst->runtime == RUNTIME_NAMED)
        for (size_t i = 0; i < COUNT_OF(prefixes); i++)
            if (strncmp(inst->symbol, prefixes[i], strlen(prefixes[i])) == 0)
                return true;
    return false;
}

static void watch(const Machine *m, void *context)
{
    Run *run = context;
    if (!run->steps_left--)
        exit(CUT_SHORT_STATUS);
    if (touches_the_world(m->inst))
        stop_with_refusal(m, m->inst->symbol);
    if (run->plan)
        watch_lifetimes(m, run->plan);
    else
        watch_applied(m);
    if (m->inst->op == OP_RETURN && !m->frame->caller && m->heap.live)
        fputs("blocks are left alive\n", stderr);
}

static void interpret(const void *argument)
{
    Run run = *(const Run *)argument;
    if (run.program->main.n)
        interp_watch(run.program, watch, &run);
}

static ChildEnd run_program(Arena *arena, Run run)
{
    return child_run(arena, interpret, &run, RUN_MILLISECONDS);
}

static bool was_cut_short(const ChildEnd *end)
{
    return end->status == CUT_SHORT_STATUS || end->status == 128 + SIGVTALRM ||
           end->status == 128 + SIGXFSZ || strstr(text_string(&end->err), "stack overflow") ||
           strstr(text_string(&end->err), "no memory is left");
}

Oracle oracle_create(Arena *arena, const MirProgram *program)
{
    return (Oracle){arena, run_program(arena, (Run){program, NULL, MAX_STEPS}), {.arena = arena}};
}

static bool has_fault(const ChildEnd *end)
{
    return !was_cut_short(end) && (strstr(text_string(&end->err), "nova fault") ||
                                   (end->status > 128 && !strstr(text_string(&end->err), "nova panic")));
}

const char *oracle_fault(const Oracle *oracle)
{
    return has_fault(&oracle->reference) ? text_string(&oracle->reference.err) : NULL;
}

static bool agrees(const ChildEnd *before, const ChildEnd *after)
{
    const uint32_t common = before->out.size < after->out.size ? before->out.size : after->out.size;
    if (has_fault(after) || memcmp(text_string(&before->out), text_string(&after->out), common) != 0)
        return false;
    return was_cut_short(before) || (before->status == after->status && before->out.size == after->out.size &&
                                     strcmp(text_string(&before->err), text_string(&after->err)) == 0);
}

static bool promotes_a_box(const Plan *plan)
{
    EACH_FUNCTION (id, plan_program(plan))
        EACH_VALUE (value, mir_function(plan_program(plan), id))
            if (mir_inst(mir_function(plan_program(plan), id), value)->op == OP_BOX_NEW &&
                plan_decision(plan, id, value) == DECISION_STACK_PROMOTE)
                return true;
    return false;
}

typedef struct {
    const Oracle *oracle;
    const Plan *plan;
    XXH128_hash_t *digest; /* shared with the parent */
} Trial;

/* Applying a plan changes the types that the copy shares with its program, so only a child may do it. */
static void apply_and_interpret(const void *argument)
{
    const Trial *trial = argument;
    Text text = {.arena = trial->oracle->arena};
    const MirProgram *applied = plan_apply(text.arena, trial->plan).program;
    mir_print(&text, applied);
    *trial->digest = XXH3_128bits(text.bytes, text.size);
    const uint32_t steps = was_cut_short(&trial->oracle->reference) ? MAX_STEPS : GROWTH_IN_STEPS * MAX_STEPS;
    if (!map_get(&trial->oracle->harmless, trial->digest, sizeof *trial->digest))
        interpret(&(Run){applied, NULL, steps});
}

const char *oracle_judge(Arena *scratch, Oracle *oracle, const Plan *plan)
{
    XXH128_hash_t *shared = shared_memory(sizeof *shared);
    ChildEnd after =
        child_run(scratch, apply_and_interpret, &(Trial){oracle, plan, shared}, RUN_MILLISECONDS);
    const XXH128_hash_t digest = *shared;
    munmap(shared, sizeof *shared);
    if (!digest.low64)
        return arena_printf(scratch, "applying the plan ended with status %d\n%s", after.status,
                            text_string(&after.err));
    if (map_get(&oracle->harmless, &digest, sizeof digest))
        return NULL;

    const ChildEnd *before = &oracle->reference;
    if (agrees(before, &after) && promotes_a_box(plan))
        after = run_program(scratch, (Run){plan_program(plan), plan, MAX_STEPS});
    if (!agrees(before, &after))
        return arena_printf(
            scratch, "before: status %d, %u bytes of output\n%s  after: status %d, %u bytes of output\n%s",
            before->status, before->out.size, text_string(&before->err), after.status, after.out.size,
            text_string(&after.err));
    map_put(&oracle->harmless, &digest, sizeof digest, oracle);
    return NULL;
}
