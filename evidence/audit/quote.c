/* Keeps text from being read as anything but text. */
#include "evidence/audit/quote.h"

#include "base/diagnostics.h"

#include <string.h>

const char *quote_plain(Arena *arena, const char *text)
{
    const char *end = text;
    while (*end >= ' ' && *end <= '~')
        end++;
    if (!*end)
        return text;
    const char *printable = printable_text(arena, text, strlen(text));
    char *plain = arena_string(arena, printable, strlen(printable));
    for (char *tab = strchr(plain, '\t'); tab; tab = strchr(tab, '\t'))
        *tab = ' ';
    return plain;
}

const char *quote_markdown(Arena *arena, const char *text)
{
    text = quote_plain(arena, text);
    Text body = {.arena = arena};
    size_t longest = 0; /* run of backticks, which the fence must outdo */
    size_t run = 0;
    for (const char *at = text; *at; at++) {
        run = *at == '`' ? run + 1 : 0;
        longest = run > longest ? run : longest;
        /* Some renderers would let a backslash before the escape cancel it, and end the cell. */
        if (*at == '|')
            text_add(&body, at > text && at[-1] == '\\' ? " \\" : "\\");
        text_append(&body, at, 1);
    }
    const char *fence = memset(arena_allocate(arena, longest + 2, 1), '`', longest + 1);
    const char *gap = longest || !*text ? " " : "";
    return arena_printf(arena, "%s%s%s%s%s", fence, gap, text_string(&body), gap, fence);
}

const char *quote_csv(Arena *arena, const char *text)
{
    const char first = text[strspn(text, " \t\r\n")];
    const bool is_formula = first && strchr("=+-@", first) && strcmp(text, "-") != 0;
    /* Where the comma is the decimal mark, a spreadsheet splits at semicolons. */
    if (!is_formula && !strpbrk(text, ",;\"\t\r\n"))
        return text;
    Text field = {.arena = arena};
    text_add(&field, is_formula ? "\"'" : "\"");
    for (const char *quote; (quote = strchr(text, '"')); text = quote + 1)
        text_printf(&field, "%.*s\"\"", (int)(quote - text), text);
    text_printf(&field, "%s\"", text);
    return text_string(&field);
}
