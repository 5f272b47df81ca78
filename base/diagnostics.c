#include "base/diagnostics.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

/* Of a longer line, only so many bytes on each side of the error are shown. */
enum { CONTEXT_BYTES = 200 };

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

static void print_place(Span span, FILE *out)
{
    if (!span.file) {
        fputs("nova: ", out);
        return;
    }
    Position position = span_position(span);
    fprintf(out, "%s:%u:%u: ", span.file->path, position.line, position.column);
}

static void print_source_line(Span span, FILE *out)
{
    const unsigned char *text = (const unsigned char *)span.file->text;
    Span line = span_line(span);
    if (span.start > line.start + CONTEXT_BYTES)
        line.start = span.start - CONTEXT_BYTES;
    if (line.end > span.start + CONTEXT_BYTES)
        line.end = span.start + CONTEXT_BYTES;

    uint32_t number = span_position(span).line;
    int margin = snprintf(NULL, 0, "%u", number);
    fprintf(out, "%*s |\n%u | ", margin, "", number);
    /* A control character must not reach the terminal. */
    for (uint32_t i = line.start; i < line.end; i++)
        fputc((text[i] < ' ' && text[i] != '\t') || text[i] == 0x7F ? ' ' : text[i], out);
    fprintf(out, "\n%*s | ", margin, "");
    for (uint32_t i = line.start; i < span.start; i++)
        if ((text[i] & 0xC0) != 0x80)
            fputc(text[i] == '\t' ? '\t' : ' ', out);
    fputs("^\n", out);
}

void diagnostics_print(Diagnostics *diagnostics, FILE *out)
{
    if (diagnostics->errors.count == 0)
        return;
    qsort(diagnostics->errors.items, diagnostics->errors.count, sizeof(Diagnostic), compare_errors);
    LIST_EACH (error, &diagnostics->errors) {
        if (error != diagnostics->errors.items && compare_errors(error - 1, error) == 0)
            continue;
        print_place(error->span, out);
        fprintf(out, "error[N%04u]: %s\n", error->code, error->message);
        if (error->span.file)
            print_source_line(error->span, out);
        LIST_EACH (note, &error->notes) {
            print_place(note->span, out);
            fprintf(out, "note: %s\n", note->message);
        }
    }
}
