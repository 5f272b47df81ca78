/* The user's regular expressions: PCRE2, with a limit on the steps of each match. */
#pragma once

#include "base/arena.h"

#include <stdbool.h>

typedef struct Regex Regex;

typedef enum { REGEX_MISS, REGEX_HIT, REGEX_TOO_SLOW } RegexAnswer;

/* It lives in the arena. Null, with the cause and its offset in `error`, if the text is no pattern. */
Regex *regex_compile(Arena *arena, const char *text, bool matches_whole, const char **error);

RegexAnswer regex_match(Regex *regex, const char *subject);
