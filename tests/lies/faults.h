/* Places in the passes where a fault can be planted. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    const char *file;
    int line;
    const char *fault;
    uint32_t answers[2]; /* how often the truth there was false, and true */
    bool is_one_sided;   /* only a false answer is worth changing */
} FaultSite;

/* Gives the truth, unless the fault is planted here. */
bool fault_answer(FaultSite *site, bool truth);
