/* `nova verify --smt` and `nova verify --c`. */
#include "base/map.h"
#include "tests/case.h"

#include <stdlib.h>
#include <unistd.h>

typedef struct {
    Text script;
    Strings names; /* of the files whose answers will come, in order */
    Map seen;
} Batch;

/* One Z3 takes all the scripts, each in a scope of its own. Programs share many, through the library. */
static void add_script(Batch *batch, const char *name, const char *script)
{
    const char *logic = strstr(script, "\n(set-logic ");
    cr_assert(logic, "%s", name);
    const char *body = strchr(logic + 1, '\n');
    if (map_get(&batch->seen, body, strlen(body)))
        return;
    map_put(&batch->seen, body, strlen(body), name);
    text_printf(&batch->script, "(push)%s(pop)\n", body);
    LIST_PUSH(batch->script.arena, &batch->names, name);
}

static void add_case(Sandbox *box, Batch *batch, const Case *test)
{
    const char *evidence = sandbox_path(box, "e.tsv");
    EXPECT_STATUS(case_compile(box->arena, test, WORDS("build", "--emit=mir", "--evidence", evidence)), 0);
    EXPECT_STATUS(case_compile(box->arena, test,
                               WORDS("verify", "--evidence", evidence, "--smt", sandbox_path(box, "smt"))),
                  0);
    Strings files = split(box->arena, sandbox_list(box, "smt"), ' ');
    LIST_EACH (file, &files)
        add_script(batch, arena_printf(box->arena, "%s: %s", test->path, *file),
                   sandbox_read(box, arena_printf(box->arena, "smt/%s", *file)));
}

Test(smt, z3_confirms_every_proof_of_the_cases)
{
    Sandbox box = sandbox_open();
    Batch batch = {.script = {.arena = box.arena}, .seen = {.arena = box.arena}};
    Strings paths = case_paths(box.arena);
    LIST_EACH (path, &paths) {
        const Case test = case_load(box.arena, *path);
        if (!case_mark(&test, MARK_ERROR))
            add_case(&box, &batch, &test);
    }
    const char *all = text_string(&batch.script);
    const char *only = getenv("NOVA_ONLY");
    if (!only || !only[0]) {
        cr_expect(batch.names.count > 1000);
        EXPECT_CONTAINS(all, "(assert (or\n");
        EXPECT_CONTAINS(all, "(assert (product-law");
    }

    sandbox_write(&box, "all.smt2", all);
    const Strings answers =
        split(box.arena, EXPECT_STATUS(RUN(&box, "z3", "-t:20000", "all.smt2"), 0).out, '\n');
    cr_assert(answers.count == batch.names.count);
    for (uint32_t i = 0; i < answers.count; i++)
        cr_expect(strcmp(answers.items[i], "unsat") == 0, "%s: %s", batch.names.items[i], answers.items[i]);
    sandbox_close(&box);
}

static const char guarded[] =
    "fn at(xs: Slice<u8>, i: usize) -> u8 {\n"
    "    if (i < xs.length) { return xs[i]; }\n"
    "    return 0;\n"
    "}\n"
    "fn main() { Console.writeLine(at(\"ab\".bytes(), Process.argumentCount())); }\n";

static Sandbox build_guarded(void)
{
    Sandbox box = sandbox_open();
    sandbox_write(&box, "src/a.nova", guarded);
    EXPECT_STATUS(NOVA(&box, "build", "src/a.nova", "--emit=c", "-o", "c", "--evidence", "e.tsv"), 0);
    return box;
}

static Outcome verify(Sandbox *box, const char *option, const char *folder)
{
    return NOVA(box, "verify", "src/a.nova", "--evidence", "e.tsv", option, folder);
}

static const char *answer_with(Sandbox *box, const char *script, const char *part, const char *replacement)
{
    sandbox_write(box, "changed.smt2", replace_first(box->arena, script, part, replacement));
    return EXPECT_STATUS(RUN(box, "z3", "changed.smt2"), 0).out;
}

Test(smt, z3_rejects_a_false_proof)
{
    Sandbox box = build_guarded();
    EXPECT_STATUS(verify(&box, "--smt", "smt"), 0);
    const char *script = NULL;
    Strings files = split(box.arena, sandbox_list(&box, "smt"), ' ');
    LIST_EACH (file, &files) {
        const char *text = sandbox_read(&box, arena_printf(box.arena, "smt/%s", *file));
        script = strstr(text, "src/a.nova:2:36: bounds removed") ? text : script;
    }
    cr_assert(script);
    EXPECT_TEXT(answer_with(&box, script, "", ""), "unsat\n");
    EXPECT_TEXT(answer_with(&box, script, "(assert (not (<= (+", "(assert (not (<= (+ 1"), "sat\n");
    EXPECT_TEXT(answer_with(&box, script, "(assert (<=", "; (assert (<="), "sat\n");
    sandbox_close(&box);
}

Test(smt, replaces_only_its_own_files_and_writes_none_for_refused_evidence)
{
    Sandbox box = build_guarded();
    sandbox_write(&box, "smt/old.smt2", "; nova proof of another build\n");
    sandbox_write(&box, "smt/mine.smt2", "; the auditor's own question\n");
    EXPECT_STATUS(verify(&box, "--smt", "smt"), 0);
    EXPECT_CONTAINS(sandbox_list(&box, "smt"), "mine.smt2");
    cr_expect(!strstr(sandbox_list(&box, "smt"), "old.smt2"));
    EXPECT_CONTAINS(EXPECT_STATUS(verify(&box, "--smt", "no/such"), 2).err, "cannot write 'no/such'");

    sandbox_write(&box, "e.tsv",
                  replace_first(box.arena, sandbox_read(&box, "e.tsv"), "lt-true", "lt-false"));
    EXPECT_STATUS(verify(&box, "--smt", "refused"), 1);
    cr_expect(access(sandbox_path(&box, "refused"), F_OK) != 0);
    sandbox_close(&box);
}

Test(shipped_c, is_verified_from_any_folder_with_the_options_of_its_build)
{
    Sandbox box = build_guarded();
    EXPECT_TEXT(EXPECT_STATUS(verify(&box, "--c", "c"), 0).out, "e.tsv: verified, and it yields that C\n");
    EXPECT_STATUS(
        NOVA_IN(&box, sandbox_path(&box, "src"), "verify", "a.nova", "--evidence", "../e.tsv", "--c", "../c"),
        0);

    EXPECT_STATUS(NOVA(&box, "build", "src/a.nova", "--emit=c", "-o", "lines", "--line-directives"), 0);
    EXPECT_STATUS(verify(&box, "--c", "lines"), 1);
    EXPECT_STATUS(verify(&box, "--c=lines", "--line-directives"), 0);
    sandbox_close(&box);
}

Test(shipped_c, is_refused_if_a_file_is_changed_added_or_missing)
{
    Sandbox box = build_guarded();
    EXPECT_STATUS(NOVA(&box, "build", "src/a.nova", "--emit=c", "-o", "plain", "--no-opt"), 0);
    EXPECT_CONTAINS(EXPECT_STATUS(verify(&box, "--c", "plain"), 1).err, "refused[NATIVE_ANALYSIS_SHIPPED]");

    sandbox_write(&box, "c/extra.h", "");
    EXPECT_CONTAINS(EXPECT_STATUS(verify(&box, "--c", "c"), 1).err, "c/extra.h:1: refused");
    sandbox_write(&box, "c/main.c", replace_first(box.arena, sandbox_read(&box, "c/main.c"), "\n", "\n "));
    EXPECT_CONTAINS(EXPECT_STATUS(verify(&box, "--c", "c"), 1).err, "c/main.c:2: refused");
    cr_assert(unlink(sandbox_path(&box, "c/main.c")) == 0);
    EXPECT_CONTAINS(EXPECT_STATUS(verify(&box, "--c", "c"), 1).err, "which cannot be read");
    EXPECT_CONTAINS(EXPECT_STATUS(verify(&box, "--c", "nowhere"), 2).err, "cannot read 'nowhere'");
    sandbox_close(&box);
}
