/* Counts allocations, and makes chosen ones fail. Each heap asks here from its slow paths only, and while
 * counting is on it takes no others. So a program that sets neither variable pays nothing. */
#pragma once

#include "base.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    bool is_on, reports;
    u64 failing_attempt; /* counted from 1; 0 is none */
    _Atomic u64 attempts, live;
} NovaCounts;

NOVA_STATE(nova_counts, NovaCounts);

/* How many more attempts `FailingAllocator` lets through, or this. */
#define NOVA_NO_COUNTDOWN UINT64_MAX
NOVA_STATE(nova_countdown, _Atomic u64) = NOVA_NO_COUNTDOWN;

NOVA_INLINE u64 nova_setting(const char *name)
{
    const char *text = getenv(name);
    return text ? strtoull(text, NULL, 10) : 0;
}

NOVA_INLINE void nova_start_counting(void)
{
    nova_counts.reports = nova_setting("NOVA_ALLOC_REPORT") != 0;
    nova_counts.failing_attempt = nova_setting("NOVA_FAIL_ALLOC_AT");
    nova_counts.is_on = nova_counts.reports || nova_counts.failing_attempt;
}

NOVA_INLINE void nova_report_counts(void)
{
    if (!nova_counts.reports)
        return;
    fflush(stdout);
    fprintf(stderr, "nova alloc: attempts=%lu live=%lu\n", (u64)nova_counts.attempts, (u64)nova_counts.live);
}

/* Counts an attempt, and says whether it may go on. */
NOVA_INLINE bool nova_count_attempt(void)
{
    return !nova_counts.is_on || ++nova_counts.attempts != nova_counts.failing_attempt;
}

/* Passes on the result of an attempt. */
NOVA_INLINE void *nova_count_block(void *block)
{
    if (nova_counts.is_on && block)
        nova_counts.live++;
    return block;
}

NOVA_INLINE void nova_count_free(void)
{
    if (nova_counts.is_on)
        nova_counts.live--;
}

NOVA_INLINE void nova_fail_after(u64 attempts)
{
    nova_countdown = attempts;
}

/* Comes before each attempt through `FailingAllocator`. One that it stops still counts. */
NOVA_OUTLINE bool nova_countdown_allows(void)
{
    u64 left = nova_countdown;
    while (left != NOVA_NO_COUNTDOWN && left &&
           !atomic_compare_exchange_weak(&nova_countdown, &left, left - 1))
        continue;
    if (!left)
        nova_count_attempt();
    return left != 0;
}
