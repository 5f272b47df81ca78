/* Runs the user's SQL on a store, and prints the rows. */
#include "evidence/audit/json_text.h"
#include "evidence/audit/quote.h"
#include "evidence/audit/regex.h"
#include "evidence/audit/sheet.h"
#include "evidence/audit/store.h"

#include <math.h>
#include <string.h>

typedef struct {
    Arena *arena;
    Regex *regex;
} CachedRegex;

static void release_regex(void *cached)
{
    arena_destroy(((CachedRegex *)cached)->arena);
}

/* `text REGEXP pattern` calls `regexp(pattern, text)`. */
static void regexp(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    (void)count;
    const char *pattern = (const char *)sqlite3_value_text(arguments[0]);
    const char *subject = (const char *)sqlite3_value_text(arguments[1]);
    if (!pattern || !subject)
        return;
    CachedRegex *cached = sqlite3_get_auxdata(context, 0);
    const bool is_new = !cached;
    const char *error = "the pattern of REGEXP takes too many steps";
    if (is_new) {
        Arena *arena = arena_create();
        cached = ARENA_NEW(arena, CachedRegex);
        *cached = (CachedRegex){arena, regex_compile(arena, pattern, false, &error)};
    }
    const RegexAnswer answer = cached->regex ? regex_match(cached->regex, subject) : REGEX_TOO_SLOW;
    if (answer == REGEX_TOO_SLOW)
        sqlite3_result_error(context, error, -1);
    else
        sqlite3_result_int(context, answer == REGEX_HIT);
    if (is_new)
        sqlite3_set_auxdata(context, 0, cached, release_regex);
}

static bool refuse_sql(Store *store, const char *sql, size_t offset, const char *cause)
{
    const SourceFile *source = source_create(store->arena, "SQL", sql, (uint32_t)strlen(sql));
    const Position at = span_position((Span){source, (uint32_t)offset, (uint32_t)offset});
    store->error = arena_printf(store->arena, "SQL:%u:%u: %s", at.line, at.column, cause);
    return false;
}

/* SQLite gives no offset for a missing table, nor for a statement that ends too soon. */
static size_t error_offset(const Store *store, const char *sql)
{
    const int offset = sqlite3_error_offset(store->database);
    if (offset >= 0 && (size_t)offset <= strlen(sql))
        return (size_t)offset;
    const char *name = strstr(sqlite3_errmsg(store->database), ": ");
    const char *found = name ? strstr(sql, name + 2) : NULL;
    return found ? (size_t)(found - sql) : strlen(sql);
}

bool query_prepare(Store *store, const char *sql)
{
    sqlite3 *database = store->database;
    sqlite3_create_function(database, "regexp", 2, SQLITE_UTF8 | SQLITE_DETERMINISTIC, NULL, regexp, NULL,
                            NULL);
    /* Or a misspelt "name" would quietly be a string. */
    sqlite3_db_config(database, SQLITE_DBCONFIG_DQS_DML, 0, NULL);

    const char *rest = NULL;
    if (sqlite3_prepare_v2(database, sql, -1, &store->query, &rest) != SQLITE_OK)
        return refuse_sql(store, sql, error_offset(store, sql), sqlite3_errmsg(database));
    if (!store->query || !sqlite3_stmt_readonly(store->query) || !sqlite3_column_count(store->query))
        return refuse_sql(store, sql, 0, "this takes a statement that only reads, such as SELECT");
    sqlite3_stmt *second = NULL;
    const bool has_more = sqlite3_prepare_v2(database, rest, -1, &second, NULL) != SQLITE_OK || second;
    sqlite3_finalize(second);
    return !has_more || refuse_sql(store, sql, (size_t)(rest - sql) + strspn(rest, " \t\r\n"),
                                   "this takes only one statement");
}

static const char *text_at(sqlite3_stmt *query, int column)
{
    const char *text = (const char *)sqlite3_column_text(query, column);
    return text ? text : "";
}

static json_t *json_at(Arena *arena, sqlite3_stmt *query, int column)
{
    const int type = sqlite3_column_type(query, column);
    if (type == SQLITE_INTEGER)
        return json_integer(sqlite3_column_int64(query, column));
    if (type == SQLITE_FLOAT && isfinite(sqlite3_column_double(query, column)))
        return json_real(sqlite3_column_double(query, column));
    return type == SQLITE_NULL ? json_null() : json_of_text(arena, text_at(query, column));
}

/* A column with the name of an earlier one has its number added. */
static void print_json_row(Arena *arena, sqlite3_stmt *query, FILE *out)
{
    json_t *row = json_object();
    for (int column = 0; column < sqlite3_column_count(query); column++) {
        const char *name = quote_plain(arena, sqlite3_column_name(query, column));
        while (json_object_get(row, name))
            name = arena_printf(arena, "%s:%d", name, column + 1);
        json_object_set_new(row, name, json_at(arena, query, column));
    }
    Text line = {.arena = arena};
    json_append(&line, row, 0);
    fputs(text_string(&line), out);
}

static void print_csv_row(Arena *arena, sqlite3_stmt *query, bool is_heading, FILE *out)
{
    for (int column = 0; column < sqlite3_column_count(query); column++) {
        const int type = is_heading ? SQLITE_TEXT : sqlite3_column_type(query, column);
        const char *text = is_heading ? sqlite3_column_name(query, column) : text_at(query, column);
        fputs(column ? "," : "", out);
        fputs(type == SQLITE_INTEGER || type == SQLITE_FLOAT ? text : quote_csv(arena, text), out);
    }
    fputc('\n', out);
}

bool query_print(Store *store, QueryFormat format, FILE *out)
{
    sqlite3_stmt *query = store->query;
    int result = sqlite3_step(query);
    if (result != SQLITE_ROW && result != SQLITE_DONE)
        return store_fail(store);

    Arena *scratch = arena_create();
    const int width = sqlite3_column_count(query);
    Sheet sheet = {.arena = store->arena, .width = (uint32_t)width};
    for (int column = 0; format == QUERY_TABLE && column < width; column++)
        sheet_add(&sheet, sqlite3_column_name(query, column));
    if (format == QUERY_CSV)
        print_csv_row(scratch, query, true, out);
    fputs(format == QUERY_JSON ? "[" : "", out);

    for (bool is_first = true; result == SQLITE_ROW; is_first = false, result = sqlite3_step(query)) {
        for (int column = 0; format == QUERY_TABLE && column < width; column++)
            sheet_add(&sheet, text_at(query, column));
        if (format == QUERY_CSV)
            print_csv_row(scratch, query, false, out);
        if (format == QUERY_JSON) {
            fputs(is_first ? "\n" : ",\n", out);
            print_json_row(scratch, query, out);
        }
        arena_clear(scratch);
    }
    arena_destroy(scratch);
    if (result != SQLITE_DONE)
        return store_fail(store);
    sheet_print(&sheet, out);
    fputs(format == QUERY_JSON ? "\n]\n" : "", out);
    return true;
}
