/* The parts of the library that need surroundings: a folder, arguments, input, or the allocation report. */
#include "tests/support.h"

#include <stdlib.h>

/* A sandbox that holds the program, built as `program`. */
static Sandbox open_with(const char *source)
{
    Sandbox box = sandbox_open();
    const char *program = sandbox_path(&box, "program");
    EXPECT_STATUS(NOVA_IN(&box, ".", "build", source, "--no-placement", "-o", program), 0);
    return box;
}

static void expect_output_for(Sandbox *box, const char *input, const char *expected)
{
    sandbox_write(box, "input", input);
    EXPECT_TEXT(EXPECT_STATUS(RUN(box, "sh", "-c", "./program < input"), 0).out, expected);
}

Test(library, files)
{
    Sandbox box = open_with("tests/library/files.nova");
    Text expected = read_text(box.arena, "tests/library/files.out");
    EXPECT_TEXT(EXPECT_STATUS(RUN(&box, "./program"), 0).out, text_string(&expected));
    sandbox_close(&box);
}

Test(library, arguments)
{
    Sandbox box = open_with("tests/library/arguments.nova");
    EXPECT_TEXT(EXPECT_STATUS(RUN(&box, "./program", "two words", "", "\xff", "é"), 0).out,
                "two words\n\nnull\né\nnull\n");
    sandbox_close(&box);
}

Test(library, lines)
{
    Sandbox box = open_with("tests/library/lines.nova");
    expect_output_for(&box, "", "");
    expect_output_for(&box, "a\n\nb\r\nc\rd\nlast", "[a][][b][c\rd][last]");
    expect_output_for(&box, "a\nb\xff\nc\n\xe2\x82", "[a]Invalid argument[c]Invalid argument");
    expect_output_for(&box, "raw\nthe rest\r\n\xff", "[raw]the rest\r\n\xff");

    /* Lines of every length put a character and a CRLF across each boundary of the buffers. */
    Text input = {.arena = box.arena}, expected = {.arena = box.arena};
    for (int width = 0; width < 600; width++) {
        text_printf(&input, "%*s😀€\r\n", width, "");
        text_printf(&expected, "[%*s😀€]", width, "");
    }
    for (int width = 65528; width < 65538; width++) {
        text_printf(&input, "%*s😀\r\n", width, "");
        text_printf(&expected, "[%*s😀]", width, "");
    }
    text_printf(&input, "\xff%*s\n%*s", 100000, "", 100000, "");
    text_printf(&expected, "Invalid argument[%*s]", 100000, "");
    expect_output_for(&box, text_string(&input), text_string(&expected));
    sandbox_close(&box);
}

Test(library, attempts)
{
    static const struct {
        const char *part;
        int attempts;
    } counts[] = {{"nothing", 0}, {"stable", 3}, {"slots", 2},  {"pool", 1},
                  {"scratch", 3}, {"shared", 2}, {"thread", 3}, {"run", 4}};
    Sandbox box = open_with("tests/library/attempts.nova");
    setenv("NOVA_ALLOC_REPORT", "1", 1);
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        Text expected = {.arena = box.arena};
        text_printf(&expected, "nova alloc: attempts=%d live=0\n", counts[i].attempts);
        EXPECT_TEXT(EXPECT_STATUS(RUN(&box, "./program", counts[i].part), 0).err, text_string(&expected));
    }
    sandbox_close(&box);
}

Test(library, messages_use_no_private_name)
{
    Sandbox box = sandbox_open();
    sandbox_write(&box, "types.nova",
                  "fn main() { let n: i32 = Thread.spawn(move () => {})!; let f = File {}; }\n");
    const char *types = EXPECT_STATUS(NOVA(&box, "check", "types.nova"), 1).err;
    EXPECT_CONTAINS(types, "found 'Thread<void>'");
    EXPECT_CONTAINS(types, "only the library can make a 'File'");
    sandbox_write(&box, "loans.nova",
                  "fn main() { using a = Scratch.enter(); using b = a.enter(); a.alloc(1); }\n");
    EXPECT_CONTAINS(EXPECT_STATUS(NOVA(&box, "check", "loans.nova"), 1).err, "cannot borrow 'a' while");
    sandbox_close(&box);
}
