/* Unary and binary operators, and `as`. */
#include "frontend/types/body.h"

Operator operator_of(BinaryOperator op)
{
#define X(name, text, strength) [BINARY_##name] = OPERATOR_##name,
    static const Operator operators[] = {BINARY_OPERATORS(X)};
#undef X
    return operators[op];
}

static bool is_shift(Operator op)
{
    return op == OPERATOR_SHIFT_LEFT || op == OPERATOR_SHIFT_RIGHT;
}

static bool is_defined_for(Operator op, const Type *type)
{
    switch (op) {
    case OPERATOR_REMAINDER: return type->kind == TYPE_INTEGER;
    case OPERATOR_BIT_AND:
    case OPERATOR_BIT_OR:
    case OPERATOR_BIT_XOR:
    case OPERATOR_SHIFT_LEFT:
    case OPERATOR_SHIFT_RIGHT: return type->kind == TYPE_INTEGER && !type->is_signed;
    case OPERATOR_EQUAL:
    case OPERATOR_NOT_EQUAL:
        return is_number(type) || is_address(type) || type->kind == TYPE_BOOL ||
               type->kind == TYPE_STRING_VIEW;
    default: return is_number(type);
    }
}

static bool check_defined(Checker *c, BinaryOperator op, const Type *type, Span span)
{
    if (is_defined_for(operator_of(op), type))
        return true;
    if (!is_error(type))
        refuse(c, ERROR_UNDEFINED_OPERATION, span, "'%s' is not defined for '%s'", binary_operator_text(op),
               show(c, type));
    return false;
}

static const Expr *read_operand(Checker *c, const Expr *expr)
{
    const Expr *operand = through_references_and_boxes(c, expr);
    /* No operator takes a move type, so using one could only add a second error. */
    return !operand->type->is_copy ? operand : as_value(c, operand);
}

/* An operand's value, read through references and boxes. */
static const Expr *check_operand(Checker *c, const AstExpr *ast, const Type *hint)
{
    return read_operand(c, check_expr(c, ast, hint));
}

static const Expr *check_flexible_side(Checker *c, const AstExpr *ast, const Type *other)
{
    if (is_number(other) || is_error(other))
        return expect_expr(c, ast, other);
    return check_operand(c, ast, NULL);
}

void check_operand_pair(Checker *c, const AstExpr *left_ast, const AstExpr *right_ast, const Expr **left,
                        const Expr **right)
{
    bool is_left_flexible = is_flexible(c, left_ast), is_right_flexible = is_flexible(c, right_ast);
    if (is_left_flexible && !is_right_flexible) {
        *right = check_operand(c, right_ast, NULL);
        *left = check_flexible_side(c, left_ast, (*right)->type);
    } else {
        *left = check_operand(c, left_ast, NULL);
        *right = is_right_flexible && !is_left_flexible ? check_flexible_side(c, right_ast, (*left)->type)
                                                        : check_operand(c, right_ast, NULL);
    }
    if ((*left)->type->kind == TYPE_NEVER)
        *left = convert(c, *left, (*right)->type, left_ast->span);
    else if ((*right)->type->kind == TYPE_NEVER)
        *right = convert(c, *right, (*left)->type, right_ast->span);
}

/* The number type that the context expects of an arithmetic expression, or null. */
static const Type *expected_number(Checker *c, const AstExpr *ast, const Type *hint)
{
    if (!hint || is_number(hint))
        return hint;
    if (!is_flexible(c, ast))
        return NULL;
    const Type *integer = hint_of_kind(hint, TYPE_INTEGER);
    return integer ? integer : hint_of_kind(hint, TYPE_FLOAT);
}

const Expr *check_negation(Checker *c, const AstExpr *ast, const Type *hint)
{
    const Expr *operand = check_operand(c, ast->unary.operand, expected_number(c, ast, hint));
    if (is_faulty(operand) || operand->type->kind == TYPE_NEVER)
        return operand;
    if (!operand->type->is_signed)
        return FAIL(c, ERROR_UNDEFINED_OPERATION, ast->span, "'-' is not defined for '%s'",
                    show(c, operand->type));
    return new_unary(c, EXPR_NEGATE, operand->type, operand, ast->span);
}

static const Expr *check_shift_amount(Checker *c, const AstExpr *ast)
{
    const Type *usual = primitive(c, PRIMITIVE_U32);
    const Expr *amount = check_operand(c, ast, is_flexible(c, ast) ? usual : NULL);
    if (amount->type->kind == TYPE_NEVER)
        return convert(c, amount, usual, ast->span);
    if (is_faulty(amount) || amount->type->kind == TYPE_INTEGER)
        return amount;
    return FAIL(c, ERROR_UNDEFINED_OPERATION, ast->span, "a shift amount must be an integer, not '%s'",
                show(c, amount->type));
}

static const Expr *new_binary(Checker *c, const AstExpr *ast, const Type *type, const Expr *left,
                              const Expr *right)
{
    if (is_faulty(left) || is_faulty(right))
        return error_expr(c, ast->span);
    Expr *expr = new_expr(c, EXPR_BINARY, type, ast->span);
    expr->binary.op = operator_of(ast->binary.op);
    expr->binary.left = left;
    expr->binary.right = right;
    return expr;
}

static const Expr *check_shift(Checker *c, const AstExpr *ast, const Type *hint)
{
    const AstExpr *left_ast = ast->binary.left;
    const Type *expected = expected_number(c, left_ast, hint);
    const Expr *left = expected ? expect_expr(c, left_ast, expected) : check_operand(c, left_ast, NULL);
    const Expr *amount = check_shift_amount(c, ast->binary.right);
    if (!check_defined(c, ast->binary.op, left->type, ast->span))
        return error_expr(c, ast->span);
    return new_binary(c, ast, left->type, left, amount);
}

static bool is_null(const AstExpr *ast)
{
    return without_parentheses(ast)->kind == AST_EXPR_NULL;
}

static const Expr *check_null_test(Checker *c, const AstExpr *ast)
{
    const AstExpr *tested = is_null(ast->binary.left) ? ast->binary.right : ast->binary.left;
    Operator op = operator_of(ast->binary.op);
    if (is_null(tested))
        return FAIL(c, ERROR_UNDEFINED_OPERATION, ast->span, "'null' cannot be compared with 'null'");
    const Expr *optional = through_references_and_boxes(c, check_expr(c, tested, NULL));
    if (is_faulty(optional))
        return optional;
    if (!type_is_optional(optional->type) || (op != OPERATOR_EQUAL && op != OPERATOR_NOT_EQUAL))
        return FAIL(c, ERROR_UNDEFINED_OPERATION, ast->span, "'%s' is not defined between '%s' and 'null'",
                    binary_operator_text(ast->binary.op), show(c, optional->type));

    const Type *boolean = primitive(c, PRIMITIVE_BOOL);
    const Expr *test = new_unary(c, EXPR_IS_NULL, boolean, as_place(c, optional), ast->span);
    return op == OPERATOR_EQUAL ? test : new_unary(c, EXPR_NOT, boolean, test, ast->span);
}

static const Expr *apply_operator(Checker *c, const AstExpr *ast, const Expr *left, const Expr *right)
{
    Operator op = operator_of(ast->binary.op);
    const Type *boolean = primitive(c, PRIMITIVE_BOOL);
    bool compares_string = (op == OPERATOR_EQUAL || op == OPERATOR_NOT_EQUAL) &&
                           (left->type->kind == TYPE_STRING || right->type->kind == TYPE_STRING);
    if (left->type != right->type)
        return FAIL(c, ERROR_UNDEFINED_OPERATION, ast->span, "'%s' is not defined between '%s' and '%s'%s",
                    binary_operator_text(ast->binary.op), show(c, left->type), show(c, right->type),
                    compares_string ? "; compare a string's 'view()'" : "");

    Declaration *equality = find_implicit_method(c, left->type, "isEqual");
    if (equality && (op == OPERATOR_EQUAL || op == OPERATOR_NOT_EQUAL)) {
        const Expr *call = call_implicit_method(
            c, equality, left, borrow_place(c, as_place(c, right), false, right->span), ast->span);
        return op == OPERATOR_EQUAL ? call : new_unary(c, EXPR_NOT, boolean, call, ast->span);
    }
    if (op < OPERATOR_AND && !check_defined(c, ast->binary.op, left->type, ast->span))
        return error_expr(c, ast->span);
    return new_binary(c, ast, op >= OPERATOR_EQUAL ? boolean : left->type, left, right);
}

const Expr *check_binary(Checker *c, const AstExpr *ast, const Type *hint)
{
    const AstExpr *left_ast = ast->binary.left, *right_ast = ast->binary.right;
    Operator op = operator_of(ast->binary.op);
    const Type *boolean = primitive(c, PRIMITIVE_BOOL);
    bool is_logical = op == OPERATOR_AND || op == OPERATOR_OR;
    bool is_comparison = op >= OPERATOR_EQUAL && !is_logical;
    if (is_shift(op))
        return check_shift(c, ast, hint);
    if (is_comparison && (is_null(left_ast) || is_null(right_ast)))
        return check_null_test(c, ast);

    const Type *expected = is_logical ? boolean : is_comparison ? NULL : expected_number(c, ast, hint);
    const Expr *left = NULL, *right = NULL;
    if (expected) {
        left = expect_expr(c, left_ast, expected);
        right = expect_expr(c, right_ast, expected);
    } else {
        check_operand_pair(c, left_ast, right_ast, &left, &right);
    }

    if (is_faulty(left) || is_faulty(right))
        return error_expr(c, ast->span);
    if (left->type->kind == TYPE_POINTER && left->type->pointee == right->type->pointee &&
        left->type != right->type) {
        const Type *common = type_pointer(c->types, left->type->pointee, false);
        left = convert(c, left, common, left_ast->span);
        right = convert(c, right, common, right_ast->span);
    }
    return apply_operator(c, ast, left, right);
}

const Expr *check_compound_value(Checker *c, const AstStmt *ast, const Type *target)
{
    bool is_defined = check_defined(c, ast->assign.op, target, ast->span);
    if (is_shift(operator_of(ast->assign.op)))
        return check_shift_amount(c, ast->assign.value);
    return expect_expr(c, ast->assign.value, is_defined ? target : c->error);
}

static bool holds_every_value(const Type *target, const Type *source)
{
    if (source->kind == TYPE_BOOL)
        return target->kind == TYPE_INTEGER;
    if (source->kind == TYPE_FLOAT)
        return target->kind == TYPE_FLOAT && target->bits >= source->bits;
    if (source->kind != TYPE_INTEGER || !is_number(target))
        return false;
    if (target->kind == TYPE_FLOAT)
        return source->bits < target->bits;
    return type_minimum(target) <= type_minimum(source) && type_maximum(target) >= type_maximum(source);
}

const Expr *check_cast(Checker *c, const AstExpr *ast)
{
    const AstExpr *operand_ast = ast->cast.operand;
    const Type *target = resolve_type(c, ast->cast.type);
    if (is_error(target) || (is_number(target) && is_flexible(c, operand_ast)))
        return expect_expr(c, operand_ast, target);

    const Expr *written =
        check_expr(c, operand_ast,
                   is_address(target) && is_flexible(c, operand_ast) ? primitive(c, PRIMITIVE_USIZE) : NULL);
    const Expr *address = try_address_cast(c, written, target, ast->span);
    if (address)
        return address;
    const Expr *operand = read_operand(c, written);
    const Type *source = operand->type;
    if (is_faulty(operand) || source->kind == TYPE_NEVER)
        return convert(c, operand, target, ast->span);
    if (holds_every_value(target, source))
        return source == target ? operand : new_unary(c, EXPR_WIDEN, target, operand, ast->span);

    if (is_address(target) || is_address(source))
        return FAIL(c, ERROR_LOSSY_CAST, ast->span, "there is no cast from '%s' to '%s'",
                    show(c, written->type), show(c, target));
    const char *advice = "";
    if (is_number(source) && is_number(target))
        advice = arena_printf(c->arena, "; use '%s<%s>(..)'",
                              target->kind == TYPE_FLOAT ? "round" : "truncate", target->name);
    return FAIL(c, ERROR_LOSSY_CAST, ast->span, "'%s' does not hold every value of '%s'%s", show(c, target),
                show(c, source), advice);
}
