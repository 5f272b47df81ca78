/* Names and source text, made safe for each kind of output. Each takes any bytes. */
#pragma once

#include "base/text.h"

/* UTF-8 on one line, with nothing that a terminal would obey. */
const char *quote_plain(Arena *arena, const char *text);

/* A code span, which is safe in a table's cell too. Nothing in it links, mentions or is taken for HTML. */
const char *quote_markdown(Arena *arena, const char *text);

/* A field that no spreadsheet takes for a formula. */
const char *quote_csv(Arena *arena, const char *text);
