/* Runs a command and says what it cost. */
#pragma once

#include "base/text.h"

#include <stdbool.h>

typedef enum { COST_WALL_SECONDS, COST_CPU_SECONDS, COST_PEAK_MIB, COST_KINDS } CostKind;

typedef struct {
    double of[COST_KINDS];
} Cost;

typedef struct {
    const char *input;  /* the file that is standard input */
    const char *output; /* the file that standard output replaces */
} Streams;

/* `command` ends with null. Returns whether it exited with status 0. */
bool measure(const char *const *command, Streams streams, Cost *cost);

/* Of each kind on its own. `count` is not 0. */
Cost median_cost(const Cost *costs, int count);

/* Writes a file for a command to read, or ends the process. */
void write_input(const char *path, const Text *text);
