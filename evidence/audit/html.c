/* Writes the page. All that comes from evidence or sources is JSON in which `<` is escaped, and the script
 * puts it on the page as text alone. `page/model.js` reads these arrays. */
#include "evidence/audit/html.h"

#include "base/embed.h"
#include "evidence/audit/narrate.h"

#include <string.h>
#include <unistr.h>

EMBED(page_style, "evidence/audit/page/style.css");
EMBED(page_body, "evidence/audit/page/body.html");
EMBED(page_model, "evidence/audit/page/model.js");
EMBED(page_panes, "evidence/audit/page/panes.js");
EMBED(page_detail, "evidence/audit/page/detail.js");
EMBED(page_overview, "evidence/audit/page/overview.js");
EMBED(page_main, "evidence/audit/page/main.js");

/* Strings that are numbered in order of first use, and written once. */
typedef struct {
    Map numbers;
    LIST(const char *) texts;
} Numbering;

typedef struct {
    LIST(const char *) proofs; /* as JSON */
    LIST(uint32_t) users;      /* of a lemma: the records that cite it */
} Proved;

struct Page {
    Arena *arena;
    const Evidence *evidence;
    Numbering words, files;
    Map first_lemmas; /* by the name of their function */
    Proved *proved;   /* beside the records */
};

static uint32_t number_of(Numbering *numbering, const char *text)
{
    const size_t size = strlen(text);
    const uint32_t *number = map_get(&numbering->numbers, text, size);
    if (!number) {
        Arena *arena = numbering->numbers.arena;
        number = ARENA_COPY(arena, uint32_t, &numbering->texts.count, 1);
        map_put(&numbering->numbers, text, size, number);
        LIST_PUSH(arena, &numbering->texts, map_intern(&numbering->numbers, text, size));
    }
    return *number;
}

static void add_escape(Text *out, uint16_t unit)
{
    static const char hex[] = "0123456789abcdef";
    const char escape[] = {'\\',          'u', hex[unit >> 12], hex[unit >> 8 & 15], hex[unit >> 4 & 15],
                           hex[unit & 15]};
    text_append(out, escape, sizeof escape);
}

/* Jansson cannot escape `<`, which could end the script that holds the string. Browsers read ASCII faster. */
static void quote_bytes(Text *out, const char *text, size_t size)
{
    text_add(out, "\"");
    const char *run = text;
    for (const char *end = text + size; text < end;) {
        if (*text >= ' ' && *text <= '~' && *text != '"' && *text != '\\' && *text != '<') {
            text++;
            continue;
        }
        text_append(out, run, (size_t)(text - run));
        ucs4_t character;
        run = text += u8_mbtouc(&character, (const uint8_t *)text, (size_t)(end - text));
        uint16_t units[2];
        const int count = u16_uctomb(units, character, COUNT_OF(units));
        for (int i = 0; i < count; i++)
            add_escape(out, units[i]);
    }
    text_append(out, run, (size_t)(text - run));
    text_add(out, "\"");
}

/* A comma, unless this is the first item of its array. */
static void separate(Text *out)
{
    if (out->size && out->bytes[out->size - 1] != '[' && out->bytes[out->size - 1] != ':')
        text_add(out, ",");
}

static void add_string(Text *out, const char *text)
{
    separate(out);
    quote_bytes(out, text, strlen(text));
}

static void add_raw(Text *out, const char *json)
{
    separate(out);
    text_add(out, json);
}

static void add_pair(Text *out, const char *key, const char *value)
{
    add_raw(out, "[");
    add_string(out, key);
    add_string(out, value);
    text_add(out, "]");
}

Page *page_create(Arena *arena, const Evidence *evidence)
{
    Page *page = ARENA_NEW(arena, Page);
    *page = (Page){.arena = arena,
                   .evidence = evidence,
                   .words = {.numbers = {.arena = arena}},
                   .files = {.numbers = {.arena = arena}},
                   .first_lemmas = {.arena = arena},
                   .proved = ARENA_ARRAY(arena, Proved, evidence->records.count)};
    LIST_EACH (record, &evidence->records) {
        const char *function = record->cells[COLUMN_FUNCTION];
        if (record->is_lemma && !map_get(&page->first_lemmas, function, strlen(function)))
            map_put(&page->first_lemmas, function, strlen(function), record);
    }
    return page;
}

/* The index of the lemma's record, which learns of its user; or -1 if the row cites none. */
static int64_t link_lemma(Page *page, const SeenProof *proof, const ProofRow *row, uint32_t user)
{
    if (!row->lemma_owner.n)
        return -1;
    const char *owner = mir_function(proof->subject->program, row->lemma_owner)->name;
    const StoredRecord *first = map_get(&page->first_lemmas, owner, strlen(owner));
    const int64_t index = first ? first - page->evidence->records.items + row->lemma : -1;
    if (index < 0 || index >= page->evidence->records.count)
        return -1;
    Proved *lemma = &page->proved[index];
    if (index != user && (!lemma->users.count || LIST_LAST(&lemma->users) != user))
        LIST_PUSH(page->arena, &lemma->users, user);
    return index;
}

void page_add_proof(void *context, Arena *scratch, const SeenProof *proof)
{
    Page *page = context;
    const uint32_t index = proof->line - page->evidence->records.items[0].evidence_line;
    if (index >= page->evidence->records.count)
        return;
    const ProofRows rows = narrate_proof(scratch, proof);
    Text json = {.arena = scratch};
    text_add(&json, "[");
    LIST_EACH (row, &rows) {
        add_raw(&json, "[");
        const uint32_t fact = number_of(&page->words, row->fact);
        text_printf(&json, "%u,%u,%u,%u", row->depth, row->number, fact, number_of(&page->words, row->why));
        const int64_t lemma = link_lemma(page, proof, row, index);
        if (row->place.file || lemma >= 0) {
            const Position at = row->place.file ? span_position(row->place) : (Position){0};
            text_printf(&json, ",%u,%u,%u,%s",
                        row->place.file ? number_of(&page->files, row->place.file->name) : 0, at.line,
                        at.column, wide_text(lemma).digits);
        }
        text_add(&json, "]");
    }
    text_add(&json, "]");
    LIST_PUSH(page->arena, &page->proved[index].proofs, arena_string(page->arena, json.bytes, json.size));
}

static void write_heading(Text *out, const AuditReport *report)
{
    const Evidence *evidence = report->evidence;
    const CheckTotals *totals = &report->totals;
    text_printf(out, "{\"verified\":%s,\"verdict\":", report->replay.plan ? "true" : "false");
    add_string(out, report->replay.verdict);
    text_add(out, ",\"title\":");
    add_string(out, report->title);
    text_printf(out, ",\"totals\":{\"checks\":%u,\"removed\":%u,\"kept\":%u,\"keptInLoops\":%u},\"build\":[",
                totals->checks, totals->removed, totals->kept, totals->kept_in_loops);
    add_pair(out, "compiler", evidence->compiler);
    add_pair(out, "options", evidence->options);
    add_pair(out, "rules", evidence->rules_digest);
    add_pair(out, "MIR", evidence->mir_digest);
    text_add(out, "],\"trusted\":[");
    for (const char *const *part = trusted_parts; *part; part++)
        add_string(out, *part);
    text_add(out, "]");
}

static void write_assumptions(Text *out, Page *page)
{
    text_add(out, ",\n\"assumptions\":[");
    LIST_EACH (assumption, &page->evidence->assumptions) {
        add_raw(out, "[");
        add_string(out, assumption->kind);
        text_printf(out, ",%u,%u,%u", number_of(&page->files, assumption->file), assumption->line,
                    assumption->column);
        add_string(out, assumption->what);
        text_add(out, "]");
    }
    text_add(out, "]");
}

/* A rule's text comes from the tables that the gate used, so unverified evidence shows its id alone. */
static void write_rules(Text *out, const Plan *plan)
{
    text_add(out, ",\n\"rules\":[");
    for (SiteKind kind = 0; plan && kind < SITE_KIND_COUNT; kind++)
        LIST_EACH (rule, &plan_subject(plan)->rules->by_kind[kind])
            add_pair(out, (*rule)->id, (*rule)->text);
    text_add(out, "]");
}

static void write_outcomes(Text *out, const AuditReport *report)
{
    static const char *const tones[] = {[TONE_WON] = "won",
                                        [TONE_EASED] = "eased",
                                        [TONE_KEPT] = "kept",
                                        [TONE_PLAIN] = "plain",
                                        [TONE_LEMMA] = "lemma"};
    text_add(out, ",\n\"outcomes\":[");
    LIST_EACH (share, &report->shares) {
        add_raw(out, "[");
        add_string(out, share->example->cells[COLUMN_PASS]);
        add_string(out, share->example->cells[COLUMN_KIND]);
        add_string(out, share->example->cells[COLUMN_DECISION]);
        text_printf(out, ",\"%s\",%u]", tones[record_tone(share->example)], share->sites);
    }
    text_add(out, "]");
}

static void write_records(Text *out, Page *page, const AuditReport *report)
{
    static const Column worded[] = {COLUMN_FUNCTION, COLUMN_RULE, COLUMN_REASON};
    text_add(out, ",\n\"records\":[");
    LIST_EACH (record, &page->evidence->records) {
        const Position end = report_end(report, record);
        add_raw(out, "[");
        text_printf(out, "%u,%u,%u,%u,%u,%u,%u", report->share_of[report_index(report, record)],
                    number_of(&page->files, record->cells[COLUMN_FILE]), record->line, record->column,
                    end.line, end.column, record->loop_depth);
        for (size_t i = 0; i < COUNT_OF(worded); i++)
            text_printf(out, ",%u", number_of(&page->words, record->cells[worded[i]]));
        const Inst *inst = report->insts[report_index(report, record)];
        if (inst)
            text_printf(out, ",%u", number_of(&page->words, inst->site->expression));
        text_add(out, "]");
    }
    text_add(out, "]");
}

static void write_sites(Text *out, const AuditReport *report)
{
    text_add(out, ",\n\"sites\":[");
    LIST_EACH (site, &report->sites) {
        add_raw(out, "[");
        LIST_EACH (instance, &site->instances)
            add_raw(out, wide_text(report_index(report, *instance)).digits);
        text_add(out, "]");
    }
    LIST_EACH (record, &report->evidence->records)
        if (record->is_lemma) {
            separate(out);
            text_printf(out, "[%u]", report_index(report, record));
        }
    text_add(out, "]");
}

/* A line for each record. */
static void write_details(Text *out, Page *page, bool is_verified)
{
    for (uint32_t i = 0; i < page->evidence->records.count; i++) {
        const StoredRecord *record = &page->evidence->records.items[i];
        const Proved *proved = is_verified ? &page->proved[i] : &(const Proved){0};
        text_add(out, "[");
        add_string(out, record->cells[COLUMN_SITE]);
        add_string(out, record->cells[COLUMN_WITNESS]);
        add_raw(out, "[");
        LIST_EACH (proof, &proved->proofs)
            add_raw(out, *proof);
        text_add(out, "],[");
        LIST_EACH (user, &proved->users)
            add_raw(out, wide_text(*user).digits);
        text_add(out, "]]\n");
    }
}

static void write_lines(Text *out, const SourceFile *file)
{
    text_add(out, ",\"lines\":[");
    LIST_EACH (start, &file->line_starts) {
        const Span line = span_line((Span){file, *start, *start});
        separate(out);
        quote_bytes(out, file->text + line.start, line.end - line.start);
    }
    text_add(out, "]");
}

/* Records tell their file by its name. If two sources have one name, neither text is shown. */
static void write_files(Text *out, Page *page, const AuditReport *report)
{
    const Replay *replay = &report->replay;
    LIST_EACH (source, &replay->sources)
        number_of(&page->files, source->stored->name);
    const FoundSource **found = ARENA_ARRAY(page->arena, const FoundSource *, page->files.texts.count);
    const SourceFile **shown = ARENA_ARRAY(page->arena, const SourceFile *, page->files.texts.count);
    LIST_EACH (source, &replay->sources) {
        const uint32_t number = number_of(&page->files, source->stored->name);
        shown[number] = found[number] ? NULL : source->file;
        found[number] = source;
    }
    for (uint32_t i = 0; i < report->evidence->records.count; i++) {
        const SourceFile *file = report->insts[i] ? report->insts[i]->span.file : NULL;
        if (file && file->is_library)
            shown[number_of(&page->files, file->name)] = file;
    }

    text_add(out, ",\n\"files\":[");
    for (uint32_t i = 0; i < page->files.texts.count; i++) {
        add_raw(out, "{\"name\":");
        add_string(out, page->files.texts.items[i]);
        if (found[i]) {
            text_printf(out, ",\"state\":\"%s\",\"digest\":", source_state_texts[found[i]->state]);
            add_string(out, found[i]->stored->digest);
        }
        if (shown[i])
            write_lines(out, shown[i]);
        text_add(out, "}");
    }
    text_add(out, "]");
}

void page_write(Text *out, Page *page, const AuditReport *report)
{
    text_printf(out,
                "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
                "<meta http-equiv=\"Content-Security-Policy\" "
                "content=\"default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
                "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                "<title>nova audit</title>\n<style>\n%s</style>\n%s"
                "<script type=\"application/json\" id=\"data\">",
                page_style, page_body);
    write_heading(out, report);
    write_assumptions(out, page);
    write_rules(out, report->replay.plan);
    write_outcomes(out, report);
    write_records(out, page, report);
    write_sites(out, report);
    write_files(out, page, report);
    text_add(out, ",\n\"words\":[");
    LIST_EACH (word, &page->words.texts)
        add_string(out, *word);
    text_add(out, "]}</script>\n<script type=\"text/plain\" id=\"details\">");
    write_details(out, page, report->replay.plan);
    text_printf(out, "</script>\n<script>\n\"use strict\";\n%s\n%s\n%s\n%s\n%s</script>\n</html>\n",
                page_model, page_panes, page_detail, page_overview, page_main);
}
