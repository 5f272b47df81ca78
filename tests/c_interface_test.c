/* A C program that calls Nova through `nova_exports.h`. */
#include "tests/support.h"

/* A struct of which the Nova side knows two members. */
static const char device_header[] = "#pragma once\n"
                                    "#include <stdint.h>\n"
                                    "typedef struct {\n"
                                    "    char hidden[100];\n"
                                    "    const char *label;\n"
                                    "    uint16_t type;\n"
                                    "} Device;\n";

/* Uses each export, and last passes a value that its enum lacks. */
static const char host[] =
    "#include \"nova_exports.h\"\n"
    "#include <stdio.h>\n"
    "_Static_assert(_Alignof(struct Segment) == 32 && sizeof(struct Segment) == 64, \"the alignment is "
    "declared\");\n"
    "static bool is_at_height(const struct Point *point, size_t height)\n"
    "{\n"
    "    return point->y == (int)height;\n"
    "}\n"
    "int main(void)\n"
    "{\n"
    "    const struct Point point = mirrored((struct Point){.x = 1.5, .y = -3});\n"
    "    struct Segment segment = {.to = point, .hits = 4};\n"
    "    const bool is_there = visit(&segment, is_at_height);\n"
    "    const Device devices[2] = {{.type = 8}, {.type = 9}};\n"
    "    printf(\"%g %d %u %d\\n\", point.x, is_there, segment.hits, second_kind(devices, NULL));\n"
    "    printf(\"%d %d %d %d\\n\", (int)(LIMIT >> 38), primes[2], SEVENS[3], opposite(Turn_Left) == "
    "Turn_Right);\n"
    "    return opposite(-1);\n"
    "}\n";

Test(c_interface, c_uses_every_kind_of_export)
{
    Sandbox box = sandbox_open();
    Text exports = read_text(box.arena, "tests/c-interface/exports.nova");
    sandbox_write(&box, "exports.nova", text_string(&exports));
    sandbox_write(&box, "device.h", device_header);
    sandbox_write(&box, "host.c", host);
    const char *const compilers[] = {"gcc", "clang"};
    for (size_t i = 0; i < COUNT_OF(compilers); i++) {
        EXPECT_STATUS(NOVA(&box, "build", "exports.nova", "host.c", "--cc", compilers[i], "--cflag", "-Wall",
                           "--cflag", "-Werror", "-o", "host"),
                      0);
        const Outcome ran = EXPECT_STATUS(RUN(&box, "./host"), 134);
        EXPECT_TEXT(ran.out, "-1.5 1 5 9\n4 5 7 1\n");
        EXPECT_TEXT(ran.err, "nova panic: invalid enum value from C at exports.nova:19:4\n");
    }
    sandbox_close(&box);
}

static Sandbox open_with_two_exports(void)
{
    Sandbox box = sandbox_open();
    sandbox_write(&box, "a.nova",
                  "@export const ONE: i32 = 1;\n"
                  "@export fn boxed(n: i32) -> i32 =>\n"
                  "    match (Box.createIn(FailingAllocator {}, n)) { Ok(b) => b + ONE, Err(_) => 0 };\n");
    sandbox_write(&box, "b.nova",
                  "@export const TWO: usize = 2;\n"
                  "@export fn words() -> usize => Process.argumentCount() * TWO;\n");
    sandbox_write(&box, "host.c",
                  "#include \"nova_exports.h\"\n"
                  "int main(void) { return boxed(9) + (int)words(); }\n");
    return box;
}

Test(c_interface, the_runtime_starts_when_c_supplies_main)
{
    Sandbox box = open_with_two_exports();
    EXPECT_STATUS(NOVA(&box, "build", "a.nova", "b.nova", "host.c", "-o", "host"), 0);
    EXPECT_TEXT(EXPECT_STATUS(RUN(&box, "env", "NOVA_ALLOC_REPORT=1", "./host", "word"), 14).err,
                "nova alloc: attempts=1 live=0\n");
    EXPECT_TEXT(EXPECT_STATUS(RUN(&box, "env", "NOVA_FAIL_ALLOC_AT=1", "./host"), 2).err, "");
    sandbox_close(&box);
}

Test(c_interface, a_header_from_an_earlier_build_is_passed_over)
{
    Sandbox box = open_with_two_exports();
    sandbox_write(&box, "old.nova", "@export fn boxed() {}\n");
    EXPECT_STATUS(NOVA(&box, "build", "old.nova", "--emit=obj"), 0);
    EXPECT_STATUS(NOVA(&box, "build", "a.nova", "b.nova", "host.c", "-o", "host"), 0);
    EXPECT_STATUS(RUN(&box, "./host"), 12);
    sandbox_close(&box);
}

Test(c_interface, evidence_does_not_depend_on_the_order_of_the_files)
{
    Sandbox box = open_with_two_exports();
    EXPECT_STATUS(NOVA(&box, "build", "a.nova", "b.nova", "--emit=obj", "-o", "one"), 0);
    EXPECT_STATUS(NOVA(&box, "build", "b.nova", "a.nova", "--emit=obj", "-o", "two"), 0);
    EXPECT_STATUS(RUN(&box, "cmp", "one.evidence.tsv", "two.evidence.tsv"), 0);
    sandbox_close(&box);
}
