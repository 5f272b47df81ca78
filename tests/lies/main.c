/* lies SEED ROUNDS GENERATED LEAST FINDINGS FILE...
 *
 * Tells the gate lies about each file and some generated programs, each in a process of its own. Fails if one
 * changes what a program does, if anything but a faulty pass crashes, or if fewer than LEAST were told. See
 * docs/testing.md. */
#include "cli/files.h"
#include "tests/fuzz/generate.h"
#include "tests/lies/campaign.h"
#include "tests/lies/child.h"
#include "tests/lies/story.h"

#include <err.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    ARGUMENT_SEED = 1,
    ARGUMENT_ROUNDS,
    ARGUMENT_GENERATED,
    ARGUMENT_LEAST,
    ARGUMENT_FINDINGS,
    ARGUMENT_FIRST_FILE
};

static void lie_about(const Campaign *campaign, const char *path, const char *source)
{
    const pid_t worker = fork();
    if (worker == 0) {
        campaign_run(campaign, path, source);
        exit(EXIT_SUCCESS);
    }
    int status = 0;
    if (worker < 0 || waitpid(worker, &status, 0) != worker)
        err(EXIT_FAILURE, "starting a worker");
    if (status)
        report_finding(campaign, path,
                       WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "the process failed");
}

static uint64_t print_row(const char *name, const uint64_t *fates)
{
    printf("%-28s %9" PRIu64 " %9" PRIu64 "\n", name, fates[FATE_REFUSED], fates[FATE_HARMLESS]);
    return fates[FATE_REFUSED] + fates[FATE_HARMLESS];
}

/* Gives the number of lies. */
static uint64_t print_ledger(const Ledger *ledger)
{
#define X(name, text) text,
    static const char *const kind_texts[] = {LIE_KINDS(X)};
#undef X
    uint64_t total = 0;
    printf("%-28s %9s %9s\n", "", "refused", "accepted");
    for (LieKind kind = 0; kind < LIE_KIND_COUNT; kind++)
        total += print_row(kind_texts[kind], ledger->by_kind[kind]);
    putchar('\n');
    for (Pass pass = 0; pass < PASS_COUNT; pass++)
        print_row(pass_infos[pass].text, ledger->by_pass[pass]);
    printf("\n%" PRIu64 " lies about %" PRIu64 " programs and %" PRIu64 " twins; %" PRIu64 " findings\n",
           total, ledger->programs, ledger->twins, ledger->findings);
    return total;
}

static uint64_t number_from(const char *word)
{
    char *end = NULL;
    const uint64_t number = strtoull(word, &end, 10);
    if (end == word || *end)
        errx(2, "'%s' is not a number", word);
    return number;
}

int main(int count, char **words)
{
    if (count <= ARGUMENT_FIRST_FILE)
        errx(2, "usage: lies SEED ROUNDS GENERATED LEAST FINDINGS FILE...");
    Arena *arena = arena_create();
    Campaign campaign = {shared_memory(sizeof(Ledger)), story_rules(arena), words[ARGUMENT_FINDINGS],
                         number_from(words[ARGUMENT_SEED]), (uint32_t)number_from(words[ARGUMENT_ROUNDS])};
    const uint64_t least = number_from(words[ARGUMENT_LEAST]);
    for (int i = ARGUMENT_FIRST_FILE; i < count; i++) {
        Text source = {.arena = arena};
        if (!file_read(words[i], SCENE_MAX_BYTES - 1, &source))
            err(EXIT_FAILURE, "%s", words[i]);
        lie_about(&campaign, words[i], text_string(&source));
    }
    /* These are large, and there are always more of them. */
    campaign.rounds = 1;
    for (uint64_t i = 0; i < number_from(words[ARGUMENT_GENERATED]); i++) {
        const uint64_t seed = campaign.seed << 32 | i;
        lie_about(&campaign, arena_printf(arena, "generated program %" PRIu64, seed),
                  generate_program(arena, seed));
    }
    arena_destroy(arena);
    if (print_ledger(campaign.ledger) < least)
        errx(EXIT_FAILURE, "fewer than %" PRIu64 " lies were told", least);
    return campaign.ledger->findings ? EXIT_FAILURE : EXIT_SUCCESS;
}
