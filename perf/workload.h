/* Builds the programs in a workload's folder and races them. `docs/performance.md` says what a folder holds.
 * A step that fails ends the process, unless its function says otherwise. */
#pragma once

#include "base/list.h"
#include "perf/measure.h"

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef LIST(const char *) Words;

typedef struct {
    Arena *arena;
    const char *nova, *out;
    Words flags; /* for every `nova build` */
    int runs;
} Bench;

typedef struct {
    const Bench *bench;
    const char *folder, *name;
    const char *set; /* the name of the folder above */
} Workload;

typedef struct {
    const char *program; /* null for one that takes no part */
    Cost median;
} Entrant;

/* A geometric mean. A zeroed one is empty. */
typedef struct {
    double logs;
    int count;
} Mean;

void mean_add(Mean *mean, double ratio);
double mean_value(Mean mean);

char *read_text(Arena *arena, const char *path);
bool exists(const char *path);

/* Runs a command that has no input, and drops its output. */
bool succeeds(const char *const *command);

Workload workload_in(const Bench *bench, const char *folder);
const char *workload_file(const Workload *workload, const char *name);

/* The path of something that is made from the workload. */
const char *workload_product(const Workload *workload, const char *suffix);

/* The programs' arguments, one for each race. One null, for a workload that takes no size. */
Words workload_sizes(const Workload *workload);

void build_plain_c(const Workload *workload, const char *program);

/* `flags` ends with null. */
Cost build_nova(const Workload *workload, const char *output, const char *const *flags);

/* Fills in the medians. The first entrant takes part, and all the others must print what it prints. */
void race(const Workload *workload, const char *size, Entrant *entrants, int count);
