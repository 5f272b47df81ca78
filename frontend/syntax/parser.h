/* The state and the steps that the parser's files share. Each `parse_` function reads one rule of the
 * grammar.
 *
 * An error breaks the parser: from then on it sees only the end of the file and reports nothing, so every
 * rule returns by its ordinary path, with some node. The nearest list of statements, members or items then
 * recovers. So no rule tests for failure, and a broken statement gets one error. */
#pragma once

#include "base/diagnostics.h"
#include "frontend/codes.h"
#include "frontend/syntax/token.h"

typedef struct {
    Arena *arena;
    Diagnostics *diagnostics;
    const SourceFile *source;
    TokenStream stream;
    uint32_t at;           /* the index of the current token */
    uint32_t previous_end; /* the offset at which the last token read ends */
    uint32_t next_doc_line;
    uint32_t nesting;
    uint32_t height;      /* of the tallest part of the current chain, in links */
    uint32_t open_braces; /* of lists that the broken statement left open */
    uint32_t quiet_until; /* an offset: an error before it would only repeat the last one */
    bool broken;
    bool abandoned; /* broken for good */
} Parser;

/* Looking and reading */

TokenKind peek(const Parser *p);
TokenKind peek_ahead(const Parser *p, uint32_t distance);
Span current_span(const Parser *p);

/* From the start of `first` to the end of the last token read. */
Span span_from(const Parser *p, Span first);

/* Whether the current token is the name `word`, which is special only in some places. */
bool at_word(const Parser *p, const char *word);

const Token *advance(Parser *p);
bool take(Parser *p, TokenKind kind);
void expect(Parser *p, TokenKind kind);

/* Reads the current token, of any kind of word, as a name. */
AstName take_word(Parser *p);
AstName expect_name(Parser *p, const char *what);

/* Ends an element of a list with commas: false once `close` is read. A comma may precede `close`. */
bool list_continues(Parser *p, TokenKind close);

/* Reads the `}` of a list of fields or arms unless more follow; `first` says that none was read yet. */
bool braced_list_continues(Parser *p, bool first);

/* Errors */

void fail(Parser *p, DiagnosticCode code, Span span, const char *message);

/* "expected WHAT, found ..." at the current token. */
void fail_expected(Parser *p, DiagnosticCode code, const char *what);

/* Where parsing may go on, asked of each token that is outside the `{ }` groups being skipped. */
typedef enum { RESUME_NOT_HERE, RESUME_HERE, RESUME_AFTER } Resume;
typedef Resume ResumeRule(const Parser *p);

/* If the parser is broken, skips to where `rule` says and mends it. `start` is where the broken part began.
 */
void recover(Parser *p, uint32_t start, ResumeRule *rule);

/* Limits */

void nest(Parser *p);
void unnest(Parser *p);

/* A chain is read by a loop, yet each link makes the tree one level taller. */
typedef struct {
    uint32_t outer_height;
} Chain;

Chain chain_begin(Parser *p);
void chain_link(Parser *p);
void chain_end(Parser *p, Chain chain);

/* Rules */

AstPath parse_path(Parser *p, const char *what);
AstAttributes parse_attributes(Parser *p);
AstAbi parse_abi(Parser *p);
AstType *parse_type(Parser *p);
AstType *parse_named_type(Parser *p);
AstTypes parse_type_arguments(Parser *p);
AstExpr *parse_expression(Parser *p);
AstExpr *parse_primary(Parser *p);
AstExpr *parse_parenthesised(Parser *p);
AstBranch parse_branch(Parser *p);
AstBlock *parse_block(Parser *p);

typedef enum { ARMS_ARE_BLOCKS, ARMS_ARE_BRANCHES } ArmForm;
AstMatch parse_match(Parser *p, ArmForm form);

AstExpr *new_expression(Parser *p, AstExprKind kind, Span span);

/* Whether the token so far ahead is a `<` that opens type arguments in an expression. */
bool opens_type_arguments(const Parser *p, uint32_t distance);

/* Whether the token so far ahead is the `(` of a closure. */
bool opens_closure(const Parser *p, uint32_t distance);

/* Whether two tokens spell `>>` or, with TOKEN_GREATER_EQUAL second, `>>=`. */
bool at_shift_right(const Parser *p, TokenKind second);

/* Whether a function's declaration, or a visibility, starts here. */
bool at_function_or_visibility(const Parser *p);
