/* From Jansson's values to our text. */
#pragma once

#include "base/text.h"

#include <jansson.h>

/* Appends the value, and releases it. */
void json_append(Text *out, json_t *value, size_t flags);
