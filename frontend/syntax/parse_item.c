/* Parses a file and its declarations, and recovers from an error in one. */
#include "frontend/syntax/lexer.h"
#include "frontend/syntax/parse.h"
#include "frontend/syntax/parser.h"

typedef enum { BODY_REQUIRED, BODY_FORBIDDEN, BODY_OPTIONAL } BodyRule;

/* Reads one member of `owner`. */
typedef void MemberRule(Parser *p, AstItem *owner);

static AstModifiers parse_documentation(Parser *p)
{
    AstModifiers modifiers = {0};
    const DocLine *lines = p->stream.doc_lines.items;
    for (; p->next_doc_line < p->stream.doc_lines.count && lines[p->next_doc_line].token <= p->at;
         p->next_doc_line++)
        if (lines[p->next_doc_line].token == p->at)
            LIST_PUSH(p->arena, &modifiers.doc_lines, lines[p->next_doc_line].text);
    return modifiers;
}

static AstModifiers parse_modifiers(Parser *p)
{
    AstModifiers modifiers = parse_documentation(p);
    modifiers.attributes = parse_attributes(p);
    if (take(p, TOKEN_PUBLIC))
        modifiers.visibility = AST_PUBLIC;
    else if (take(p, TOKEN_PRIVATE))
        modifiers.visibility = AST_PRIVATE;
    else
        take(p, TOKEN_INTERNAL);
    return modifiers;
}

static AstItem *new_item(Parser *p, AstItemKind kind, AstModifiers modifiers)
{
    AstItem *item = ARENA_NEW(p->arena, AstItem);
    item->kind = kind;
    item->span = current_span(p);
    item->modifiers = modifiers;
    return item;
}

static AstGeneric parse_generic(Parser *p, bool after_type_parameter)
{
    AstGeneric generic = {.is_region = at_word(p, "region") && peek_ahead(p, 1) == TOKEN_NAME};
    if (generic.is_region) {
        if (after_type_parameter)
            fail(p, ERROR_EXPECTED_TOKEN, current_span(p), "regions must come before type parameters");
        advance(p);
    }
    generic.name = expect_name(p, "the name of a type parameter");
    if (!generic.is_region && take(p, TOKEN_COLON))
        do
            LIST_PUSH(p->arena, &generic.bounds, parse_type(p));
        while (take(p, TOKEN_PLUS));
    return generic;
}

/* Reads the keyword, the name and the generics. */
static void parse_heading(Parser *p, AstItem *item, TokenKind keyword)
{
    expect(p, keyword);
    item->name = expect_name(p, "a name");
    if (!take(p, TOKEN_LESS))
        return;
    do
        LIST_PUSH(p->arena, &item->generics,
                  parse_generic(p, item->generics.count && !LIST_LAST(&item->generics).is_region));
    while (take(p, TOKEN_COMMA));
    expect(p, TOKEN_GREATER);
}

static void parse_receiver(Parser *p, AstFunction *function)
{
    Span start = current_span(p);
    function->receiver = !take(p, TOKEN_BORROW) ? AST_RECEIVER_VALUE
                         : take(p, TOKEN_MUT)   ? AST_RECEIVER_BORROW_MUT
                                                : AST_RECEIVER_BORROW;
    expect(p, TOKEN_THIS);
    function->receiver_span = span_from(p, start);
}

static void parse_parameters(Parser *p, AstFunction *function)
{
    expect(p, TOKEN_OPEN_PAREN);
    bool more = !take(p, TOKEN_CLOSE_PAREN);
    if (more && (peek(p) == TOKEN_THIS || peek(p) == TOKEN_BORROW)) {
        parse_receiver(p, function);
        more = list_continues(p, TOKEN_CLOSE_PAREN);
    }
    for (; more; more = list_continues(p, TOKEN_CLOSE_PAREN)) {
        AstParameter parameter = {.name = expect_name(p, "the name of a parameter")};
        expect(p, TOKEN_COLON);
        parameter.type = parse_type(p);
        LIST_PUSH(p->arena, &function->parameters, parameter);
    }
}

static AstItem *parse_function(Parser *p, AstModifiers modifiers, BodyRule rule)
{
    AstItem *item = new_item(p, AST_ITEM_FUNCTION, modifiers);
    AstFunction *function = &item->function;
    function->is_unsafe = take(p, TOKEN_UNSAFE);
    parse_heading(p, item, TOKEN_FN);
    parse_parameters(p, function);
    if (take(p, TOKEN_ARROW))
        function->result = parse_type(p);
    function->head = span_from(p, item->span);

    if (rule != BODY_FORBIDDEN && take(p, TOKEN_FAT_ARROW)) {
        function->body.value = parse_expression(p);
        expect(p, TOKEN_SEMICOLON);
    } else if (rule == BODY_REQUIRED || (rule == BODY_OPTIONAL && peek(p) == TOKEN_OPEN_BRACE)) {
        function->body.block = parse_block(p);
    } else {
        expect(p, TOKEN_SEMICOLON);
    }
    item->span = span_from(p, item->span);
    return item;
}

static Resume resume_at_member(const Parser *p)
{
    TokenKind previous = p->stream.tokens.items[p->at - 1].kind;
    bool in_list = p->open_braces > 0 || previous == TOKEN_OPEN_PAREN || previous == TOKEN_COMMA ||
                   previous == TOKEN_LESS;
    switch (peek(p)) {
    case TOKEN_SEMICOLON: return RESUME_AFTER;
    case TOKEN_CLOSE_BRACE:
    case TOKEN_DROP:
    case TOKEN_AT: return RESUME_HERE;
    case TOKEN_NAME: {
        bool is_field = peek_ahead(p, 1) == TOKEN_COLON && !in_list && previous != TOKEN_LET &&
                        previous != TOKEN_VAR && previous != TOKEN_CONST;
        return is_field ? RESUME_HERE : RESUME_NOT_HERE;
    }
    default: return at_function_or_visibility(p) ? RESUME_HERE : RESUME_NOT_HERE;
    }
}

static void parse_members(Parser *p, AstItem *owner, MemberRule *parse_member)
{
    expect(p, TOKEN_OPEN_BRACE);
    while (peek(p) != TOKEN_CLOSE_BRACE && peek(p) != TOKEN_END) {
        uint32_t start = p->at;
        parse_member(p, owner);
        recover(p, start, resume_at_member);
    }
    expect(p, TOKEN_CLOSE_BRACE);
}

static void parse_field(Parser *p, AstItem *owner, AstModifiers modifiers)
{
    if (peek(p) != TOKEN_NAME)
        fail_expected(p, ERROR_EXPECTED_MEMBER, "a member of the struct");
    AstField field = {.modifiers = modifiers, .name = expect_name(p, "the name of a field")};
    expect(p, TOKEN_COLON);
    field.type = parse_type(p);
    expect(p, TOKEN_SEMICOLON);
    LIST_PUSH(p->arena, &owner->structure.fields, field);
}

static void parse_struct_member(Parser *p, AstItem *owner)
{
    if (peek(p) == TOKEN_DROP) {
        AstDrop drop = {.keyword = current_span(p)};
        advance(p);
        drop.body = parse_block(p);
        LIST_PUSH(p->arena, &owner->structure.drops, drop);
        return;
    }
    AstModifiers modifiers = parse_modifiers(p);
    if (peek(p) == TOKEN_FN || peek(p) == TOKEN_UNSAFE || modifiers.attributes.count)
        LIST_PUSH(p->arena, &owner->structure.functions, parse_function(p, modifiers, BODY_REQUIRED));
    else
        parse_field(p, owner, modifiers);
}

static void parse_interface_member(Parser *p, AstItem *owner)
{
    AstModifiers modifiers = parse_documentation(p);
    modifiers.attributes = parse_attributes(p);
    LIST_PUSH(p->arena, &owner->methods, parse_function(p, modifiers, BODY_FORBIDDEN));
}

static void parse_impl_member(Parser *p, AstItem *owner)
{
    LIST_PUSH(p->arena, &owner->impl.functions, parse_function(p, parse_modifiers(p), BODY_REQUIRED));
}

static void parse_c_field(Parser *p, AstItem *owner)
{
    parse_field(p, owner, parse_modifiers(p));
}

static void parse_extern_member(Parser *p, AstItem *owner)
{
    AstModifiers modifiers = parse_modifiers(p);
    if (peek(p) != TOKEN_STRUCT) {
        LIST_PUSH(p->arena, &owner->foreign.items, parse_function(p, modifiers, BODY_OPTIONAL));
        return;
    }
    AstItem *item = new_item(p, AST_ITEM_STRUCT, modifiers);
    advance(p);
    item->name = expect_name(p, "a name");
    item->structure.is_opaque = take(p, TOKEN_SEMICOLON);
    if (!item->structure.is_opaque)
        parse_members(p, item, parse_c_field);
    item->span = span_from(p, item->span);
    LIST_PUSH(p->arena, &owner->foreign.items, item);
}

static void parse_variants(Parser *p, AstItem *item)
{
    expect(p, TOKEN_OPEN_BRACE);
    while (braced_list_continues(p, item->variants.count == 0)) {
        AstVariant variant = {.modifiers = parse_documentation(p)};
        variant.name = expect_name(p, "the name of a variant");
        if (take(p, TOKEN_OPEN_PAREN))
            do
                LIST_PUSH(p->arena, &variant.payloads, parse_type(p));
            while (list_continues(p, TOKEN_CLOSE_PAREN));
        LIST_PUSH(p->arena, &item->variants, variant);
    }
}

static void parse_constant(Parser *p, AstItem *item)
{
    advance(p);
    item->name = expect_name(p, "a name");
    expect(p, TOKEN_COLON);
    item->constant.type = parse_type(p);
    expect(p, TOKEN_ASSIGN);
    item->constant.value = parse_expression(p);
    expect(p, TOKEN_SEMICOLON);
}

static AstItem *parse_item(Parser *p)
{
    AstModifiers modifiers = parse_modifiers(p);
    if (peek(p) == TOKEN_FN || peek(p) == TOKEN_UNSAFE)
        return parse_function(p, modifiers, BODY_REQUIRED);
    AstItem *item = new_item(p, AST_ITEM_CONSTANT, modifiers);
    switch (peek(p)) {
    case TOKEN_CONST: parse_constant(p, item); break;
    case TOKEN_STRUCT:
        item->kind = AST_ITEM_STRUCT;
        parse_heading(p, item, TOKEN_STRUCT);
        parse_members(p, item, parse_struct_member);
        break;
    case TOKEN_ENUM:
        item->kind = AST_ITEM_ENUM;
        parse_heading(p, item, TOKEN_ENUM);
        parse_variants(p, item);
        break;
    case TOKEN_INTERFACE:
        item->kind = AST_ITEM_INTERFACE;
        parse_heading(p, item, TOKEN_INTERFACE);
        parse_members(p, item, parse_interface_member);
        break;
    case TOKEN_IMPL:
        item->kind = AST_ITEM_IMPL;
        advance(p);
        item->impl.interface = parse_type(p);
        expect(p, TOKEN_FOR);
        item->impl.target = parse_type(p);
        parse_members(p, item, parse_impl_member);
        break;
    case TOKEN_EXTERN:
        item->kind = AST_ITEM_EXTERN;
        item->foreign.abi = parse_abi(p);
        parse_members(p, item, parse_extern_member);
        break;
    default: fail_expected(p, ERROR_EXPECTED_ITEM, "a declaration such as 'fn', 'struct' or 'const'");
    }
    item->span = span_from(p, item->span);
    return item;
}

static void parse_namespace(Parser *p)
{
    if (p->at > 0)
        fail(p, ERROR_LATE_NAMESPACE, current_span(p), "'namespace' must come first in the file");
    advance(p);
    parse_path(p, "the name of a namespace");
    expect(p, TOKEN_SEMICOLON);
}

static void parse_import(Parser *p, AstFile *file)
{
    AstImport import = {.span = current_span(p)};
    if (file->items.count)
        fail(p, ERROR_LATE_IMPORT, import.span, "imports must come before all declarations");
    advance(p);
    import.package = expect_name(p, "the name of a package");
    if (take(p, TOKEN_DOT))
        import.item = expect_name(p, "the name of an item");
    expect(p, TOKEN_SEMICOLON);
    import.span = span_from(p, import.span);
    LIST_PUSH(p->arena, &file->imports, import);
}

static Resume resume_at_item(const Parser *p)
{
    switch (peek(p)) {
    case TOKEN_CONST:
    case TOKEN_STRUCT:
    case TOKEN_ENUM:
    case TOKEN_INTERFACE:
    case TOKEN_IMPL:
    case TOKEN_IMPORT:
    case TOKEN_NAMESPACE: return RESUME_HERE;
    case TOKEN_EXTERN: return peek_ahead(p, 2) == TOKEN_FN ? RESUME_NOT_HERE : RESUME_HERE;
    default: return at_function_or_visibility(p) ? RESUME_HERE : RESUME_NOT_HERE;
    }
}

AstFile *parse_file(Arena *arena, Map *names, const SourceFile *source, Diagnostics *diagnostics)
{
    Arena *scratch = arena_create();
    Lexer lexer = {.arena = names->arena,
                   .scratch = scratch,
                   .names = names,
                   .diagnostics = diagnostics,
                   .source = source};
    Parser p = {.arena = arena, .diagnostics = diagnostics, .source = source, .stream = lex_file(&lexer)};

    AstFile *file = ARENA_NEW(arena, AstFile);
    file->source = source;
    while (peek(&p) != TOKEN_END) {
        uint32_t start = p.at;
        if (peek(&p) == TOKEN_NAMESPACE) {
            parse_namespace(&p);
        } else if (peek(&p) == TOKEN_IMPORT) {
            parse_import(&p, file);
        } else {
            AstItem *item = parse_item(&p);
            if (!p.broken)
                LIST_PUSH(arena, &file->items, item);
        }
        recover(&p, start, resume_at_item);
    }
    arena_destroy(scratch);
    return file;
}
