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

/* Prints in order of path and position, each error with its source line. A repeated error prints once. */
void diagnostics_print(Diagnostics *diagnostics, FILE *out);
