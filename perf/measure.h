/* Runs a command and says what it cost. */
#pragma once

#include <stdbool.h>

typedef enum { COST_WALL_SECONDS, COST_CPU_SECONDS, COST_PEAK_MIB, COST_KINDS } CostKind;

typedef struct {
    double of[COST_KINDS];
} Cost;

/* `command` ends with null. Its standard output replaces the file `output`. Returns whether it exited with
 * status 0. */
bool measure(const char *const *command, const char *output, Cost *cost);

/* Of each kind on its own. `count` is not 0. */
Cost median_cost(const Cost *costs, int count);
