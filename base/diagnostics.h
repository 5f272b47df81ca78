/* The user's mistakes, gathered so that a phase can report all of them in source order. */
#pragma once

#include "base/source.h"

#include <stdio.h>

/* The number in a code: 205 is N0205. `frontend/codes.h` names them. */
typedef uint16_t DiagnosticCode;

typedef struct {
    Span span;
    const char *message;
} Note;

typedef struct {
    DiagnosticCode code;
    Span span; /* nowhere, for an error about the whole program */
    const char *message;
    LIST(Note) notes;
} Diagnostic;

/* `(Diagnostics){.arena = arena}` is empty. */
typedef struct {
    Arena *arena;
    LIST(Diagnostic) errors;
} Diagnostics;

void diagnose(Diagnostics *diagnostics, DiagnosticCode code, Span span, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

/* Adds a note to the newest error. */
void diagnose_note(Diagnostics *diagnostics, Span span, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Puts the errors in order of path and position, and drops the repeated ones. */
void diagnostics_sort(Diagnostics *diagnostics);

/* A copy in which U+FFFD stands for each run of bytes that is not UTF-8, and a space for each control
 * character but the tab. */
const char *printable_text(Arena *arena, const char *bytes, size_t size);

/* Sorts the errors, and prints each with its source line. */
void diagnostics_print(Diagnostics *diagnostics, FILE *out);
