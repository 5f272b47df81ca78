/* Diagnostics as their readers meet them: the explanations, the JSON form, and the echo of the source. */
#include "frontend/codes.h"
#include "tests/case.h"

#include <jansson.h>
#include <stdlib.h>
#include <unistr.h>

#define X(name, number) number,
static const int codes[] = {DIAGNOSTIC_CODES(X)};
#undef X

Test(diagnostics, each_code_has_a_case_that_fixes_its_position)
{
    Arena *arena = arena_create();
    unsetenv("NOVA_ONLY");
    Text fixed = {.arena = arena};
    Strings paths = case_paths(arena);
    LIST_EACH (path, &paths) {
        Case test = case_load(arena, *path);
        LIST_EACH (mark, &test.marks)
            if (mark->kind == MARK_ERROR && mark->column)
                text_add(&fixed, mark->word);
    }
    for (size_t i = 0; i < COUNT_OF(codes); i++) {
        const char *code = arena_printf(arena, "N%04d", codes[i]);
        cr_expect(codes[i] == ERROR_MISSING_MAIN || strstr(text_string(&fixed), code),
                  "no case has the mark %s@COLUMN", code);
    }
    arena_destroy(arena);
}

/* In an example, `...` stands for 2,000 more of the character before it. */
static void add_spelt_out(Text *source, const char *line)
{
    for (const char *dots; (dots = strstr(line, "...")); line = dots + strlen("...")) {
        text_append(source, line, (size_t)(dots - line));
        for (int i = 0; i < 2000; i++)
            text_append(source, dots - 1, 1);
    }
    text_printf(source, "%s\n", line);
}

/* The indented lines after `label`, as a case. A line such as `// tank.nova` starts another file. */
static Case example(Sandbox *box, const char *code, const char *explanation, const char *label)
{
    const char *start = strstr(explanation, arena_printf(box->arena, "\n%s:\n\n", label));
    cr_assert(start, "%s has no example called %s", code, label);
    const char *folder = arena_printf(box->arena, "%s-%s.d", code, label);
    const char *name = "main.nova";
    Text source = {.arena = box->arena};
    Strings lines = split(box->arena, strstr(start, "    "), '\n');
    for (uint32_t i = 0; i < lines.count && lines.items[i][0]; i++) {
        const char *line = lines.items[i] + strlen("    ");
        if (starts_with(line, "// ") && strstr(line, ".nova")) {
            name = line + strlen("// ");
            source = (Text){.arena = box->arena};
        }
        add_spelt_out(&source, line);
        sandbox_write(box, arena_printf(box->arena, "%s/%s", folder, name), text_string(&source));
    }
    return case_load(box->arena, sandbox_path(box, folder));
}

Test(diagnostics, each_explanation_has_a_wrong_and_a_mended_example)
{
    Sandbox box = sandbox_open();
    for (size_t i = 0; i < COUNT_OF(codes); i++) {
        const char *code = arena_printf(box.arena, "N%04d", codes[i]);
        const char *explanation = EXPECT_STATUS(NOVA(&box, "explain", code), 0).out;

        Case wrong = example(&box, code, explanation, "Wrong");
        const Mark *mark = case_mark(&wrong, MARK_ERROR);
        cr_assert(mark && strcmp(mark->word, code) == 0, "%s: the wrong example lacks its mark", code);
        case_expect_errors(box.arena, &wrong);

        Case mended = example(&box, code, explanation, "Mended");
        Outcome outcome =
            codes[i] == ERROR_MISSING_MAIN
                ? case_compile(box.arena, &mended, WORDS("run", "--interp"))
                : case_compile(box.arena, &mended, WORDS("build", "--emit=mir", "--evidence=/dev/null"));
        cr_expect(outcome.status == 0, "%s: status %d\n%.2000s", mended.path, outcome.status, outcome.err);
    }
    sandbox_close(&box);
}

Test(diagnostics, each_refusal_and_guard_is_explained)
{
    Sandbox box = sandbox_open();
    Outcome found = RUN_IN(&box, ".", "grep", "-rhoE", "NATIVE_ANALYSIS_[A-Z_]+", "cli", "evidence", "rules");
    Strings names = split(box.arena, found.out, '\n');
    cr_assert(names.count >= 20);
    LIST_EACH (name, &names)
        cr_expect(starts_with(NOVA(&box, "explain", *name).out, *name), "%s is not explained", *name);
    sandbox_close(&box);
}

Test(diagnostics, explain_takes_short_forms_and_prints_one_section)
{
    Sandbox box = sandbox_open();
    const char *whole = EXPECT_STATUS(NOVA(&box, "explain", "N0205"), 0).out;
    cr_expect(starts_with(whole, "N0205: ") && !strstr(whole, "N0206"), "%s", whole);
    EXPECT_TEXT(NOVA(&box, "explain", "n0205").out, whole);
    EXPECT_TEXT(NOVA(&box, "explain", "205").out, whole);
    EXPECT_CONTAINS(NOVA(&box, "explain", "stale").out, "NATIVE_ANALYSIS_STALE: ");
    EXPECT_CONTAINS(EXPECT_STATUS(NOVA(&box, "explain", "N0002"), 2).err, "no code 'N0002'");
    EXPECT_CONTAINS(EXPECT_STATUS(NOVA(&box, "explain"), 2).err, "needs one code");
    EXPECT_CONTAINS(EXPECT_STATUS(NOVA(&box, "explain", "1", "3"), 2).err, "needs one code");
    sandbox_close(&box);
}

/* The errors of a command, which must print one document and nothing else. */
static json_t *errors_of(Sandbox *box, const char *command, const char *file, int status)
{
    Outcome outcome = EXPECT_STATUS(NOVA(box, command, file, "--diagnostics-format=json"), status);
    EXPECT_TEXT(outcome.err, "");
    json_t *document = json_loadb(outcome.out, outcome.out_size, 0, NULL);
    json_t *errors = NULL;
    int version = 0;
    cr_assert(json_unpack(document, "{si sO !}", "version", &version, "diagnostics", &errors) == 0 &&
                  version == 1,
              "%s", outcome.out);
    json_decref(document);
    return errors;
}

static void expect_errors(Sandbox *box, const char *command, const char *file, const char *part)
{
    json_t *errors = errors_of(box, command, file, strcmp(part, "[]") != 0);
    char *text = json_dumps(errors, JSON_COMPACT);
    EXPECT_CONTAINS(text, part);
    free(text);
    json_decref(errors);
}

Test(diagnostics, json_gives_codes_spans_and_notes)
{
    Sandbox box = sandbox_open();
    sandbox_write(&box, "fine.nova", "fn f() {}\n");
    sandbox_write(&box, "type.nova", "fn f() {\n    /* \xF0\x9F\x98\x80 */ let n: u32 = true;\n}\n");
    sandbox_write(&box, "loan.nova",
                  "fn f() -> i32 {\nvar n = 1;\nlet r = borrow n;\nn = 2;\nreturn r;\n}\n");
    sandbox_write(&box, "\xE9\"\n.nova", "\xE9");
    expect_errors(&box, "check", "fine.nova", "[]");
    expect_errors(&box, "build", "fine.nova", "'main'\",\"notes\":[]}]");
    expect_errors(&box, "run", "type.nova", "[{\"code\":\"N0205\",\"message\":");
    expect_errors(
        &box, "check", "type.nova",
        "\"file\":\"type.nova\",\"line\":2,\"column\":27,\"endLine\":2,\"endColumn\":31,\"notes\":[]}]");
    expect_errors(&box, "check", "loan.nova", "\"notes\":[{\"message\":");
    expect_errors(&box, "parse", "\xE9\"\n.nova", "\"file\":\"\xEF\xBF\xBD\\\" .nova\"");
    EXPECT_CONTAINS(
        EXPECT_STATUS(NOVA(&box, "build", "fine.nova", "--diagnostics-format=json", "--explain-allocations"),
                      2)
            .err,
        "cannot share standard output");
    sandbox_close(&box);
}

static const char *echo_of(Sandbox *box, const char *source)
{
    sandbox_write(box, "a.nova", source);
    const char *echo = EXPECT_STATUS(NOVA(box, "check", "a.nova"), 1).err;
    cr_expect_null(u8_check((const uint8_t *)echo, strlen(echo)), "not UTF-8: %s", echo);
    return echo;
}

Test(diagnostics, an_echoed_line_is_printable_utf8)
{
    Sandbox box = sandbox_open();
    EXPECT_CONTAINS(echo_of(&box, "// caf\xE9 \x1B[2J\xC2\x9B.\n"),
                    "1 | // caf\xEF\xBF\xBD  [2J .\n  |       ^\n");

    /* Wherever a long line is cut, no character is. */
    Text euros = {.arena = box.arena};
    for (int i = 0; i < 100; i++)
        text_add(&euros, "€");
    for (int shift = 0; shift < 3; shift++) {
        const char *line = arena_printf(box.arena, "/*%s*/%*s$%*s/*%s*/", text_string(&euros), shift, "",
                                        shift, "", text_string(&euros));
        cr_expect_null(strstr(echo_of(&box, line), "\xEF\xBF\xBD"));
    }
    sandbox_close(&box);
}

Test(diagnostics, common_mistakes_come_with_a_remedy)
{
    static const char *const mistakes[][2] = {
        {"fn f() { var a = [0u8; 8]; Console.read(a); }", "'mut a[..]'"},
        {"fn f() { let a = [0u8; 8]; Console.writeBytes(a); }", "'a[..]'"},
        {"fn f() { Console.writeBytes(\"text\"); }", "'bytes()'"},
        {"fn f() -> String => \"text\";", "'String.from'"},
        {"fn f(n: u32) -> usize => n;", "'as'"},
        {"fn f() -> Box<i32> => Box.create(1);", "unwrap it"},
        {"fn f(s: String) -> bool => s == \"-\";", "'view()'"},
        {"fn f(n: borrow (i32?)) -> i32 => n!;", "'match'"},
        {"fn f() -> Result<File, bool> => Ok(File.open(\"a\")?);", "'match' to convert"},
    };
    Sandbox box = sandbox_open();
    for (size_t i = 0; i < COUNT_OF(mistakes); i++)
        EXPECT_CONTAINS(echo_of(&box, mistakes[i][0]), mistakes[i][1]);
    sandbox_close(&box);
}
