/* Campaigns of random programs. See docs/testing.md.
 *
 *     fuzz show SEED
 *     fuzz try FILE                               compares one program in every build
 *     fuzz compare FOLDER SEEDS SECONDS EVERY     one program in EVERY is also compiled
 *     fuzz mutate FOLDER SEEDS SECONDS FILE...    half of the mutants are of the files
 *
 * A campaign goes on from where the folder's ledger stands, up to seed SEEDS or until the time is over. It
 * fails if it has found a fault, or has reached SEEDS with a rule that fired in no executable. */
#include "cli/files.h"
#include "tests/fuzz/bundle.h"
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

static const char *read_source(Arena *arena, const char *path)
{
    Text text = {.arena = arena};
    if (!file_read(path, FILE_MAX_BYTES, &text))
        err(EXIT_FAILURE, "%s", path);
    return text_string(&text);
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
static void report(Campaign *campaign, Arena *arena, const char *name, const Method *method,
                   const char *source, const Trial *trial)
{
    const char *stem = arena_printf(arena, "%s/%s", campaign->folder, name);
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

static Trial compare(Campaign *campaign, Arena *arena, uint64_t seed, const Build *build)
{
    const Method method = {campaign->rules, build, GENERATED_INPUTS, GENERATED_MILLISECONDS};
    const char *source = generate_program(arena, seed);
    const Trial trial = trial_run(&method, source);
    if (trial.verdict >= VERDICT_REJECTED)
        report(campaign, arena, arena_printf(arena, "%" PRIu64, seed), &method, source, &trial);
    return trial;
}

/* A fault is looked for in each program alone, which is far quicker to shrink. */
static void compare_bundle(Campaign *campaign, Arena *arena, uint64_t first_seed, const Build *build)
{
    _Static_assert(BUNDLE_PROGRAMS * GENERATED_INPUTS <= MAX_INPUTS, "a trial can reach each program");
    const Method method = {campaign->rules, build, BUNDLE_PROGRAMS * GENERATED_INPUTS,
                           GENERATED_MILLISECONDS};
    const char *source = generate_bundle(arena, first_seed);
    const Trial trial = trial_run(&method, source);
    ledger_add_bundle(campaign->ledger, &trial, build);
    if (trial.verdict < VERDICT_REJECTED)
        return;
    for (uint64_t seed = first_seed; seed < first_seed + BUNDLE_PROGRAMS; seed++)
        if (compare(campaign, arena, seed, build).verdict >= VERDICT_REJECTED)
            return;
    report(campaign, arena, arena_printf(arena, "%" PRIu64 "-bundle", first_seed), &method, source, &trial);
}

static void compare_one(Campaign *campaign, Arena *arena, uint64_t seed)
{
    const Trial trial = compare(campaign, arena, seed, NULL);
    ledger_add(campaign->ledger, &trial);
    const uint64_t period = campaign->compiled_every * BUNDLE_PROGRAMS;
    if (period && seed % period == BUNDLE_PROGRAMS - 1)
        compare_bundle(campaign, arena, seed - seed % period, build_in_turn(seed / period));
}

static void mutate_one(Campaign *campaign, Arena *arena, uint64_t seed)
{
    Random random = {seed};
    random.state = random_next(&random);

    const char *path =
        seed % 2 && campaign->file_count ? campaign->files[seed / 2 % campaign->file_count] : NULL;
    const char *original = path ? read_source(arena, path) : generate_program(arena, seed);
    const Method method = {campaign->rules, NULL, 1, MUTANT_MILLISECONDS};
    const char *source = mutate(arena, &random, original);
    const Trial trial = trial_run(&method, source);
    ledger_add(campaign->ledger, &trial);
    if (trial.verdict > VERDICT_REJECTED)
        report(campaign, arena, arena_printf(arena, "%" PRIu64, seed), &method, source, &trial);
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
        if (ledger->verdicts[verdict] || ledger->bundle_verdicts[verdict])
            return true;
    return false;
}

static int try_file(Arena *arena, const char *path)
{
    const char *source = read_source(arena, path);
    Method method = {rules_built_in(arena), NULL, GENERATED_INPUTS, GENERATED_MILLISECONDS};
    for (method.build = builds; method.build < builds + BUILD_COUNT; method.build++) {
        const Trial trial = trial_run(&method, source);
        if (trial.verdict != VERDICT_AGREED) {
            printf("%s: %s\n%s\n%s\n", path, verdict_texts[trial.verdict], method.build->options,
                   trial.detail);
            return EXIT_FAILURE;
        }
    }
    return EXIT_SUCCESS;
}

int main(int count, char **words)
{
    Arena *arena = arena_create();
    const char *command = count > WORD_COMMAND ? words[WORD_COMMAND] : "";
    if (strcmp(command, "show") == 0 && count == 3)
        return fputs(generate_program(arena, number_from(words[2])), stdout) < 0;
    if (strcmp(command, "try") == 0 && count == 3)
        return try_file(arena, words[2]);
    const bool compares = strcmp(command, "compare") == 0 && count == WORD_REST + 1;
    if (!compares && (strcmp(command, "mutate") != 0 || count < WORD_REST))
        errx(2, "usage: fuzz show SEED | try FILE | compare FOLDER SEEDS SECONDS EVERY | mutate FOLDER SEEDS "
                "SECONDS FILE...");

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
        printf("\nrules that fired in no executable: %u\n", silent_rules);
    const bool is_complete = campaign.compiled_every && campaign.ledger->next_seed >= seeds;
    return has_findings(campaign.ledger, compares ? VERDICT_REJECTED : VERDICT_CRASHED) ||
           (is_complete && silent_rules);
}
