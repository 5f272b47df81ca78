/* What checks demand and what citations say, as statements over a function's values. This is the meaning of
 * the proof language, so prover and checker both read it. Where a citation may be used is the checker's to
 * say. A claim that has no meaning is an invalid statement. */
#pragma once

#include "evidence/record/witness.h"
#include "mir/calls.h"
#include "mir/graph.h"
#include "rules/rules.h"

enum { CHECK_MAX_DEMANDS = 2 };

typedef struct {
    Statement items[CHECK_MAX_DEMANDS];
    uint32_t count;
} Demands;

/* The instruction runs without a panic exactly when all of these hold. They are over the roles a, b and c.
 * There are none where arithmetic cannot say: at a text boundary, or if it is no check. */
Demands claim_demands(Arena *arena, const MirFunction *function, const Inst *inst);

/* A constant is its number; any other integral value is an atom. */
Poly claim_value(Arena *arena, const MirFunction *function, ValueId value);

/* A statement over roles, said of this instruction. */
Statement claim_of(Arena *arena, const MirFunction *function, ValueId value, const Statement *over_roles);

Statement claim_fact(Arena *arena, const MirFunction *function, ValueId value, const FactRow *row);
Statement claim_range(Arena *arena, const MirFunction *function, ValueId value, bool upper);
Statement claim_trips(Arena *arena, BlockId header);

/* The branch whose outcome entering the block tells, or null. */
const Inst *claim_branch_into(const MirFunction *function, BlockId block);
Statement claim_edge(Arena *arena, const MirFunction *function, BlockId block);

/* The phi equals its operand for this predecessor. */
Statement claim_phi(Arena *arena, const MirFunction *function, ValueId phi, uint32_t predecessor);

/* An entry lemma, seen from inside its function. */
Statement claim_at_entry(Arena *arena, const MirFunction *function, const Statement *lemma);

/* The call whose result the value is, or is the field of; or none. */
ValueId claim_call_of(const MirFunction *function, ValueId value);

/* A call whose result is returned as it is, where a debt takes that result to be the variant. Its quotient
 * atom then stands for the variant's field. */
typedef struct {
    ValueId call;
    uint32_t variant;
} Relay;

/* An exit lemma of the callee, seen from a call; or one for a variant, seen from the `payload` of its result.
 */
Statement claim_returned(Arena *arena, const Graph *caller, const Step *lemma, ValueId result, Relay relay);

Statement claim_same(Arena *arena, const Graph *graph, ValueId a, ValueId b);

/* The function's value for operand `index` of its call, or none. */
ValueId claim_input(const MirFunction *function, uint32_t index);

/* The caller's value for operand `index` of the callee's return, or none. */
ValueId claim_output(const Graph *caller, ValueId call, uint32_t index);

/* The goal must hold whenever control reaches the point. */
typedef struct {
    FunctionId function;
    ValueId point;
    Statement goal;
    Relay relay;
} Debt;

typedef LIST(Debt) Debts;

/* All that a lemma of this function owes: on each edge into its loop, at each call, or at each return. */
Debts claim_debts(Arena *arena, const MirProgram *program, const CallGraph *calls, FunctionId id,
                  const Step *lemma);
