/* The table that compares each Nova program with its twin. */
#pragma once

#include "perf/workload.h"

/* `with_rivals` adds the times of tuned C and of Rust. */
void print_comparison(const Bench *bench, char *const *folders, int count, bool with_rivals);
