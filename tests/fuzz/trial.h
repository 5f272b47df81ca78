/* Takes one program through the compiler, runs it in several ways, and compares what it does. */
#pragma once

#include "rules/rules.h"

/* clang-format off */
#define VERDICTS(X) /* name, text */ \
    X(AGREED,   "agreed") \
    X(TOO_LONG, "ran too long to compare") \
    X(REJECTED, "rejected") \
    X(CRASHED,  "crashed the compiler") \
    X(REFUSED,  "refused by the gate") \
    X(FAULTED,  "faulted or leaked in the interpreter") \
    X(APPLIED,  "differed once the plan was applied") \
    X(UNBUILT,  "failed to build") \
    X(COMPILED, "differed when compiled")
/* clang-format on */

#define X(name, text) VERDICT_##name,
typedef enum { VERDICTS(X) VERDICT_COUNT } Verdict;
#undef X

extern const char *const verdict_texts[VERDICT_COUNT];

typedef struct {
    const char *options; /* of `nova build`, with spaces between */
    uint32_t share;      /* of the programs that are compiled */
} Build;

enum { BUILD_COUNT = 7, MAX_INPUTS = 30, MAX_FIRED = 96, FIRED_NAME_BYTES = 40 };

extern const Build builds[BUILD_COUNT];

typedef struct {
    const Rules *rules;
    const Build *build; /* null to stay in the interpreter */
    uint32_t inputs;    /* it runs with 0 arguments, with 1, and so on */
    uint32_t run_milliseconds;
} Method;

typedef struct {
    Verdict verdict;
    char detail[1024]; /* its first line tells one fault from another */
    uint32_t runs, panics;
    uint32_t fired_count;
    char fired[MAX_FIRED][FIRED_NAME_BYTES]; /* each rule and each kind of lemma, once */
} Trial;

Trial trial_run(const Method *method, const char *source);

/* Whether they show the same fault, as far as can be told without their positions and numbers. */
bool trials_are_alike(const Trial *a, const Trial *b);
