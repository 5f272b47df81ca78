/* Writes records. The passes write with it, and the checker writes again with it and compares. */
#include "evidence/record/record.h"

#include "evidence/record/reason.h"

#include <ctype.h>
#include <sha2.h>
#include <stdlib.h>
#include <string.h>
#include <unistr.h>

enum { STEM_DIGITS = 16, COPY_DIGITS = 8 };

#define X(name, text) text,
const char *const column_names[COLUMN_COUNT] = {RECORD_COLUMNS(X)};
#undef X

static const Site *site_of(const MirProgram *program, const Record *record)
{
    return record->value.n ? mir_inst(mir_function(program, record->function), record->value)->site : NULL;
}

Span loop_span(const MirFunction *function, BlockId header)
{
    return mir_inst(function, mir_block_end(function, header))->span;
}

static Span record_span(const MirFunction *function, const Record *record)
{
    if (record->value.n)
        return mir_inst(function, record->value)->span;
    if (record->witness->kind == STEP_ELEMENT)
        return mir_inst(function, record->witness->value)->span;
    return record->witness->kind == STEP_INVARIANT ? loop_span(function, record->witness->block)
                                                   : function->span;
}

/* `Stack<u8>.push` is `Stack.push`. */
static void add_generic_name(Text *out, const char *instance)
{
    uint32_t depth = 0;
    for (const char *at = instance; *at; at++) {
        depth += *at == '<';
        if (!depth)
            text_append(out, at, 1);
        else if (*at == '>' && at[-1] != '-')
            depth--;
    }
}

static uint32_t *counter(Map *counters, const Text *key)
{
    uint32_t *count = map_get(counters, key->bytes, key->size);
    if (!count) {
        count = ARENA_NEW(counters->arena, uint32_t);
        map_put(counters, key->bytes, key->size, count);
    }
    return count;
}

const char *record_site_id(Map *ordinals, const MirProgram *program, const Record *record)
{
    const MirFunction *function = mir_function(program, record->function);
    const Site *site = site_of(program, record);
    Text key = {.arena = ordinals->arena};
    add_generic_name(&key, site && site->origin ? site->origin : function->name);
    /* A loop's excerpt runs on into its body, and an edit there does not make it another loop. */
    const char *expression = site ? site->expression : step_text(record->witness->kind);
    text_printf(&key, "\t%s\t%s", site ? site_kind_infos[site->kind].text : LEMMA_KIND,
                site && site->kind == SITE_LOOP ? "" : expression);
    char stem[SHA256_DIGEST_STRING_LENGTH];
    SHA256Data((const uint8_t *)key.bytes, key.size, stem);
    uint32_t *places = counter(ordinals, &key);

    const Span span = record_span(function, record);
    key.size = 0;
    text_printf(&key, "%.*s %u %u %s", STEM_DIGITS, stem, span.start, span.end,
                span.file ? span.file->name : "");
    uint32_t *place = counter(ordinals, &key);
    if (!*place)
        *place = ++*places;

    key.size = 0;
    text_printf(&key, "%.*s\t%u\t%s\t%s\t", STEM_DIGITS, stem, *place, function->name,
                site && site->inline_path ? site->inline_path : "");
    text_printf(&key, "%u", (*counter(ordinals, &key))++);
    char copy[SHA256_DIGEST_STRING_LENGTH];
    SHA256Data((const uint8_t *)key.bytes, key.size, copy);
    return arena_printf(ordinals->arena, "%.*s-%u-%.*s", STEM_DIGITS, stem, *place, COPY_DIGITS, copy);
}

size_t site_id_parent(const char *id)
{
    const char *last = strrchr(id, '-');
    return last ? (size_t)(last - id) : strlen(id);
}

Pass record_pass(const MirProgram *program, const Record *record)
{
    const Site *site = site_of(program, record);
    return site ? site_kind_infos[site->kind].pass : step_pass(record->witness->kind);
}

Decision record_decision(const MirProgram *program, const Record *record)
{
    return record->rule ? record->rule->decision : site_kind_infos[site_of(program, record)->kind].fallback;
}

void record_write_cell(Text *out, const char *text)
{
    for (const char *end = text + strlen(text); text < end;) {
        const unsigned char byte = (unsigned char)*text;
        const int size = u8_mblen((const uint8_t *)text, (size_t)(end - text));
        if (byte == '\\')
            text_add(out, "\\\\");
        else if (size <= 0 || byte < ' ' || byte == 0x7f)
            text_printf(out, "\\x%02x", byte);
        else
            text_append(out, text, (size_t)size);
        text += size > 0 ? size : 1;
    }
}

void record_write(Text *out, Arena *scratch, const Subject *subject, const Record *record)
{
    const MirFunction *function = mir_function(subject->program, record->function);
    const Site *site = site_of(subject->program, record);
    const Span span = record_span(function, record);
    const Position at = span.file ? span_position(span) : (Position){0};

    text_printf(out, "%s\t", record->site);
    record_write_cell(out, span.file ? span.file->name : "-");
    text_printf(out, "\t%u\t%u\t", at.line, at.column);
    record_write_cell(out, function->name);
    if (site)
        text_printf(out, "\t%s\t%s\t%s", pass_infos[site_kind_infos[site->kind].pass].text,
                    site_kind_infos[site->kind].text,
                    decision_texts[record_decision(subject->program, record)]);
    else
        text_printf(out, "\tany\t" LEMMA_KIND "\t%s",
                    step_text(record->witness->kind == STEP_EXIT_WITH ? STEP_EXIT : record->witness->kind));
    text_printf(out, "\t%s\t", record->rule ? record->rule->id : NO_RULE);

    const Reason reason = reason_render(scratch, subject, record);
    LIST_EACH (part, &reason) {
        text_add(out, part == reason.items ? "" : "; ");
        record_write_cell(out, *part);
    }
    text_add(out, "\t");
    witness_print(out, record->witness);
    text_add(out, "\n");
}

void record_read_cell(char *cell)
{
    char *out = cell;
    while (*cell) {
        char byte = *cell++;
        if (byte == '\\' && cell[0] == 'x' && isxdigit((unsigned char)cell[1]) &&
            isxdigit((unsigned char)cell[2])) {
            byte = (char)strtoul((const char[]){cell[1], cell[2], '\0'}, NULL, 16);
            cell += 3;
        } else if (byte == '\\' && cell[0] == '\\') {
            cell++;
        }
        *out++ = byte;
    }
    *out = '\0';
}
