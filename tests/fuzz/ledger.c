#include "tests/fuzz/ledger.h"

#include "tests/fuzz/bundle.h"

#include <err.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static Firing *row_of(Ledger *ledger, const char *name)
{
    for (Firing *row = ledger->firings; row < ledger->firings + MAX_FIRED; row++) {
        if (!*row->name)
            snprintf(row->name, sizeof row->name, "%s", name);
        if (strncmp(row->name, name, sizeof row->name - 1) == 0)
            return row;
    }
    errx(EXIT_FAILURE, "the ledger has no room for '%s'", name);
}

Ledger *ledger_open(const char *path, const Rules *rules)
{
    const int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0644);
    const off_t size = file < 0 ? -1 : lseek(file, 0, SEEK_END);
    if (size > 0 && size != sizeof(Ledger))
        errx(EXIT_FAILURE, "'%s' is not a ledger of this version; remove it to start again", path);
    Ledger *ledger = size < 0 || ftruncate(file, sizeof(Ledger)) != 0
                         ? MAP_FAILED
                         : mmap(NULL, sizeof(Ledger), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (ledger == MAP_FAILED)
        err(EXIT_FAILURE, "%s", path);
    close(file);
    for (size_t kind = 0; kind < COUNT_OF(rules->by_kind); kind++)
        LIST_EACH (rule, &rules->by_kind[kind])
            row_of(ledger, (*rule)->id)->is_rule = true;
    return ledger;
}

static bool is_ownership_error(const char *code)
{
    return strncmp(code, "N024", 4) == 0 || strncmp(code, "N0212", 5) == 0 ||
           strncmp(code, "N0272", 5) == 0 || (strncmp(code, "N025", 4) == 0 && code[4] <= '3');
}

void ledger_add(Ledger *ledger, const Trial *trial)
{
    ledger->verdicts[trial->verdict]++;
    ledger->refused_by_ownership += trial->verdict == VERDICT_REJECTED && is_ownership_error(trial->detail);
    if (trial->verdict != VERDICT_AGREED)
        return;
    ledger->runs += trial->runs;
    ledger->panics += trial->panics;
    for (uint32_t i = 0; i < trial->fired_count; i++)
        row_of(ledger, trial->fired[i])->programs++;
}

void ledger_add_bundle(Ledger *ledger, const Trial *trial, const Build *build)
{
    ledger->bundle_verdicts[trial->verdict]++;
    if (trial->verdict != VERDICT_AGREED)
        return;
    ledger->built[build - builds] += BUNDLE_PROGRAMS;
    for (uint32_t i = 0; i < trial->fired_count && !strstr(build->options, "--no-opt"); i++)
        row_of(ledger, trial->fired[i])->executables++;
}

static void print_count(uint64_t count, const char *noun, const char *what)
{
    if (count)
        printf("%9" PRIu64 " %s %s\n", count, noun, what);
}

void ledger_print_verdicts(const Ledger *ledger)
{
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        print_count(ledger->verdicts[verdict], "programs", verdict_texts[verdict]);
    print_count(ledger->refused_by_ownership, "of those rejected", "broke a rule of moves or loans");
    print_count(ledger->runs, "runs", "of those that agreed");
    print_count(ledger->panics, "of the runs", "ended in a panic");
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        print_count(ledger->bundle_verdicts[verdict], "bundles", verdict_texts[verdict]);
    for (size_t i = 0; i < BUILD_COUNT; i++)
        print_count(ledger->built[i], "programs built with", builds[i].options);
}

uint32_t ledger_print_rules(const Ledger *ledger)
{
    uint32_t silent = 0;
    printf("\n%-28s %11s %11s\n", "it fired in", "programs", "executables");
    for (const Firing *row = ledger->firings; row < ledger->firings + MAX_FIRED && *row->name; row++) {
        printf("%-28s %11" PRIu64 " %11" PRIu64 "\n", row->name, row->programs, row->executables);
        silent += row->is_rule && !row->executables;
    }
    return silent;
}
