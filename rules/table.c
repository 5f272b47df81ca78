/* Reads rule tables as people save them: a byte order mark, CRLF, blank lines, comments and trailing empty
 * cells change nothing. */
#include "rules/table.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <string.h>

enum { SCHEMA_TABLE, SCHEMA_COLUMN, SCHEMA_PATTERN, SCHEMA_WIDTH };

bool table_refuse(TableReader *reader, const Row *row, uint32_t column, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    reader->error = arena_printf(reader->arena, "%s.tsv:%u: column %u: %s", row->file, row->line, column + 1,
                                 arena_vprintf(reader->arena, format, arguments));
    va_end(arguments);
    return false;
}

static Rows split(Arena *arena, const RuleFile *file)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    char *rest = arena_string(arena, file->text, strlen(file->text));
    if (strncmp(rest, byte_order_mark, strlen(byte_order_mark)) == 0)
        rest += strlen(byte_order_mark);

    Rows rows = {0};
    for (uint32_t number = 1; rest; number++) {
        char *line = strsep(&rest, "\n");
        size_t size = strlen(line);
        while (size && strchr("\r\t ", line[size - 1]))
            line[--size] = '\0';
        if (!size || line[0] == '#')
            continue;
        Row row = {.file = file->name, .line = number};
        while (line)
            LIST_PUSH(arena, &row.cells, strsep(&line, "\t"));
        LIST_PUSH(arena, &rows, row);
    }
    return rows;
}

static bool check_column(TableReader *reader, const Row *definition, uint32_t column, const Rows *rows)
{
    const char *name = definition->cells.items[SCHEMA_COLUMN];
    const char *pattern = definition->cells.items[SCHEMA_PATTERN];
    int code = 0;
    PCRE2_SIZE offset = 0;
    pcre2_code *compiled = pcre2_compile((PCRE2_SPTR)pattern, PCRE2_ZERO_TERMINATED,
                                         PCRE2_ANCHORED | PCRE2_ENDANCHORED, &code, &offset, NULL);
    if (!compiled)
        return table_refuse(reader, definition, SCHEMA_PATTERN, "not a pattern, at offset %zu", offset);

    pcre2_match_data *match = pcre2_match_data_create_from_pattern(compiled, NULL);
    LIST_EACH (row, rows) {
        const char *cell = column < row->cells.count ? row->cells.items[column] : NULL;
        if (!cell)
            table_refuse(reader, row, column, "the %s is missing", name);
        else if (row == rows->items && strcmp(cell, name) != 0)
            table_refuse(reader, row, column, "the heading must be '%s', not '%s'", name, cell);
        else if (row != rows->items &&
                 pcre2_match(compiled, (PCRE2_SPTR)cell, PCRE2_ZERO_TERMINATED, 0, 0, match, NULL) < 0)
            table_refuse(reader, row, column, "the %s '%s' does not match %s", name, cell, pattern);
        if (reader->error)
            break;
    }
    pcre2_match_data_free(match);
    pcre2_code_free(compiled);
    return !reader->error;
}

bool table_read(TableReader *reader, const RuleFile *file, const char *shape, Rows *rows)
{
    *rows = split(reader->arena, file);
    if (!rows->count)
        return table_refuse(reader, &(Row){.file = file->name, .line = 1}, 0, "the headings are missing");

    uint32_t width = 0;
    LIST_EACH (definition, &reader->schema)
        if (strcmp(definition->cells.items[SCHEMA_TABLE], shape) == 0 &&
            !check_column(reader, definition, width++, rows))
            return false;
    LIST_EACH (row, rows)
        if (row->cells.count > width)
            return table_refuse(reader, row, width, "the table has only %u columns", width);
    rows->items++;
    rows->capacity = --rows->count;
    return true;
}

bool table_reader_init(TableReader *reader, Arena *arena, const RuleFile *schema)
{
    *reader = (TableReader){.arena = arena, .schema = split(arena, schema)};
    LIST_EACH (row, &reader->schema)
        if (row->cells.count != SCHEMA_WIDTH)
            return table_refuse(reader, row, 0, "a row has a table, a column and a pattern");
    Rows checked = {0};
    return table_read(reader, schema, "schema", &checked);
}
