#include "base/text.h"

#include "base/format.h"

enum { USUAL_BYTES = 64 };

void text_grow(Text *text, size_t extra)
{
    const size_t wanted = text->size + extra + 1;
    size_t grown = 2 * (size_t)text->capacity + USUAL_BYTES;
    if (grown < wanted || grown > UINT32_MAX)
        grown = wanted;
    if (grown > UINT32_MAX)
        out_of_memory();
    text->bytes = arena_grow(text->arena, text->bytes, text->capacity, grown);
    text->bytes[text->size] = '\0';
    text->capacity = (uint32_t)grown;
}

void text_printf(Text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_reserve(text, USUAL_BYTES / 2);
    const size_t room = text->capacity - text->size;
    const size_t size = format_into(text->bytes + text->size, room, format, arguments);
    if (size >= room) {
        text_reserve(text, size);
        format_into(text->bytes + text->size, size + 1, format, arguments);
    }
    text->size += (uint32_t)size;
    va_end(arguments);
}

const char *text_string(const Text *text)
{
    return text->size ? text->bytes : "";
}
