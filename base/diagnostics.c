#include "base/diagnostics.h"

#include "base/text.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <unictype.h>
#include <unistr.h>

/* Of a longer line, only so many bytes on each side of the error are shown. */
enum { CONTEXT_BYTES = 200 };

enum { CHARACTER_BYTES = 4 };

void diagnose(Diagnostics *diagnostics, DiagnosticCode code, Span span, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vprintf(diagnostics->arena, format, arguments);
    va_end(arguments);
    LIST_PUSH(diagnostics->arena, &diagnostics->errors,
              (Diagnostic){.code = code, .span = span, .message = message});
}

void diagnose_note(Diagnostics *diagnostics, Span span, const char *format, ...)
{
    assert(diagnostics->errors.count > 0);
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vprintf(diagnostics->arena, format, arguments);
    va_end(arguments);
    LIST_PUSH(diagnostics->arena, &LIST_LAST(&diagnostics->errors).notes, (Note){span, message});
}

static int compare_errors(const void *left, const void *right)
{
    const Diagnostic *a = left;
    const Diagnostic *b = right;
    int order = strcmp(a->span.file ? a->span.file->path : "", b->span.file ? b->span.file->path : "");
    if (order)
        return order;
    if (a->span.start != b->span.start)
        return a->span.start < b->span.start ? -1 : 1;
    return a->code != b->code ? a->code - b->code : strcmp(a->message, b->message);
}

void diagnostics_sort(Diagnostics *diagnostics)
{
    Diagnostic *errors = diagnostics->errors.items;
    if (diagnostics->errors.count == 0)
        return;
    qsort(errors, diagnostics->errors.count, sizeof *errors, compare_errors);
    uint32_t kept = 1;
    for (uint32_t i = 1; i < diagnostics->errors.count; i++)
        if (compare_errors(&errors[kept - 1], &errors[i]) != 0)
            errors[kept++] = errors[i];
    diagnostics->errors.count = kept;
}

const char *printable_text(Arena *arena, const char *bytes, size_t size)
{
    Text text = {.arena = arena};
    for (size_t at = 0; at < size;) {
        ucs4_t character;
        at += (size_t)u8_mbtouc(&character, (const uint8_t *)bytes + at, size - at);
        uint8_t encoded[CHARACTER_BYTES];
        int length = u8_uctomb(
            encoded, uc_is_general_category(character, UC_CONTROL) && character != '\t' ? ' ' : character,
            sizeof encoded);
        text_append(&text, (const char *)encoded, (size_t)length);
    }
    return text_string(&text);
}

static bool continues_character(char byte)
{
    return (byte & 0xC0) == 0x80;
}

/* The start of the character that holds the byte at `at`. */
static uint32_t character_start(const char *text, uint32_t at)
{
    for (int steps = 1; steps < CHARACTER_BYTES && continues_character(text[at]); steps++)
        at--;
    return at;
}

static void print_source_line(Arena *arena, Span span, FILE *out)
{
    const char *text = span.file->text;
    Span line = span_line(span);
    if (span.start > line.start + CONTEXT_BYTES + CHARACTER_BYTES)
        line.start = character_start(text, span.start - CONTEXT_BYTES);
    if (line.end > span.start + CONTEXT_BYTES)
        line.end = character_start(text, span.start + CONTEXT_BYTES);

    uint32_t number = span_position(span).line;
    int margin = snprintf(NULL, 0, "%u", number);
    fprintf(out, "%*s |\n%u | %s\n%*s | ", margin, "", number,
            printable_text(arena, text + line.start, line.end - line.start), margin, "");
    uint32_t indent = span.start > line.start ? span.start - line.start : 0;
    for (const char *before = printable_text(arena, text + line.start, indent); *before; before++)
        if (!continues_character(*before))
            fputc(*before == '\t' ? '\t' : ' ', out);
    fputs("^\n", out);
}

static void print_message(Arena *arena, Span span, const char *label, const char *message, FILE *out)
{
    if (span.file) {
        Position position = span_position(span);
        fprintf(out, "%s:%u:%u", span.file->path, position.line, position.column);
    } else {
        fputs("nova", out);
    }
    fprintf(out, ": %s: %s\n", label, printable_text(arena, message, strlen(message)));
}

void diagnostics_print(Diagnostics *diagnostics, FILE *out)
{
    diagnostics_sort(diagnostics);
    Arena *scratch = arena_create();
    LIST_EACH (error, &diagnostics->errors) {
        print_message(scratch, error->span, arena_printf(scratch, "error[N%04u]", error->code),
                      error->message, out);
        if (error->span.file)
            print_source_line(scratch, error->span, out);
        LIST_EACH (note, &error->notes)
            print_message(scratch, note->span, "note", note->message, out);
        arena_clear(scratch);
    }
    arena_destroy(scratch);
}
