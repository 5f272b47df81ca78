/* Reads rule tables as people save them: a byte order mark, any line ends, quotes and spaces round a cell,
 * blank lines, comments and trailing empty cells change nothing. */
#include "rules/table.h"

#include "base/diagnostics.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <string.h>

bool table_refuse(TableReader *reader, const Row *row, uint32_t column, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *cause = arena_vprintf(reader->arena, format, arguments);
    va_end(arguments);
    reader->error = arena_printf(reader->arena, "%s.tsv:%u: column %u: %s", row->file, row->line, column + 1,
                                 printable_text(reader->arena, cause, strlen(cause)));
    return false;
}

static char *trim(char *cell)
{
    cell += strspn(cell, " ");
    for (size_t size = strlen(cell); size && cell[size - 1] == ' ';)
        cell[--size] = '\0';
    return cell;
}

/* A spreadsheet may put a cell in quotes, and then doubles those within it. */
static char *unquote(char *cell)
{
    const size_t size = strlen(cell);
    if (size < 2 || cell[0] != '"' || cell[size - 1] != '"')
        return cell;
    char *out = cell;
    for (size_t i = 1; i < size - 1; i += cell[i] == '"' && cell[i + 1] == '"' ? 2 : 1)
        *out++ = cell[i];
    *out = '\0';
    return cell;
}

/* Cuts off a line that ends with LF, CRLF or CR. */
static char *take_line(char **rest)
{
    const bool has_pair = strncmp(*rest + strcspn(*rest, "\r\n"), "\r\n", 2) == 0;
    char *line = strsep(rest, "\r\n");
    if (has_pair)
        ++*rest;
    return line;
}

Rows table_split(Arena *arena, const RuleFile *file)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    char *rest = arena_string(arena, file->text, strlen(file->text));
    if (strncmp(rest, byte_order_mark, strlen(byte_order_mark)) == 0)
        rest += strlen(byte_order_mark);

    Rows rows = {0};
    for (uint32_t number = 1; rest; number++) {
        Row row = {.file = file->name, .line = number};
        for (char *line = take_line(&rest); line;)
            LIST_PUSH(arena, &row.cells, trim(unquote(trim(strsep(&line, "\t")))));
        while (row.cells.count && !*LIST_LAST(&row.cells))
            row.cells.count--;
        if (row.cells.count && row.cells.items[0][0] != '#')
            LIST_PUSH(arena, &rows, row);
    }
    return rows;
}

void table_write_row(Text *out, const Row *row)
{
    for (uint32_t column = 0; column < row->cells.count; column++)
        text_printf(out, "%s%c", row->cells.items[column], column + 1 < row->cells.count ? '\t' : '\n');
}

void table_write_all(Text *out, const RuleFiles *files)
{
    LIST_EACH (file, files) {
        const Rows rows = table_split(out->arena, file);
        text_printf(out, "%s %u\n", file->name, rows.count);
        LIST_EACH (row, &rows)
            table_write_row(out, row);
    }
}

bool table_has_headings(TableReader *reader, const RuleFile *file, const Rows *rows)
{
    if (!rows->count)
        return table_refuse(reader, &(Row){.file = file->name, .line = 1}, 0, "the headings are missing");
    return rows->items->cells.count > 1 ||
           table_refuse(reader, rows->items, 0,
                        "the headings belong here, with tabs between them; a comment starts with '#'");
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
        if (!cell || !*cell)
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
    *rows = table_split(reader->arena, file);
    if (!table_has_headings(reader, file, rows))
        return false;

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
    *reader = (TableReader){.arena = arena, .schema = table_split(arena, schema)};
    LIST_EACH (row, &reader->schema)
        if (row->cells.count != SCHEMA_WIDTH)
            return table_refuse(reader, row, 0, "a row has a table, a column and a pattern");
    Rows checked = {0};
    return table_read(reader, schema, "schema", &checked);
}
