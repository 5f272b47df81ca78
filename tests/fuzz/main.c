/* Campaigns of random programs. See docs/testing.md.
 *
 *     fuzz show SEED
 *     fuzz compare FOLDER SEEDS SECONDS EVERY     every EVERYth program is also compiled
 *     fuzz mutate FOLDER SEEDS SECONDS FILE...    half of the mutants are of the files
 *
 * A campaign goes on from where the folder's ledger stands, up to seed SEEDS or until the time is over. */
#include "cli/files.h"
#include "tests/fuzz/generate.h"
#include "tests/fuzz/ledger.h"
#include "tests/fuzz/mutate.h"
#include "tests/fuzz/shrink.h"

#include <err.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { WORD_COMMAND = 1, WORD_FOLDER, WORD_SEEDS, WORD_SECONDS, WORD_REST };
enum {
    GENERATED_INPUTS = 3,
    GENERATED_MILLISECONDS = 1000,
    MUTANT_MILLISECONDS = 50,
    FILE_MAX_BYTES = 1 << 20
};

typedef struct {
    Arena *arena;
    const Rules *rules;
    const char *folder;
    Ledger *ledger;
    uint64_t compiled_every;
    char **files;
    uint32_t file_count;
    LIST(Trial) faults; /* one of each kind that this process has found */
} Campaign;

static uint64_t number_from(const char *word)
{
    char *end = NULL;
    const uint64_t number = strtoull(word, &end, 10);
    if (end == word || *end || *word == '-')
        errx(2, "'%s' is not a number", word);
    return number;
}

static void save(const char *path, const char *text)
{
    if (!file_fill(open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0644), text, strlen(text)))
        err(EXIT_FAILURE, "%s", path);
}

static bool is_new_fault(Campaign *campaign, const Trial *trial)
{
    LIST_EACH (known, &campaign->faults)
        if (trials_are_alike(known, trial))
            return false;
    LIST_PUSH(campaign->arena, &campaign->faults, *trial);
    return true;
}

/* Only the first of a kind is shrunk. */
static void report(Campaign *campaign, Arena *arena, uint64_t seed, const Method *method, const char *source,
                   const Trial *trial)
{
    const char *stem = arena_printf(arena, "%s/%" PRIu64, campaign->folder, seed);
    printf("%s.nova: %s\n", stem, verdict_texts[trial->verdict]);
    save(arena_printf(arena, "%s.nova", stem), source);
    if (!is_new_fault(campaign, trial))
        return;
    printf("%s\n%s\n", method->build ? method->build->options : "--interp", trial->detail);
    save(arena_printf(arena, "%s-small.nova", stem), shrink(arena, method, source, trial));
}

static const Build *build_in_turn(uint64_t turn)
{
    for (size_t i = 0;; i = (i + 1) % BUILD_COUNT) {
        if (turn < builds[i].share)
            return &builds[i];
        turn -= builds[i].share;
    }
}

static void compare_one(Campaign *campaign, Arena *arena, uint64_t seed)
{
    const uint64_t every = campaign->compiled_every;
    const Method method = {campaign->rules, every && seed % every == 0 ? build_in_turn(seed / every) : NULL,
                           GENERATED_INPUTS, GENERATED_MILLISECONDS};
    const char *source = generate_program(arena, seed);
    const Trial trial = trial_run(&method, source);
    ledger_add(campaign->ledger, &trial, method.build);
    if (trial.verdict >= VERDICT_REJECTED)
        report(campaign, arena, seed, &method, source, &trial);
}

static void mutate_one(Campaign *campaign, Arena *arena, uint64_t seed)
{
    Random random = {seed};
    random.state = random_next(&random);
    Text original = {.arena = arena};
    const char *path =
        seed % 2 && campaign->file_count ? campaign->files[seed / 2 % campaign->file_count] : NULL;
    if (!path)
        text_add(&original, generate_program(arena, seed));
    else if (!file_read(path, FILE_MAX_BYTES, &original))
        err(EXIT_FAILURE, "%s", path);
    const Method method = {campaign->rules, NULL, 1, MUTANT_MILLISECONDS};
    const char *source = mutate(arena, &random, text_string(&original));
    const Trial trial = trial_run(&method, source);
    ledger_add(campaign->ledger, &trial, NULL);
    if (trial.verdict > VERDICT_REJECTED)
        report(campaign, arena, seed, &method, source, &trial);
}

static void run(Campaign *campaign, void (*try_one)(Campaign *, Arena *, uint64_t), uint64_t seeds,
                uint64_t seconds)
{
    Arena *scratch = arena_create();
    for (const time_t start = time(NULL);
         campaign->ledger->next_seed < seeds && (uint64_t)(time(NULL) - start) < seconds;) {
        try_one(campaign, scratch, campaign->ledger->next_seed++);
        arena_clear(scratch);
    }
    arena_destroy(scratch);
    ledger_print_verdicts(campaign->ledger);
}

static bool has_findings(const Ledger *ledger, Verdict mildest)
{
    for (Verdict verdict = mildest; verdict < VERDICT_COUNT; verdict++)
        if (ledger->verdicts[verdict])
            return true;
    return false;
}

int main(int count, char **words)
{
    Arena *arena = arena_create();
    const char *command = count > WORD_COMMAND ? words[WORD_COMMAND] : "";
    if (strcmp(command, "show") == 0 && count == 3)
        return fputs(generate_program(arena, number_from(words[2])), stdout) < 0;
    const bool compares = strcmp(command, "compare") == 0 && count == WORD_REST + 1;
    if (!compares && (strcmp(command, "mutate") != 0 || count < WORD_REST))
        errx(2, "usage: fuzz show SEED | compare FOLDER SEEDS SECONDS EVERY | mutate FOLDER SEEDS SECONDS "
                "FILE...");

    Campaign campaign = {.arena = arena,
                         .rules = rules_built_in(arena),
                         .folder = words[WORD_FOLDER],
                         .compiled_every = compares ? number_from(words[WORD_REST]) : 0,
                         .files = words + WORD_REST,
                         .file_count = (uint32_t)(count - WORD_REST)};
    const uint64_t seeds = number_from(words[WORD_SEEDS]), seconds = number_from(words[WORD_SECONDS]);
    campaign.ledger = ledger_open(arena_printf(arena, "%s/ledger", campaign.folder), campaign.rules);
    run(&campaign, compares ? compare_one : mutate_one, seeds, seconds);
    const uint32_t silent_rules = compares ? ledger_print_rules(campaign.ledger) : 0;
    if (silent_rules)
        printf("\n%u rules fired in no program that was compiled\n", silent_rules);
    return has_findings(campaign.ledger, compares ? VERDICT_REJECTED : VERDICT_CRASHED);
}
