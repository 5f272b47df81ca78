/* Claims that the arms of a branch may be merged. Each pair that may not differs in one way from one that
 * may. */
#include "tests/forge.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *fault, *taken, *good, *bad; /* the last two are the other arm */
} Twins;

static const Twins twins[] = {
    {"a store in one arm", "xs[i] = 1;", "xs[j] = 2;", "j += 1;"},
    {"a load in one arm", "sum = xs[i];", "sum = xs[j];", "sum = 3;"},
    {"a load against a store", "sum = xs[i];", "sum = xs[j];", "xs[j] = sum;"},
    {"stores of two widths", "xs[i] = 1;", "xs[j] = 2;", "bytes[j] = 2;"},
    {"accesses in another order", "sum = xs[i]; xs[j] = 1;", "sum = xs[j]; xs[i] = 1;",
     "xs[i] = 1; sum = xs[j];"},
    {"two callees", "sum = up(sum);", "sum = up(sum + 1);", "sum = down(sum);"},
    {"a division", "sum += 1;", "sum *= 3;", "sum = 9 / sum;"},
    {"a shift", "sum += 1;", "sum -= 3;", "sum = 9 << sum;"},
    {"an effect", "sum += 1;", "sum += 2;", "sum += 2; Console.write(1);"},
    {"a way out", "sum += 1;", "sum += 2;", "return 2;"},
    {"a branch of its own", "sum += 1;", "sum += 2;", "sum += 2; assert(sum > 5);"},
};

enum { LINE_OF_BRANCH = 7 };

static bool follows_branch(const Forge *f, uint32_t record)
{
    return strcmp(forge_cell(f, record, COLUMN_FUNCTION), "f") == 0 &&
           strtoul(forge_cell(f, record, COLUMN_LINE), NULL, 10) >= LINE_OF_BRANCH;
}

/* The pass writes none outside a loop. It starts as a copy of the next record, and the gate says what to
 * mend. */
static uint32_t add_record_of_branch(Forge *f)
{
    uint32_t candidate = 0;
    while (!starts_with(f->lines.items[candidate], "# candidate") ||
           !strstr(f->lines.items[candidate], "\tbranch\t"))
        candidate++;
    uint32_t record = 0;
    while (f->lines.items[record][0] == '#' || !follows_branch(f, record))
        record++;
    forge_insert(f, record, f->lines.items[record]);
    forge_set_cell(f, record, COLUMN_SITE, forge_cell(f, candidate, 1));
    forge_set_cell(f, record, COLUMN_PASS, "shape");
    forge_set_cell(f, record, COLUMN_KIND, "branch");
    return record;
}
static const char *verdict_on_merging(const char *taken, const char *other)
{
    Arena *arena = arena_create();
    const char *source =
        arena_printf(arena,
                     "fn up(n: u64) -> u64 => if (n == 0) 0 else up(n / 2) + 1;\n"
                     "fn down(n: u64) -> u64 => if (n == 0) 9 else down(n / 3) / 2;\n"
                     "fn f(xs: SliceMut<u64>, bytes: SliceMut<u8>, n: usize) -> u64 {\n"
                     "    var sum = up(xs[0]) + down(xs[1]);\n"
                     "    var i = n.wrappingMul(3);\n"
                     "    var j = n.wrappingMul(5);\n"
                     "    if (i < j) { %s } else { %s }\n"
                     "    return sum ^ xs[i] ^ xs[j];\n"
                     "}\n"
                     "fn main() {\n"
                     "    var xs = [7u64; 9];\n"
                     "    var bytes = [7u8; 9];\n"
                     "    Console.write(f(mut xs[..], mut bytes[..], 7usize.wrappingMul(3)));\n"
                     "}\n",
                     taken, other);
    Forge f = forge_open_with(arena, source, rules_built_in(arena));
    forge_claim(&f, add_record_of_branch(&f), "arms-alike", "(paired)");
    /* The count of records, which is now one too few, is checked after all of them. */
    const Refusal refusal = forge_verdict_mended(&f);
    const char *code = starts_with(refusal.cause, "the count") ? NULL : refusal.code;
    arena_destroy(arena);
    return code;
}

Test(arms_gate, refuses_arms_that_differ)
{
    for (const Twins *t = twins; t < twins + COUNT_OF(twins); t++) {
        const char *good = verdict_on_merging(t->taken, t->good), *bad = verdict_on_merging(t->taken, t->bad);
        cr_expect(!good, "without %s: %s", t->fault, good);
        cr_expect(bad && strcmp(bad, "NATIVE_ANALYSIS_WITNESS") == 0, "%s: %s", t->fault,
                  bad ? bad : "accepted");
    }
}
