/* What the steps of the release gates share. They read the tree from the current folder. See docs/gates.md.
 */
#pragma once

#include "evidence/check/gate.h"
#include "rules/table.h"

#include <jansson.h>

#define FIXTURE_PATH "evidence/fixtures/valid-native-analysis.json"

typedef LIST(const char *) Lines;

/* A record of a site, and the line of evidence that holds it, from 0. */
typedef struct {
    Record record;
    const Inst *inst;
    uint32_t line;
    bool is_written; /* the shape pass writes none where it does nothing */
} SiteRecord;

typedef LIST(SiteRecord) SiteRecords;

/* A program of the fixture, compiled under the tree's tables with every pass on. */
typedef struct {
    const char *name;
    Pass pass;
    json_t *entry;
    const SourceFile *source;
    const MirProgram *program;
    const Plan *plan;
    Lines evidence;
    uint32_t first_record; /* its line */
    SiteRecords sites;
} Fixture;

typedef struct {
    Arena *arena;
    const char *name;
    Pass pass;
    bool is_for_regions; /* the escape pass's rules are shared between two gates */
    bool updates;        /* it rewrites what it would compare, for every pass */
    const Rules *rules;
    LIST(Fixture) fixtures;
    uint32_t failures;
    uint32_t expectations, forgeries, figures; /* how many held */
} Gate;

/* report.c */

/* Reports a failure at a place such as `file:line`. Returns false. */
bool gate_fail(Gate *gate, const char *place, const char *format, ...) __attribute__((format(printf, 3, 4)));
const char *row_place(const Gate *gate, const Row *row);

/* Each of these reports its own failure, and then gives what is empty. */
Text read_file(Gate *gate, const char *path);
Rows read_table(Gate *gate, const char *stem);

/* Demands exactly these bytes of the file and shows the difference, or writes them if the gate updates. */
void hold_file(Gate *gate, const char *path, const Text *wanted);

Lines split_at(Arena *arena, const char *text, const char *separators);
Text join_lines(Arena *arena, const Lines *lines);
bool lines_have(const Lines *lines, const char *line);

/* Runs `body` in a child process, and gives what it prints. Null unless it exits with 0. */
const char *capture(Arena *arena, void (*body)(void *), void *argument);

/* fixtures.c */
bool gate_covers(const Gate *gate, const Rule *rule);

/* Each of these gives null after reporting that there is none. */
const Rule *find_rule(Gate *gate, const char *place, const char *id);
const Fixture *find_fixture(Gate *gate, const char *place, const char *name);

/* The records of one kind that are written within `text`, which the source must hold just once. After ` @ `
 * may come the expression of those that are meant. */
SiteRecords find_sites(Gate *gate, const char *place, const Fixture *fixture, SiteKind kind,
                       const char *text);

/* Runs the passes and the checker. `evidence` may be null. */
const Plan *make_plan(Gate *gate, const Fixture *fixture, const Rules *rules, PassSet off, Lines *evidence);

/* Fails for each of the gate's rules that is not among the ids. */
void require_every_rule(Gate *gate, const char *place, const Lines *ids, const char *what);

/* The same for each guard that those rules list. The escape gate answers for its whole pass. */
void require_every_guard(Gate *gate, const char *place, GuardSet shown, const char *what);

/* The guard that has this code, or none. */
GuardSet guards_named(const Gate *gate, const char *code);

bool compile_fixtures(Gate *gate, json_t *root);

/* The steps, a file for each. */
void check_expectations(Gate *gate);
void check_decisions(Gate *gate);
void check_forgeries(Gate *gate);
void check_figures(Gate *gate);
void check_contract(Gate *gate);
void check_page(Gate *gate);
void check_trusted_lines(Gate *gate, bool prints);
