/* A bar chart of times over plain C's. */
#pragma once

#include "perf/workload.h"

typedef struct {
    const char *title;
    Mean *means; /* one for each label */
} Series;

typedef struct {
    Words labels;
    LIST(Series) series;
} Chart;

/* Writes SVG. Labels and titles hold no markup. */
void chart_write(const Chart *chart, const char *path);
