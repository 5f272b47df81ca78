/* Paths, whole files and scratch folders. On failure each function leaves the cause in `errno`. */
#pragma once

#include "base/text.h"

#include <stdbool.h>

bool path_ends_with(const char *path, const char *suffix);

/* The part after the last `/`. */
const char *path_file_name(const char *path);
const char *path_folder(Arena *arena, const char *path);

/* Absolute and without links. The last part need not exist. Null if its folder does not. */
const char *path_resolve(Arena *arena, const char *path);

/* Appends the file, which may be a pipe, to `text`. More than `limit` bytes fail with EFBIG. */
bool file_read(const char *path, uint32_t limit, Text *text);

/* Writes the bytes and closes the descriptor. A negative one fails, so the result of `open` can be passed. */
bool file_fill(int descriptor, const char *bytes, size_t size);

/* Counts from 1. 0 if the two are the same bytes. */
uint32_t first_differing_line(const char *a, size_t a_size, const char *b, size_t b_size);

/* $TMPDIR or its default, and a new folder in that. Both are null on failure. */
const char *scratch_parent(Arena *arena);
const char *scratch_create(Arena *arena, const char *prefix);

/* Removes all that a folder holds. The second removes the folder too. */
void scratch_empty(const char *folder);
void scratch_remove(const char *folder);
