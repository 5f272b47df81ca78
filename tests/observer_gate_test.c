/* An observer sees the proofs that the gate checks, and has no say in the verdict. */
#include "evidence/audit/proofs.h"
#include "tests/forge.h"

static const char source[] = "fn main() {\n"
                             "    let any = 7usize.wrappingMul(3);\n"
                             "    if (any < 4) { Console.write([1u8, 2, 3, 4][any]); }\n"
                             "}\n";

typedef struct {
    uint32_t line; /* of the evidence */
    uint32_t proofs;
} Watch;

static void count_proof(void *context, Arena *scratch, const SeenProof *proof)
{
    (void)scratch;
    Watch *watch = context;
    watch->proofs += proof->line == watch->line;
}

static const Plan *observe(const Forge *f, Watch *watch)
{
    Text evidence = {.arena = f->arena};
    LIST_EACH (line, &f->lines)
        text_printf(&evidence, "%s\n", *line);
    const ProofObserver *observer =
        proofs_observer(f->arena, arena_create_within(f->arena), count_proof, watch);
    return gate_check_observed(f->arena, f->program, f->rules, evidence.bytes, evidence.size, observer,
                               &(Refusal){0});
}

Test(observer_gate, sees_a_true_proof_and_not_one_that_breaks_off)
{
    Forge f = forge_open(source);
    const uint32_t record = forge_find(&f, 3, "bounds");
    Watch watch = {.line = record + 1};
    cr_expect_not_null(observe(&f, &watch));
    cr_expect_eq(watch.proofs, 1);

    forge_claim(&f, record, "index-in-bounds", "(proved (assumed 1))");
    cr_expect_null(observe(&f, &watch));
    cr_expect_eq(watch.proofs, 1);
    forge_close(&f);
}
