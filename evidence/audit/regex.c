/* Runs PCRE2 in an arena. */
#include "evidence/audit/regex.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

enum { MAX_STEPS = 100000, MESSAGE_BYTES = 256 };

struct Regex {
    pcre2_code *code;
    pcre2_match_context *limits;
    pcre2_match_data *match;
};

static void *allocate(PCRE2_SIZE size, void *arena)
{
    return ARENA_ARRAY(arena, max_align_t, size / sizeof(max_align_t) + 1);
}

static void release(void *block, void *arena)
{
    (void)block, (void)arena;
}

Regex *regex_compile(Arena *arena, const char *text, bool matches_whole, const char **error)
{
    pcre2_general_context *memory = pcre2_general_context_create(allocate, release, arena);
    const uint32_t options =
        PCRE2_UTF | PCRE2_MATCH_INVALID_UTF | (matches_whole ? PCRE2_ANCHORED | PCRE2_ENDANCHORED : 0);
    int cause = 0;
    PCRE2_SIZE offset = 0;
    const Regex regex = {pcre2_compile((PCRE2_SPTR)text, PCRE2_ZERO_TERMINATED, options, &cause, &offset,
                                       pcre2_compile_context_create(memory)),
                         pcre2_match_context_create(memory), pcre2_match_data_create(1, memory)};
    if (!regex.code) {
        PCRE2_UCHAR message[MESSAGE_BYTES];
        pcre2_get_error_message(cause, message, sizeof message);
        *error = arena_printf(arena, "'%s' is not a pattern: %s, at offset %zu", text, message, offset);
        return NULL;
    }
    pcre2_set_match_limit(regex.limits, MAX_STEPS);
    return ARENA_COPY(arena, Regex, &regex, 1);
}

RegexAnswer regex_match(Regex *regex, const char *subject)
{
    const int result = pcre2_match(regex->code, (PCRE2_SPTR)subject, PCRE2_ZERO_TERMINATED, 0, 0,
                                   regex->match, regex->limits);
    return result >= 0 ? REGEX_HIT : result == PCRE2_ERROR_NOMATCH ? REGEX_MISS : REGEX_TOO_SLOW;
}
