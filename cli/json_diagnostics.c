#include "cli/json_diagnostics.h"

#include <jansson.h>
#include <string.h>

enum { FORMAT_VERSION = 1 };

/* A path, or a message that quotes the source, may hold any bytes, and JSON may not. */
static json_t *text_json(Arena *arena, const char *text)
{
    json_t *exact = json_string(text);
    return exact ? exact : json_string(printable_text(arena, text, strlen(text)));
}

static json_t *add_message(Arena *arena, json_t *object, Span span, const char *message)
{
    json_object_set_new(object, "message", text_json(arena, message));
    if (span.file) {
        Position start = span_position(span);
        Position end = span_position((Span){span.file, span.end, span.end});
        json_object_update_new(object,
                               json_pack("{so si si si si}", "file", text_json(arena, span.file->path),
                                         "line", start.line, "column", start.column, "endLine", end.line,
                                         "endColumn", end.column));
    }
    return object;
}

static json_t *error_json(Arena *arena, const Diagnostic *error)
{
    json_t *object = json_pack("{so}", "code", json_sprintf("N%04u", error->code));
    add_message(arena, object, error->span, error->message);
    json_t *notes = json_array();
    LIST_EACH (note, &error->notes)
        json_array_append_new(notes, add_message(arena, json_object(), note->span, note->message));
    json_object_set_new(object, "notes", notes);
    return object;
}

void diagnostics_print_json(Diagnostics *diagnostics, FILE *out)
{
    diagnostics_sort(diagnostics);
    json_t *errors = json_array();
    LIST_EACH (error, &diagnostics->errors)
        json_array_append_new(errors, error_json(diagnostics->arena, error));
    json_t *document = json_pack("{si so}", "version", FORMAT_VERSION, "diagnostics", errors);
    json_dumpf(document, out, JSON_INDENT(2));
    fputc('\n', out);
    json_decref(document);
}
