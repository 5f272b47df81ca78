/* Runs the C compiler and the linker, several at a time, and reports their failures. */
#pragma once

#include "cli/process.h"
#include "cli/progress.h"

typedef struct {
    const char *role, *option; /* for messages */
    Words words;
} Tool;

typedef struct {
    const Tool *tool;
    Words arguments;
    const char *output;
    const char *product; /* what the output is, for messages */
} Job;

typedef struct {
    Arena *arena;
    const char *folder; /* for the tools' messages and temporary files */
    uint32_t most_at_once;
    Interrupts interrupts;
    Progress *progress;
} Workshop;

/* The words of `chosen`, or else of the environment's `variable`. There are none if neither is set. */
Words tool_words(Arena *arena, const char *chosen, const char *variable);

/* Starts them in order. After a failure it starts no more, and waits for the rest. */
Status tools_run(Workshop *shop, const Job *jobs, uint32_t count);
