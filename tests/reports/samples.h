/* The program that the tests of reports share. */
#pragma once

#include "tests/support.h"

/* It needs escaping in HTML, in Markdown and in a URI. */
#define SAMPLE_NAME "src/a <b>|`.nova"

/* A sandbox with `sample.nova` under that name, and its evidence as `e.tsv`. */
static inline Sandbox sample_build(void)
{
    Sandbox box = sandbox_open();
    const Text source = read_text(box.arena, "tests/reports/sample.nova");
    sandbox_write(&box, SAMPLE_NAME, text_string(&source));
    EXPECT_STATUS(NOVA(&box, "build", SAMPLE_NAME, "--emit=mir", "--evidence=e.tsv"), 0);
    return box;
}
