/* Reads number, string and character literals. */
#include "base/text.h"
#include "frontend/syntax/lexer.h"

#include <ctype.h>
#include <string.h>
#include <unistr.h>

enum { MAX_SCALAR = 0x10FFFF, FIRST_SURROGATE = 0xD800, LAST_SURROGATE = 0xDFFF, MAX_ESCAPE_DIGITS = 6 };

/* A number has at most one error: the first that is found. */
typedef struct {
    Lexer *lexer;
    uint64_t value;
    bool too_large;
    DiagnosticCode code;
    const char *fault;
} Number;

static void number_fault(Number *number, DiagnosticCode code, const char *message)
{
    if (number->fault)
        return;
    number->code = code;
    number->fault = message;
}

static unsigned digit_value(char digit)
{
    return (unsigned)(isdigit((unsigned char)digit) ? digit - '0' : tolower((unsigned char)digit) - 'a' + 10);
}

/* `2` counts after `0b`, so that it is a wrong digit and not the start of a suffix. */
static bool looks_like_digit(char byte, unsigned base)
{
    return base == 16 ? isxdigit((unsigned char)byte) : isdigit((unsigned char)byte);
}

static void lex_digits(Number *number, unsigned base)
{
    const char *first = lexer_rest(number->lexer);
    const char *at = first;
    for (; looks_like_digit(*at, base) || *at == '_'; at++) {
        if (*at == '_') {
            if (at == first || !looks_like_digit(at[1], base))
                number_fault(number, ERROR_MISPLACED_UNDERSCORE, "'_' may stand only between two digits");
        } else if (digit_value(*at) >= base) {
            number_fault(number, ERROR_BAD_DIGIT,
                         arena_printf(number->lexer->scratch, "'%c' is not a digit in base %u", *at, base));
        } else {
            number->too_large |= __builtin_mul_overflow(number->value, base, &number->value);
            number->too_large |= __builtin_add_overflow(number->value, digit_value(*at), &number->value);
        }
    }
    if (at == first)
        number_fault(number, ERROR_BAD_DIGIT, "a digit is missing from this number");
    number->lexer->at += (uint32_t)(at - first);
}

static unsigned lex_base(Lexer *lexer)
{
    const char *rest = lexer_rest(lexer);
    unsigned base = rest[0] != '0' ? 10 : rest[1] == 'x' ? 16 : rest[1] == 'o' ? 8 : rest[1] == 'b' ? 2 : 10;
    if (base != 10)
        lexer->at += 2;
    return base;
}

/* Reads the fraction and the exponent. False if there is neither. */
static bool lex_float_tail(Number *number)
{
    Lexer *lexer = number->lexer;
    uint32_t start = lexer->at;
    const char *rest = lexer_rest(lexer);
    if (rest[0] == '.' && isdigit((unsigned char)rest[1])) {
        lexer->at++;
        lex_digits(number, 10);
        rest = lexer_rest(lexer);
    }
    if ((rest[0] == 'e' || rest[0] == 'E') && !isalpha((unsigned char)rest[1])) {
        lexer->at += rest[1] == '+' || rest[1] == '-' ? 2 : 1;
        lex_digits(number, 10);
    }
    return lexer->at > start;
}

static NumberSuffix lex_suffix(Number *number, bool is_float)
{
#define X(name, text) [SUFFIX_##name] = (text),
    static const char *const texts[] = {[SUFFIX_NONE] = "", NUMBER_SUFFIXES(X)};
#undef X
    Span word = lex_word(number->lexer);
    for (NumberSuffix suffix = SUFFIX_NONE; suffix < COUNT_OF(texts); suffix++)
        if (span_spells(word, texts[suffix]) &&
            (suffix == SUFFIX_NONE || (texts[suffix][0] == 'f') == is_float))
            return suffix;
    Arena *scratch = number->lexer->scratch;
    number_fault(number, ERROR_BAD_SUFFIX,
                 arena_printf(scratch, "'%s' is not a suffix for %s", span_excerpt(scratch, word),
                              is_float ? "a float" : "an integer"));
    return SUFFIX_NONE;
}

static const char *without_underscores(Arena *arena, Span span)
{
    char *digits = ARENA_ARRAY(arena, char, span.end - span.start + 1);
    for (uint32_t from = span.start, to = 0; from < span.end; from++)
        if (span.file->text[from] != '_')
            digits[to++] = span.file->text[from];
    return digits;
}

void lex_number(Lexer *lexer, Token *token)
{
    Number number = {.lexer = lexer};
    unsigned base = lex_base(lexer);
    lex_digits(&number, base);
    if (base == 10 && lex_float_tail(&number)) {
        token->kind = TOKEN_FLOAT;
        token->floating.digits = without_underscores(lexer->arena, lexer_span(lexer, token->start));
        token->floating.suffix = lex_suffix(&number, true);
    } else {
        token->kind = TOKEN_INTEGER;
        token->integer = (AstInteger){number.value, lex_suffix(&number, false)};
        if (number.too_large)
            number_fault(&number, ERROR_INTEGER_TOO_LARGE, "this integer does not fit in 64 bits");
    }
    if (number.fault)
        diagnose(lexer->diagnostics, number.code, lexer_span(lexer, token->start), "%s", number.fault);
}

/* Reads the `{H}` of the escape that began at `start`. */
static uint32_t lex_unicode_escape(Lexer *lexer, uint32_t start)
{
    const char *rest = lexer_rest(lexer);
    size_t digits = rest[0] == '{' ? strspn(rest + 1, "0123456789abcdefABCDEF") : 0;
    if (digits == 0 || digits > MAX_ESCAPE_DIGITS || rest[digits + 1] != '}') {
        diagnose(lexer->diagnostics, ERROR_BAD_ESCAPE, lexer_span(lexer, start),
                 "'\\u' takes 1 to 6 hex digits in braces, as in '\\u{20AC}'");
        return 0;
    }
    uint32_t scalar = 0;
    for (size_t i = 1; i <= digits; i++)
        scalar = scalar * 16 + digit_value(rest[i]);
    lexer->at += (uint32_t)digits + 2;
    if (scalar <= MAX_SCALAR && (scalar < FIRST_SURROGATE || scalar > LAST_SURROGATE))
        return scalar;
    diagnose(lexer->diagnostics, ERROR_BAD_ESCAPE, lexer_span(lexer, start),
             "U+%X is not a Unicode scalar value", scalar);
    return 0;
}

/* Reads one character between quotes, which may be an escape. */
static uint32_t lex_quoted_scalar(Lexer *lexer)
{
    uint32_t start = lexer->at;
    uint32_t scalar = lex_scalar(lexer);
    if (scalar != '\\' || lexer_at_line_end(lexer))
        return scalar;
    switch (scalar = lex_scalar(lexer)) {
    case 'n': return '\n';
    case 'r': return '\r';
    case 't': return '\t';
    case '0': return '\0';
    case '\\':
    case '"':
    case '\'': return scalar;
    case 'u': return lex_unicode_escape(lexer, start);
    default:
        diagnose(lexer->diagnostics, ERROR_BAD_ESCAPE, lexer_span(lexer, start),
                 "unknown escape; there are \\n \\r \\t \\0 \\\\ \\\" \\' and \\u{...}");
        return 0;
    }
}

void lex_string(Lexer *lexer, Token *token)
{
    Text text = {.arena = lexer->arena};
    for (lexer->at++; !lexer_at_line_end(lexer) && *lexer_rest(lexer) != '"';) {
        uint8_t bytes[4];
        int size = u8_uctomb(bytes, lex_quoted_scalar(lexer), sizeof bytes);
        text_append(&text, (const char *)bytes, (size_t)size);
    }
    if (lexer_at_line_end(lexer)) {
        diagnose(lexer->diagnostics, ERROR_UNCLOSED_STRING, lexer_span(lexer, token->start),
                 "this string has no closing '\"' on its line");
        return;
    }
    lexer->at++;
    token->kind = TOKEN_STRING;
    token->string = (AstString){text_string(&text), text.size};
}

void lex_character(Lexer *lexer, Token *token)
{
    uint32_t errors_before = lexer->diagnostics->errors.count;
    uint32_t count = 0;
    for (lexer->at++; !lexer_at_line_end(lexer) && *lexer_rest(lexer) != '\''; count++)
        token->character = lex_quoted_scalar(lexer);
    bool closed = !lexer_at_line_end(lexer);
    if (closed) {
        lexer->at++;
        token->kind = TOKEN_CHARACTER;
    }
    /* After a bad escape, such as `\x41`, the count means nothing. */
    if ((!closed || count != 1) && lexer->diagnostics->errors.count == errors_before)
        diagnose(lexer->diagnostics, ERROR_BAD_CHARACTER, lexer_span(lexer, token->start),
                 "a character literal holds exactly one character, as in 'x'; text goes in double quotes");
}
