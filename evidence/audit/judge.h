/* Holds a build to a policy and to a baseline. */
#pragma once

#include "evidence/audit/evidence.h"
#include "evidence/audit/policy.h"

#include <stdio.h>

typedef struct {
    const Evidence *evidence;
    const Evidence *baseline; /* or null */
    Policy policy;            /* may be empty */
    const char *pass;         /* the only one whose sites can be in breach; or null */
} Trial;

typedef struct {
    uint32_t breaches;
    uint32_t waived;       /* sites */
    uint32_t idle_rows;    /* that match nothing, or waive what needs no waiver */
    uint32_t added_checks; /* that are kept, and were not in the baseline at all */
    const char *error;     /* if a pattern ran out of steps; nothing is printed then */
} Judgement;

/* Prints each breach and each idle row. */
Judgement judge(Arena *arena, const Trial *trial, FILE *out);
