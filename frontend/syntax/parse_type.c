/* Parses types, and the paths and attributes that they share with declarations. */
#include "frontend/syntax/parser.h"

static AstType *parse_core(Parser *p);

static AstType *new_type(Parser *p, AstTypeKind kind)
{
    AstType *type = ARENA_NEW(p->arena, AstType);
    type->kind = kind;
    type->span = current_span(p);
    return type;
}

static AstType *finish(const Parser *p, AstType *type)
{
    type->span = span_from(p, type->span);
    return type;
}

AstPath parse_path(Parser *p, const char *what)
{
    AstPath path = {0};
    do
        LIST_PUSH(p->arena, &path, expect_name(p, what));
    while (take(p, TOKEN_DOT));
    return path;
}

static AstAttributeArgument parse_attribute_argument(Parser *p)
{
    AstAttributeArgument argument = {.kind = AST_ATTRIBUTE_NAME, .span = current_span(p)};
    if (peek(p) == TOKEN_STRING) {
        argument.kind = AST_ATTRIBUTE_STRING;
        argument.string = advance(p)->string;
    } else if (peek(p) == TOKEN_INTEGER) {
        argument.kind = AST_ATTRIBUTE_INTEGER;
        argument.integer = advance(p)->integer;
    } else {
        argument.name = expect_name(p, "a name, a string or an integer");
    }
    return argument;
}

AstAttributes parse_attributes(Parser *p)
{
    AstAttributes attributes = {0};
    while (peek(p) == TOKEN_AT) {
        AstAttribute attribute = {.span = current_span(p)};
        advance(p);
        attribute.name = expect_name(p, "the name of an attribute");
        if (take(p, TOKEN_OPEN_PAREN) && !take(p, TOKEN_CLOSE_PAREN))
            do
                LIST_PUSH(p->arena, &attribute.arguments, parse_attribute_argument(p));
            while (list_continues(p, TOKEN_CLOSE_PAREN));
        attribute.span = span_from(p, attribute.span);
        LIST_PUSH(p->arena, &attributes, attribute);
    }
    return attributes;
}

AstAbi parse_abi(Parser *p)
{
    expect(p, TOKEN_EXTERN);
    AstAbi abi = {.span = current_span(p)};
    if (peek(p) == TOKEN_STRING)
        abi.name = advance(p)->string;
    else
        fail_expected(p, ERROR_EXPECTED_TOKEN, "a string such as \"C\"");
    return abi;
}

/* In `let v: Vector<u8>= ...` the `>` is the first half of a token. */
static void expect_closing_angle(Parser *p)
{
    if (peek(p) != TOKEN_GREATER_EQUAL) {
        expect(p, TOKEN_GREATER);
        return;
    }
    Token *token = &p->stream.tokens.items[p->at];
    token->kind = TOKEN_ASSIGN;
    p->previous_end = ++token->start;
}

AstTypes parse_type_arguments(Parser *p)
{
    AstTypes arguments = {0};
    expect(p, TOKEN_LESS);
    do
        LIST_PUSH(p->arena, &arguments, parse_type(p));
    while (take(p, TOKEN_COMMA));
    expect_closing_angle(p);
    return arguments;
}

AstType *parse_named_type(Parser *p)
{
    AstType *type = new_type(p, AST_TYPE_NAMED);
    if (peek(p) != TOKEN_NAME)
        fail_expected(p, ERROR_EXPECTED_TYPE, "a type");
    type->named.path = parse_path(p, "the name of a type");
    if (peek(p) == TOKEN_LESS)
        type->named.arguments = parse_type_arguments(p);
    return finish(p, type);
}

static AstType *parse_function_type(Parser *p)
{
    AstType *type = new_type(p, AST_TYPE_FUNCTION);
    if (peek(p) == TOKEN_EXTERN)
        type->function.abi = parse_abi(p);
    else
        type->function.attributes = parse_attributes(p);
    expect(p, TOKEN_FN);
    expect(p, TOKEN_OPEN_PAREN);
    if (!take(p, TOKEN_CLOSE_PAREN))
        do
            LIST_PUSH(p->arena, &type->function.parameters, parse_type(p));
        while (list_continues(p, TOKEN_CLOSE_PAREN));
    if (take(p, TOKEN_ARROW))
        type->function.result = parse_type(p);
    return finish(p, type);
}

static AstType *parse_dyn(Parser *p)
{
    AstType *type = new_type(p, AST_TYPE_DYN);
    advance(p);
    type->dyn.is_mutable = take(p, TOKEN_MUT);
    bool is_function = type->dyn.is_mutable || peek(p) == TOKEN_FN || peek(p) == TOKEN_AT;
    if (is_function && peek(p) == TOKEN_EXTERN)
        expect(p, TOKEN_FN);
    type->dyn.target = is_function ? parse_function_type(p) : parse_named_type(p);
    type->dyn.is_send = take(p, TOKEN_PLUS);
    if (type->dyn.is_send) {
        if (!at_word(p, "Send"))
            fail_expected(p, ERROR_EXPECTED_TOKEN, "'Send'");
        advance(p);
    }
    return finish(p, type);
}

static bool is_source(TokenKind kind)
{
    return kind == TOKEN_NAME || kind == TOKEN_THIS || kind == TOKEN_STATIC;
}

static bool starts_type(TokenKind kind)
{
    switch (kind) {
    case TOKEN_NAME:
    case TOKEN_STATIC:
    case TOKEN_OPEN_PAREN:
    case TOKEN_OPEN_BRACKET:
    case TOKEN_BORROW:
    case TOKEN_STAR:
    case TOKEN_AT:
    case TOKEN_FN:
    case TOKEN_EXTERN: return true;
    default: return false;
    }
}

/* Tells `borrow(a, b) T` from `borrow (T)`. */
static bool at_sources(const Parser *p)
{
    if (peek(p) != TOKEN_OPEN_PAREN)
        return false;
    uint32_t distance = 1;
    while (is_source(peek_ahead(p, distance)) && peek_ahead(p, distance + 1) == TOKEN_COMMA)
        distance += 2;
    return is_source(peek_ahead(p, distance)) && peek_ahead(p, distance + 1) == TOKEN_CLOSE_PAREN &&
           starts_type(peek_ahead(p, distance + 2));
}

static AstType *parse_reference(Parser *p, AstTypeKind kind)
{
    AstType *type = new_type(p, kind);
    advance(p);
    type->reference.is_mutable = take(p, TOKEN_MUT);
    if (kind == AST_TYPE_BORROW && at_sources(p)) {
        advance(p);
        do
            LIST_PUSH(p->arena, &type->reference.sources, take_word(p));
        while (list_continues(p, TOKEN_CLOSE_PAREN));
    }
    type->reference.target = parse_core(p);
    return finish(p, type);
}

static AstType *parse_array_type(Parser *p)
{
    AstType *type = new_type(p, AST_TYPE_ARRAY);
    advance(p);
    type->array.element = parse_type(p);
    expect(p, TOKEN_SEMICOLON);
    type->array.length = parse_primary(p);
    expect(p, TOKEN_CLOSE_BRACKET);
    return finish(p, type);
}

static AstType *parse_core(Parser *p)
{
    nest(p);
    Span start = current_span(p);
    AstType *type;
    switch (peek(p)) {
    case TOKEN_STATIC:
        type = new_type(p, AST_TYPE_STATIC);
        advance(p);
        break;
    case TOKEN_OPEN_PAREN:
        advance(p);
        type = parse_type(p);
        expect(p, TOKEN_CLOSE_PAREN);
        type->span = span_from(p, start);
        break;
    case TOKEN_OPEN_BRACKET: type = parse_array_type(p); break;
    case TOKEN_BORROW: type = parse_reference(p, AST_TYPE_BORROW); break;
    case TOKEN_STAR: type = parse_reference(p, AST_TYPE_POINTER); break;
    case TOKEN_AT:
    case TOKEN_FN:
    case TOKEN_EXTERN: type = parse_function_type(p); break;
    default: {
        TokenKind next = peek_ahead(p, 1);
        bool is_dyn = at_word(p, "dyn") &&
                      (next == TOKEN_NAME || next == TOKEN_MUT || next == TOKEN_FN || next == TOKEN_AT);
        type = is_dyn ? parse_dyn(p) : parse_named_type(p);
    }
    }
    unnest(p);
    return type;
}

AstType *parse_type(Parser *p)
{
    Chain chain = chain_begin(p);
    AstType *type = parse_core(p);
    while (take(p, TOKEN_QUESTION)) {
        AstType *optional = new_type(p, AST_TYPE_OPTIONAL);
        optional->span = span_from(p, type->span);
        optional->optional = type;
        type = optional;
        chain_link(p);
    }
    chain_end(p, chain);
    return type;
}
