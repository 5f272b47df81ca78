#include "tests/failing.h"

#include <stdlib.h>

/* Each of so many first attempts is made to fail. After them, the gap between those that are doubles. */
enum { ATTEMPTS_IN_TURN = 100 };

unsigned long allocation_count(const Outcome *outcome, const char *label)
{
    const char *report = strstr(outcome->err, "nova alloc:");
    return report ? strtoul(strstr(report, label) + strlen(label), NULL, 10) : 0;
}

/* The count of live blocks shows a leak sooner than LeakSanitizer's search of memory does. */
static Outcome run_failing(Arena *arena, const char *folder, const char *const *words, unsigned long attempt)
{
    const char *const *opening = WORDS(
        "timeout", "--signal=KILL", "20", "env", "ASAN_OPTIONS=allocator_may_return_null=1:detect_leaks=0",
        "NOVA_ALLOC_REPORT=1", arena_printf(arena, "NOVA_FAIL_ALLOC_AT=%lu", attempt));
    Strings command = {0};
    for (; *opening; opening++)
        LIST_PUSH(arena, &command, *opening);
    do
        LIST_PUSH(arena, &command, *words);
    while (*words++);
    return process_finish(arena, process_start(folder, command.items));
}

void fail_allocations(Sandbox *box, const char *folder, const char *name, const char *const *words,
                      unsigned long attempts)
{
    for (unsigned long k = 1; k <= attempts; k += k <= ATTEMPTS_IN_TURN ? 1 : k - ATTEMPTS_IN_TURN) {
        Outcome outcome = run_failing(box->arena, folder, words, k);
        bool has_returned = allocation_count(&outcome, "attempts=") > 0;
        bool has_crashed = outcome.status > 128 && !has_returned && !strstr(outcome.err, "nova panic: ");
        bool has_offended = strstr(outcome.err, "SUMMARY: ");
        cr_assert(!has_crashed && !has_offended && allocation_count(&outcome, "live=") == 0,
                  "%s, with allocation %lu failing: status %d\n%.2000s", name, k, outcome.status,
                  outcome.err);
    }
}

void fail_each_allocation(Sandbox *box, const char *folder, const char *name, const char *const *words)
{
    Outcome counted = run_failing(box->arena, folder, words, 0);
    cr_assert(allocation_count(&counted, "attempts=") > 0, "%s allocates nothing\n%.2000s", name,
              counted.err);
    fail_allocations(box, folder, name, words, allocation_count(&counted, "attempts="));
}
