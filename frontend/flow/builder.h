/* What the files that build a control-flow graph share. */
#pragma once

#include "frontend/flow/graph.h"

typedef enum { JUMP_BREAK, JUMP_CONTINUE, JUMP_RETURN, JUMP_KIND_COUNT } JumpKind;

/* Something to do on the way out: end a local, or run a deferred statement. They form a stack, and a scope
 * is known by the cleanup that was on top when it opened. */
typedef struct Cleanup Cleanup;
struct Cleanup {
    Cleanup *below;
    const FlowLocal *local;
    const Stmt *deferred;
    Span end;
    FlowBlock *shared[JUMP_KIND_COUNT]; /* the block that does this and the rest of such a jump, once made */
};

typedef struct {
    const Cleanup *scope; /* the jump runs the cleanups above this one */
    FlowBlock *block;     /* null for a return */
} JumpTarget;

typedef struct {
    FlowFunction *function;
    Arena *arena, *scratch;
    FlowBlock *block; /* the one being filled */

    const FlowLocal **locals; /* by the id of the tree's local */
    Map constants;            /* the local of each constant array, by its id */

    Cleanup *cleanups;
    JumpTarget jumps[JUMP_KIND_COUNT];
    Span statement;           /* the innermost, with which temporaries end */
    Span block_end;           /* the innermost closing brace, at which locals end */
    size_t size, copied_size; /* of all that is built, and of the cleanups that were copied for jumps */

    LIST(const FlowPlace *) mutably_borrowed; /* so far, in order */
    uint32_t *mentions; /* by the id of the tree's local: how often it has been named so far */
    Map lookups;        /* of elements in library collections, by the id of the local with the reference */
} Builder;

/* builder.c: statements, blocks and scopes. */

void flow_emit(Builder *b, FlowStatement statement);
void flow_assign(Builder *b, const FlowPlace *target, FlowValue value);
FlowValue flow_use(Builder *b, FlowOperand operand);
FlowValue flow_binary(Builder *b, Operator op, FlowOperand left, FlowOperand right, Span span);
FlowValue flow_of_place(FlowValueKind kind, const FlowPlace *place, Span span);

/* A move of the place, or a copy if its type is Copy. */
FlowOperand flow_take(const FlowPlace *place, Span span);

/* Puts the value in a new temporary, which nothing will drop. */
const FlowPlace *flow_store(Builder *b, const Type *type, FlowValue value);

/* Ends the current block. What follows is unreachable, until `b->block` is set. */
void flow_finish_block(Builder *b, FlowExit exit);

/* Ends the current block with a jump to `block`, and goes on there. */
void flow_enter_block(Builder *b, FlowBlock *block);

/* A local for the tree's. It has no cleanup yet. */
FlowLocal *flow_declare(Builder *b, const Local *local);

/* Gives the local its value, and a cleanup in the current scope. */
void flow_bind(Builder *b, const Local *local, FlowValue value);

void flow_push_cleanup(Builder *b, Cleanup cleanup);
void flow_schedule_temporary(Builder *b, const FlowPlace *temporary);

/* Runs the cleanups above `scope`, and pops them. */
void flow_close_scope(Builder *b, Cleanup *scope);

/* Runs the cleanups that the jump passes, and jumps. */
void flow_leave(Builder *b, JumpKind kind);

/* Sets the function's result. The span is where a loan in it is reported. */
void flow_set_result(Builder *b, FlowValue value, Span span);

/* places.c */

/* Evaluates a place's temporaries and indices, and checks the indices. */
const FlowPlace *flow_build_place(Builder *b, const Expr *expr);

/* The same, for the target of an assignment. */
const FlowPlace *flow_build_target(Builder *b, const Expr *expr);

/* Whether a place that was built when `mutably_borrowed` had `mark` entries needs `flow_recheck` by now. */
bool flow_may_be_stale(const Builder *b, const FlowPlace *place, uint32_t mark);

/* Checks again those of its indices that may be out of bounds by now. */
void flow_recheck(Builder *b, const Expr *expr, const FlowPlace *place, uint32_t mark);

/* Checks again each of its indices that any statement could have put out of bounds. */
void flow_check_again(Builder *b, const Expr *expr, const FlowPlace *place);

/* expressions.c */

/* Evaluates all but the expression's last step. The result may read places, and own values that have no
 * cleanup, so it must be assigned before anything else is evaluated. */
FlowValue flow_build_value(Builder *b, const Expr *expr);

/* The same, as an operand. */
FlowOperand flow_build_operand(Builder *b, const Expr *expr);

/* An operand that keeps its value whatever is evaluated next, and is dropped if it is never used. */
FlowOperand flow_build_held(Builder *b, const Expr *expr);

/* The function that a call, or a function value, names. */
FlowCall *flow_name_callee(Builder *b, const Expr *expr);

/* Evaluates into `target`, or for the effects alone if that is null. */
void flow_build_into(Builder *b, const Expr *expr, const FlowPlace *target);

/* branches.c */

typedef struct {
    FlowBlock *yes, *no;
} Fork;

/* Branches on a bool. Its temporaries have ended in both blocks. */
Fork flow_build_condition(Builder *b, const Expr *condition);

/* The value of `&&`, `||` or a test for null. */
FlowValue flow_build_truth(Builder *b, const Expr *expr);

void flow_build_if(Builder *b, const Expr *expr, const FlowPlace *target);

/* Goes on if the enum is `variant`, and else to `otherwise`. */
void flow_require_variant(Builder *b, const FlowPlace *place, uint32_t variant, FlowBlock *otherwise,
                          Span span);

/* Goes on if the bool holds, and else to `otherwise`. */
void flow_require(Builder *b, FlowValue condition, FlowBlock *otherwise);

/* Tests the operand of `!` or `?`. Gives the place of its payload, which nothing will drop; null for void. */
const FlowPlace *flow_build_unwrap(Builder *b, const Expr *expr);

/* matches.c */

void flow_build_match(Builder *b, const Expr *expr, const FlowPlace *target);

/* statements.c */

void flow_build_deferred(Builder *b, const Stmt *deferred);
void flow_build_block(Builder *b, const Expr *block);
