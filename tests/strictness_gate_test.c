/* Forges records of the strictness pass, and looks at what the true ones do to the C. */
#include "tests/forge.h"

#define CASES "tests/cases/passes/strictness/"

static Forge open_case(const char *name)
{
    Arena *arena = arena_create();
    const Text text = read_text(arena, arena_printf(arena, CASES "%s.nova", name));
    return forge_open_with(arena, text_string(&text), rules_built_in(arena));
}

/* The function's first kept record of this kind whose reason holds the words. */
static uint32_t find_kept(const Forge *f, const char *function, const char *kind, const char *words)
{
    const char *cells = arena_printf(f->arena, "\t%s\tstrictness\t%s\tkept\t", function, kind);
    for (uint32_t i = 0; i < f->lines.count; i++)
        if (strstr(f->lines.items[i], cells) && strstr(f->lines.items[i], words))
            return i;
    cr_assert_fail("%s keeps no %s for '%s'", function, kind, words);
    return 0;
}

static uint32_t last_value(const Forge *f, const char *name, Op op)
{
    const MirFunction *function = forge_function(f, name);
    ValueId value = {function->insts.count - 1};
    while (value.n && mir_inst(function, value)->op != op)
        value.n--;
    return value.n;
}

typedef struct {
    const char *program, *function, *kind, *reason; /* find the record */
    const char *rule, *step;
    Op named; /* the step names the function's last such instruction; a const stands for none */
    const char *code;
} Forgery;

static const Forgery forgeries[] = {
    {"parameters", "consume", "demand", "loud is", "unused-parameter", "unused", OP_CONST, "WITNESS"},
    {"parameters", "larger", "demand", "address of a", "small-shared-parameter", "always-read", OP_LOAD,
     "WITNESS"},
    {"parameters", "first", "demand", "xs is", "small-shared-parameter", "always-read", OP_LOAD, "WITNESS"},
    {"parameters", "wide", "demand", "32 bytes", "small-shared-parameter", "always-read", OP_LOAD,
     "PRECONDITION"},
    {"parameters", "same", "demand", "gives way", "large-argument", "handed-over", OP_STORE, "CONFLICT"},
    {"absence", "tally", "result", "result is", "unused-result", "unused", OP_CONST, "WITNESS"},
    {"absence", "tally", "result", "result.sum", "unused-result", "unused", OP_CONST, "WITNESS"},
    {"absence", "main", "field", "Spare.used", "unread-field", "unused", OP_CONST, "WITNESS"},
    {"absence", "main", "field", "Loud.id", "unread-field", "unused", OP_CONST, "WITNESS"},
    {"absence", "main", "field", "Wire.padding", "unread-field", "unused", OP_CONST, "UNKNOWN_GUARD"},
    {"absence", "main", "capture", "base", "unread-capture", "unused", OP_CONST, "WITNESS"},
    {"early", "changed", "demand", "* 2.0 must", "needed-on-both-paths", "twin", OP_FMUL, "WITNESS"},
    {"early", "divided", "demand", "TRAP", "needed-on-both-paths", "twin", OP_DIV, "TRAP_GUARD"},
    {"guards", "after_effect", "demand", "EFFECT", "needed-on-both-paths", "twin", OP_XOR, "EFFECT_GUARD"},
    {"guards", "after_volatile", "demand", "VOLATILE", "needed-on-both-paths", "twin", OP_OR,
     "VOLATILE_GUARD"},
    {"guards", "after_trap", "demand", "TRAP", "needed-on-both-paths", "twin", OP_AND, "TRAP_GUARD"},
    {"guards", "foreign", "demand", "UNKNOWN", "small-shared-parameter", "always-read", OP_LOAD,
     "UNKNOWN_GUARD"},
    {"guards", "dynamic", "demand", "DYNAMIC", "small-shared-parameter", "always-read", OP_LOAD,
     "DYNAMIC_GUARD"},
    {"guards", "raw", "demand", "UNSAFE_POINTER", "small-shared-parameter", "always-read", OP_LOAD,
     "UNSAFE_POINTER_GUARD"},
    {"guards", "main", "field", "Cells.second", "unread-field", "unused", OP_CONST, "UNSAFE_POINTER_GUARD"},
};

Test(strictness_gate, refuses_each_near_miss)
{
    for (const Forgery *forgery = forgeries; forgery < forgeries + COUNT_OF(forgeries); forgery++) {
        Forge f = open_case(forgery->program);
        const uint32_t record = find_kept(&f, forgery->function, forgery->kind, forgery->reason);
        if (forgery->named == OP_CONST)
            forge_claim(&f, record, forgery->rule, "(%s)", forgery->step);
        else
            forge_claim(&f, record, forgery->rule, "(%s v%u)", forgery->step,
                        last_value(&f, forgery->function, forgery->named));
        expect_refusal(&f, record, arena_printf(f.arena, "NATIVE_ANALYSIS_%s", forgery->code), __LINE__);
        forge_close(&f);
    }
}

Test(strictness_gate, refuses_to_lend_what_the_call_changes)
{
    Forge f = forge_open("struct Row { cells: [u64; 20]; }\n"
                         "fn flip(from: Row, to: borrow mut Row) {\n"
                         "    for (i in 0usize..20) { to.cells[i] = from.cells[19 - i]; }\n"
                         "}\n"
                         "fn main() { var r = Row { cells: [1; 20] }; flip(r, mut r); }\n");
    const uint32_t from = forge_find(&f, 2, "demand");
    EXPECT_TEXT(forge_cell(&f, from, COLUMN_DECISION), "used-once");
    forge_claim(&f, from, "large-argument", "(handed-over v%u (argument f%u v%u))",
                forge_value(&f, "flip", OP_STORE), forge_function(&f, "main")->id.n,
                forge_value(&f, "main", OP_CALL));
    EXPECT_REFUSAL(&f, from, "ALIAS");
    forge_close(&f);
}

static const char *c_of(Sandbox *box, const char *name, const char *option)
{
    const Text text = read_text(box->arena, arena_printf(box->arena, CASES "%s.nova", name));
    sandbox_write(box, "a.nova", text_string(&text));
    EXPECT_STATUS(NOVA(box, "build", "a.nova", "--emit", "c", "-o", "c", option), 0);
    return sandbox_read(box, "c/main.c");
}

Test(strictness_gate, changes_the_c)
{
    static const struct {
        const char *program, *gone;
    } changes[] = {{"parameters", " ignored_p"},
                   {"parameters", "restrict step_p0"},
                   {"parameters", "table_1 = table_p0"},
                   {"absence", "u64 announce_"},
                   {"absence", "u64 stamp_"},
                   {"absence", "*stale_"},
                   {"early", "(a_p0 ^ b_p1) & "}};
    Sandbox box = sandbox_open();
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        const char *before = c_of(&box, changes[i].program, "--no-strictness");
        const char *after = c_of(&box, changes[i].program, "--no-shape");
        cr_expect(strstr(before, changes[i].gone) && !strstr(after, changes[i].gone), "%s", changes[i].gone);
    }
    sandbox_close(&box);
}
