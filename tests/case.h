/* A test case: a program, its expected output, and the marks in its comments. See docs/testing.md. */
#pragma once

#include "tests/support.h"

typedef enum {
    MARK_ERROR,
    MARK_PANICS,
    MARK_EXITS,
    MARK_PROVES,
    MARK_KEEPS,
    MARK_DECIDES,
    MARK_OPTIONS
} MarkKind;

/* One word of a comment such as `// error: N0205@9 N0206`. */
typedef struct {
    MarkKind kind;
    const char *file;
    uint32_t line;
    uint32_t column;  /* 0 if any will do */
    const char *word; /* a quoted one keeps its quotes */
} Mark;

typedef struct {
    const char *path;
    Strings files; /* the Nova files, then any C files */
    LIST(Mark) marks;
    Text output;
    bool starts_threads, calls_c;
} Case;

/* The paths of all cases and workloads, sorted; with $NOVA_ONLY set, of those whose path holds it. */
Strings case_paths(Arena *arena);

Case case_load(Arena *arena, const char *path);

/* The first mark of the kind, or null. */
const Mark *case_mark(const Case *test, MarkKind kind);

/* Runs `nova WORDS... OPTIONS... FILES...` in the root of the tree. */
Outcome case_compile(Arena *arena, const Case *test, const char *const *words);

/* Demands that the compiler gives exactly the marked errors. */
void case_expect_errors(Arena *arena, const Case *test);

/* What follows `FILE:LINE:COLUMN` at the start of `text`, or null if that is not the mark's position. */
const char *after_position(Arena *arena, const char *text, const Mark *mark);
