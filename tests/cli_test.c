/* The command line as its users meet it: usage, files, failures, reports and evidence. */
#include "tests/support.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

/* Line 4 has a check that is removed, line 8 one that is kept, and line 11 a box that does not escape. */
static const char program[] = "fn sum(xs: Slice<u8>) -> u8 {\n"
                              "    var total: u8 = 0;\n"
                              "    for (i in 0..xs.length) {\n"
                              "        total += xs[i];\n"
                              "    }\n"
                              "    return total;\n"
                              "}\n"
                              "fn pick(xs: Slice<u8>) -> u8 => xs[xs.length / 2 + sum(xs) as usize];\n"
                              "fn main() -> i32 {\n"
                              "    let xs: [u8; 3] = [0, 0, 1];\n"
                              "    let boxed = Box.create(pick(xs[..]))!;\n"
                              "    Console.writeLine(boxed + 1);\n"
                              "    return 7;\n"
                              "}\n";

/* A sandbox that holds a.nova, and whose `tmp` shows what the compiler leaves in $TMPDIR. */
static Sandbox open_with_program(void)
{
    Sandbox box = sandbox_open();
    sandbox_write(&box, "a.nova", program);
    EXPECT_STATUS(RUN(&box, "mkdir", "tmp"), 0);
    setenv("TMPDIR", sandbox_path(&box, "tmp"), 1);
    unsetenv("CC");
    return box;
}

static void expect_complaint(Outcome outcome, int status, const char *cause)
{
    cr_expect(outcome.status == status, "status %d, not %d, for: %s", outcome.status, status, cause);
    EXPECT_CONTAINS(outcome.err, cause);
    cr_expect(outcome.out_size == 0 && strchr(outcome.err, '\n') == outcome.err + strlen(outcome.err) - 1,
              "not one line: %s", outcome.err);
}

Test(cli, help_and_version)
{
    Sandbox box = sandbox_open();
    EXPECT_CONTAINS(EXPECT_STATUS(NOVA(&box, "--help"), 0).out, "--no-placement");
    EXPECT_CONTAINS(EXPECT_STATUS(NOVA(&box, "build", "-h"), 0).out, "Usage:");
    EXPECT_CONTAINS(EXPECT_STATUS(NOVA(&box, "--version"), 0).out, "nova 0.");
    sandbox_close(&box);
}

Test(cli, wrong_usage_names_its_cause)
{
    Sandbox box = open_with_program();
    expect_complaint(RUN(&box, nova_path(box.arena)), 2, "a command is missing");
    expect_complaint(NOVA(&box, "bild", "a.nova"), 2, "unknown command 'bild'");
    expect_complaint(NOVA(&box, "build"), 2, "needs a Nova source file");
    expect_complaint(NOVA(&box, "build", "a.nova", "--fast"), 2, "unknown option '--fast'");
    expect_complaint(NOVA(&box, "build", "a.nova", "-o"), 2, "'-o' needs a value");
    expect_complaint(NOVA(&box, "build", "a.nova", "-o", ""), 2, "takes PATH");
    expect_complaint(NOVA(&box, "build", "a.nova", "--emit", "java"), 2, "exe|c|obj|mir");
    expect_complaint(NOVA(&box, "check", "a.nova", "--reproduce"), 2, "does not take '--reproduce'");
    expect_complaint(NOVA(&box, "verify", "a.nova"), 2, "needs '--evidence FILE'");
    EXPECT_TEXT(sandbox_list(&box, "."), "a.nova tmp");
    sandbox_close(&box);
}

Test(cli, files_that_cannot_be_used_are_named)
{
    Sandbox box = open_with_program();
    expect_complaint(NOVA(&box, "build", "b.nova"), 2, "'b.nova': No such file");
    expect_complaint(NOVA(&box, "build", "a.nova", "b.c"), 2, "'b.c': No such file");
    expect_complaint(NOVA(&box, "check", "tmp"), 2, "'tmp': it is a directory");
    expect_complaint(NOVA(&box, "check", "/dev/zero"), 2, "larger than 64 MiB");
    expect_complaint(NOVA(&box, "check", "a.nova", "./a.nova"), 2, "given twice");
    expect_complaint(NOVA(&box, "verify", "a.nova", "--evidence", "e"), 2, "'e': No such file");
    expect_complaint(NOVA(&box, "build", "a.nova", "-o", "no/a"), 2, "'no/a': No such file");
    expect_complaint(NOVA(&box, "build", "a.nova", "-o", "tmp"), 2, "it is a directory");
    expect_complaint(NOVA(&box, "build", "a.nova", "--evidence", "./a"), 2, "two outputs");
    expect_complaint(NOVA(&box, "build", "a.nova", "--emit=c", "--evidence", "no/e"), 2, "'no/e'");
    expect_complaint(NOVA(&box, "build", "a.nova", "--cc", "no-such-cc"), 1, "C compiler 'no-such-cc'");
    EXPECT_TEXT(sandbox_list(&box, "."), "a.nova tmp");
    EXPECT_TEXT(sandbox_list(&box, "tmp"), "");
    sandbox_close(&box);
}

Test(cli, no_source_is_overwritten)
{
    Sandbox box = open_with_program();
    sandbox_write(&box, "bare", program);
    sandbox_write(&box, "main.c", "int mine;\n");
    EXPECT_STATUS(RUN(&box, "ln", "-s", "a.nova", "link"), 0);
    expect_complaint(NOVA(&box, "build", "bare"), 2, "it is a source file");
    expect_complaint(NOVA(&box, "build", "-o", "a.nova", "bare"), 2, "it is a source file");
    expect_complaint(NOVA(&box, "build", "a.nova", "-o", "link"), 2, "it is a source file");
    expect_complaint(NOVA(&box, "run", "a.nova", "--evidence", "a.nova"), 2, "it is a source file");
    expect_complaint(NOVA(&box, "build", "a.nova", "main.c", "--emit=c", "-o", "."), 2,
                     "it is a source file");
    EXPECT_TEXT(sandbox_read(&box, "a.nova"), program);
    EXPECT_TEXT(sandbox_read(&box, "bare"), program);
    EXPECT_TEXT(sandbox_read(&box, "main.c"), "int mine;\n");
    sandbox_close(&box);
}

Test(cli, each_command_goes_as_far_as_it_should)
{
    Sandbox box = sandbox_open();
    sandbox_write(&box, "typing.nova", "fn f() { let n: u32 = true; }\n");
    sandbox_write(&box, "empty.nova", "");
    EXPECT_STATUS(NOVA(&box, "parse", "typing.nova"), 0);
    EXPECT_CONTAINS(EXPECT_STATUS(NOVA(&box, "check", "typing.nova"), 1).err,
                    "typing.nova:1:23: error[N0205]");
    EXPECT_STATUS(NOVA(&box, "check", "empty.nova"), 0);
    EXPECT_CONTAINS(EXPECT_STATUS(NOVA(&box, "build", "empty.nova"), 1).err, "error[N0300]");
    EXPECT_TEXT(sandbox_list(&box, "."), "empty.nova typing.nova");
    sandbox_close(&box);
}

Test(cli, build_writes_an_executable_and_its_evidence)
{
    Sandbox box = open_with_program();
    Outcome built = EXPECT_STATUS(NOVA(&box, "build", "a.nova"), 0);
    cr_expect(built.out_size == 0 && !built.err[0]);
    EXPECT_TEXT(sandbox_list(&box, "."), "a a.evidence.tsv a.nova tmp");
    EXPECT_TEXT(sandbox_list(&box, "tmp"), "");
    EXPECT_TEXT(EXPECT_STATUS(RUN(&box, "./a"), 7).out, "2\n");
    EXPECT_STATUS(NOVA(&box, "verify", "a.nova", "--evidence", "a.evidence.tsv", "--reproduce"), 0);
    sandbox_close(&box);
}

Test(cli, emitted_c_builds_alone_and_mir_is_printed)
{
    Sandbox box = open_with_program();
    EXPECT_STATUS(NOVA(&box, "--emit", "c", "build", "a.nova", "--cc", "no-such-cc"), 0);
    EXPECT_STATUS(NOVA(&box, "build", "a.nova", "--emit=c", "-o", "a-c/"), 0);
    EXPECT_CONTAINS(EXPECT_STATUS(NOVA(&box, "build", "a.nova", "--emit=mir"), 0).out, "bounds");
    EXPECT_TEXT(sandbox_list(&box, "."), "a-c a-c.evidence.tsv a.nova tmp");
    EXPECT_STATUS(RUN(&box, "cc", "a-c/main.c", "-lm"), 0);
    EXPECT_STATUS(RUN(&box, "./a.out"), 7);
    sandbox_close(&box);
}

Test(cli, run_passes_on_arguments_c_files_flags_and_the_status)
{
    Sandbox box = open_with_program();
    sandbox_write(&box, "extra.c",
                  "#include <stdio.h>\n"
                  "__attribute__((constructor)) static void show(int argc, char **argv)\n"
                  "{ fprintf(stderr, \"%d %d %d %s\", ONE, TWO, argc, argv[2]); }\n");
    setenv("CC", "gcc -DONE=1", 1);
    Outcome ran =
        EXPECT_STATUS(NOVA(&box, "run", "--cflag", "-DTWO=2", "a.nova", "extra.c", "--", "--help", "b c"), 7);
    EXPECT_TEXT(ran.out, "2\n");
    EXPECT_TEXT(ran.err, "1 2 3 b c");
    EXPECT_TEXT(sandbox_list(&box, "."), "a.nova extra.c tmp");
    EXPECT_TEXT(sandbox_list(&box, "tmp"), "");
    sandbox_close(&box);
}

/* A sandbox with a Nova library that calls C, and a C program that calls it. The header has the name of one
 * of the runtime's. */
static Sandbox open_with_library(void)
{
    Sandbox box = sandbox_open();
    sandbox_write(&box, "src/vector.h", "struct vector { int x; };\n");
    sandbox_write(&box, "src/lib.nova",
                  "@header(\"vector.h\") extern \"C\" { struct vector { x: i32; } }\n"
                  "extern \"C\" { fn base() -> i32; }\n"
                  "/// Safety: `v` is valid.\n"
                  "@export unsafe fn total(v: *vector) -> i32 => Ptr.toBorrow(v).x + base();\n");
    sandbox_write(&box, "base.c", "int base(void) { return 40; }\n");
    sandbox_write(&box, "src/host.c",
                  "#include \"nova_exports.h\"\nint main(void) { return total(&(struct vector){2}); }\n");
    return box;
}

Test(cli, a_c_file_may_supply_main)
{
    Sandbox box = open_with_library();
    EXPECT_STATUS(NOVA(&box, "run", "src/lib.nova", "base.c", "src/host.c", "--evidence=e"), 42);
    EXPECT_STATUS(NOVA(&box, "verify", "src/lib.nova", "--evidence=e"), 0);
    EXPECT_CONTAINS(EXPECT_STATUS(NOVA(&box, "build", "src/lib.nova"), 1).err, "error[N0300]");
    sandbox_close(&box);
}

Test(cli, an_object_joins_the_c_files_and_comes_with_its_header)
{
    Sandbox box = open_with_library();
    expect_complaint(NOVA(&box, "build", "src/lib.nova", "--ld=ld"), 2, "'--ld' is for '--emit obj'");
    expect_complaint(NOVA(&box, "build", "src/lib.nova", "--emit=obj", "--ld=no-such-ld"), 1,
                     "linker 'no-such-ld'");
    EXPECT_TEXT(sandbox_list(&box, "."), "base.c src");
    EXPECT_STATUS(NOVA(&box, "build", "src/lib.nova", "base.c", "--emit=obj"), 0);
    EXPECT_TEXT(sandbox_list(&box, "."), "base.c lib.o lib.o.evidence.tsv nova_exports.h src");
    EXPECT_STATUS(RUN(&box, "cc", "-I.", "-Isrc", "src/host.c", "lib.o"), 0);
    EXPECT_STATUS(RUN(&box, "./a.out"), 42);
    sandbox_close(&box);
}

Test(cli, odd_paths_reach_the_panic_and_the_evidence)
{
    Sandbox box = sandbox_open();
    const char *source = "-a b/\"é\" 'x' $(y) %s ?\?/ \\\t*/z.nova";
    sandbox_write(&box, source, "fn main() { let n = 255u8; Console.writeLine(n + 1); }\n");
    sandbox_write(&box, "my tools/c c", "#!/bin/sh\nexec cc -Werror \"$@\"\n");
    EXPECT_STATUS(NOVA(&box, "build", "--cc", "my tools/c c", "-o", "-o ü;", "--", source), 0);
    EXPECT_TEXT(EXPECT_STATUS(RUN(&box, "./-o ü;"), 134).err,
                arena_printf(box.arena, "nova panic: integer overflow at %s:1:46\n", source));
    EXPECT_STATUS(NOVA(&box, "verify", "--evidence", "-o ü;.evidence.tsv", "--", source), 0);
    sandbox_close(&box);
}

static Sandbox open_with_earlier_build(void)
{
    Sandbox box = open_with_program();
    sandbox_write(&box, "out/a", "earlier program");
    sandbox_write(&box, "out/a.evidence.tsv", "earlier evidence");
    return box;
}

static void expect_earlier_build_and_close(Sandbox *box)
{
    EXPECT_TEXT(sandbox_list(box, "out"), "a a.evidence.tsv");
    EXPECT_TEXT(sandbox_list(box, "tmp"), "");
    EXPECT_TEXT(sandbox_read(box, "out/a"), "earlier program");
    EXPECT_TEXT(sandbox_read(box, "out/a.evidence.tsv"), "earlier evidence");
    sandbox_close(box);
}

Test(cli, a_failed_build_changes_nothing)
{
    Sandbox box = open_with_earlier_build();
    sandbox_write(&box, "wrong.nova", "fn main() { f(); }");
    sandbox_write(&box, "half-cc",
                  "#!/bin/sh\nwhile [ \"$1\" != -o ]; do shift; done\necho half >\"$2\"\nexit $STATUS\n");
    EXPECT_STATUS(NOVA(&box, "build", "wrong.nova", "-o", "out/a"), 1);
    expect_complaint(NOVA(&box, "build", "a.nova", "-o", "out/a", "--cc", "env STATUS=1 ./half-cc"), 1,
                     "failed");
    expect_complaint(NOVA(&box, "build", "a.nova", "-o", "out/a", "--cc", "true"), 1, "wrote no object");
    expect_complaint(NOVA(&box, "build", "a.nova", "-o", "out/a", "--cc", "env STATUS=0 ./half-cc",
                          "--evidence", "/dev/full"),
                     2, "No space left");
    expect_earlier_build_and_close(&box);
}

Test(cli, an_interrupted_build_changes_nothing, .timeout = 100)
{
    Sandbox box = open_with_earlier_build();
    sandbox_write(&box, "slow-cc", "#!/bin/sh\ntouch started\nexec sleep 200\n");
    Process build = process_start(
        box.folder, WORDS(nova_path(box.arena), "build", "a.nova", "-o", "out/a", "--cc", "./slow-cc"));
    while (access(sandbox_path(&box, "started"), F_OK) != 0)
        usleep(10000);
    kill(build.id, SIGTERM);
    EXPECT_STATUS(process_finish(box.arena, build), 128 + SIGTERM);
    expect_earlier_build_and_close(&box);
}

Test(cli, evidence_is_the_same_from_any_folder)
{
    Sandbox box = sandbox_open();
    sandbox_write(&box, "one/a.nova", program);
    sandbox_write(&box, "two/deeper/a.nova", program);
    const char *one = sandbox_path(&box, "one");
    const char *far = sandbox_path(&box, "two/deeper/a.nova");
    EXPECT_STATUS(NOVA_IN(&box, one, "build", "a.nova", "--emit=c", "--evidence=../1.tsv"), 0);
    EXPECT_STATUS(NOVA_IN(&box, one, "build", far, "--emit=c", "--evidence=../2.tsv"), 0);
    setenv("LC_ALL", "C.UTF-8", 1);
    setenv("TZ", "Pacific/Auckland", 1);
    EXPECT_STATUS(
        NOVA_IN(&box, sandbox_path(&box, "two/deeper"), "build", "a.nova", "--evidence=../../3.tsv"), 0);
    EXPECT_CONTAINS(sandbox_read(&box, "1.tsv"), "\ta.nova\t4\t");
    EXPECT_TEXT(sandbox_read(&box, "2.tsv"), sandbox_read(&box, "1.tsv"));
    EXPECT_TEXT(sandbox_read(&box, "3.tsv"), sandbox_read(&box, "1.tsv"));

    Outcome verified = NOVA(&box, "verify", "two/deeper/a.nova", "--evidence=1.tsv", "--reproduce");
    EXPECT_TEXT(EXPECT_STATUS(verified, 0).out, "1.tsv: verified and reproduced\n");
    EXPECT_CONTAINS(NOVA(&box, "build", far, "--emit=c", "--explain-bounds-checks").out,
                    "two/deeper/a.nova:4:21: ");
    sandbox_close(&box);
}

static const char *explain(Sandbox *box, const char *report, const char *option)
{
    return EXPECT_STATUS(NOVA(box, "build", "a.nova", "--emit=c", report, option), 0).out;
}

Test(cli, native_reaches_the_c_compiler)
{
    Sandbox box = sandbox_open();
    sandbox_write(&box, "a.nova", "fn main() {}\n");
    sandbox_write(&box, "cc.sh", "echo \"$@\" >&2\nexec cc \"$@\"\n");
    EXPECT_CONTAINS(EXPECT_STATUS(NOVA(&box, "run", "a.nova", "--cc", "sh cc.sh", "--native"), 0).err,
                    "-march=native");
    sandbox_close(&box);
}

Test(cli, reports_tell_hoisted_and_batched_from_removed)
{
    Sandbox box = sandbox_open();
    sandbox_write(&box, "a.nova",
                  "fn main() {\n"
                  "    let words = [7u64.wrappingMul(3); 99];\n"
                  "    var total: u64 = 0;\n"
                  "    for (i in 0..3usize.wrappingMul(3)) { Console.write(words[i]); }\n"
                  "    for (word in words) { total += word; }\n"
                  "    Console.write(total);\n"
                  "}\n");
    EXPECT_CONTAINS(explain(&box, "--explain-bounds-checks", "--no-oce"), "a.nova:4:63: hoisted\n    ");
    EXPECT_CONTAINS(explain(&box, "--explain-overflow-checks", "--no-bce"), "a.nova:5:27: batched\n    ");
    sandbox_close(&box);
}

Test(cli, reports_give_verdicts_and_switches_are_independent)
{
    Sandbox box = open_with_program();
    const char *bounds = explain(&box, "--explain-bounds-checks", "--no-oce");
    EXPECT_CONTAINS(bounds, "a.nova:4:21: removed\n    ");
    EXPECT_CONTAINS(bounds, "a.nova:8:36: kept\n    ");
    EXPECT_CONTAINS(bounds, "< xs.length");
    const char *overflow = explain(&box, "--explain-overflow-checks", "--no-bce");
    EXPECT_CONTAINS(overflow, "a.nova:4:9: kept\n");
    EXPECT_CONTAINS(overflow, "a.nova:8:36: divide removed\n");
    EXPECT_CONTAINS(explain(&box, "--explain-allocations", "--no-bce"),
                    "a.nova:11:17: Box<u8> placed on stack (");

    cr_expect_null(strstr(explain(&box, "--explain-bounds-checks", "--no-bce"), "removed\n"));
    cr_expect_null(strstr(explain(&box, "--explain-overflow-checks", "--no-oce"), "removed\n"));
    EXPECT_CONTAINS(explain(&box, "--explain-allocations", "--no-placement"),
                    "a.nova:11:17: Box<u8> stays on heap: ");
    EXPECT_STATUS(NOVA(&box, "verify", "a.nova", "--evidence=a-c.evidence.tsv", "--reproduce"), 0);
    sandbox_close(&box);
}

Test(cli, verify_holds_stored_evidence_to_the_profile)
{
    Sandbox box = open_with_program();
    EXPECT_STATUS(NOVA(&box, "build", "a.nova", "--emit=c", "--evidence=placed"), 0);
    EXPECT_STATUS(NOVA(&box, "build", "a.nova", "--emit=c", "--evidence=heap", "--no-placement"), 0);
    EXPECT_STATUS(NOVA(&box, "verify", "a.nova", "--evidence=placed", "--profile=no-heap"), 0);
    EXPECT_CONTAINS(
        EXPECT_STATUS(NOVA(&box, "verify", "a.nova", "--evidence=heap", "--profile=no-heap"), 1).err,
        "a.nova:11:17: error[N0341]");
    sandbox_close(&box);
}

Test(cli, the_allocation_report_names_what_the_library_holds)
{
    Sandbox box = sandbox_open();
    sandbox_write(&box, "a.nova",
                  "struct Never {}\n"
                  "impl Allocator for Never {\n"
                  "    fn allocate(borrow this, l: Layout) -> Result<*mut u8, AllocError> =>\n"
                  "        Err(AllocError.OutOfMemory);\n"
                  "    /// Safety: it is never called.\n"
                  "    unsafe fn deallocate(borrow this, p: *mut u8, l: Layout) {}\n"
                  "}\n"
                  "fn main() {\n"
                  "    let pool: Pool<i32> = Pool.create(SystemHeap {}, 4);\n"
                  "    pool.take(1);\n"
                  "    StableVector<i32>.create().push(2);\n"
                  "    var map = SlotMap<i32>.create();\n"
                  "    map.insert(3);\n"
                  "    Box.createIn(Never {}, 4);\n"
                  "}\n");
    EXPECT_TEXT(explain(&box, "--explain-allocations", "--no-bce"),
                "a.nova:10:5: pool slot stays on heap: it lies in its pool's block\n"
                "a.nova:11:5: stable-vector chunk stays on heap: its elements never move\n"
                "a.nova:13:5: slot-map storage stays on heap: its size is known only at run time\n"
                "a.nova:14:5: Box<i32, Never> stays on heap: each call of its allocator is observable\n");
    sandbox_close(&box);
}

Test(cli, an_element_of_a_stable_vector_reports_its_index_check_alone)
{
    Sandbox box = sandbox_open();
    sandbox_write(&box, "a.nova",
                  "fn main() -> i32 => StableVector<i32>.create()[Process.argumentCount()];\n");
    EXPECT_CONTAINS(explain(&box, "--explain-bounds-checks", "--no-oce"), "a.nova:1:48: kept\n");
    EXPECT_TEXT(explain(&box, "--explain-overflow-checks", "--no-bce"), "");
    sandbox_close(&box);
}

Test(cli, the_installed_compiler_works_from_any_folder)
{
    Sandbox box = open_with_program();
    const char *nova = nova_path(box.arena);
    const char *build = arena_printf(box.arena, "BUILD=%.*s", (int)(strrchr(nova, '/') - nova), nova);
    const char *destination = arena_printf(box.arena, "DESTDIR=%s/staged here", box.folder);
    unsetenv("MAKEFLAGS");
    EXPECT_STATUS(RUN_IN(&box, ".", "make", "install", "--old-file", nova, build, destination, "PREFIX=/opt"),
                  0);
    EXPECT_STATUS(RUN(&box, "staged here/opt/bin/nova", "run", "a.nova"), 7);
    sandbox_close(&box);
}

Test(cli, the_demo_shows_a_refusal)
{
    Sandbox box = sandbox_open();
    Outcome demo = EXPECT_STATUS(RUN_IN(&box, ".", "sh", "examples/demo.sh", nova_path(box.arena)), 0);
    EXPECT_CONTAINS(demo.out, "92\n88\n");
    EXPECT_CONTAINS(demo.err, "refused[NATIVE_ANALYSIS_");
    sandbox_close(&box);
}
