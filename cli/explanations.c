#include "cli/explanations.h"

#include "base/embed.h"

#include <stdio.h>
#include <string.h>

EMBED(diagnostics_manual, "docs/diagnostics.md");

#define SECTION_OPENING "\n### "

enum { CODE_DIGITS = 4 };

/* What follows `### ` in the heading of the code's section, or null. */
static const char *find_section(Arena *arena, const char *prefix, const char *code)
{
    const char *heading =
        strcasestr(diagnostics_manual, arena_printf(arena, "%s%s%s:", SECTION_OPENING, prefix, code));
    return heading ? heading + strlen(SECTION_OPENING) : NULL;
}

Status explanation_print(Arena *arena, const char *code)
{
    int missing_digits = strlen(code) < CODE_DIGITS ? CODE_DIGITS - (int)strlen(code) : 0;
    const char *const prefixes[] = {"", arena_printf(arena, "N%.*s", missing_digits, "0000"),
                                    "NATIVE_ANALYSIS_"};
    for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++) {
        const char *section = find_section(arena, prefixes[i], code);
        if (section) {
            const char *end = strstr(section, "\n#");
            fwrite(section, 1, end ? (size_t)(end - section) : strlen(section), stdout);
            return STATUS_DONE;
        }
    }
    return complain(STATUS_USAGE, "there is no code '%s'; a code is like N0205 or NATIVE_ANALYSIS_STALE",
                    code);
}

Words explanation_codes(Arena *arena)
{
    Words codes = {0};
    for (const char *at = diagnostics_manual; (at = strstr(at, SECTION_OPENING "N"));) {
        at += strlen(SECTION_OPENING);
        LIST_PUSH(arena, &codes, arena_string(arena, at, strcspn(at, ":\n")));
    }
    return codes;
}
