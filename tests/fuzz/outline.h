/* The tokens, brackets and statements of a source that parses: enough to edit it by. */
#pragma once

#include "frontend/syntax/token.h"

/* The tokens from `first` to `last`, both included. */
typedef struct {
    uint32_t first, last;
} Stretch;

typedef struct {
    Arena *arena;
    const char *source;
    const Token *tokens;
    uint32_t token_count; /* without the end, which follows them */
    uint32_t *closers;    /* by token: of an opening bracket, the one that closes it; else the token itself */
    LIST(Stretch) statements; /* items, fields and block arms too, each before those within it */
} Outline;

Outline outline_read(Arena *arena, const char *source);

const char *stretch_text(const Outline *outline, Stretch stretch);

/* A copy of the source with the text in place of the stretch. */
const char *outline_replace(const Outline *outline, Stretch stretch, const char *text);
