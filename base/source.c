#include "base/source.h"

#include "base/text.h"

#include <string.h>

enum { BLOCK_BYTES = 64, EXCERPT_BYTES = 60 };

static bool continues_character(char byte)
{
    return ((unsigned char)byte & 0xC0) == 0x80;
}

static bool is_ascii(const char *bytes, uint32_t size)
{
    unsigned char all = 0;
    for (uint32_t i = 0; i < size; i++)
        all |= (unsigned char)bytes[i];
    return all < 0x80;
}

static uint32_t utf16_units(const char *bytes, uint32_t size)
{
    uint32_t units = 0;
    for (uint32_t i = 0; i < size; i++)
        if (!continues_character(bytes[i]))
            units += (unsigned char)bytes[i] >= 0xF0 ? 2 : 1;
    return units;
}

SourceFile *source_create(Arena *arena, const char *path, const char *text, uint32_t size)
{
    SourceFile *file = ARENA_NEW(arena, SourceFile);
    *file = (SourceFile){.path = path, .name = path, .text = text, .size = size};
    file->start = strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;

    LIST_PUSH(arena, &file->line_starts, file->start);
    for (uint32_t i = file->start; i < size; i++)
        if (text[i] == '\n' || (text[i] == '\r' && text[i + 1] != '\n'))
            LIST_PUSH(arena, &file->line_starts, i + 1);

    if (is_ascii(text, size))
        return file;
    file->units_before = ARENA_ARRAY(arena, uint32_t, size / BLOCK_BYTES + 1);
    for (size_t block = 0; block < size / BLOCK_BYTES; block++)
        file->units_before[block + 1] =
            file->units_before[block] + utf16_units(text + block * BLOCK_BYTES, BLOCK_BYTES);
    return file;
}

static uint32_t line_index(Span span)
{
    const uint32_t *starts = span.file->line_starts.items;
    uint32_t low = 0;
    for (uint32_t count = span.file->line_starts.count; count > 1; count -= count / 2)
        low += starts[low + count / 2] <= span.start ? count / 2 : 0;
    return low;
}

static uint32_t units_before(const SourceFile *file, uint32_t offset)
{
    if (!file->units_before)
        return offset;
    uint32_t rest = offset % BLOCK_BYTES;
    return file->units_before[offset / BLOCK_BYTES] + utf16_units(file->text + offset - rest, rest);
}

Position span_position(Span span)
{
    uint32_t line = line_index(span);
    uint32_t line_start = span.file->line_starts.items[line];
    uint32_t start = span.start > line_start ? span.start : line_start;
    return (Position){line + 1, units_before(span.file, start) - units_before(span.file, line_start) + 1};
}

Span span_line(Span span)
{
    const SourceFile *file = span.file;
    uint32_t index = line_index(span);
    Span line = {file, file->line_starts.items[index], file->size};
    if (index + 1 < file->line_starts.count)
        line.end = file->line_starts.items[index + 1];
    while (line.end > line.start && (file->text[line.end - 1] == '\n' || file->text[line.end - 1] == '\r'))
        line.end--;
    return line;
}

/* How many bytes of white space or of one comment start at `at`. */
static size_t blank_size(const char *at)
{
    if (at[0] == '/' && at[1] == '/')
        return strcspn(at, "\r\n");
    const char *close = at[0] == '/' && at[1] == '*' ? strstr(at + 2, "*/") : NULL;
    return close ? (size_t)(close + 2 - at) : strspn(at, " \t\r\n\f");
}

/* How many bytes of one quoted literal, or else of one character, start at `at`. */
static size_t solid_size(const char *at, const char *end)
{
    const char *next = at + 1;
    if (*at == '"' || *at == '\'') {
        while (next < end && *next != *at)
            next += *next == '\\' ? 2 : 1;
        return (size_t)((next < end ? next + 1 : end) - at);
    }
    while (next < end && continues_character(*next))
        next++;
    return (size_t)(next - at);
}

const char *span_excerpt(Arena *arena, Span span)
{
    Text text = {.arena = arena};
    const char *at = span.file->text + span.start;
    const char *const end = span.file->text + span.end;
    while (at < end && text.size <= EXCERPT_BYTES) {
        size_t blank = blank_size(at);
        size_t size = blank ? blank : solid_size(at, end);
        if (!blank)
            text_append(&text, at, size);
        else if (text.size && text.bytes[text.size - 1] != ' ')
            text_add(&text, " ");
        at += size;
    }
    if (text.size > EXCERPT_BYTES) {
        for (text.size = EXCERPT_BYTES; continues_character(text.bytes[text.size]);)
            text.size--;
        text_add(&text, "...");
    }
    return text_string(&text);
}
