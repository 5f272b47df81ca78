/* Writes records. The passes write with it, and the checker writes again with it and compares. */
#include "evidence/record/record.h"

#include "evidence/record/reason.h"

#include <ctype.h>

#include <stdlib.h>
#include <string.h>
#include <unistr.h>

#define X(name, text) text,
const char *const column_names[COLUMN_COUNT] = {RECORD_COLUMNS(X)};
#undef X

const Site *record_site(const MirProgram *program, const Record *record)
{
    return record->value.n ? mir_inst(mir_function(program, record->function), record->value)->site : NULL;
}

Span loop_span(const MirFunction *function, BlockId header)
{
    return mir_inst(function, mir_block_end(function, header))->span;
}

Span record_span(const MirFunction *function, const Record *record)
{
    if (record->value.n)
        return mir_inst(function, record->value)->span;
    if (record->witness->kind == STEP_ELEMENT)
        return mir_inst(function, record->witness->value)->span;
    return record->witness->kind == STEP_INVARIANT ? loop_span(function, record->witness->block)
                                                   : function->span;
}

Pass record_pass(const MirProgram *program, const Record *record)
{
    const Site *site = record_site(program, record);
    return site ? site_kind_infos[site->kind].pass : step_pass(record->witness->kind);
}

Decision record_decision(const MirProgram *program, const Record *record)
{
    return record->rule ? record->rule->decision
                        : site_kind_infos[record_site(program, record)->kind].fallback;
}

void record_write_cell(Text *out, const char *text)
{
    for (;;) {
        const char *plain = text;
        while (*text >= ' ' && *text <= '~' && *text != '\\')
            text++;
        text_append(out, plain, (size_t)(text - plain));
        const unsigned char byte = (unsigned char)*text;
        if (!byte)
            return;
        const int size = u8_strmblen((const uint8_t *)text);
        if (byte == '\\')
            text_add(out, "\\\\");
        else if (size <= 1)
            text_printf(out, "\\x%02x", byte);
        else
            text_append(out, text, (size_t)size);
        text += size > 0 ? size : 1;
    }
}

void record_write(Text *out, Arena *scratch, const Subject *subject, const Record *record)
{
    const MirFunction *function = mir_function(subject->program, record->function);
    const Site *site = record_site(subject->program, record);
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
