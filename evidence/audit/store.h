/* Evidence in SQLite, where releases accumulate and can be queried. */
#pragma once

#include "evidence/audit/evidence.h"

#include <sqlite3.h>
#include <stdio.h>

/* Each function returns false on failure, and leaves the cause in `error`. */
typedef struct {
    Arena *arena;
    const char *path; /* null for a store in memory */
    sqlite3 *database;
    sqlite3_stmt *query;
    const char *error;
} Store;

/* With `for_import`, makes the store if there is none, and begins the one transaction. */
bool store_open(Store *store, bool for_import);

/* `digest` is of the evidence's bytes. A build that is there already changes nothing. */
bool store_import(Store *store, const Evidence *evidence, const char *digest);
bool store_commit(Store *store);

/* Drops whatever is not committed. */
void store_close(Store *store);

/* Takes SQLite's last error as the cause. */
bool store_fail(Store *store);

typedef enum { QUERY_TABLE, QUERY_CSV, QUERY_JSON } QueryFormat;

/* Takes one statement, which only reads. It may come before the imports, so that a mistake stops them. */
bool query_prepare(Store *store, const char *sql);
bool query_print(Store *store, QueryFormat format, FILE *out);
