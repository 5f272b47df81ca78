#include "tests/checker/switch.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Not every program that links this is made of Criterion's tests. */
#pragma weak criterion_current_suite
#pragma weak criterion_current_test

static void note_drawn(const char *path, const char *position)
{
    FILE *log = fopen(path, "a");
    if (!log)
        abort();
    if (&criterion_current_test)
        fprintf(log, "%s nova-tests --filter %s/%s\n", position, criterion_current_suite->name,
                criterion_current_test->name);
    else
        fprintf(log, "%s %s\n", position, getenv("NOVA_REFUSALS_DRAWN_BY"));
    fclose(log);
}

bool refusal_answer(const char *position, Checker *checker, bool holds)
{
    if (holds)
        return true;
    const char *drawn = getenv("NOVA_REFUSALS_DRAWN");
    if (drawn)
        note_drawn(drawn, position);
    const char *off = getenv("NOVA_REFUSAL_OFF");
    if (!off || strcmp(off, position) != 0)
        return false;
    *checker->refusal = (Refusal){0};
    return true;
}
