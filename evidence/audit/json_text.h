/* Between Jansson's values and our text. */
#pragma once

#include "base/text.h"

#include <jansson.h>

/* A JSON string, whatever the bytes are: U+FFFD stands for those that are not UTF-8. */
json_t *json_of_text(Arena *scratch, const char *text);

/* Appends the value, and releases it. */
void json_append(Text *out, json_t *value, size_t flags);
