/* The lexer: its entry point, and the state that its files share. */
#pragma once

#include "base/diagnostics.h"
#include "base/map.h"
#include "frontend/codes.h"
#include "frontend/syntax/token.h"

typedef struct {
    Arena *arena;   /* of the names, for the values of tokens, which outlive the tree */
    Arena *scratch; /* for the stream itself */
    Map *names;
    Diagnostics *diagnostics;
    const SourceFile *source;
    uint32_t at; /* the offset of the next byte */
} Lexer;

/* A file that is not UTF-8 gets one error, and no token but the end. */
TokenStream lex_file(Lexer *lexer);

/* Each reads one literal. A faulty one is reported, and still gives a token. */
void lex_number(Lexer *lexer, Token *token);
void lex_string(Lexer *lexer, Token *token);
void lex_character(Lexer *lexer, Token *token);

static inline const char *lexer_rest(const Lexer *lexer)
{
    return lexer->source->text + lexer->at;
}

static inline bool lexer_at_line_end(const Lexer *lexer)
{
    return lexer->at == lexer->source->size || *lexer_rest(lexer) == '\n' || *lexer_rest(lexer) == '\r';
}

/* From `start` to the next byte. */
static inline Span lexer_span(const Lexer *lexer, uint32_t start)
{
    return (Span){lexer->source, start, lexer->at};
}

/* Reads letters, digits and `_`. */
Span lex_word(Lexer *lexer);

/* Reads one UTF-8 sequence. */
uint32_t lex_scalar(Lexer *lexer);

bool span_spells(Span span, const char *text);
