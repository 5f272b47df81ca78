/* Writes a diff as text, Markdown or JSON. */
#include "evidence/audit/diff.h"
#include "evidence/audit/json_text.h"
#include "evidence/audit/quote.h"

#include <string.h>

/* As the reason of a kept check has them, round its goal. */
#define UNPROVED_PREFIX "cannot prove "
#define EXHAUSTED_SUFFIX " within the prover's budget"

/* A pull request's comment holds 65,536 characters. */
enum { MARKDOWN_MAX_BYTES = 60000 };

static const char *const change_texts[CHANGE_KIND_COUNT] = {[CHANGE_LOST] = "lost",
                                                            [CHANGE_GAINED] = "gained",
                                                            [CHANGE_ADDED] = "added",
                                                            [CHANGE_DELETED] = "deleted"};

/* The text up to the first `end`, or all of it. */
static const char *up_to(Arena *arena, const char *text, const char *end)
{
    const char *found = strstr(text, end);
    return found ? arena_string(arena, text, (size_t)(found - text)) : text;
}

/* What the old decision stood on. Of a check, that is the demand that now fails, or else all its demands. */
static const char *lost_fact(Arena *arena, const Change *loss)
{
    const char *was = loss->before->cells[COLUMN_REASON];
    const char *now = loss->after->cells[COLUMN_REASON];
    if (!loss->after->is_check)
        return was;
    if (strncmp(now, UNPROVED_PREFIX, strlen(UNPROVED_PREFIX)) == 0)
        return up_to(arena, up_to(arena, now + strlen(UNPROVED_PREFIX), "; "), EXHAUSTED_SUFFIX);
    return up_to(arena, was, " by ");
}

static const char *position_of(Arena *arena, const StoredRecord *record)
{
    return arena_printf(arena, "%s:%u:%u", record->cells[COLUMN_FILE], record->line, record->column);
}

static const char *function_of(Arena *arena, const StoredRecord *record)
{
    const char *holder = record->cells[COLUMN_FUNCTION];
    return strcmp(record->origin, holder) == 0
               ? holder
               : arena_printf(arena, "%s (inlined in %s)", record->origin, holder);
}

static const char *decisions_of(Arena *arena, const Change *change)
{
    if (!change->before || !change->after)
        return change_record(change)->cells[COLUMN_DECISION];
    return arena_printf(arena, "%s -> %s", change->before->cells[COLUMN_DECISION],
                        change->after->cells[COLUMN_DECISION]);
}

const char *record_headline(Arena *arena, const StoredRecord *record, const char *label)
{
    return quote_plain(arena, arena_printf(arena, "%s: %s: %s in %s%s", position_of(arena, record), label,
                                           record->cells[COLUMN_KIND], function_of(arena, record),
                                           record->loop_depth ? ", in a loop" : ""));
}

void change_print(Arena *scratch, const Change *change, FILE *out)
{
    fprintf(out, "%s: %s", record_headline(scratch, change_record(change), change_texts[change->kind]),
            quote_plain(scratch, decisions_of(scratch, change)));
    if (change->instances.count > 1)
        fprintf(out, ", in %u instances", change->instances.count);
    fputc('\n', out);
    if (change->kind == CHANGE_LOST) {
        const char *fact = lost_fact(scratch, change);
        const char *was = change->before->cells[COLUMN_REASON];
        fprintf(out, "    lost fact: %s\n", quote_plain(scratch, fact));
        if (fact != was)
            fprintf(out, "    was: %s\n", quote_plain(scratch, was));
    }
    if (change->after)
        fprintf(out, "    now: %s\n", quote_plain(scratch, change->after->cells[COLUMN_REASON]));
}

static void print_counts(const Diff *diff, FILE *out)
{
    for (ChangeKind kind = 0; kind < CHANGE_KIND_COUNT; kind++)
        fprintf(out, "%u %s%s", diff->counts[kind], change_texts[kind],
                kind + 1 < CHANGE_KIND_COUNT ? ", " : "\n");
}

static void print_text(Arena *scratch, const Diff *diff, FILE *out)
{
    LIST_EACH (change, &diff->changes) {
        change_print(scratch, change, out);
        arena_clear(scratch);
    }
    if (diff->changes.count)
        print_counts(diff, out);
}

static void add_markdown_row(Text *row, const Change *change)
{
    Arena *arena = row->arena;
    const StoredRecord *record = change_record(change);
    text_printf(row, "| %s | %s%s | %s | %s |", quote_markdown(arena, position_of(arena, record)),
                quote_markdown(arena, function_of(arena, record)), record->loop_depth ? ", in a loop" : "",
                quote_markdown(arena, record->cells[COLUMN_KIND]),
                quote_markdown(arena, decisions_of(arena, change)));
    if (change->kind == CHANGE_LOST)
        text_printf(row, " %s | %s |", quote_markdown(arena, lost_fact(arena, change)),
                    quote_markdown(arena, change->before->cells[COLUMN_REASON]));
    text_printf(row, " %s |\n", quote_markdown(arena, record->cells[COLUMN_REASON]));
}

static void print_markdown(Arena *scratch, const Diff *diff, FILE *out)
{
    fputs("### Decisions: ", out);
    print_counts(diff, out);
    size_t size = 0;
    for (uint32_t i = 0; i < diff->changes.count; i++) {
        const Change *change = &diff->changes.items[i];
        const bool is_loss = change->kind == CHANGE_LOST;
        Text rows = {.arena = scratch};
        if (i == 0 || change[-1].kind != change->kind)
            text_printf(
                &rows,
                "\n#### Sites %s\n\n| Where | Function | Kind | Decision |%s\n|---|---|---|---|---|%s\n",
                change_texts[change->kind], is_loss ? " Lost fact | Was | Now |" : " Reason |",
                is_loss ? "---|---|" : "");
        add_markdown_row(&rows, change);
        size += rows.size;
        if (size > MARKDOWN_MAX_BYTES) {
            fprintf(out, "\n%u more are left out; the text and JSON formats have all.\n",
                    diff->changes.count - i);
            return;
        }
        fputs(text_string(&rows), out);
        arena_clear(scratch);
    }
}

static json_t *record_json(Arena *arena, const StoredRecord *record)
{
    static const Column texts[] = {COLUMN_FILE, COLUMN_FUNCTION, COLUMN_DECISION, COLUMN_RULE, COLUMN_REASON};
    if (!record)
        return json_null();
    json_t *object = json_object();
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        json_object_set_new(object, column_names[texts[i]], json_of_text(arena, record->cells[texts[i]]));
    json_object_set_new(object, "line", json_integer(record->line));
    json_object_set_new(object, "column", json_integer(record->column));
    json_object_set_new(object, "origin", json_of_text(arena, record->origin));
    json_object_set_new(object, "loop_depth", json_integer(record->loop_depth));
    return object;
}

static json_t *change_json(Arena *arena, const Change *change)
{
    const StoredRecord *record = change_record(change);
    return json_pack("{ss so so so so* so so}", "change", change_texts[change->kind], "site",
                     json_of_text(arena, change->site), "pass",
                     json_of_text(arena, record->cells[COLUMN_PASS]), "kind",
                     json_of_text(arena, record->cells[COLUMN_KIND]), "lost_fact",
                     change->kind == CHANGE_LOST ? json_of_text(arena, lost_fact(arena, change)) : NULL,
                     "old", record_json(arena, change->before), "new", record_json(arena, change->after));
}

/* A change at a time, so that memory does not grow with their number. */
static void print_json(Arena *scratch, const Diff *diff, FILE *out)
{
    fputs("{\"format\": 1", out);
    for (ChangeKind kind = 0; kind < CHANGE_KIND_COUNT; kind++)
        fprintf(out, ", \"%s\": %u", change_texts[kind], diff->counts[kind]);
    fputs(", \"changes\": [", out);
    LIST_EACH (change, &diff->changes) {
        json_t *object = change_json(scratch, change);
        fputs(change == diff->changes.items ? "\n" : ",\n", out);
        Text line = {.arena = scratch};
        json_append(&line, object, 0);
        fputs(text_string(&line), out);
        arena_clear(scratch);
    }
    fputs("\n]}\n", out);
}

void diff_print(const Diff *diff, DiffFormat format, FILE *out)
{
    Arena *scratch = arena_create();
    switch (format) {
    case DIFF_TEXT: print_text(scratch, diff, out); break;
    case DIFF_MARKDOWN: print_markdown(scratch, diff, out); break;
    case DIFF_JSON: print_json(scratch, diff, out); break;
    }
    arena_destroy(scratch);
}
