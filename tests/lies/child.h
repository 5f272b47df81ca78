/* Runs what may crash, loop or exit in a process of its own. */
#pragma once

#include "base/text.h"

typedef struct {
    int status; /* as a shell gives it */
    Text out, err;
} ChildEnd;

/* SIGVTALRM ends the child once it has had the processor for that long. */
ChildEnd child_run(Arena *arena, void (*body)(const void *), const void *argument, unsigned milliseconds);

/* Sets that limit anew for this process. */
void limit_processor_time(unsigned milliseconds);

/* Zeroed memory that children share with their parent. */
void *shared_memory(size_t size);
