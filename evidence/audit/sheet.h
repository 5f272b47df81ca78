/* A table for a terminal: cells in aligned columns, under a row of headings. */
#pragma once

#include "base/list.h"

#include <stdio.h>

/* `(Sheet){.arena = arena, .width = N}` is empty. The first row holds the headings. */
typedef struct {
    Arena *arena;
    uint32_t width;
    LIST(const char *) cells; /* row by row */
} Sheet;

void sheet_add(Sheet *sheet, const char *text);
void sheet_add_number(Sheet *sheet, uint32_t number);

/* A column of numbers is set flush right. */
void sheet_print(const Sheet *sheet, FILE *out);
