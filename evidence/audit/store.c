/* Makes the store and imports evidence. Every cell is bound, never spliced into SQL. */
#include "evidence/audit/store.h"

#include "evidence/record/header.h"
#include "evidence/record/site_ids.h"
#include "rules/table.h"

#include <string.h>

enum { APPLICATION_ID = 0x4e6f7661 /* "Nova" */, SCHEMA_VERSION = 1, BUSY_MILLISECONDS = 60000 };

/* Of a pass's rule table, which `rules` has in the same order. */
enum { RULE_COLUMN_COUNT = 6 };

static const char schema[] =
    "CREATE TABLE builds (build INTEGER PRIMARY KEY, digest TEXT NOT NULL UNIQUE, path TEXT, compiler TEXT,"
    " options TEXT, rules TEXT, mir TEXT);"
    "CREATE TABLE sources (build INTEGER REFERENCES builds, file TEXT, digest TEXT);"
    "CREATE TABLE assumptions (build INTEGER REFERENCES builds, kind TEXT, file TEXT, line INTEGER,"
    " \"column\" INTEGER, what TEXT);"
    "CREATE TABLE rules (build INTEGER REFERENCES builds, rule TEXT, kind TEXT, decision TEXT,"
    " preconditions TEXT, guards TEXT, text TEXT, PRIMARY KEY (build, rule));"
    "CREATE TABLE decisions (build INTEGER REFERENCES builds, site TEXT, file TEXT, line INTEGER,"
    " \"column\" INTEGER, function TEXT, pass TEXT, kind TEXT, decision TEXT, rule TEXT, reason TEXT,"
    " witness TEXT, origin TEXT, source_site TEXT, loop_depth INTEGER);"
    "CREATE INDEX decisions_by_build ON decisions (build);";

static bool refuse(Store *store, const char *cause)
{
    store->error = store->path ? arena_printf(store->arena, "%s: %s", store->path, cause)
                               : arena_printf(store->arena, "%s", cause);
    return false;
}

bool store_fail(Store *store)
{
    return refuse(store, sqlite3_errmsg(store->database));
}

static bool execute(Store *store, const char *sql)
{
    return sqlite3_exec(store->database, sql, NULL, NULL, NULL) == SQLITE_OK || store_fail(store);
}

/* Null on failure, which the functions that bind and step then pass over. */
static sqlite3_stmt *prepare(Store *store, const char *sql)
{
    sqlite3_stmt *statement = NULL;
    if (!store->error && sqlite3_prepare_v2(store->database, sql, -1, &statement, NULL) != SQLITE_OK)
        store_fail(store);
    return statement;
}

static int read_number(Store *store, const char *sql)
{
    sqlite3_stmt *statement = prepare(store, sql);
    if (statement && sqlite3_step(statement) != SQLITE_ROW)
        store_fail(store);
    const int number = store->error ? 0 : sqlite3_column_int(statement, 0);
    sqlite3_finalize(statement);
    return number;
}

static bool check_schema(Store *store, bool may_create)
{
    const int application = read_number(store, "PRAGMA application_id");
    const int version = read_number(store, "PRAGMA user_version");
    const int objects = read_number(store, "SELECT count(*) FROM sqlite_schema");
    if (store->error)
        return false;
    if (may_create && !application && !objects)
        return execute(store,
                       arena_printf(store->arena, "PRAGMA application_id = %d; PRAGMA user_version = %d; %s",
                                    APPLICATION_ID, SCHEMA_VERSION, schema));
    if (application != APPLICATION_ID)
        return refuse(store, objects ? "this database is not a store of evidence" : "the store is empty");
    return version == SCHEMA_VERSION ||
           refuse(store,
                  arena_printf(store->arena, "the store has schema version %d; this nova reads version %d",
                               version, SCHEMA_VERSION));
}

bool store_open(Store *store, bool for_import)
{
    /* With a folder before it, no name is special to SQLite. */
    const char *path = !store->path
                           ? ":memory:"
                           : arena_printf(store->arena, "%s%s", *store->path == '/' ? "" : "./", store->path);
    const int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | (for_import ? SQLITE_OPEN_CREATE : 0);
    if (sqlite3_open_v2(path, &store->database, flags, NULL) != SQLITE_OK)
        return store_fail(store);
    sqlite3_busy_timeout(store->database, BUSY_MILLISECONDS);
    return execute(store, for_import ? "BEGIN IMMEDIATE" : "BEGIN") && check_schema(store, for_import);
}

/* Binds the texts from the second parameter on; the first is the build. A column's type converts them. */
static void insert(Store *store, sqlite3_stmt *statement, int64_t build, const char *const *texts,
                   size_t count)
{
    if (store->error)
        return;
    sqlite3_bind_int64(statement, 1, build);
    for (size_t i = 0; i < count; i++)
        sqlite3_bind_text(statement, (int)i + 2, texts[i], -1, SQLITE_STATIC);
    if (sqlite3_step(statement) != SQLITE_DONE)
        store_fail(store);
    sqlite3_reset(statement);
}

#define INSERT(store, statement, build, ...) \
    insert(store, statement, build, (const char *[]){__VA_ARGS__}, COUNT_OF(((const char *[]){__VA_ARGS__})))

static void import_header(Store *store, const Evidence *evidence, int64_t build)
{
    sqlite3_stmt *statement = prepare(store, "INSERT INTO sources VALUES (?, ?, ?)");
    LIST_EACH (source, &evidence->sources)
        INSERT(store, statement, build, source->name, source->digest);
    sqlite3_finalize(statement);

    statement = prepare(store, "INSERT INTO assumptions VALUES (?, ?, ?, ?, ?, ?)");
    LIST_EACH (assumption, &evidence->assumptions) {
        const char *line = arena_printf(store->arena, "%u", assumption->line);
        const char *column = arena_printf(store->arena, "%u", assumption->column);
        INSERT(store, statement, build, assumption->kind, assumption->file, line, column, assumption->what);
    }
    sqlite3_finalize(statement);
}

static void import_records(Store *store, const Evidence *evidence, int64_t build)
{
    enum { ORIGIN = 2 + COLUMN_COUNT, SOURCE_SITE, LOOP_DEPTH };
    sqlite3_stmt *statement =
        prepare(store, "INSERT INTO decisions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
    for (uint32_t i = 0; !store->error && i < evidence->records.count; i++) {
        const StoredRecord *record = &evidence->records.items[i];
        const char *site = record->cells[COLUMN_SITE];
        sqlite3_bind_text(statement, ORIGIN, record->origin, -1, SQLITE_STATIC);
        sqlite3_bind_text(statement, SOURCE_SITE, site, (int)site_id_parent(site), SQLITE_STATIC);
        sqlite3_bind_int64(statement, LOOP_DEPTH, record->loop_depth);
        insert(store, statement, build, record->cells, COLUMN_COUNT);
    }
    sqlite3_finalize(statement);
}

/* Evidence holds only the digest of its rule tables. Unless they are ours, its records are all that tell. */
static void import_rules(Store *store, const Evidence *evidence, int64_t build)
{
    const Rules *rules = rules_built_in(store->arena);
    const bool are_ours = strcmp(header_rules_digest(store->arena, rules), evidence->rules_digest) == 0;
    sqlite3_stmt *statement = prepare(store, "INSERT OR IGNORE INTO rules VALUES (?, ?, ?, ?, ?, ?, ?)");
    LIST_EACH (file, &rules->files) {
        const Rows rows = table_split(store->arena, file);
        LIST_EACH (row, &rows)
            if (are_ours && row->cells.count == RULE_COLUMN_COUNT && rules_find(rules, row->cells.items[0]))
                insert(store, statement, build, row->cells.items, RULE_COLUMN_COUNT);
    }
    LIST_EACH (record, &evidence->records)
        if (!are_ours && record->strength)
            INSERT(store, statement, build, record->cells[COLUMN_RULE], record->cells[COLUMN_KIND],
                   record->cells[COLUMN_DECISION]);
    sqlite3_finalize(statement);
}

bool store_import(Store *store, const Evidence *evidence, const char *digest)
{
    /* SQLite numbers the build. */
    sqlite3_stmt *statement =
        prepare(store, "INSERT OR IGNORE INTO builds VALUES (NULL, ?2, ?3, ?4, ?5, ?6, ?7)");
    INSERT(store, statement, 0, digest, evidence->path, evidence->compiler, evidence->options,
           evidence->rules_digest, evidence->mir_digest);
    sqlite3_finalize(statement);
    if (!store->error && sqlite3_changes(store->database)) {
        const int64_t build = sqlite3_last_insert_rowid(store->database);
        import_header(store, evidence, build);
        import_records(store, evidence, build);
        import_rules(store, evidence, build);
    }
    return !store->error;
}

bool store_commit(Store *store)
{
    return execute(store, "COMMIT");
}

void store_close(Store *store)
{
    sqlite3_finalize(store->query);
    sqlite3_close(store->database);
}
