/* Tokens: what the lexer hands to the parser. */
#pragma once

#include "frontend/syntax/ast.h"

/* clang-format off */
#define KEYWORDS(X) \
    X(AS, "as") X(BORROW, "borrow") X(BREAK, "break") X(CONST, "const") \
    X(CONTINUE, "continue") X(DEFER, "defer") X(DROP, "drop") X(ELSE, "else") \
    X(ENUM, "enum") X(EXTERN, "extern") X(FALSE, "false") X(FN, "fn") \
    X(FOR, "for") X(IF, "if") X(IMPL, "impl") X(IMPORT, "import") \
    X(IN, "in") X(INTERFACE, "interface") X(INTERNAL, "internal") X(LET, "let") \
    X(LOOP, "loop") X(MATCH, "match") X(MOVE, "move") X(MUT, "mut") \
    X(NAMESPACE, "namespace") X(NULL, "null") X(PRIVATE, "private") X(PUBLIC, "public") \
    X(RETURN, "return") X(STATIC, "static") X(STRUCT, "struct") X(THIS, "this") \
    X(TRUE, "true") X(UNSAFE, "unsafe") X(USING, "using") X(VAR, "var") \
    X(WHILE, "while")

/* There is no `>>` or `>>=`: the parser joins touching tokens, so that `A<B<C>>` closes twice. */
#define SYMBOLS(X) \
    X(OPEN_PAREN, "(") X(CLOSE_PAREN, ")") X(OPEN_BRACE, "{") \
    X(CLOSE_BRACE, "}") X(OPEN_BRACKET, "[") X(CLOSE_BRACKET, "]") \
    X(COMMA, ",") X(SEMICOLON, ";") X(COLON, ":") \
    X(DOT, ".") X(DOT_DOT, "..") X(AT, "@") \
    X(QUESTION, "?") X(ARROW, "->") X(FAT_ARROW, "=>") \
    X(PLUS, "+") X(MINUS, "-") X(STAR, "*") \
    X(SLASH, "/") X(PERCENT, "%") X(BANG, "!") \
    X(AMPERSAND, "&") X(BAR, "|") X(CARET, "^") \
    X(TILDE, "~") X(AND, "&&") X(OR, "||") \
    X(SHIFT_LEFT, "<<") X(ASSIGN, "=") X(EQUAL, "==") \
    X(NOT_EQUAL, "!=") X(LESS, "<") X(LESS_EQUAL, "<=") \
    X(GREATER, ">") X(GREATER_EQUAL, ">=") X(PLUS_ASSIGN, "+=") \
    X(MINUS_ASSIGN, "-=") X(STAR_ASSIGN, "*=") X(SLASH_ASSIGN, "/=") \
    X(PERCENT_ASSIGN, "%=") X(AMPERSAND_ASSIGN, "&=") X(BAR_ASSIGN, "|=") \
    X(CARET_ASSIGN, "^=") X(SHIFT_LEFT_ASSIGN, "<<=")
/* clang-format on */

typedef enum {
    TOKEN_END,
    TOKEN_INVALID, /* the lexer has reported it, so the parser must not */
    TOKEN_NAME,
    TOKEN_RESERVED,
    TOKEN_UNDERSCORE,
    TOKEN_INTEGER,
    TOKEN_FLOAT,
    TOKEN_STRING,
    TOKEN_CHARACTER,
#define X(name, text) TOKEN_##name,
    KEYWORDS(X) SYMBOLS(X)
#undef X
} TokenKind;

typedef struct {
    TokenKind kind;
    uint32_t start, end;
    union {
        const char *name; /* interned */
        AstInteger integer;
        AstFloat floating;
        AstString string;
        uint32_t character;
        uint32_t partner; /* of `(` and `<`: see `tokens_pair` */
    };
} Token;

typedef struct {
    uint32_t token; /* the index of the one that follows */
    const char *text;
} DocLine;

/* The last token is TOKEN_END. */
typedef struct {
    LIST(Token) tokens;
    LIST(DocLine) doc_lines;
} TokenStream;

/* The spelling of a keyword or symbol, and null for any other kind. */
const char *token_text(TokenKind kind);

/* Gives each `(` the index of its `)`, and each `<` the index of its `>` if all that lies between could be
 * type arguments. The partner of any other is 0. So the parser never scans ahead, and stays linear. */
void tokens_pair(Arena *scratch, TokenStream *stream);
