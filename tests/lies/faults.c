/* Plants faults in the passes, as `faulty_passes.h` has had them compiled. An honest run shows where a fault
 * could take effect. Then one answer there, or each like it, is turned round in a child process. A pass that
 * crashes or loops has only failed the build. */
#include "tests/lies/faults.h"

#include "tests/lies/child.h"
#include "tests/lies/liar.h"

#include <stdio.h>
#include <string.h>

enum { MAX_SITES = 1 << 13, PASS_MILLISECONDS = 500 };

typedef struct {
    const FaultSite *site;
    bool truth; /* that is denied */
    bool is_lasting;
    uint32_t delay; /* how many such answers come first */
} Fault;

static FaultSite *reached[MAX_SITES];
static uint32_t reached_count;
static Fault planted;

bool fault_answer(FaultSite *site, bool truth)
{
    if (planted.site)
        return truth !=
               (site == planted.site && truth == planted.truth && (planted.is_lasting || !planted.delay--));
    if (!site->answers[false] && !site->answers[true] && reached_count < MAX_SITES)
        reached[reached_count++] = site;
    site->answers[truth]++;
    return truth;
}

Story honest_story(Arena *arena, const MirProgram *program, const Rules *rules)
{
    for (; reached_count; reached_count--)
        memset(reached[reached_count - 1]->answers, 0, sizeof reached[0]->answers);
    const Text evidence = story_run_passes(arena, program, rules, 0);
    return story_read(arena, program, rules, text_string(&evidence));
}

static bool in_same_folder(const FaultSite *a, const FaultSite *b)
{
    return strncmp(a->file, b->file, (size_t)(strrchr(a->file, '/') - a->file)) == 0;
}

/* Each folder is as likely as another. In it, half of the faults are those that have a name. */
static Fault choose_fault(Liar *liar)
{
    LIST(const FaultSite *) folders = {0};
    for (uint32_t i = 0; i < reached_count; i++) {
        bool is_new = true;
        LIST_EACH (folder, &folders)
            is_new &= !in_same_folder(*folder, reached[i]);
        if (is_new)
            LIST_PUSH(liar->arena, &folders, reached[i]);
    }
    if (!folders.count)
        return (Fault){0};
    const FaultSite *folder = PICK(liar, &folders);
    const bool is_one_sided = one_in(liar, 2);
    LIST(Fault) faults = {0};
    for (uint32_t i = 0; i < reached_count; i++)
        for (unsigned truth = false; truth <= !is_one_sided; truth++)
            if (in_same_folder(folder, reached[i]) && reached[i]->is_one_sided == is_one_sided &&
                reached[i]->answers[truth])
                LIST_PUSH(
                    liar->arena, &faults,
                    (Fault){reached[i], truth, !one_in(liar, 3), draw(liar, reached[i]->answers[truth])});
    return faults.count ? PICK(liar, &faults) : (Fault){0};
}

typedef struct {
    Arena *arena;
    const Story *story;
    Fault fault;
} Run;

static void run_passes(const void *argument)
{
    const Run *run = argument;
    planted = run->fault;
    const Text evidence = story_run_passes(run->arena, run->story->program, run->story->rules, 0);
    fwrite(evidence.bytes, 1, evidence.size, stdout);
}

const char *lie_by_fault(Liar *liar, Story *story)
{
    const Fault fault = choose_fault(liar);
    if (!fault.site)
        return NULL;
    const ChildEnd end =
        child_run(liar->arena, run_passes, &(Run){liar->arena, story, fault}, PASS_MILLISECONDS);
    if (end.status)
        return NULL;
    const Story honest = *story;
    *story = story_read(liar->arena, honest.program, honest.rules, text_string(&end.out));
    story_mark_changes(liar->arena, story, &honest);
    return arena_printf(liar->arena, "%s:%d: %s", fault.site->file, fault.site->line, fault.site->fault);
}
