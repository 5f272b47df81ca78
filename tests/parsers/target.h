/* What each of libFuzzer's targets defines, and what they share. */
#pragma once

#include "evidence/audit/evidence.h"

#include <stdio.h>

/* Runs once. What it gives is the `context` of every input. */
const void *target_prepare(Arena *arena);

/* Treats the input as the command line would. It lies in a block of its own, and ends with a zero. */
void target_read(Arena *arena, const void * /* context */, Text input, FILE *out);

/* A program of the repository, with the evidence that the passes write for it. */
typedef struct {
    const MirProgram *program;
    Text evidence;
} Sample;

Sample sample_compile(Arena *arena, const char *path, const Rules *rules);

/* How many bytes the two have in common at their start. */
size_t common_start(const char *a, const char *b);

#define SAMPLE_FOLDER "compat/samples/1/"

/* The evidence that is stored there. */
const Evidence *sample_evidence(Arena *arena);
