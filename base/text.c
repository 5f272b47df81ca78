#include "base/text.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

static void make_room(Text *text, size_t extra)
{
    text->bytes = list_reserve(text->arena, text->bytes, &text->capacity, text->size + extra + 1, 1);
}

void text_append(Text *text, const char *bytes, size_t size)
{
    make_room(text, size);
    if (size)
        memcpy(text->bytes + text->size, bytes, size);
    text->size += (uint32_t)size;
    text->bytes[text->size] = '\0';
}

void text_add(Text *text, const char *string)
{
    text_append(text, string, strlen(string));
}

void text_printf(Text *text, const char *format, ...)
{
    /* The first try nearly always fits. */
    for (size_t room = 64;;) {
        make_room(text, room);
        va_list arguments;
        va_start(arguments, format);
        int size = vsnprintf(text->bytes + text->size, text->capacity - text->size, format, arguments);
        va_end(arguments);
        assert(size >= 0);
        if ((size_t)size < text->capacity - text->size) {
            text->size += (uint32_t)size;
            return;
        }
        room = (size_t)size;
    }
}

const char *text_string(const Text *text)
{
    return text->size ? text->bytes : "";
}
