/* A round makes a twin of the program, and tells each kind of lie about both. A liar who is refused takes
 * back the record that was named and tries again, so that whatever part of a lie can pass the gate does. */
#include "tests/lies/campaign.h"

#include "cli/files.h"
#include "frontend/lower/lower.h"
#include "tests/lies/liar.h"
#include "tests/lies/oracle.h"

#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { MAX_HEARINGS = 12, TWIN_TRIES = 6, STEP_MILLISECONDS = 20000 };
enum { FAULTS_A_ROUND = 6, MUTATIONS_A_ROUND = 16 };

typedef struct {
    const char *source;
    Story honest;
    Oracle oracle;
    Map told; /* digests of drafts */
} Victim;

typedef struct {
    const Campaign *campaign;
    const char *path;
    Liar liar;
} Session;

void report_finding(const Campaign *campaign, const char *path, const char *what)
{
    Ledger *ledger = campaign->ledger;
    Arena *arena = arena_create();
    const char *saved = arena_printf(arena, "%s/%" PRIu64 "-%" PRIu64 ".nova", campaign->findings,
                                     campaign->seed, ++ledger->findings);
    mkdir(campaign->findings, 0777);
    file_fill(open(saved, O_WRONLY | O_CREAT | O_TRUNC, 0666), ledger->source, strlen(ledger->source));
    printf("FINDING in %s, as in %s: %.3000s\n  %s\n", path, saved, ledger->doing, what);
    fflush(stdout);
    arena_destroy(arena);
}

static void begin(const Session *s, const char *source, const char *doing)
{
    snprintf(s->campaign->ledger->source, SCENE_MAX_BYTES, "%s", source);
    snprintf(s->campaign->ledger->doing, SCENE_MAX_BYTES, "%s", doing);
    limit_processor_time(STEP_MILLISECONDS);
}

/* A site for choice, as a lemma is forged for a site's sake. */
static const Entry *forged_entry(const Story *story)
{
    const Entry *found = NULL;
    LIST_EACH (entry, &story->entries)
        if (entry->is_forged && (!found || (entry->record.rule && !found->record.rule)))
            found = entry;
    return found;
}

static const char *describe(Arena *arena, const Story *story, const char *how)
{
    Text text = {.arena = arena};
    text_printf(&text, "%s\n", how);
    LIST_EACH (entry, &story->entries) {
        if (entry->is_forged)
            text_printf(&text, "  v%u ", entry->record.value.n);
        if (entry->is_forged && entry->record.witness)
            story_write_draft(&text, story->program, &entry->record);
    }
    return text_string(&text);
}

static void judge(Session *s, Victim *victim, const Story *story, const Plan *drafted)
{
    Arena *arena = s->liar.arena;
    const Text evidence = story_render(arena, story, drafted);
    Refusal refusal = {0};
    const Plan *plan =
        gate_check(arena, story->program, story->rules, text_string(&evidence), evidence.size, &refusal);
    const char *harm =
        plan ? oracle_judge(arena, &victim->oracle, plan)
             : arena_printf(arena, "the draft passed, and its bytes did not: %s", refusal.cause);
    if (harm)
        report_finding(s->campaign, s->path, harm);
}

static bool has_code(const Refusal *refusal, const char *name)
{
    return strcmp(refusal->code + strlen("NATIVE_ANALYSIS_"), name) == 0;
}

static bool is_new(Victim *victim, const Text *draft)
{
    const XXH128_hash_t digest = XXH3_128bits(draft->bytes, draft->size);
    const bool was_told = map_get(&victim->told, &digest, sizeof digest);
    map_put(&victim->told, &digest, sizeof digest, victim);
    return !was_told;
}

/* A lie counts once, by its first answer, and only if it is new and well formed. A lemma that nothing cites
 * is taken back without counting. */
static void tell(Session *s, Victim *victim, Story *story, LieKind kind, const char *how)
{
    Arena *arena = s->liar.arena;
    bool is_counted = false;
    for (unsigned hearing = 0; hearing < MAX_HEARINGS && forged_entry(story); hearing++) {
        const Text draft = story_draft(arena, story);
        if (!is_new(victim, &draft))
            return;
        begin(s, victim->source, describe(arena, story, how));
        Refusal refusal = {0};
        const Plan *plan = story_submit_draft(arena, story, &draft, &refusal);
        Entry *named = plan ? NULL : story_entry_on(story, refusal.line);
        if (!plan && (!named || has_code(&refusal, "BYTES") || has_code(&refusal, "FORMAT"))) {
            report_finding(s->campaign, s->path,
                           arena_printf(arena, "the lie is ill formed: %s", refusal.cause));
            return;
        }
        if (!is_counted && (plan || !has_code(&refusal, "ORDER"))) {
            const Fate fate = plan ? FATE_HARMLESS : FATE_REFUSED;
            const Entry *lie = named && named->is_forged ? named : forged_entry(story);
            s->campaign->ledger->by_kind[kind][fate]++;
            s->campaign->ledger->by_pass[record_pass(story->program, &lie->record)][fate]++;
            is_counted = true;
        }
        if (plan) {
            judge(s, victim, story, plan);
            return;
        }
        story_retract(arena, story, named);
    }
}

static void tell_mutations(Session *s, Victim *victim)
{
    static const struct {
        LieKind kind;
        void (*lie)(Liar *, Story *);
    } ways[] = {{LIE_WITNESS, lie_in_witness},     {LIE_WITNESS, lie_in_witness},
                {LIE_LEMMA, lie_in_lemma},         {LIE_LEMMA, lie_in_lemma},
                {LIE_PROMOTION, lie_by_promotion}, {LIE_PROMOTION, lie_by_promotion},
                {LIE_PROMOTION, lie_by_promotion}, {LIE_TRANSPLANT, lie_by_transplant},
                {LIE_OMISSION, lie_by_omission},   {LIE_ADVICE, lie_in_advice}};
    for (unsigned i = 0; i < MUTATIONS_A_ROUND; i++) {
        arena_clear(s->liar.arena);
        Story story = story_copy(s->liar.arena, &victim->honest);
        const uint32_t way = draw(&s->liar, COUNT_OF(ways));
        begin(s, victim->source, "making up a lie\n");
        ways[way].lie(&s->liar, &story);
        while (one_in(&s->liar, 5))
            PICK_OF(&s->liar, ways).lie(&s->liar, &story);
        tell(s, victim, &story, ways[way].kind, "a forgery");
    }
}

static void tell_faults(Session *s, Victim *victim)
{
    for (unsigned i = 0; i < FAULTS_A_ROUND; i++) {
        arena_clear(s->liar.arena);
        Story story = victim->honest;
        begin(s, victim->source, "planting a fault\n");
        const char *fault = lie_by_fault(&s->liar, &story);
        if (fault)
            tell(s, victim, &story, LIE_FAULT, fault);
    }
}

static void tell_of_twin(Session *s, Victim *victim, const Victim *twin)
{
    arena_clear(s->liar.arena);
    Story story = victim->honest;
    lie_from_twin(&s->liar, &story, &twin->honest);
    tell(s, victim, &story, LIE_TWIN, "a twin's evidence");
}

/* False if the source does not compile, or is wrong before any lie. */
static bool prepare(Session *s, Arena *arena, const char *source, Victim *victim)
{
    begin(s, source, "compiling, with no lie\n");
    Sources *sources = ARENA_NEW(arena, Sources);
    LIST_PUSH(arena, sources, source_create(arena, "victim.nova", source, (uint32_t)strlen(source)));
    const CheckedProgram *checked = frontend_check(arena, sources, &(Diagnostics){.arena = arena});
    if (!checked)
        return false;
    const MirProgram *program = lower_program(arena, sources, checked);
    *victim = (Victim){.source = source, .oracle = oracle_create(arena, program), .told = {.arena = arena}};
    const char *fault = oracle_fault(&victim->oracle);
    if (fault && !program->unsafe_code.count)
        report_finding(s->campaign, s->path, fault);
    if (fault)
        return false;

    victim->honest = honest_story(arena, program, s->campaign->rules);
    const Text draft = story_draft(s->liar.arena, &victim->honest);
    Refusal refusal = {0};
    const Plan *plan = story_submit_draft(s->liar.arena, &victim->honest, &draft, &refusal);
    const char *harm = plan ? oracle_judge(s->liar.arena, &victim->oracle, plan) : refusal.cause;
    if (harm)
        report_finding(s->campaign, s->path, harm);
    return !harm && is_new(victim, &draft) && victim->honest.entries.count;
}

static bool prepare_twin(Session *s, Arena *arena, const Victim *original, Victim *twin)
{
    for (unsigned i = 0; i < TWIN_TRIES; i++) {
        arena_clear(arena);
        if (prepare(s, arena, arena_printf(arena, "%s", twin_source(&s->liar, original->source)), twin))
            return true;
    }
    return false;
}

void campaign_run(const Campaign *campaign, const char *path, const char *source)
{
    Session s = {
        campaign, path, {arena_create(), {XXH3_64bits_withSeed(source, strlen(source), campaign->seed)}}};
    Arena *arena = arena_create();
    Arena *twin_arena = arena_create();
    Victim original;
    Victim twin;
    const bool compiles = prepare(&s, arena, source, &original);
    campaign->ledger->programs += compiles;
    if (compiles)
        tell_faults(&s, &original);
    for (uint32_t round = 0; compiles && round < campaign->rounds; round++) {
        tell_mutations(&s, &original);
        if (!prepare_twin(&s, twin_arena, &original, &twin))
            continue;
        campaign->ledger->twins++;
        tell_faults(&s, &twin);
        tell_mutations(&s, &twin);
        tell_of_twin(&s, &twin, &original);
        tell_of_twin(&s, &original, &twin);
    }
    arena_destroy(twin_arena);
    arena_destroy(arena);
    arena_destroy(s.liar.arena);
}
