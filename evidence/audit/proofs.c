/* Builds trees from what the gate tells. Steps arrive after their parts, so a stack suffices. */
#include "evidence/audit/proofs.h"

#include <assert.h>

typedef struct {
    ProofObserver observer;
    Arena *scratch;
    ProofReader reader;
    void *context;
    SeenProof proof;
    const Statement *claim; /* of the step that comes next */
    LIST(Derivation) stack;
} Builder;

static void on_goal(void *context, uint32_t line, const Subject *subject, const Debt *debt, const Step *proof)
{
    Builder *b = context;
    arena_clear(b->scratch);
    b->stack = (__typeof__(b->stack)){0};
    b->proof = (SeenProof){line, subject, *debt, {.step = proof}};
}

static void on_cited(void *context, const Step *step, const Statement *claim)
{
    (void)step;
    Builder *b = context;
    b->claim = ARENA_COPY(b->scratch, Statement, claim, 1);
}

static void on_derived(void *context, const Step *step, const Statement *fact)
{
    Builder *b = context;
    Derivation node = {step, b->claim, *fact, NULL};
    b->claim = NULL;
    if (step->parts.count) {
        assert(b->stack.count >= step->parts.count && "the gate derives every part of a step");
        b->stack.count -= step->parts.count;
        node.parts = ARENA_COPY(b->scratch, Derivation, &b->stack.items[b->stack.count], step->parts.count);
    }
    LIST_PUSH(b->scratch, &b->stack, node);
    if (step == b->proof.root.step) {
        b->proof.root = node;
        b->reader(b->context, b->scratch, &b->proof);
    }
}

const ProofObserver *proofs_observer(Arena *arena, Arena *scratch, ProofReader reader, void *context)
{
    Builder *b = ARENA_NEW(arena, Builder);
    *b = (Builder){.observer = {b, on_goal, on_cited, on_derived},
                   .scratch = scratch,
                   .reader = reader,
                   .context = context};
    return &b->observer;
}
