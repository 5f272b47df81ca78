/* A large program as several C files: it behaves as one file does, and an edit changes few of them. */
#include "tests/parts.h"

#include <stdlib.h>
#include <unistd.h>

#define QUICK_GCC "gcc -Wall -Wextra -Werror", "--cflag=-O0"

static Sandbox open_with_program(void)
{
    Sandbox box = sandbox_open();
    sandbox_write(&box, "a.nova", parts_program(box.arena));
    return box;
}

static void write_c(Sandbox *box, const char *folder, const char *option)
{
    EXPECT_STATUS(NOVA(box, "build", "a.nova", "--emit=c", "-o", folder, "--evidence=e", option), 0);
}

Test(parts, only_a_large_program_is_divided)
{
    Sandbox box = open_with_program();
    write_c(&box, "c", "--emit=c");
    cr_expect_eq(c_files_in(&box, "c").count, 1);
    write_c(&box, "c", SMALL_PARTS);
    cr_expect_geq(c_files_in(&box, "c").count, 6);

    /* The parts of the earlier build go, and a file that only looks like one stays. */
    sandbox_write(&box, "c/part-mine.c", "int mine;\n");
    write_c(&box, "c", "--part-size=0");
    cr_expect_eq(c_files_in(&box, "c").count, 2);
    EXPECT_TEXT(sandbox_read(&box, "c/part-mine.c"), "int mine;\n");
    sandbox_close(&box);
}

Test(parts, they_share_one_heap_and_panic_in_the_right_place)
{
    Sandbox box = open_with_program();
    EXPECT_STATUS(NOVA(&box, "build", "a.nova", "-o", "one", "--cc", QUICK_GCC), 0);
    EXPECT_STATUS(NOVA(&box, "build", "a.nova", "-o", "many", SMALL_PARTS, "-j2", "--cc", QUICK_GCC), 0);
    EXPECT_TEXT(sandbox_read(&box, "many.evidence.tsv"), sandbox_read(&box, "one.evidence.tsv"));
    EXPECT_TEXT(EXPECT_STATUS(RUN(&box, "./many"), 0).out, PARTS_OUTPUT);
    const char *panic = EXPECT_STATUS(RUN(&box, "./one", "x"), 134).err;
    EXPECT_CONTAINS(panic, "index out of bounds at a.nova:");
    EXPECT_TEXT(EXPECT_STATUS(RUN(&box, "./many", "x"), 134).err, panic);
    setenv("NOVA_ALLOC_REPORT", "1", 1);
    const char *counts = EXPECT_STATUS(RUN(&box, "./one"), 0).err;
    EXPECT_CONTAINS(counts, " live=0\n");
    EXPECT_TEXT(EXPECT_STATUS(RUN(&box, "./many"), 0).err, counts);
    sandbox_close(&box);
}

/* A `static` variable would exist once in each file. Only `main.c` uses the buffer of standard output. */
Test(parts, the_runtime_has_no_variable_that_they_do_not_share)
{
    Sandbox box = sandbox_open();
    const Outcome found = RUN_IN(
        &box, ".", "sh", "-c", "grep -hE '^ *static ' runtime/*.h | grep -v 'static const\\|static inline'");
    EXPECT_TEXT(found.out, "    static char buffer[64 * NOVA_KIB];\n");
    sandbox_close(&box);
}

Test(parts, a_small_callee_is_defined_in_each_file_that_calls_it)
{
    Sandbox box = open_with_program();
    write_c(&box, "c", SMALL_PARTS);
    const Strings files = c_files_in(&box, "c");
    uint32_t callers = 0;
    LIST_EACH (file, &files) {
        const char *text = sandbox_read(&box, *file);
        callers += strstr(text, " = halve_fn") != NULL;
        cr_expect(!strstr(text, " = halve_fn") || strstr(text, "inline u64 halve_fn"), "%s", *file);
    }
    cr_expect_geq(callers, 5);
    sandbox_close(&box);
}

/* How many C files of the edited program differ from those in the folder `c`. */
static uint32_t files_changed_by(Sandbox *box, const char *part, const char *replacement)
{
    sandbox_write(box, "a.nova", replace_first(box->arena, parts_program(box->arena), part, replacement));
    write_c(box, "d", SMALL_PARTS);
    const Strings files = c_files_in(box, "d");
    uint32_t changed = 0;
    LIST_EACH (file, &files) {
        const char *old = arena_printf(box->arena, "c%s", *file + 1);
        changed += access(sandbox_path(box, old), F_OK) != 0 ||
                   strcmp(sandbox_read(box, old), sandbox_read(box, *file)) != 0;
    }
    return changed;
}

Test(parts, an_edit_changes_few_files)
{
    Sandbox box = open_with_program();
    write_c(&box, "c", SMALL_PARTS);
    cr_expect_eq(files_changed_by(&box, "fn halve", "// Every line moves.\nfn halve"), 1);
    cr_expect_eq(files_changed_by(&box, "halve(7 + i", "halve(8 + i"), 1);

    /* A new function, type, text and check, each of which is met before all the others of its kind. */
    cr_expect_eq(
        files_changed_by(&box, "fn stage1(boxes: borrow mut Vector<Box<u64>>, count: usize) -> u64 {\n",
                         "struct Pair { a: usize; b: u8; }\n"
                         "fn greet(pair: Pair) { for (i in 0..pair.a * 3) { Console.write(\"hello\"); } }\n"
                         "fn stage1(boxes: borrow mut Vector<Box<u64>>, count: usize) -> u64 {\n"
                         "    greet(Pair { a: count, b: 1 });\n"),
        2);
    sandbox_close(&box);
}

Test(parts, verify_covers_each_file)
{
    Sandbox box = open_with_program();
    write_c(&box, "c", SMALL_PARTS);
    EXPECT_STATUS(NOVA(&box, "verify", "a.nova", "--evidence=e", "--c=c", SMALL_PARTS), 0);
    const Strings files = c_files_in(&box, "c");
    const char *last = LIST_LAST(&files);
    sandbox_write(&box, last,
                  replace_first(box.arena, sandbox_read(&box, last), "nova_panic_at(", "(void)("));
    EXPECT_CONTAINS(
        EXPECT_STATUS(NOVA(&box, "verify", "a.nova", "--evidence=e", "--c=c", SMALL_PARTS), 1).err, last);
    sandbox_close(&box);
}

/* Both have the functions `count` and `through`, with different bodies. */
Test(parts, two_objects_link_into_one_program)
{
    Sandbox box = sandbox_open();
    for (int n = 1; n <= 2; n++) {
        sandbox_write(&box, "lib.nova",
                      arena_printf(box.arena,
                                   "fn count(n: i32) -> i32 {\n"
                                   "    var v = Vector<i32>.create();\n"
                                   "    for (i in 0..n) { v.push(i)!; v.push(i)!; }\n"
                                   "    return truncate<i32>(v.length) * %d;\n}\n"
                                   "fn through(f: fn(i32) -> i32) -> i32 => f(10);\n"
                                   "@export fn lib%d() -> i32 => through(count);\n",
                                   n, n));
        EXPECT_STATUS(NOVA(&box, "build", "lib.nova", "--emit=obj", "--part-size=1", "--cc", QUICK_GCC, "-o",
                           arena_printf(box.arena, "%d.o", n)),
                      0);
    }
    EXPECT_CONTAINS(EXPECT_STATUS(RUN(&box, "nm", "-g", "1.o"), 0).out, " T value_count_fn");
    sandbox_write(&box, "host.c",
                  "int lib1(void), lib2(void);\nint main(void) { return lib1() + lib2(); }\n");
    EXPECT_STATUS(RUN(&box, "cc", "host.c", "1.o", "2.o"), 0);
    EXPECT_STATUS(RUN(&box, "./a.out"), 60);
    sandbox_close(&box);
}
