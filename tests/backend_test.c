/* What the backend and the runtime promise beyond a program's output: counts, odd paths, and debugging. */
#include "tests/support.h"

static const char *const compilers[] = {"gcc", "clang"};

static void build_strictly(Sandbox *box, const char *source, const char *compiler, const char *option)
{
    const char *cc = arena_printf(box->arena, "%s -Wall -Wextra -Werror", compiler);
    EXPECT_STATUS(NOVA(box, "build", source, "-o", "a", "--cc", cc, option), 0);
}

/* Six attempts: a box, three growths of which the last is large, a large box and an arena's chunk. */
static const char allocating[] = "fn work() -> Result<u64, AllocError> {\n"
                                 "    let small = Box.create(1u64)?;\n"
                                 "    var v = Vector<u64>.create();\n"
                                 "    for (i in 0u64..5) { v.push(i)?; }\n"
                                 "    v.resize(100000, 2)?;\n"
                                 "    let large = Box.create([3u64; 10000])?;\n"
                                 "    var arena = Arena.create(SystemHeap {}, 64);\n"
                                 "    let cell = arena.alloc(4u64)?;\n"
                                 "    return Ok(small + v[4] + v[99999] + large[9999] + cell);\n"
                                 "}\n"
                                 "fn main() {\n"
                                 "    match (work()) {\n"
                                 "        Ok(sum) => { Console.write(sum); }\n"
                                 "        Err(e) => { Console.write(\"out\"); }\n"
                                 "    }\n"
                                 "}\n";

Test(backend, each_allocation_is_counted_and_can_fail)
{
    enum { ATTEMPTS = 6 };
    static const char *const allocators[] = {"tuned", "malloc"};
    Sandbox box = sandbox_open();
    sandbox_write(&box, "a.nova", allocating);
    for (size_t i = 0; i < COUNT_OF(allocators); i++) {
        EXPECT_STATUS(NOVA(&box, "build", "a.nova", "--no-placement", "--allocator", allocators[i]), 0);
        EXPECT_TEXT(EXPECT_STATUS(RUN(&box, "./a"), 0).err, "");
        for (int failing = 0; failing <= ATTEMPTS; failing++) {
            const char *setting = arena_printf(box.arena, "NOVA_FAIL_ALLOC_AT=%d", failing);
            const Outcome run = EXPECT_STATUS(RUN(&box, "env", "NOVA_ALLOC_REPORT=1", setting, "./a"), 0);
            EXPECT_TEXT(run.out, failing ? "out" : "14");
            EXPECT_TEXT(run.err, arena_printf(box.arena, "nova alloc: attempts=%d live=0\n",
                                              failing ? failing : ATTEMPTS));
        }
    }
    sandbox_close(&box);
}

Test(backend, a_panic_follows_the_output_and_names_any_path)
{
    static const char path[] = "a ?\?( \"%s\\ \xC3\xA9\t7 */.nova";
    Sandbox box = sandbox_open();
    sandbox_write(&box, path, "fn main() {\n    Console.write(\"?\?/ first \");\n    panic(\"100%\");\n}\n");
    for (size_t i = 0; i < COUNT_OF(compilers); i++) {
        build_strictly(&box, path, compilers[i], "--line-directives");
        EXPECT_CONTAINS(EXPECT_STATUS(RUN(&box, "sh", "-c", "exec ./a 2>&1"), 134).out,
                        arena_printf(box.arena, "?\?/ first nova panic: 100%% at %s:3:5\n", path));
    }
    sandbox_close(&box);
}

/* Each name means something else to C or to its library. */
static const char debugged[] = "struct Point { x1: i32; stdout: i32; int: i32; }\n"
                               "fn fflush(size: f64) -> f64 => size.sqrt();\n"
                               "fn link(point: borrow Point, index: i32) -> i32 {\n"
                               "    var total = point.x1 + point.int;\n"
                               "    total += index * point.stdout;\n"
                               "    return total;\n"
                               "}\n"
                               "fn main() {\n"
                               "    let point = Point { x1: 1, stdout: 20, int: 300 };\n"
                               "    Console.writeLine(link(borrow point, 2));\n"
                               "    Console.flush();\n"
                               "    Console.writeLine(fflush(6.25));\n"
                               "}\n";

Test(backend, gdb_shows_the_sources_lines_and_names)
{
    Sandbox box = sandbox_open();
    sandbox_write(&box, "a.nova", debugged);
    for (size_t i = 0; i < COUNT_OF(compilers); i++) {
        build_strictly(&box, "a.nova", compilers[i], "-g");
        EXPECT_TEXT(EXPECT_STATUS(RUN(&box, "./a"), 0).out, "341\n2.5\n");
        const char *shown = RUN(&box, "gdb", "-nx", "-batch", "-ex", "break link", "-ex", "break a.nova:6",
                                "-ex", "disable 1", "-ex", "run", "-ex", "print total", "-ex",
                                "print point->stdout + index", "-ex", "backtrace", "./a")
                                .out;
        EXPECT_CONTAINS(shown, "Breakpoint 2, link (");
        EXPECT_CONTAINS(shown, "    return total;\n$1 = 341\n$2 = 22\n#0  link (");
        EXPECT_CONTAINS(shown, "in main_fn1 () at ");
    }
    EXPECT_STATUS(NOVA(&box, "verify", "a.nova", "-g", "--evidence", "a.evidence.tsv"), 0);
    sandbox_close(&box);
}
