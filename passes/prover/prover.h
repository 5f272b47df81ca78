/* The prover that the bounds and overflow passes share. Untrusted: the checker replays all that it finds.
 *
 * A goal is denied, and the facts that could cancel the denial are gathered (`gather.c`) and combined by
 * Fourier-Motzkin elimination (`system.c`). If that fails it splits into cases (`search.c`), and at last asks
 * which lemma would close the gap (`abduce.c`) and proves that in turn (`lemmas.c`). How fast each loop's
 * variables move is found beforehand (`loops.c`). Budgets count steps, so the answers are the same
 * everywhere. */
#pragma once

#include "evidence/record/record.h"
#include "mir/calls.h"

typedef struct Prover Prover;

Prover *prover_create(Arena *arena, const MirProgram *program, const Rules *rules, const CallGraph *calls,
                      const Graph **graphs);

/* A `proved`, `unproved` or `exhausted` witness for a check that makes demands. */
Step *prover_attempt(Prover *prover, FunctionId function, ValueId check);

/* A proof that the goal, over the function's values, holds whenever control reaches the point; or null. */
Step *prover_prove(Prover *prover, FunctionId function, ValueId point, const Statement *goal);

/* The same with no new lemma, but inside `given` steps that can be tested before the loop at `place`, or at
 * the function's entry if that is the first block. */
Step *prover_prove_given(Prover *prover, FunctionId function, ValueId point, const Statement *goal,
                         BlockId place);

/* Ends the prover. Adds to `lemmas`, by FunctionId, those that the witnesses rest on, and makes each
 * citation name its lemma's place there. */
void prover_finish(Prover *prover, const Steps *witnesses, Steps *lemmas);
