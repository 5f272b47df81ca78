/* Text that grows in an arena. */
#pragma once

#include "base/list.h"

/* `(Text){.arena = arena}` is empty. */
typedef struct {
    Arena *arena;
    char *bytes;
    uint32_t size, capacity;
} Text;

void text_append(Text *text, const char *bytes, size_t size);
void text_add(Text *text, const char *string);
void text_printf(Text *text, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* The text so far, terminated. Valid until the text next changes. */
const char *text_string(const Text *text);
