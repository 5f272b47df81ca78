/* Records: one line of evidence each. */
#pragma once

#include "evidence/record/witness.h"
#include "rules/rules.h"

/* clang-format off */
#define RECORD_COLUMNS(X) \
    X(SITE, "site") X(FILE, "file") X(LINE, "line") X(COLUMN, "column") X(FUNCTION, "function") \
    X(PASS, "pass") X(KIND, "kind") X(DECISION, "decision") X(RULE, "rule") X(REASON, "reason") \
    X(WITNESS, "witness")
/* clang-format on */

#define X(name, text) COLUMN_##name,
typedef enum { RECORD_COLUMNS(X) COLUMN_COUNT } Column;
#undef X

extern const char *const column_names[COLUMN_COUNT];

#define LEMMA_KIND "lemma"
#define NO_RULE "-"

typedef struct {
    FunctionId function;
    ValueId value;    /* the site; none for a lemma */
    const Rule *rule; /* null where nothing is optimised, and for a lemma */
    const Step *witness;
    const char *site; /* from `site_ids_next` */
} Record;

/* What the records of one build are about. */
typedef struct {
    const MirProgram *program;
    const Rules *rules;
    Steps *lemmas; /* by FunctionId: its lemmas' witnesses, in the order in which they are cited */
} Subject;

/* Null for a lemma. */
const Site *record_site(const MirProgram *program, const Record *record);

/* Where it is written. */
Span record_span(const MirFunction *function, const Record *record);

/* Of the site, or the pass that defines the lemma. */
Pass record_pass(const MirProgram *program, const Record *record);

/* Of a site. */
Decision record_decision(const MirProgram *program, const Record *record);

/* Where a loop is written. */
Span loop_span(const MirFunction *function, BlockId header);

/* The whole line. All that the witness cites must exist. */
void record_write(Text *out, Arena *scratch, const Subject *subject, const Record *record);

/* A backslash escapes itself, control characters, and bytes that are not UTF-8. */
void record_write_cell(Text *out, const char *text);

/* Undoes `record_write_cell`, in place. */
void record_read_cell(char *cell);
