/* Checks the constants, and evaluates each after those that it names. */
#include "frontend/types/body.h"

#include <math.h>

static bool evaluate(Checker *c, const Expr *expr, Scalar *value);

static bool refuse_step(Checker *c, const Expr *expr, const char *reason)
{
    refuse(c, ERROR_NOT_CONSTANT, expr->span, "this cannot be evaluated as a constant: %s", reason);
    return false;
}

static bool refuse_form(Checker *c, const Expr *expr)
{
    return refuse_step(c, expr, "only literals, constants, operators, 'as' and 'truncate' can");
}

static bool fit_integer(Checker *c, const Expr *expr, Wide integer, Scalar *value)
{
    value->integer = integer;
    return (integer >= type_minimum(expr->type) && integer <= type_maximum(expr->type)) ||
           refuse_step(c, expr, "integer overflow");
}

/* A double has more than twice a float's precision, so rounding through it gives the same result. */
static bool fit_real(const Expr *expr, double real, Scalar *value)
{
    value->real = expr->type->bits == 32 ? (double)(float)real : real;
    return true;
}

static Wide wrap(Wide integer, const Type *type)
{
    Wide modulus = (Wide)1 << type->bits;
    Wide low = integer & (modulus - 1);
    return low > type_maximum(type) ? low - modulus : low;
}

static bool apply_to_integers(Checker *c, const Expr *expr, Wide a, Wide b, Scalar *value)
{
    Operator op = expr->binary.op;
    if ((op == OPERATOR_DIVIDE || op == OPERATOR_REMAINDER) && b == 0)
        return refuse_step(c, expr, "division by zero");
    if ((op == OPERATOR_SHIFT_LEFT || op == OPERATOR_SHIFT_RIGHT) && (b < 0 || b >= expr->type->bits))
        return refuse_step(c, expr, "shift amount out of range");

    Wide result = 0;
    switch (op) {
    case OPERATOR_ADD: result = a + b; break;
    case OPERATOR_SUBTRACT: result = a - b; break;
    case OPERATOR_MULTIPLY:
        if (__builtin_mul_overflow(a, b, &result))
            return refuse_step(c, expr, "integer overflow");
        break;
    case OPERATOR_DIVIDE: result = a / b; break;
    case OPERATOR_REMAINDER: result = a % b; break;
    case OPERATOR_BIT_AND: result = a & b; break;
    case OPERATOR_BIT_OR: result = a | b; break;
    case OPERATOR_BIT_XOR: result = a ^ b; break;
    case OPERATOR_SHIFT_LEFT: result = wrap(a << b, expr->type); break;
    default: result = a >> b; break;
    }
    return fit_integer(c, expr, result, value);
}

static double apply_to_reals(Operator op, double a, double b)
{
    switch (op) {
    case OPERATOR_ADD: return a + b;
    case OPERATOR_SUBTRACT: return a - b;
    case OPERATOR_MULTIPLY: return a * b;
    default: return a / b;
    }
}

static bool compare(Operator op, bool is_real, Scalar a, Scalar b)
{
    bool is_less = is_real ? a.real < b.real : a.integer < b.integer;
    bool is_greater = is_real ? a.real > b.real : a.integer > b.integer;
    bool is_equal = is_real ? a.real == b.real : a.integer == b.integer;
    switch (op) {
    case OPERATOR_EQUAL: return is_equal;
    case OPERATOR_NOT_EQUAL: return !is_equal;
    case OPERATOR_LESS: return is_less;
    case OPERATOR_LESS_EQUAL: return is_less || is_equal;
    case OPERATOR_GREATER: return is_greater;
    default: return is_greater || is_equal;
    }
}

static bool evaluate_binary(Checker *c, const Expr *expr, Scalar *value)
{
    Operator op = expr->binary.op;
    Scalar a, b;
    if (!evaluate(c, expr->binary.left, &a))
        return false;
    if (op == OPERATOR_AND || op == OPERATOR_OR) {
        *value = a;
        return a.integer == (op == OPERATOR_OR) || evaluate(c, expr->binary.right, value);
    }
    if (!evaluate(c, expr->binary.right, &b))
        return false;

    bool is_real = expr->binary.left->type->kind == TYPE_FLOAT;
    if (op >= OPERATOR_EQUAL) {
        value->integer = compare(op, is_real, a, b);
        return true;
    }
    return is_real ? fit_real(expr, apply_to_reals(op, a.real, b.real), value)
                   : apply_to_integers(c, expr, a.integer, b.integer, value);
}

static bool evaluate_unary(Checker *c, const Expr *expr, Scalar *value)
{
    if (!evaluate(c, expr->operand, value))
        return false;
    bool is_real = expr->operand->type->kind == TYPE_FLOAT;
    if (expr->kind == EXPR_NEGATE)
        return is_real ? fit_real(expr, -value->real, value) : fit_integer(c, expr, -value->integer, value);
    if (expr->kind == EXPR_NOT)
        value->integer = !value->integer;
    else if (expr->type->kind == TYPE_FLOAT && !is_real)
        value->real = (double)value->integer;
    return true;
}

static bool evaluate_call(Checker *c, const Expr *expr, Scalar *value)
{
    if (!is_intrinsic_call(expr, INTRINSIC_TRUNCATE))
        return refuse_step(c, expr, "it is a call");
    const Expr *operand = expr->call.arguments.items[0];
    if (!evaluate(c, operand, value))
        return false;
    if (operand->type->kind == TYPE_INTEGER) {
        value->integer = wrap(value->integer, expr->type);
        return true;
    }
    double whole = trunc(value->real);
    if (!(whole >= (double)type_minimum(expr->type) && whole < (double)(type_maximum(expr->type) + 1)))
        return refuse_step(c, expr, "float out of range");
    value->integer = (Wide)whole;
    return true;
}

/* A constant with no values has been reported. */
static bool read_constant(const Constant *constant, Wide index, Scalar *value)
{
    if (constant->values.count)
        *value = constant->values.items[constant->values.count == 1 ? 0 : index];
    return constant->values.count > 0;
}

static bool evaluate_index(Checker *c, const Expr *expr, Scalar *value)
{
    const Expr *base = expr->index.base;
    if (base->kind != EXPR_CONSTANT)
        return refuse_form(c, expr);
    if (!evaluate(c, expr->index.index, value))
        return false;
    if (value->integer >= base->type->length)
        return refuse_step(c, expr, "index out of bounds");
    return read_constant(base->constant, value->integer, value);
}

static bool evaluate(Checker *c, const Expr *expr, Scalar *value)
{
    switch (expr->kind) {
    case EXPR_INTEGER: value->integer = expr->integer; return true;
    case EXPR_FLOAT: value->real = expr->real; return true;
    case EXPR_CONSTANT: return read_constant(expr->constant, 0, value);
    case EXPR_COPY: return evaluate(c, expr->operand, value);
    case EXPR_INDEX: return evaluate_index(c, expr, value);
    case EXPR_NEGATE:
    case EXPR_NOT:
    case EXPR_WIDEN: return evaluate_unary(c, expr, value);
    case EXPR_BINARY: return evaluate_binary(c, expr, value);
    case EXPR_CALL: return evaluate_call(c, expr, value);
    case EXPR_ERROR: return false;
    default: return refuse_form(c, expr);
    }
}

static void evaluate_constant(Checker *c, Constant *constant, const Expr *expr)
{
    if (expr->kind == EXPR_COPY && expr->operand->kind == EXPR_CONSTANT) {
        constant->values = expr->operand->constant->values;
        return;
    }
    const Expr *only = expr->kind == EXPR_REPEAT ? expr->operand : expr;
    Exprs parts = expr->kind == EXPR_ARRAY ? expr->elements : (Exprs){.items = &only, .count = 1};
    bool is_evaluated = true;
    LIST_EACH (part, &parts) {
        Scalar value = {0};
        is_evaluated &= evaluate(c, *part, &value);
        LIST_PUSH(c->arena, &constant->values, value);
    }
    if (!is_evaluated)
        constant->values.count = 0;
}

/* The path of the search ends in a cycle that starts at `start`. None of its constants gets a value. */
static void refuse_cycle(Checker *c, const Declarations *path, const Declaration *start)
{
    const Declaration *first = start;
    bool is_new = true;
    for (uint32_t i = path->count; i-- > 0;) {
        Declaration *member = path->items[i];
        is_new &= !member->is_in_cycle;
        member->is_in_cycle = true;
        if (member->constant->id < first->constant->id)
            first = member;
        if (member == start || !is_new)
            break;
    }
    if (is_new)
        refuse(c, ERROR_CONSTANT_CYCLE, first->span, "the value of '%s' depends on itself", first->name);
}

/* Chains of constants may be long, so the search keeps its own stack. */
static void evaluate_from(Checker *c, Declaration *root, Declarations *path)
{
    LIST_PUSH(c->arena, path, root);
    while (path->count) {
        Declaration *current = LIST_LAST(path);
        current->state = SEARCH_ACTIVE;
        if (current->dependencies.count) {
            Declaration *next = LIST_POP(&current->dependencies);
            if (next->state == SEARCH_ACTIVE)
                refuse_cycle(c, path, next);
            else if (next->state == SEARCH_UNSEEN)
                LIST_PUSH(c->arena, path, next);
            continue;
        }
        if (current->initialiser && !current->is_in_cycle)
            evaluate_constant(c, current->constant, current->initialiser);
        current->state = SEARCH_DONE;
        path->count--;
    }
}

static void check_initialiser(Checker *c, Declaration *declaration)
{
    Function holder = {.result = c->error};
    Body body;
    begin_body(c, &body, declaration, &holder);
    body.is_in_constant = true;
    uint32_t errors_before = c->diagnostics->errors.count;
    const Expr *value = expect_expr(c, declaration->ast->constant.value, declaration->constant->type);
    if (c->diagnostics->errors.count == errors_before)
        declaration->initialiser = value;
    c->body = NULL;
}

void check_constants(Checker *c)
{
    LIST_EACH (declaration, &c->declarations)
        if ((*declaration)->constant && !is_error((*declaration)->constant->type))
            check_initialiser(c, *declaration);
    Declarations path = {0};
    LIST_EACH (declaration, &c->declarations)
        if ((*declaration)->constant && (*declaration)->state == SEARCH_UNSEEN)
            evaluate_from(c, *declaration, &path);
}
