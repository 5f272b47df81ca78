/* The folder under $TMPDIR in which the C compiler works. */
#pragma once

#include "base/arena.h"

typedef struct {
    const char *path; /* null if none could be made, with the cause in `errno` */
    int lock;         /* a descriptor that children inherit, or -1 */
} BuildFolder;

/* An empty folder. Its path follows from `key`, unless another build is using that path. */
BuildFolder build_folder_open(Arena *arena, const char *key);

void build_folder_remove(BuildFolder folder);
