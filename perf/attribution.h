/* The table that says how much each pass and the allocator gain. */
#pragma once

#include "perf/workload.h"

/* Each run of folders in the same set gets a column. Also draws the table in the file `chart_path`. */
void print_attribution(const Bench *bench, char *const *folders, int count, const char *chart_path);
