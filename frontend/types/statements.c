/* Checks statements, blocks and whole function bodies, and keeps the scope of locals. */
#include "frontend/types/body.h"

static const Stmt *check_statement(Checker *c, const AstStmt *ast, bool *completes);

void begin_body(Checker *c, Body *body, Declaration *declaration, Function *function)
{
    *body = (Body){.frame.function = function,
                   .is_in_unsafe = function->is_unsafe,
                   .locals.arena = c->arena,
                   .flexible.arena = c->arena};
    c->body = body;
    c->current = declaration;
    LIST_EACH (parameter, &function->locals) {
        LIST_PUSH(c->arena, &body->scope, (ScopeEntry){.name = (*parameter)->name});
        name_put(&body->locals, (*parameter)->name, *parameter);
    }
}

const Local *declare_local(Checker *c, LocalKind kind, AstName name, const Type *type)
{
    Body *body = c->body;
    const Local *hidden = name_get(&body->locals, name.text);
    if (hidden) {
        refuse(c, ERROR_SHADOWED_LOCAL, name.span, "a local named '%s' is already in scope", name.text);
        diagnose_note(c->diagnostics, hidden->span, "it is declared here");
    }
    const Local *local = add_local(c, body->frame.function, kind, name, type);
    LIST_PUSH(c->arena, &body->scope, (ScopeEntry){name.text, hidden});
    name_put(&body->locals, name.text, local);
    return local;
}

void leave_scope(Checker *c, uint32_t mark)
{
    while (c->body->scope.count > mark) {
        ScopeEntry entry = LIST_POP(&c->body->scope);
        name_put(&c->body->locals, entry.name, entry.hidden);
    }
}

static Stmt *new_statement(Checker *c, StmtKind kind, Span span)
{
    Stmt *stmt = ARENA_NEW(c->program->body_arena, Stmt);
    stmt->kind = kind;
    stmt->span = span;
    return stmt;
}

const Local *declare_hidden_local(Checker *c, AstName name, const Type *type)
{
    Stmt *stmt = new_statement(c, STMT_LET, name.span);
    stmt->let.local = add_local(c, c->body->frame.function, LOCAL_VAR, name, type);
    LIST_PUSH(c->arena, &c->body->frame.block->block.statements, stmt);
    return stmt->let.local;
}

static const Stmt *expression_statement(Checker *c, const Expr *expr, Span span, bool *completes)
{
    Stmt *stmt = new_statement(c, STMT_EXPRESSION, span);
    stmt->expr = expr;
    *completes = expr->type->kind != TYPE_NEVER;
    return stmt;
}

static const Expr *check_discarded(Checker *c, const AstExpr *ast)
{
    const AstExpr *inner = ast->kind == AST_EXPR_UNSAFE ? ast->operand : ast;
    bool is_unwrapped = inner->kind == AST_EXPR_TRY || inner->kind == AST_EXPR_UNWRAP;
    if ((is_unwrapped ? inner->operand : inner)->kind != AST_EXPR_CALL)
        return FAIL(c, ERROR_STATEMENT_NOT_CALL, ast->span, "only a call can stand as a statement");
    return check_expr(c, ast, NULL);
}

static const Stmt *check_local(Checker *c, const AstStmt *ast, bool *completes)
{
    static const LocalKind kinds[] = {
        [AST_LOCAL_LET] = LOCAL_LET, [AST_LOCAL_VAR] = LOCAL_VAR, [AST_LOCAL_USING] = LOCAL_USING};
    LocalKind kind = kinds[ast->local.kind];
    AstName name = ast->local.name;
    Stmt *stmt = new_statement(c, STMT_LET, ast->span);
    const Type *type = ast->local.type ? resolve_type(c, ast->local.type) : NULL;
    if (ast->local.value) {
        stmt->let.value = type ? expect_expr(c, ast->local.value, type) : infer_expr(c, ast->local.value);
        type = type ? type : stmt->let.value->type;
    } else if (kind == LOCAL_LET) {
        type = refuse(c, ERROR_LET_WITHOUT_VALUE, name.span, "'%s' needs a value, or else 'var'", name.text);
    } else if (!type) {
        type = refuse(c, ERROR_VAR_WITHOUT_TYPE, name.span, "'%s' needs a type or a value", name.text);
    }
    if (kind != LOCAL_LET && is_reference_or_slice(type))
        type = refuse(c, ERROR_SCOPED_NOT_ALLOWED, name.span,
                      "'%s' is a reference or a slice, so it must be declared with 'let'", name.text);
    stmt->let.local = declare_local(c, kind, name, type);
    return type->kind == TYPE_NEVER ? expression_statement(c, stmt->let.value, ast->span, completes) : stmt;
}

static const Expr *fail_immutable_target(Checker *c, const AstExpr *ast)
{
    return FAIL(c, ERROR_IMMUTABLE_WRITE, ast->span, "'%s' is immutable, so it cannot be assigned",
                span_excerpt(c->arena, ast->span));
}

static const Expr *check_target(Checker *c, const AstExpr *ast, bool is_compound)
{
    const Declaration *global = global_named_by(c, ast);
    if (global && (global->function || global->constant))
        return fail_immutable_target(c, ast);
    const Expr *target = check_expr(c, ast, NULL);
    if (is_faulty(target))
        return target;

    /* A reference local never changes its target, whereas a field or an element is pointed elsewhere. */
    if (is_compound)
        target = through_references_and_boxes(c, target);
    else if (target->kind == EXPR_LOCAL)
        target = through_references(c, target);

    if (place_root(target)->kind == EXPR_TEMPORARY)
        return FAIL(c, ERROR_UNSUPPORTED, ast->span, "to assign through a value, bind it to a local first");
    if (target->kind == EXPR_LOCAL && target->local->kind == LOCAL_USING)
        return FAIL(c, ERROR_IMMUTABLE_WRITE, ast->span, "a 'using' binding cannot be assigned as a whole");
    if (!is_mutable_place(target))
        return fail_immutable_target(c, ast);
    note_change(c, target);
    return is_error(require_sized(c, target->type, ast->span)) ? error_expr(c, ast->span) : target;
}

static const Stmt *check_assignment(Checker *c, const AstStmt *ast)
{
    bool is_compound = ast->kind == AST_STMT_COMPOUND;
    Stmt *stmt = new_statement(c, is_compound ? STMT_COMPOUND : STMT_ASSIGN, ast->span);
    const Expr *target = stmt->assign.target = check_target(c, ast->assign.target, is_compound);
    if (is_compound) {
        stmt->assign.op = operator_of(ast->assign.op);
        stmt->assign.value = check_compound_value(c, ast, target->type);
    } else {
        stmt->assign.value = expect_expr(c, ast->assign.value, target->type);
    }
    return stmt;
}

static const Expr *check_loop_body(Checker *c, const AstBlock *ast, EnclosingLoop *loop)
{
    EnclosingLoop *outer = c->body->frame.loop;
    c->body->frame.loop = loop;
    const Expr *body = check_block(c, ast);
    c->body->frame.loop = outer;
    return body;
}

static const Stmt *check_while(Checker *c, const AstStmt *ast)
{
    Stmt *stmt = new_statement(c, STMT_WHILE, ast->span);
    stmt->loop.condition = expect_expr(c, ast->while_loop.condition, primitive(c, PRIMITIVE_BOOL));
    stmt->loop.body = check_loop_body(c, ast->while_loop.body, &(EnclosingLoop){0});
    return stmt;
}

static const Stmt *check_loop(Checker *c, const AstStmt *ast, bool *completes)
{
    EnclosingLoop loop = {0};
    Stmt *stmt = new_statement(c, STMT_LOOP, ast->span);
    stmt->loop.body = check_loop_body(c, ast->block, &loop);
    *completes = loop.has_break;
    return stmt;
}

static const Expr *check_for_body(Checker *c, const AstStmt *ast, const Type *type, const Local **variable)
{
    uint32_t mark = c->body->scope.count;
    *variable = declare_local(c, LOCAL_LET, ast->for_loop.variable, type);
    const Expr *body = check_loop_body(c, ast->for_loop.body, &(EnclosingLoop){0});
    leave_scope(c, mark);
    return body;
}

static const Type *range_type(Checker *c, const AstStmt *ast, const Expr *low, const Expr *high)
{
    if (is_faulty(low) || is_faulty(high))
        return c->error;
    const Expr *stray = low->type->kind != TYPE_INTEGER ? low : high;
    if (stray->type->kind != TYPE_INTEGER)
        return refuse(c, ERROR_TYPE_MISMATCH,
                      (stray == low ? ast->for_loop.source : ast->for_loop.high)->span,
                      "a range's bound must be an integer, not '%s'", show(c, stray->type));
    return low->type == high->type ? low->type
                                   : fail_mismatch(c, ast->for_loop.high->span, low->type, high->type)->type;
}

static const Stmt *check_for_range(Checker *c, const AstStmt *ast)
{
    Stmt *stmt = new_statement(c, STMT_FOR_RANGE, ast->span);
    const AstExpr *low = ast->for_loop.source, *high = ast->for_loop.high;
    if (is_flexible(c, low) && is_flexible(c, high)) {
        stmt->range.low = expect_expr(c, low, primitive(c, PRIMITIVE_I32));
        stmt->range.high = expect_expr(c, high, primitive(c, PRIMITIVE_I32));
    } else {
        check_operand_pair(c, low, high, &stmt->range.low, &stmt->range.high);
    }
    const Type *type = range_type(c, ast, stmt->range.low, stmt->range.high);
    stmt->range.body = check_for_body(c, ast, type, &stmt->range.variable);
    return stmt;
}

static const Stmt *check_for_each(Checker *c, const AstStmt *ast)
{
    Stmt *stmt = new_statement(c, STMT_FOR_EACH, ast->span);
    const AstExpr *source = ast->for_loop.source;
    stmt->each.sequence = as_place(c, through_references_and_boxes(c, check_expr(c, source, NULL)));

    const Type *sequence = stmt->each.sequence->type, *type = c->error;
    if (sequence->kind == TYPE_ARRAY || sequence->kind == TYPE_SLICE || sequence->kind == TYPE_VECTOR) {
        stmt->each.by_reference = !sequence->element->is_copy;
        type =
            stmt->each.by_reference ? type_reference(c->types, sequence->element, false) : sequence->element;
    } else if (!is_error(sequence)) {
        refuse(c, ERROR_TYPE_MISMATCH, source->span,
               "'for' runs over an array, a slice or a vector, not '%s'%s", show(c, sequence),
               is_sequence(sequence) ? "; use 'bytes()'" : "");
    }
    stmt->each.body = check_for_body(c, ast, type, &stmt->each.variable);
    return stmt;
}

static bool check_not_deferred(Checker *c, Span span, const char *keyword)
{
    if (c->body->frame.is_in_defer)
        refuse(c, ERROR_JUMP_IN_DEFER, span, "a deferred statement cannot contain '%s'", keyword);
    return !c->body->frame.is_in_defer;
}

static const Stmt *check_jump(Checker *c, const AstStmt *ast)
{
    bool is_break = ast->kind == AST_STMT_BREAK;
    const char *keyword = is_break ? "break" : "continue";
    if (check_not_deferred(c, ast->span, keyword)) {
        if (c->body->frame.loop)
            c->body->frame.loop->has_break |= is_break;
        else
            refuse(c, ERROR_JUMP_OUTSIDE_LOOP, ast->span, "'%s' stands outside any loop", keyword);
    }
    return new_statement(c, is_break ? STMT_BREAK : STMT_CONTINUE, ast->span);
}

/* The first `return` of a closure whose result type is not known yet. */
static const Stmt *infer_return(Checker *c, const AstExpr *value, Span span)
{
    Frame *frame = &c->body->frame;
    Stmt *stmt = new_statement(c, STMT_RETURN, span);
    stmt->expr = value ? infer_expr(c, value) : NULL;
    if (value && stmt->expr->type->kind == TYPE_NEVER) {
        stmt->kind = STMT_EXPRESSION;
        return stmt;
    }
    if (!frame->function->result)
        frame->function->result = value ? stmt->expr->type : primitive(c, PRIMITIVE_VOID);
    if (value && !frame->infers_from_return)
        frame->function->result =
            refuse(c, ERROR_CLOSURE_NOT_INFERABLE, span,
                   "a closure with a block returns nothing, unless its expected type says so");
    return stmt;
}

static const Stmt *check_return(Checker *c, const AstExpr *value, Span span)
{
    const Type *result = c->body->frame.function->result;
    if (!check_not_deferred(c, span, "return"))
        result = c->error;
    else if (!result)
        return infer_return(c, value, span);
    else if (value && result->kind == TYPE_VOID)
        result =
            refuse(c, ERROR_RETURN_MISMATCH, span, "this function has no result, so 'return' takes no value");
    else if (!value && result->kind != TYPE_VOID && !is_error(result))
        refuse(c, ERROR_RETURN_MISMATCH, span, "'return' needs a value of type '%s'", show(c, result));

    Stmt *stmt = new_statement(c, STMT_RETURN, span);
    stmt->expr = value ? expect_expr(c, value, result) : NULL;
    return stmt;
}

static const Stmt *check_defer(Checker *c, const AstStmt *ast)
{
    bool was_in_defer = !check_not_deferred(c, ast->span, "defer");
    uint32_t mark = c->body->scope.count;
    c->body->frame.is_in_defer = true;
    Stmt *stmt = new_statement(c, STMT_DEFER, ast->span);
    stmt->deferred = check_statement(c, ast->deferred, &(bool){true});
    c->body->frame.is_in_defer = was_in_defer;
    leave_scope(c, mark);
    return stmt;
}

static const Expr *check_unsafe_block(Checker *c, const AstBlock *ast, Span span)
{
    bool was_in_unsafe = enter_unsafe(c, span);
    const Expr *block = check_block(c, ast);
    c->body->is_in_unsafe = was_in_unsafe;
    return block;
}

/* Clears `completes` if control cannot pass beyond the statement. */
static const Stmt *check_statement(Checker *c, const AstStmt *ast, bool *completes)
{
    Span span = ast->span;
    switch (ast->kind) {
    case AST_STMT_UNSAFE:
        return expression_statement(c, check_unsafe_block(c, ast->block, span), span, completes);
    case AST_STMT_BLOCK: return expression_statement(c, check_block(c, ast->block), span, completes);
    case AST_STMT_IF: return expression_statement(c, check_if_statement(c, ast), span, completes);
    case AST_STMT_MATCH: return expression_statement(c, check_match_statement(c, ast), span, completes);
    case AST_STMT_EXPR: return expression_statement(c, check_discarded(c, ast->value), span, completes);
    case AST_STMT_LOCAL: return check_local(c, ast, completes);
    case AST_STMT_ASSIGN:
    case AST_STMT_COMPOUND: return check_assignment(c, ast);
    case AST_STMT_DEFER: return check_defer(c, ast);
    case AST_STMT_WHILE: return check_while(c, ast);
    case AST_STMT_LOOP: return check_loop(c, ast, completes);
    case AST_STMT_FOR: return ast->for_loop.high ? check_for_range(c, ast) : check_for_each(c, ast);
    case AST_STMT_RETURN:
    case AST_STMT_BREAK:
    case AST_STMT_CONTINUE: break;
    }
    *completes = false;
    return ast->kind == AST_STMT_RETURN ? check_return(c, ast->value, span) : check_jump(c, ast);
}

static Expr *new_block(Checker *c, Span span)
{
    Expr *block = new_expr(c, EXPR_BLOCK, primitive(c, PRIMITIVE_VOID), span);
    block->block.end = (Span){span.file, span.end - 1, span.end};
    return block;
}

static void add_statement(Checker *c, Expr *block, const AstStmt *ast)
{
    bool completes = true;
    Expr *outer = c->body->frame.block;
    c->body->frame.block = block;
    LIST_PUSH(c->arena, &block->block.statements, check_statement(c, ast, &completes));
    c->body->frame.block = outer;
    if (!completes)
        block->type = primitive(c, PRIMITIVE_NEVER);
}

const Expr *check_block(Checker *c, const AstBlock *ast)
{
    Expr *block = new_block(c, ast->span);
    uint32_t mark = c->body->scope.count;
    LIST_EACH (statement, &ast->statements)
        add_statement(c, block, *statement);
    leave_scope(c, mark);
    return block;
}

/* The body of a closure whose result is its expression's type. */
static const Expr *infer_arrow_body(Checker *c, const AstExpr *ast)
{
    Function *function = c->body->frame.function;
    Expr *block = c->body->frame.block = new_block(c, ast->span);
    const Expr *value = as_value(c, check_expr(c, ast, NULL));
    bool gives_value = value->type->kind != TYPE_VOID && value->type->kind != TYPE_NEVER;
    Stmt *stmt = new_statement(c, gives_value ? STMT_RETURN : STMT_EXPRESSION, ast->span);
    stmt->expr = function->result && gives_value ? convert(c, value, function->result, ast->span) : value;
    LIST_PUSH(c->arena, &block->block.statements, stmt);
    if (value->type->kind != TYPE_VOID)
        block->type = primitive(c, PRIMITIVE_NEVER);
    if (!function->result && gives_value)
        function->result = value->type;
    return block;
}

static const Expr *check_arrow_body(Checker *c, AstExpr *value)
{
    const Type *result = c->body->frame.function->result;
    if (!result)
        return infer_arrow_body(c, value);
    Expr *block = new_block(c, value->span);
    add_statement(c, block,
                  &(AstStmt){.kind = result->kind == TYPE_VOID ? AST_STMT_EXPR : AST_STMT_RETURN,
                             .span = value->span,
                             .value = value});
    return block;
}

void check_code(Checker *c, AstBranch code)
{
    Function *function = c->body->frame.function;
    function->body = code.value ? check_arrow_body(c, code.value) : check_block(c, code.block);
    if (!function->result)
        function->result = primitive(c, PRIMITIVE_VOID);
    const Type *result = function->result;
    if (function->body->type->kind != TYPE_NEVER && result->kind != TYPE_VOID && !is_error(result))
        refuse(c, ERROR_MISSING_RETURN, function->span, "'%s' can reach its end without returning a '%s'",
               function->name, show(c, result));
}

void check_function_body(Checker *c, Declaration *declaration)
{
    Function *function = declaration->function;
    Body body;
    begin_body(c, &body, declaration, function);
    check_code(c,
               declaration->ast ? declaration->ast->function.body : (AstBranch){.block = declaration->block});
    if (function->is_unsafe && declaration->ast)
        note_unsafe(c, declaration->ast->function.head);
    if (body.has_unsafe && !function->is_unsafe)
        require_safety_comment(c, declaration);
    c->body = NULL;
}
