/* Turns a verified plan into C: the program, and the runtime that it needs. */
#pragma once

#include "evidence/check/plan.h"

typedef enum {
    ALLOCATOR_TUNED,
    ALLOCATOR_MALLOC, /* every block comes from `malloc`, so that ASan and Valgrind see it */
} Allocator;

typedef enum {
    DEBUG_NONE,
    DEBUG_LINES, /* `#line` directives alone */
    DEBUG_FULL,  /* those, Nova's names, and `-g -O0` among the flags */
} DebugLevel;

typedef struct {
    Allocator allocator;
    DebugLevel debug;
    bool is_freestanding; /* no C library: the flags and the runtime's files change to suit */
} BackendOptions;

typedef struct {
    const char *name; /* has no folder: all the files belong in one */
    const char *text; /* `size` bytes, then a zero */
    size_t size;
} CFile;

/* The first file is `main.c`. It includes all the others, so it is the only one to compile:
 * `cc FLAGS main.c LIBRARIES`. It defines C's `main` if the program has one. With exports or `@repr` types,
 * and always when freestanding, one of the files is `nova_exports.h`, for the user's C to include. */
typedef struct {
    LIST(CFile) files;
    const char *const *flags;     /* ends with null */
    const char *const *libraries; /* ends with null */
} CProgram;

CProgram backend_generate(Arena *arena, const Plan *plan, BackendOptions options);
