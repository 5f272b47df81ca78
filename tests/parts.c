#include "tests/parts.h"

#include "cli/files.h"

enum { STAGES = 8, STEPS = 2 };

/* Each stage is too large to be copied. It frees the box that the stage before it made, in another file. */
const char *parts_program(Arena *arena)
{
    Text text = {.arena = arena};
    text_add(&text, "fn halve(start: u64) -> u64 {\n"
                    "    var n = start;\n"
                    "    while (n > 1000000) { n /= 2; }\n"
                    "    return n;\n"
                    "}\n");
    for (int stage = 1; stage <= STAGES; stage++) {
        text_printf(&text, "struct Load%d { items: Vector<u64>; }\n", stage);
        text_printf(&text, "fn stage%d(boxes: borrow mut Vector<Box<u64>>, count: usize) -> u64 {\n", stage);
        text_printf(&text, "    var load = Load%d { items: Vector<u64>.create() };\n", stage);
        for (int step = 1; step <= STEPS; step++)
            text_printf(&text, "    for (i in 0..count) { load.items.push(halve(%d + i as u64))!; }\n",
                        stage);
        text_add(&text, "    boxes.pop();\n    boxes.push(Box.create(load.items[0])!)!;\n");
        if (stage == STAGES / 2)
            text_add(&text, "    if (count > 1) { return load.items[100 * count]; }\n");
        text_add(&text, "    var total = load.items[0];\n"
                        "    for (item in load.items) { total += item; }\n"
                        "    return total;\n}\n");
    }
    text_add(&text, "fn main() {\n    var boxes = Vector<Box<u64>>.create();\n    var total: u64 = 0;\n");
    for (int stage = 1; stage <= STAGES; stage++)
        text_printf(&text, "    total += stage%d(borrow mut boxes, Process.argumentCount());\n", stage);
    text_add(&text, "    Console.writeLine(total);\n}\n");
    return text_string(&text);
}

Strings c_files_in(Sandbox *box, const char *folder)
{
    const Strings names = split(box->arena, sandbox_list(box, folder), ' ');
    Strings paths = {0};
    LIST_EACH (name, &names)
        if (path_ends_with(*name, ".c"))
            LIST_PUSH(box->arena, &paths, arena_printf(box->arena, "%s/%s", folder, *name));
    return paths;
}
