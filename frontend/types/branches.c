/* `if` and `match`, as statements and as expressions. */
#include "frontend/types/body.h"

/* What the branches of one `if` or `match` have come to so far. */
typedef struct {
    bool is_statement;
    const Type *type; /* null until something sets it */
    bool completes;
} Join;

/* Without an expected type, literals wait for a branch that sets one, and `null` waits for them. */
enum { ROUND_TYPED, ROUND_FLEXIBLE, ROUND_NULL, ROUND_COUNT };

static int round_of(Checker *c, AstBranch branch)
{
    if (!branch.value)
        return ROUND_TYPED;
    if (without_parentheses(branch.value)->kind == AST_EXPR_NULL)
        return ROUND_NULL;
    return is_flexible(c, branch.value) ? ROUND_FLEXIBLE : ROUND_TYPED;
}

static const Expr *check_block_branch(Checker *c, Join *join, const AstBlock *ast)
{
    const Expr *block = check_block(c, ast);
    if (block->type->kind == TYPE_NEVER)
        return block;
    join->completes = true;
    if (!join->is_statement)
        refuse(c, ERROR_BRANCH_COMPLETES, ast->span,
               "a block gives no value, so as a branch it must not reach its end");
    return block;
}

static const Expr *check_branch(Checker *c, Join *join, AstBranch branch)
{
    if (branch.block)
        return check_block_branch(c, join, branch.block);
    const Expr *expr = check_expr(c, branch.value, join->type);
    if (expr->type->kind == TYPE_NEVER)
        return as_value(c, expr);
    join->completes = true;
    if (!join->type)
        join->type = expr->type;
    return convert(c, expr, join->type, branch.value->span);
}

static const Type *joined_type(const Checker *c, const Join *join)
{
    if (!join->completes)
        return primitive(c, PRIMITIVE_NEVER);
    if (join->is_statement)
        return primitive(c, PRIMITIVE_VOID);
    return join->type ? join->type : c->error;
}

static Expr *begin_if(Checker *c, const AstExpr *condition, Span span)
{
    Expr *expr = new_expr(c, EXPR_IF, c->error, span);
    expr->conditional.condition = expect_expr(c, condition, primitive(c, PRIMITIVE_BOOL));
    return expr;
}

const Expr *check_if_expression(Checker *c, const AstExpr *ast, const Type *hint)
{
    Expr *expr = begin_if(c, ast->conditional.condition, ast->span);
    Join join = {.type = hint};
    for (int round = 0; round < ROUND_COUNT; round++) {
        if (round_of(c, ast->conditional.then) == round)
            expr->conditional.then = check_branch(c, &join, ast->conditional.then);
        if (round_of(c, ast->conditional.otherwise) == round)
            expr->conditional.otherwise = check_branch(c, &join, ast->conditional.otherwise);
    }
    expr->type = joined_type(c, &join);
    return expr;
}

const Expr *check_if_statement(Checker *c, const AstStmt *ast)
{
    Expr *expr = begin_if(c, ast->conditional.condition, ast->span);
    Join join = {.is_statement = true};
    expr->conditional.then = check_block_branch(c, &join, ast->conditional.then);

    const AstStmt *otherwise = ast->conditional.otherwise;
    if (otherwise)
        expr->conditional.otherwise = otherwise->kind == AST_STMT_IF ? check_if_statement(c, otherwise)
                                                                     : check_block(c, otherwise->block);
    join.completes |= !otherwise || expr->conditional.otherwise->type->kind != TYPE_NEVER;
    expr->type = joined_type(c, &join);
    return expr;
}

static const Expr *check_scrutinee(Checker *c, const AstExpr *ast, PatternContext *context)
{
    const Expr *expr = check_expr(c, ast, NULL);
    context->is_by_reference = expr->type->kind == TYPE_REFERENCE;
    const Expr *place = context->is_by_reference ? through_references_and_boxes(c, expr) : as_place(c, expr);
    context->is_mutable = context->is_by_reference && is_mutable_place(place);

    TypeKind kind = place->type->kind;
    if (kind == TYPE_ENUM || kind == TYPE_INTEGER || kind == TYPE_BOOL || kind == TYPE_ERROR)
        return place;
    return FAIL(c, ERROR_UNDEFINED_OPERATION, ast->span,
                "'match' takes an enum, an integer or a 'bool', not '%s'", show(c, expr->type));
}

static MatchMode mode_of(const PatternContext *context)
{
    if (context->is_by_reference && context->binds)
        return context->is_mutable ? MATCH_BORROW_MUT : MATCH_BORROW;
    return context->binds_move_type ? MATCH_CONSUME : MATCH_COPY;
}

static const Expr *check_match(Checker *c, const AstMatch *ast, Span span, Join join)
{
    PatternContext context = {0};
    Expr *expr = new_expr(c, EXPR_MATCH, c->error, span);
    const Expr *scrutinee = expr->match.scrutinee = check_scrutinee(c, ast->scrutinee, &context);
    Arm *arms = expr->match.arms.items = ARENA_ARRAY(c->arena, Arm, ast->arms.count);
    expr->match.arms.count = ast->arms.count;

    for (int round = 0; round < ROUND_COUNT; round++) {
        for (uint32_t i = 0; i < ast->arms.count; i++) {
            const AstArm *arm = &ast->arms.items[i];
            if (round_of(c, arm->body) != round)
                continue;
            uint32_t mark = c->body->scope.count;
            arms[i].pattern = check_pattern(c, arm->pattern, scrutinee->type, &context);
            arms[i].body = check_branch(c, &join, arm->body);
            leave_scope(c, mark);
        }
    }
    if (!context.is_faulty && !is_faulty(scrutinee))
        check_coverage(c, expr, ast->scrutinee->span);
    expr->match.mode = mode_of(&context);
    if (expr->match.mode == MATCH_BORROW_MUT)
        note_change(c, scrutinee);
    expr->type = joined_type(c, &join);
    return expr;
}

const Expr *check_match_expression(Checker *c, const AstExpr *ast, const Type *hint)
{
    return check_match(c, &ast->match, ast->span, (Join){.type = hint});
}

const Expr *check_match_statement(Checker *c, const AstStmt *ast)
{
    return check_match(c, &ast->match, ast->span, (Join){.is_statement = true});
}
