/* Text that grows in an arena. */
#pragma once

#include "base/list.h"

#include <string.h>

/* `(Text){.arena = arena}` is empty. */
typedef struct {
    Arena *arena;
    char *bytes;
    uint32_t size, capacity;
} Text;

void text_grow(Text *text, size_t extra);

/* Makes room for that many more bytes. */
static inline void text_reserve(Text *text, size_t extra)
{
    if (!text->bytes || text->size + extra >= text->capacity)
        text_grow(text, extra);
}

/* What is added must not lie in the text itself. */
static inline void text_append(Text *text, const char *bytes, size_t size)
{
    text_reserve(text, size);
    if (size)
        memcpy(text->bytes + text->size, bytes, size);
    text->size += (uint32_t)size;
    text->bytes[text->size] = '\0';
}

static inline void text_add(Text *text, const char *string)
{
    text_append(text, string, strlen(string));
}

void text_printf(Text *text, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* As `strsep`, with one separator. */
static inline char *text_cut(char **rest, char separator)
{
    char *first = *rest;
    *rest = first ? strchr(first, separator) : NULL;
    if (*rest)
        *(*rest)++ = '\0';
    return first;
}

/* The text so far, terminated. Valid until the text next changes. */
const char *text_string(const Text *text);
