/* The parser from outside: the shape of trees, encodings, limits, and the grammar that has no meaning yet. */
#include "frontend/codes.h"
#include "frontend/syntax/parse.h"
#include "tests/support.h"

typedef struct {
    const AstFile *file;
    Diagnostics diagnostics;
} Parsed;

static Parsed parse_bytes(Arena *arena, const char *text, size_t size)
{
    Parsed parsed = {.diagnostics = {.arena = arena}};
    const SourceFile *source =
        source_create(arena, "a.nova", arena_string(arena, text, size), (uint32_t)size);
    parsed.file = parse_file(arena, &(Map){.arena = arena}, source, &parsed.diagnostics);
    return parsed;
}

static const AstFile *parse_valid(Arena *arena, const char *text)
{
    Parsed parsed = parse_bytes(arena, text, strlen(text));
    LIST_EACH (error, &parsed.diagnostics.errors)
        cr_assert_fail("%s, at '%s'", error->message, span_excerpt(arena, span_line(error->span)));
    return parsed.file;
}

static const AstExpr *parse_value(Arena *arena, const char *text)
{
    return parse_valid(arena, arena_printf(arena, "const C: T = %s;", text))->items.items[0]->constant.value;
}

/* The expression, with braces around each operation. */
static const char *grouping(Arena *arena, const AstExpr *expr)
{
    switch (expr->kind) {
    case AST_EXPR_BINARY:
        return arena_printf(arena, "{%s %s %s}", grouping(arena, expr->binary.left),
                            binary_operator_text(expr->binary.op), grouping(arena, expr->binary.right));
    case AST_EXPR_UNARY: return arena_printf(arena, "{prefix %s}", grouping(arena, expr->unary.operand));
    case AST_EXPR_CAST:
        return arena_printf(arena, "{%s as %s}", grouping(arena, expr->cast.operand),
                            span_excerpt(arena, expr->cast.type->span));
    default: return span_excerpt(arena, expr->span);
    }
}

Test(syntax, operators_group_by_strength)
{
    static const char *const rows[][2] = {
        {"a - b - c", "{{a - b} - c}"},
        {"n & 3 == 0", "{{n & 3} == 0}"},
        {"a || b && c | d ^ e & f >> g + h * i", "{a || {b && {c | {d ^ {e & {f >> {g + {h * i}}}}}}}}"},
        {"-x as i64", "{{prefix x} as i64}"},
        {"borrow x as *T", "{{prefix x} as *T}"},
        {"!a.b()?[0]!", "{prefix a.b()?[0]!}"},
        {"r!=x", "{r != x}"},
        {"a < b >> (c)", "{a < {b >> (c)}}"},
        {"f<u8>(x) < y", "{f<u8>(x) < y}"},
        {"1 + if (c) a else b + 2", "{1 + if (c) a else b + 2}"},
        {"(a) * (b) => b + 1", "{(a) * (b) => b + 1}"},
    };
    Arena *arena = arena_create();
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        EXPECT_TEXT(grouping(arena, parse_value(arena, rows[i][0])), rows[i][1]);
    cr_expect_eq(parse_value(arena, "f(a < b, c > d)")->call.arguments.count, 2);
    cr_expect_eq(parse_value(arena, "f(a < b, c > (d))")->call.arguments.count, 1);
    arena_destroy(arena);
}

Test(syntax, literals_have_their_values)
{
    Arena *arena = arena_create();
    cr_expect_eq(parse_value(arena, "010")->integer.value, 10);
    cr_expect_eq(parse_value(arena, "0x1f32")->integer.value, 0x1f32);
    cr_expect_eq(parse_value(arena, "0b1_01u8")->integer.suffix, SUFFIX_U8);
    cr_expect_eq(parse_value(arena, "18446744073709551615")->integer.value, UINT64_MAX);
    EXPECT_TEXT(parse_value(arena, "1_0.2_5E-3f32")->floating.digits, "10.25E-3");
    cr_expect_eq(parse_value(arena, "'\\u{10FFFF}'")->character, 0x10FFFF);
    AstString string = parse_value(arena, "\"\\0\\u{E9}é\\\"\"")->string;
    cr_expect(string.size == 6 && memcmp(string.bytes, "\0éé\"", 7) == 0);
    arena_destroy(arena);
}

Test(syntax, types_bind_as_the_grammar_says)
{
    Arena *arena = arena_create();
    const AstFile *file =
        parse_valid(arena, "fn f(a: borrow T?, b: borrow (T?), c: borrow(a, this) T, d: borrow (T)) {}");
    const AstParameter *parameters = file->items.items[0]->function.parameters.items;
    cr_expect_eq(parameters[0].type->kind, AST_TYPE_OPTIONAL);
    cr_expect_eq(parameters[1].type->reference.target->kind, AST_TYPE_OPTIONAL);
    cr_expect_eq(parameters[2].type->reference.sources.count, 2);
    cr_expect_eq(parameters[3].type->reference.sources.count, 0);
    arena_destroy(arena);
}

Test(syntax, documentation_belongs_to_the_next_declaration)
{
    Arena *arena = arena_create();
    const AstFile *file =
        parse_valid(arena, "///   Safety: one\r\n//// not this\n///two\n@a fn f() {\n/// lost\n}\nfn g() {}");
    const AstModifiers *modifiers = &file->items.items[0]->modifiers;
    cr_assert_eq(modifiers->doc_lines.count, 2);
    EXPECT_TEXT(modifiers->doc_lines.items[0], "Safety: one");
    EXPECT_TEXT(modifiers->doc_lines.items[1], "two");
    cr_expect_eq(file->items.items[1]->modifiers.doc_lines.count, 0);
    arena_destroy(arena);
}

static const char whole_grammar[] =
    "namespace a.b; import dep; import dep.Item;\n"
    "@packed(1, \"x\", name,) public struct S<region r, region, T: A + B<u8>> {\n"
    "    private f: borrow mut(r, static) [T; 2]?; @pure unsafe fn m(borrow mut this, x: H<static>,) {} drop "
    "{}\n"
    "}\n"
    "enum E<T> { A, B(T, dyn,), } enum Never {}\n"
    "interface I<T> { @pure fn m(this) -> T; } impl I<u8> for *mut u8 { public fn m(this) -> u8 => 1; }\n"
    "extern \"C\" { struct opaque; struct c { @name(\"x\") x: i32; } fn puts(s: *u8); public fn e() => f(); "
    "}\n"
    "fn types(a: @pure fn(u8,) -> fn(), b: extern \"C\" fn(), c: Box<dyn dep.I<u8> + Send>,\n"
    "         d: borrow mut dyn mut @pure fn(u8)) {\n"
    "    using u: T = move x; defer defer f(mut a[..], mut b[1..],); unsafe { g(unsafe { p.read<u8>() }); }\n"
    "    let c = move (a, b: u8,) => { return; }; let d = () => dep.P<fn(u8) -> u8> { f: [0; 3], };\n"
    "    let m = match (x) { -1 => { continue; } 'c' => 1, E.B(var a, Some(_), null,) => 2, Ok() => 3 };\n"
    "    match (x) { true => {}, dep.E.A => {} } for (x in xs) { loop { break; } } x.y[0] <<= 1;\n"
    "}\n";

Test(syntax, the_whole_grammar_parses)
{
    Arena *arena = arena_create();
    const AstFile *file = parse_valid(arena, whole_grammar);
    cr_expect_eq(file->imports.count, 2);
    cr_expect_eq(file->items.count, 7);
    arena_destroy(arena);
}

/* Reaches the error path of every rule. A crash or a hang fails the test. */
Test(syntax, damaged_text_gets_errors_that_lie_within_it, .timeout = 120)
{
    Arena *arena = arena_create();
    size_t refused = 0;
    for (size_t start = 0; start < sizeof whole_grammar; start++)
        for (size_t size = 1; size <= 4096; size *= 4) {
            const char *rest = start + size < sizeof whole_grammar ? whole_grammar + start + size : "";
            const char *text = arena_printf(arena, "%.*s%s", (int)start, whole_grammar, rest);
            Parsed parsed = parse_bytes(arena, text, strlen(text));
            LIST_EACH (error, &parsed.diagnostics.errors)
                if (error->span.start > error->span.end || error->span.end > strlen(text))
                    cr_assert_fail("'%s' lies outside:\n%s", error->message, text);
            refused += parsed.diagnostics.errors.count > 0;
            arena_clear(arena);
        }
    cr_expect_gt(refused, 4 * sizeof whole_grammar);
    arena_destroy(arena);
}

Test(syntax, every_way_of_saving_gives_the_same_position)
{
    static const char *const texts[] = {"// é\nfn f() {\n\tlet a = ;\n}",
                                        "\xEF\xBB\xBF// é\r\nfn f() {\r\n\tlet a = ;\r\n}\r\n",
                                        "// é\rfn f() {\r\tlet a = ;\r}\r\f"};
    Arena *arena = arena_create();
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        Parsed parsed = parse_bytes(arena, texts[i], strlen(texts[i]));
        cr_assert_eq(parsed.diagnostics.errors.count, 1);
        Position position = span_position(parsed.diagnostics.errors.items[0].span);
        cr_expect(position.line == 3 && position.column == 10, "text %zu: %u:%u", i, position.line,
                  position.column);
    }
    arena_destroy(arena);
}

Test(syntax, other_encodings_get_one_error_that_names_them)
{
#define ROW(bytes, message)               \
    {                                     \
        bytes, sizeof(bytes) - 1, message \
    }
    static const struct {
        const char *bytes;
        size_t size;
        const char *message;
    } rows[] = {
        ROW("\xFF\xFE/\0/\0", "UTF-16"),
        ROW("\xFE\xFF\0/\0/", "UTF-16"),
        ROW("/\0/\0", "UTF-16"),
        ROW("// caf\xE9 cr\xE8me", "0xE9 is not valid UTF-8"),
        ROW("// \xED\xA0\x80", "not valid UTF-8"),
        ROW("// \xC0\x80", "not valid UTF-8"),
        ROW("// \xF0\x9F", "not valid UTF-8"),
        ROW("fn f()\xC2\xA0{}", "U+00A0"),
        ROW("fn f() {}\0", "U+0000"),
    };
#undef ROW
    Arena *arena = arena_create();
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        Parsed parsed = parse_bytes(arena, rows[i].bytes, rows[i].size);
        cr_assert_eq(parsed.diagnostics.errors.count, 1, "row %zu", i);
        cr_expect_eq(parsed.diagnostics.errors.items[0].code, ERROR_STRAY_CHARACTER);
        EXPECT_CONTAINS(parsed.diagnostics.errors.items[0].message, rows[i].message);
    }
    arena_destroy(arena);
}
