/* What changed between two builds, site by site. */
#pragma once

#include "evidence/audit/evidence.h"

#include <stdio.h>

typedef enum { CHANGE_LOST, CHANGE_GAINED, CHANGE_ADDED, CHANGE_DELETED, CHANGE_KIND_COUNT } ChangeKind;

/* A source site has at most one change of each kind. */
typedef struct {
    ChangeKind kind;
    const char *site;
    const StoredRecord *before, *after;   /* the first is null if it was added, the second if deleted */
    LIST(const StoredRecord *) instances; /* of a loss or a gain: all the new records that share it */
} Change;

typedef struct {
    LIST(Change) changes; /* by kind; within one, those in loops first, and then by position */
    uint32_t counts[CHANGE_KIND_COUNT];
} Diff;

/* Both should be `evidence_with_implied`. */
Diff diff_create(Arena *arena, const Evidence *before, const Evidence *after);

/* Where it is now, or where it last was. */
static inline const StoredRecord *change_record(const Change *change)
{
    return change->after ? change->after : change->before;
}

typedef enum { DIFF_TEXT, DIFF_MARKDOWN, DIFF_JSON } DiffFormat;

/* As text, nothing if nothing changed. */
void diff_print(const Diff *diff, DiffFormat format, FILE *out);

/* One entry of the text. */
void change_print(Arena *scratch, const Change *change, FILE *out);

/* `FILE:LINE:COLUMN: LABEL: KIND in FUNCTION, in a loop`, safe for a terminal. */
const char *record_headline(Arena *arena, const StoredRecord *record, const char *label);
