/* Splits a TSV file into rows, and holds its cells to `schema.tsv`. */
#pragma once

#include "rules/rules.h"

typedef struct {
    const char *file;
    uint32_t line;
    LIST(const char *) cells;
} Row;

typedef LIST(Row) Rows;

/* The cells of a row of the schema. */
enum { SCHEMA_TABLE, SCHEMA_COLUMN, SCHEMA_PATTERN, SCHEMA_WIDTH };

typedef struct {
    Arena *arena;
    Rows schema;
    const char *error; /* the first */
} TableReader;

/* The row of headings and those below it. */
Rows table_split(Arena *arena, const RuleFile *file);
bool table_has_headings(TableReader *reader, const RuleFile *file, const Rows *rows);

/* The cells alone, with nothing of how the files were saved. */
void table_write_row(Text *out, const Row *row);
void table_write_all(Text *out, const RuleFiles *files);

/* Reads the schema, which must also meet its own rows. */
bool table_reader_init(TableReader *reader, Arena *arena, const RuleFile *schema);

/* The rows below the header, each with exactly the columns that the schema gives for `shape`. */
bool table_read(TableReader *reader, const RuleFile *file, const char *shape, Rows *rows);

/* Reports a cell, counted from 0. Returns false. */
bool table_refuse(TableReader *reader, const Row *row, uint32_t column, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
