/* Lines up columns by the width that a terminal gives their text. */
#include "evidence/audit/sheet.h"

#include "evidence/audit/quote.h"

#include <stdbool.h>
#include <string.h>
#include <uniwidth.h>

/* A longer cell pushes its own row along, and does not widen all the others. */
enum { MAX_COLUMN_WIDTH = 100, COLUMN_GAP = 2 };

void sheet_add(Sheet *sheet, const char *text)
{
    const char *plain = quote_plain(sheet->arena, text);
    LIST_PUSH(sheet->arena, &sheet->cells, arena_string(sheet->arena, plain, strlen(plain)));
}

void sheet_add_number(Sheet *sheet, uint32_t number)
{
    LIST_PUSH(sheet->arena, &sheet->cells, arena_printf(sheet->arena, "%u", number));
}

static int width_of(const char *text)
{
    int ascii = 0;
    while (text[ascii] >= ' ' && text[ascii] <= '~')
        ascii++;
    return text[ascii] ? u8_strwidth((const uint8_t *)text, "UTF-8") : ascii;
}

void sheet_print(const Sheet *sheet, FILE *out)
{
    int *widths = ARENA_ARRAY(sheet->arena, int, sheet->width);
    bool *has_words = ARENA_ARRAY(sheet->arena, bool, sheet->width);
    for (uint32_t i = 0; i < sheet->cells.count; i++) {
        const char *cell = sheet->cells.items[i];
        const uint32_t column = i % sheet->width;
        const int width = width_of(cell);
        if (width > widths[column])
            widths[column] = width < MAX_COLUMN_WIDTH ? width : MAX_COLUMN_WIDTH;
        has_words[column] |= i >= sheet->width && cell[strspn(cell, "-.0123456789")];
    }

    int owed = 0; /* spaces, which are written only before text */
    for (uint32_t i = 0; i < sheet->cells.count; i++) {
        const char *cell = sheet->cells.items[i];
        const uint32_t column = i % sheet->width;
        const int spare = widths[column] - width_of(cell);
        const int padding = spare > 0 ? spare : 0;
        owed += has_words[column] ? 0 : padding;
        if (*cell) {
            fprintf(out, "%*s%s", owed, "", cell);
            owed = 0;
        }
        owed += COLUMN_GAP + (has_words[column] ? padding : 0);
        if (column + 1 == sheet->width) {
            fputc('\n', out);
            owed = 0;
        }
    }
}
