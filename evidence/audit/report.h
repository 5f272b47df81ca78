/* What every format of `nova audit report` is written from. */
#pragma once

#include "evidence/audit/evidence.h"
#include "evidence/check/gate.h"

typedef enum { SOURCE_MISSING, SOURCE_DIFFERS, SOURCE_MATCHES } SourceState;

extern const char *const source_state_texts[];

typedef struct {
    const StoredSource *stored;
    SourceState state;
    SourceFile *file; /* null unless its bytes have the digest */
} FoundSource;

/* What came of replaying the gate. */
typedef struct {
    LIST(FoundSource) sources; /* beside the evidence's */
    const Plan *plan;          /* null unless the evidence was verified */
    bool was_refused;          /* all the sources match, and still there is no plan */
    const char *verdict;       /* why, in a sentence */
} Replay;

static inline const char *replay_standing(const Replay *replay)
{
    return replay->plan ? "Verified" : "Not verified";
}

/* What a decision means to an auditor. */
typedef enum {
    TONE_WON,   /* optimised; of a check, removed */
    TONE_EASED, /* a check that runs less often */
    TONE_KEPT,  /* a check that runs each time */
    TONE_PLAIN, /* any other site that is left as it is written */
    TONE_LEMMA,
} Tone;

/* A kind and a decision, with the first record that has them. */
typedef struct {
    const StoredRecord *example;
    uint32_t sites; /* that have it as their answer */
} Share;

typedef struct {
    uint32_t checks, removed, kept, kept_in_loops; /* counted by site */
} CheckTotals;

typedef struct {
    const char *title; /* the evidence file's name, without its folder */
    const Evidence *evidence;
    Replay replay;
    SourceSites sites;  /* the checks left in the deepest loops first; else in source order */
    LIST(Share) shares; /* by kind, and the strongest decision first; the lemmas last */
    CheckTotals totals;
    uint32_t *share_of; /* beside the records */
    const Inst **insts; /* beside the records: each site's instruction; null unless verified */
} AuditReport;

AuditReport report_create(Arena *arena, const Evidence *evidence, Replay replay, const char *title);

Tone record_tone(const StoredRecord *record);

static inline uint32_t report_index(const AuditReport *report, const StoredRecord *record)
{
    return (uint32_t)(record - report->evidence->records.items);
}

/* Where the record's expression ends, just past its last character; zero if that is not known. */
Position report_end(const AuditReport *report, const StoredRecord *record);

void report_write_json(Text *out, const AuditReport *report);
void report_write_sarif(Text *out, const AuditReport *report);
void report_write_markdown(Text *out, const AuditReport *report);
