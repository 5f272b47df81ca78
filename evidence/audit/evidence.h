/* Stored evidence, read into memory without its program. Nothing here is verified: that takes the sources.
 * Passes, kinds and decisions stay text, so that evidence from another version of the compiler opens. */
#pragma once

#include "evidence/record/record.h"

typedef struct {
    const char *digest, *name;
} StoredSource;

/* What the proofs take on trust in the program itself. */
typedef struct {
    const char *kind; /* `unsafe`, `foreign` (a call of C) or `export` (C may call it) */
    const char *file;
    uint32_t line, column;
    const char *what; /* the code on one line, or the C function's name */
} Assumption;

/* The strength of an optimisation that this compiler does not know. */
enum { STRENGTH_UNKNOWN = 1 };

typedef struct {
    const char *cells[COLUMN_COUNT]; /* unescaped, so they may hold any byte but zero */
    const char *origin;              /* the function in which it is written: another, if it was inlined */
    uint32_t line, column;           /* in the source */
    uint32_t evidence_line;
    uint32_t loop_depth; /* of the loops around it in its function, after inlining */
    uint32_t strength;   /* 0 without a rule; among the decisions of one kind, more is better */
    bool is_lemma;
    bool is_check;   /* of the bounds or the overflow pass */
    bool is_library; /* its file is embedded in the compiler, and is not among the sources */
    bool is_implied; /* by a `# candidate` line that has no record */
} StoredRecord;

/* One expression of the source, with a record for each instance and each inlined copy. */
typedef struct {
    const char *id;             /* the `site` cell without its last part; stable across unrelated edits */
    const StoredRecord *answer; /* the first of `instances` */
    LIST(const StoredRecord *) instances; /* the weakest first, and of those the deepest in loops */
} SourceSite;

typedef struct {
    const char *path;
    const char *compiler;
    const char *options; /* with a space between them */
    const char *rules_digest, *mir_digest;
    LIST(StoredSource) sources;
    LIST(Assumption) assumptions;
    LIST(StoredRecord) records; /* in the order of the file, with the lemmas */
    uint32_t implied_count;     /* more items follow the last of `records`: see `evidence_with_implied` */
} Evidence;

typedef LIST(SourceSite) SourceSites;

/* The parts of the compiler and the toolchain that no evidence vouches for, in words. Ends with null. */
extern const char *const trusted_parts[];

/* Reads the bytes in place: it changes them, and the result points into them. `bytes[size]` must be zero. On
 * failure gives null, and in `error` a line that starts with the path and names the cause. */
const Evidence *evidence_parse(Arena *arena, const char *path, char *bytes, size_t size, const char **error);

/* The same, with a `kept` record at the end for each site that the shape pass left alone. */
const Evidence *evidence_with_implied(Arena *arena, const Evidence *evidence);

/* Merges the instances of each site. In order of file, line and column, with the library's sites last. */
SourceSites evidence_sites(Arena *arena, const Evidence *evidence);

/* An order for people: the deepest in loops first, and then by position. */
int compare_by_urgency(const StoredRecord *a, const StoredRecord *b);

/* SITE_KIND_COUNT for a word that this compiler does not know. */
SiteKind site_kind_named(const char *text);

/* Whether it is a check that still runs each time. */
static inline bool is_kept_check(const StoredRecord *record)
{
    return record->is_check && !record->strength;
}
