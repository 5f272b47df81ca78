/* Programs so large that an analysis takes its short cut. */
#include "tests/support.h"

enum { HOLDERS = 1100 };

/* The decision at the one allocation on this line. */
static const char *allocation_on(Sandbox *box, int line)
{
    const char *place = arena_printf(box->arena, "\ta.nova\t%d\t", line);
    const Strings records = split(box->arena, sandbox_read(box, "e.tsv"), '\n');
    LIST_EACH (record, &records) {
        const char *kind = strstr(*record, "\tallocation\t");
        if (kind && strstr(*record, place))
            return split(box->arena, kind + 1, '\t').items[1];
    }
    return "no record";
}

Test(large, a_box_that_very_many_types_hold_is_still_followed)
{
    Sandbox box = sandbox_open();
    Text text = {.arena = box.arena};
    text_printf(
        &text,
        "fn keep(out: borrow mut Any, n: u64) { put(mut out, Box.create(n)!); }\n"
        "fn pass(n: u64) -> u64 { var b = Box.create(n)!; if (n > 5) { let c = b; b = c; } return b + 1; }\n"
        "fn put(out: borrow mut Any, b: Box<u64>) { for (i in 0..1) {} out = Any.V%d(H%d { b: b }); }\n"
        "fn main() { var any = Any.None; keep(mut any, pass(7)); }\n"
        "enum Any { None,",
        HOLDERS, HOLDERS);
    for (int i = 1; i <= HOLDERS; i++)
        text_printf(&text, " V%d(H%d),", i, i);
    text_add(&text, " }\n");
    for (int i = 1; i <= HOLDERS; i++)
        text_printf(&text, "struct H%d { b: Box<u64>; }\n", i);
    sandbox_write(&box, "a.nova", text_string(&text));
    EXPECT_STATUS(NOVA(&box, "build", "a.nova", "--emit=c", "--evidence", "e.tsv"), 0);
    EXPECT_TEXT(allocation_on(&box, 1), "heap");
    EXPECT_TEXT(allocation_on(&box, 2), "scalar-replace");
    sandbox_close(&box);
}
