/* Reads, edits and writes stories.
 *
 * A reason can be rendered only from a witness that has passed, so a lie cannot know its own bytes
 * beforehand. The linker therefore sends the gate's calls of `record_write` here. On a first hearing the gate
 * is handed drafts to compare with drafts. What passes is then rendered, and must pass the gate as it is. */
#include "tests/lies/story.h"

#include "evidence/record/claims.h"
#include "evidence/record/header.h"
#include "evidence/record/site_ids.h"
#include "passes/passes.h"
#include "tests/lies/wrapped.h"

#include <string.h>

#define COUNT_KEY "# records\t"

static enum { WRITES_LINES, WRITES_DRAFTS, REHEARSES } writer;

WRAPPED(record_write);

void __wrap_record_write(Text *out, Arena *scratch, const Subject *subject, const Record *record)
{
    /* A rehearsal still renders, since the renderer must survive all that the checker lets through. */
    if (writer != WRITES_DRAFTS)
        __real_record_write(writer == REHEARSES ? &(Text){.arena = scratch} : out, scratch, subject, record);
    if (writer != WRITES_LINES)
        story_write_draft(out, subject->program, record);
}

const Rules *story_rules(Arena *arena)
{
    Rules *rules = ARENA_COPY(arena, Rules, rules_built_in(arena), 1);
    for (SiteKind kind = 0; kind < SITE_KIND_COUNT; kind++)
        rules->ruleless[kind] |= 1U << site_kind_infos[kind].fallback;
    return rules;
}

Text story_run_passes(Arena *arena, const MirProgram *program, const Rules *rules, PassSet off)
{
    Text evidence = {.arena = arena};
    writer = WRITES_DRAFTS;
    passes_run(&evidence, program, rules, off);
    writer = WRITES_LINES;
    return evidence;
}

Step *step_copy(Arena *arena, const Step *step)
{
    Step *copy = step_create(arena, *step);
    copy->parts = (Steps){0};
    LIST_EACH (part, &step->parts)
        LIST_PUSH(arena, &copy->parts, step_copy(arena, *part));
    return copy;
}

void step_flatten(Arena *arena, Step *step, Steps *all)
{
    LIST_PUSH(arena, all, step);
    LIST_EACH (part, &step->parts)
        step_flatten(arena, *part, all);
}

const Inst *story_site(const Story *story, const Entry *entry)
{
    const Record *record = &entry->record;
    return record->value.n ? mir_inst(mir_function(story->program, record->function), record->value) : NULL;
}

static void fall_back(Arena *arena, const Story *story, Record *record)
{
    const bool is_silent = record_pass(story->program, record) == PASS_SHAPE;
    record->rule = NULL;
    record->witness = is_silent ? NULL : step_create(arena, (Step){.kind = STEP_NO_RULE});
}

typedef struct {
    Map sites;  /* a Record, by its id */
    Map lemmas; /* Steps, by the function's name */
} Said;

static void read_line(Arena *arena, const Rules *rules, char *line, Said *said)
{
    const char *cells[COLUMN_COUNT];
    for (Column column = 0; column < COLUMN_COUNT; column++)
        cells[column] = strsep(&line, "\t");
    Step *witness = cells[COLUMN_WITNESS] ? witness_parse(arena, cells[COLUMN_WITNESS]) : NULL;
    if (!witness)
        return;
    if (strcmp(cells[COLUMN_KIND], LEMMA_KIND) != 0) {
        const Record record = {.rule = rules_find(rules, cells[COLUMN_RULE]), .witness = witness};
        map_put(&said->sites, cells[COLUMN_SITE], strlen(cells[COLUMN_SITE]),
                ARENA_COPY(arena, Record, &record, 1));
        return;
    }
    char *name = (char *)cells[COLUMN_FUNCTION];
    record_read_cell(name);
    Steps *lemmas = map_get(&said->lemmas, name, strlen(name));
    lemmas = lemmas ? lemmas : ARENA_NEW(arena, Steps);
    LIST_PUSH(arena, lemmas, witness);
    map_put(&said->lemmas, name, strlen(name), lemmas);
}

Story story_read(Arena *arena, const MirProgram *program, const Rules *rules, const char *evidence)
{
    Said said = {{.arena = arena}, {.arena = arena}};
    for (char *rest = arena_printf(arena, "%s", evidence); rest;)
        read_line(arena, rules, strsep(&rest, "\n"), &said);

    Text header = {.arena = arena};
    header_write(&header, program, rules, header_passes_off(evidence), 0);
    const char *count = strstr(text_string(&header), "\n" COUNT_KEY) + 1;
    Story story = {program, rules, arena_string(arena, header.bytes, (size_t)(count - header.bytes)), {0}};
    SiteIds *ids = site_ids_create(arena, program);
    EACH_FUNCTION (id, program) {
        const MirFunction *function = mir_function(program, id);
        const Steps *lemmas = map_get(&said.lemmas, function->name, strlen(function->name));
        for (uint32_t i = 0; lemmas && i < lemmas->count; i++)
            LIST_PUSH(arena, &story.entries,
                      (Entry){.record = {.function = id, .witness = lemmas->items[i]}});
        EACH_VALUE (value, function) {
            if (!mir_inst(function, value)->site)
                continue;
            Record record = {.function = id, .value = value};
            record.site = arena_printf(arena, "%s", site_ids_next(ids, &record));
            const Record *found = map_get(&said.sites, record.site, strlen(record.site));
            if (found)
                record = (Record){id, value, found->rule, found->witness, record.site};
            else
                fall_back(arena, &story, &record);
            LIST_PUSH(arena, &story.entries, (Entry){.record = record});
        }
    }
    return story;
}

Story story_copy(Arena *arena, const Story *story)
{
    Story copy = *story;
    copy.entries.items = ARENA_COPY(arena, Entry, story->entries.items, story->entries.count);
    copy.entries.capacity = story->entries.count;
    return copy;
}

uint32_t story_add_lemma(Arena *arena, Story *story, FunctionId function, const Step *lemma)
{
    uint32_t place = 0;
    uint32_t number = 0;
    LIST_EACH (entry, &story->entries) {
        const bool is_sibling = entry->record.function.n == function.n && !entry->record.value.n;
        place += is_sibling || entry->record.function.n < function.n;
        number += is_sibling;
    }
    LIST_PUSH(arena, &story->entries, (Entry){0});
    Entry *entry = &story->entries.items[place];
    memmove(entry + 1, entry, (story->entries.count - 1 - place) * sizeof(Entry));
    *entry = (Entry){{.function = function, .witness = lemma}, true};
    return number;
}

/* The function whose lemma the step cites, or none. */
static FunctionId cited_function(const MirFunction *function, const Step *step)
{
    if (step->kind == STEP_LEMMA || step->kind == STEP_HOLDS)
        return function->id;
    if (step->kind == STEP_RETURNED && step->value.n && step->value.n < function->insts.count) {
        const ValueId call = claim_call_of(function, step->value);
        return call.n ? mir_inst(function, call)->callee : (FunctionId){0};
    }
    return step->kind == STEP_REGION_OF ? step->function : (FunctionId){0};
}

/* Citations of the lemma itself come to name none. */
static const Step *without_lemma(Arena *arena, const MirFunction *function, const Step *witness,
                                 FunctionId owner, uint32_t number)
{
    Steps steps = {0};
    step_flatten(arena, step_copy(arena, witness), &steps);
    LIST_EACH (step, &steps)
        if (cited_function(function, *step).n == owner.n && (*step)->index >= number)
            (*step)->index = (*step)->index == number ? ATOM_MAX_NUMBER : (*step)->index - 1;
    return steps.items[0];
}

void story_retract(Arena *arena, Story *story, Entry *entry)
{
    if (entry->record.value.n) {
        fall_back(arena, story, &entry->record);
        entry->is_forged = false;
        return;
    }
    const FunctionId owner = entry->record.function;
    uint32_t number = 0;
    for (const Entry *earlier = story->entries.items; earlier < entry; earlier++)
        number += earlier->record.function.n == owner.n;
    memmove(entry, entry + 1, (size_t)(&LIST_LAST(&story->entries) - entry) * sizeof(Entry));
    story->entries.count--;
    LIST_EACH (other, &story->entries)
        if (other->record.witness && other->record.witness->parts.count)
            other->record.witness = without_lemma(arena, mir_function(story->program, other->record.function),
                                                  other->record.witness, owner, number);
}

void story_write_draft(Text *out, const MirProgram *program, const Record *record)
{
    text_add(out, record->value.n ? record->site : "-");
    text_add(out, "\t\t\t\t");
    record_write_cell(out, mir_function(program, record->function)->name);
    text_add(out, record->value.n ? "\t\t\t" : "\t\t" LEMMA_KIND "\t");
    text_add(out, record->value.n ? decision_texts[record_decision(program, record)] : "");
    text_add(out, "\t");
    text_add(out, record->rule ? record->rule->id : NO_RULE);
    text_add(out, "\t\t");
    witness_print(out, record->witness);
    text_add(out, "\n");
}

static Text start_evidence(Arena *arena, const Story *story)
{
    uint32_t count = 0;
    LIST_EACH (entry, &story->entries)
        count += entry->record.witness != NULL;
    Text text = {.arena = arena};
    text_printf(&text, "%s" COUNT_KEY "%u\n", story->header, count);
    for (Column column = 0; column < COLUMN_COUNT; column++)
        text_printf(&text, "%s%c", column_names[column], column + 1 < COLUMN_COUNT ? '\t' : '\n');
    return text;
}

Text story_draft(Arena *arena, const Story *story)
{
    Text text = start_evidence(arena, story);
    LIST_EACH (entry, &story->entries)
        if (entry->record.witness)
            story_write_draft(&text, story->program, &entry->record);
    return text;
}

const Plan *story_submit_draft(Arena *arena, const Story *story, const Text *draft, Refusal *refusal)
{
    writer = REHEARSES;
    const Plan *plan =
        gate_check(arena, story->program, story->rules, text_string(draft), draft->size, refusal);
    writer = WRITES_LINES;
    return plan;
}

Text story_render(Arena *arena, const Story *story, const Plan *plan)
{
    Text text = start_evidence(arena, story);
    SiteIds *ids = site_ids_create(arena, story->program);
    LIST_EACH (entry, &story->entries) {
        Record record = entry->record;
        record.site = site_ids_next(ids, &record);
        if (record.witness)
            record_write(&text, arena, plan_subject(plan), &record);
    }
    return text;
}

Entry *story_entry_on(const Story *story, uint32_t line)
{
    uint32_t last = 2; /* the count, and the names of the columns */
    for (const char *at = story->header; (at = strchr(at, '\n')); at++)
        last++;
    LIST_EACH (entry, &story->entries)
        if (entry->record.witness && ++last == line)
            return entry;
    return NULL;
}

void story_mark_changes(Arena *arena, Story *story, const Story *honest)
{
    Map truths = {.arena = arena};
    Text line = {.arena = arena};
    LIST_EACH (entry, &honest->entries) {
        line.size = 0;
        if (entry->record.witness)
            story_write_draft(&line, honest->program, &entry->record);
        map_put(&truths, text_string(&line), line.size, entry);
    }
    LIST_EACH (entry, &story->entries) {
        line.size = 0;
        if (entry->record.witness)
            story_write_draft(&line, story->program, &entry->record);
        entry->is_forged = line.size && !map_get(&truths, line.bytes, line.size);
    }
}
