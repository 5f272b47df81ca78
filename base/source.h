/* Source files, and positions in them. */
#pragma once

#include "base/list.h"

#include <stdbool.h>

enum { SOURCE_MAX_BYTES = 64 * 1024 * 1024 };

typedef struct {
    const char *path; /* as given: for diagnostics and panics */
    const char *name; /* never absolute: for evidence and reports */
    const char *text; /* the file's bytes, then a zero */
    uint32_t size;
    uint32_t start;  /* of the program text: after the byte order mark, if there is one */
    bool is_library; /* embedded in the compiler, and left out of the explain reports */
    LIST(uint32_t) line_starts;

    /* UTF-16 units before each block of bytes, so that long lines cost no more. Null if all is ASCII. */
    uint32_t *units_before;
} SourceFile;

typedef LIST(SourceFile *) Sources;

/* The bytes [start, end) of a file. A zeroed span is nowhere. */
typedef struct {
    const SourceFile *file;
    uint32_t start, end;
} Span;

/* Both count from 1. Columns count UTF-16 units. */
typedef struct {
    uint32_t line, column;
} Position;

/* `text` must have a zero at `size`, and outlive the file. `name` starts out as `path`. */
SourceFile *source_create(Arena *arena, const char *path, const char *text, uint32_t size);

Position span_position(Span span);

/* The line on which the span starts, without its line end. */
Span span_line(Span span);

/* The span's source on one line: comments are dropped, and each run of white space is one space. Past
 * 60 bytes the rest is left out. */
const char *span_excerpt(Arena *arena, Span span);
