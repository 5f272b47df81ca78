/* Tells lies about one program and its twins. */
#pragma once

#include "rules/rules.h"

/* clang-format off */
#define LIE_KINDS(X) /* name, text */ \
    X(FAULT,      "a fault planted in a pass") \
    X(WITNESS,    "a changed witness") \
    X(LEMMA,      "a changed lemma") \
    X(PROMOTION,  "a decision made up") \
    X(TRANSPLANT, "another site's witness") \
    X(TWIN,       "a twin's evidence") \
    X(OMISSION,   "a decision left out") \
    X(ADVICE,     "changed advice")
/* clang-format on */

#define X(name, text) LIE_##name,
typedef enum { LIE_KINDS(X) LIE_KIND_COUNT } LieKind;
#undef X

typedef enum { FATE_REFUSED, FATE_HARMLESS, FATE_COUNT } Fate;

enum { SCENE_MAX_BYTES = 1 << 20 };

/* It is in shared memory, so that what was under way is still known after a crash. */
typedef struct {
    uint64_t by_kind[LIE_KIND_COUNT][FATE_COUNT];
    uint64_t by_pass[PASS_COUNT][FATE_COUNT];
    uint64_t programs, twins, findings;
    char source[SCENE_MAX_BYTES];
    char doing[SCENE_MAX_BYTES]; /* with the forged records */
} Ledger;

typedef struct {
    Ledger *ledger;
    const Rules *rules;
    const char *findings; /* the folder for them */
    uint64_t seed;
    uint32_t rounds;
} Campaign;

/* Does nothing with a program that does not compile. */
void campaign_run(const Campaign *campaign, const char *path, const char *source);

/* Prints what is under way, and saves its source. */
void report_finding(const Campaign *campaign, const char *path, const char *what);
