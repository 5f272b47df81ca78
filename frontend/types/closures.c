/* Turns a closure literal into a function and a struct of captures, its environment.
 *
 * How a variable is captured is known only when the whole body has been checked. So the body first names the
 * outer local itself, each such node is noted, and at the end those nodes are rewritten to go through the
 * environment. */
#include "frontend/types/body.h"

#include <string.h>

typedef struct {
    Expr *node;
    Expr *field; /* the node that takes a field of it, or null */
} CaptureUse;

typedef struct {
    const Local *local;
    LIST(CaptureUse) uses;
    bool is_changed;
} Capture;

struct Closure {
    Map by_local;
    LIST(Capture *) captures; /* in order of first mention */
    bool changes_captures;
};

/* An environment in the making. */
typedef struct {
    Checker *checker;
    Nominal *nominal;
    Expr *value;       /* the struct literal that makes it */
    const Expr *place; /* of it, as the body sees it */
} Environment;

static Capture *capture_of(const Checker *c, const Expr *node)
{
    const Closure *closure = c->body->frame.closure;
    if (!closure || node->kind != EXPR_LOCAL)
        return NULL;
    return map_get(&closure->by_local, (const void *)&node->local, sizeof(const Local *));
}

static bool is_own(const Function *function, const Local *local)
{
    return local->id < function->locals.count && function->locals.items[local->id] == local;
}

const Expr *use_local(Checker *c, const Local *local, Span span)
{
    Expr *node = new_expr(c, EXPR_LOCAL, local->type, span);
    node->local = local;
    if (is_own(c->body->frame.function, local))
        return node;

    Closure *closure = c->body->frame.closure;
    Capture *capture = capture_of(c, node);
    if (!capture) {
        capture = ARENA_NEW(c->arena, Capture);
        capture->local = local;
        map_put(&closure->by_local, (const void *)&local, sizeof(const Local *), capture);
        LIST_PUSH(c->arena, &closure->captures, capture);
    }
    LIST_PUSH(c->arena, &capture->uses, (CaptureUse){.node = node});
    return node;
}

void note_captured_field(Checker *c, Expr *field)
{
    const Expr *base = field->field.base;
    if (base->kind == EXPR_REFERENT)
        base = base->operand;
    Capture *capture = capture_of(c, base);
    if (capture && LIST_LAST(&capture->uses).node == base)
        LIST_LAST(&capture->uses).field = field;
}

void note_captured_change(Checker *c, const Expr *root)
{
    Capture *capture = capture_of(c, root);
    if (capture)
        capture->is_changed = c->body->frame.closure->changes_captures = true;
}

/* Adds a field that holds the value, and returns its place as the body sees it. */
static const Expr *add_field(Environment *e, const Local *local, const Expr *value)
{
    Checker *c = e->checker;
    uint32_t index = e->nominal->fields.count;
    LIST_PUSH(c->arena, &e->nominal->fields,
              (Field){.name = local->name, .span = local->span, .type = value->type});
    LIST_PUSH(c->arena, &e->value->fields, (FieldValue){index, value});
    e->nominal->needs_drop |= value->type->needs_drop;
    return new_field(c, e->place, index, value->type, value->span);
}

/* The body has shown that it may change what it does, even where the captured place is not itself mutable. */
static const Expr *lend(Checker *c, const Expr *place, bool is_mutable)
{
    if (is_mutable)
        note_change(c, place);
    if (place->type->kind == TYPE_SLICE)
        return new_unary(c, EXPR_VIEW, type_slice(c->types, place->type->element, is_mutable), place,
                         place->span);
    return new_unary(c, EXPR_BORROW, type_reference(c->types, place->type, is_mutable), place, place->span);
}

/* Captures a place by reference, and returns the place that stands for it in the body. */
static const Expr *capture_place(Environment *e, const Capture *capture, const Expr *place)
{
    Checker *c = e->checker;
    if (capture->is_changed)
        note_change(c, place);
    const Type *type = type_reference(c->types, place->type, capture->is_changed);
    return step_inside(c, add_field(e, capture->local, new_unary(c, EXPR_BORROW, type, place, place->span)));
}

static void redirect(Expr *node, const Expr *place)
{
    Span span = node->span;
    if (place) {
        *node = *place;
        node->span = span;
    }
}

static void capture_fields(Environment *e, const Capture *capture, const Expr *outer)
{
    Checker *c = e->checker;
    const Expr *base = through_references(c, outer);
    const Expr **places = ARENA_ARRAY(c->arena, const Expr *, base->type->nominal->fields.count);
    LIST_EACH (use, &capture->uses) {
        uint32_t index = use->field->field.index;
        if (!places[index])
            places[index] =
                capture_place(e, capture, new_field(c, base, index, use->field->type, use->field->span));
        redirect(use->field, places[index]);
    }
}

static const Expr *capture_whole(Environment *e, const Capture *capture, const Expr *outer, bool is_move)
{
    Checker *c = e->checker;
    const Type *type = outer->type;
    if (is_move && type->is_scoped) {
        refuse(c, ERROR_SCOPED_CAPTURE, outer->span,
               "a 'move' closure cannot capture '%s', whose type '%s' is scoped", capture->local->name,
               show(c, type));
        return NULL;
    }
    if (!is_move && !is_reference_or_slice(type))
        return capture_place(e, capture, outer);
    if (!type->is_mutable)
        return add_field(e, capture->local, as_value(c, outer));
    return add_field(e, capture->local, lend(c, through_reference(c, outer), capture->is_changed));
}

static void add_capture(Environment *e, const Capture *capture, bool is_move)
{
    const Expr *outer = use_local(e->checker, capture->local, capture->uses.items[0].node->span);
    bool is_by_fields = !is_move;
    LIST_EACH (use, &capture->uses)
        is_by_fields &= use->field != NULL;
    if (is_by_fields) {
        capture_fields(e, capture, outer);
    } else if (!is_faulty(outer)) {
        const Expr *place = capture_whole(e, capture, outer, is_move);
        LIST_EACH (use, &capture->uses)
            redirect(use->node, place);
    }
}

/* The environment comes first among the function's locals. */
static const Local *add_environment_parameter(Checker *c, Function *function, const Type *type)
{
    Local *local = add_local(c, function, LOCAL_LET, (AstName){"captures", function->span}, type);
    Local **locals = function->locals.items;
    memmove((void *)(locals + 1), (const void *)locals, local->id * sizeof(Local *));
    locals[0] = local;
    for (uint32_t i = 0; i < function->locals.count; i++)
        locals[i]->id = i;
    function->parameter_count++;
    return local;
}

static const Expr *make_environment(Checker *c, const Closure *closure, Function *function, bool is_move)
{
    Declaration *declaration = ARENA_NEW(c->arena, Declaration);
    *declaration = (Declaration){
        .name = function->full_name, .span = function->span, .parameters = c->current->parameters};
    Nominal *nominal = add_nominal(c, declaration, NOMINAL_STRUCT);
    nominal->region_count = !is_move;
    nominal->is_move_type = true;
    nominal->closure = function;
    /* An instance's properties are fixed when it is made, which is before the fields are known. */
    LIST_EACH (capture, &closure->captures)
        nominal->needs_drop |= is_move && (*capture)->local->type->needs_drop;

    const Type *type = type_instance(c->types, nominal, identity_arguments(c, c->current));
    Expr *parameter =
        new_expr(c, EXPR_LOCAL, type_reference(c->types, type, closure->changes_captures), function->span);
    parameter->local = add_environment_parameter(c, function, parameter->type);
    Environment environment = {.checker = c,
                               .nominal = nominal,
                               .value = new_expr(c, EXPR_STRUCT, type, function->span),
                               .place = step_inside(c, parameter)};
    LIST_EACH (capture, &closure->captures)
        add_capture(&environment, *capture, is_move);
    return environment.value;
}

static const Type *parameter_type(Checker *c, const AstParameter *parameter, const Type *expected)
{
    if (parameter->type)
        return resolve_type(c, parameter->type);
    if (expected)
        return expected;
    return refuse(c, ERROR_CLOSURE_NOT_INFERABLE, parameter->name.span,
                  "nothing here gives the type of '%s'; write it", parameter->name.text);
}

static void declare_parameters(Checker *c, const AstExpr *ast, const Type *expected)
{
    Function *function = c->body->frame.function;
    const AstParameters *parameters = &ast->closure.parameters;
    for (uint32_t i = 0; i < parameters->count; i++) {
        const AstParameter *parameter = &parameters->items[i];
        const Type *hint =
            expected && i < expected->arguments.count ? expected->arguments.items[i] : expected;
        const Type *type = parameter_type(c, parameter, hint);
        const Local *other = name_get(&c->body->locals, parameter->name.text);
        if (other && is_own(function, other)) {
            refuse(c, ERROR_REPEATED_PARAMETER, parameter->name.span,
                   "there is already a parameter named '%s'", other->name);
            add_local(c, function, LOCAL_LET, parameter->name, type);
        } else {
            declare_local(c, LOCAL_LET, parameter->name, type);
        }
    }
    function->parameter_count = parameters->count;
}

static Function *check_closure_function(Checker *c, const AstExpr *ast, const Type *expected,
                                        Closure *closure)
{
    Frame outer = c->body->frame;
    Function *function = ARENA_NEW(c->arena, Function);
    bool has_signature = expected && !is_error(expected);
    *function = (Function){
        .kind = FUNCTION_DEFINED,
        .id = c->program->functions.count,
        .name = "closure",
        .full_name =
            arena_printf(c->arena, "%s.closure%u", c->current->function->full_name, ++c->body->closure_count),
        .span = ast->span,
        .type_parameters = c->current->parameters,
        .result = has_signature ? expected->result : expected,
        .effects = has_signature ? expected->effects : EFFECTS_ALL,
        .has_effects_list = has_signature && expected->effects != EFFECTS_ALL,
    };
    LIST_PUSH(c->arena, &c->program->functions, function);

    uint32_t mark = c->body->scope.count;
    c->body->frame = (Frame){.function = function, .closure = closure, .infers_from_return = has_signature};
    declare_parameters(c, ast, expected);
    check_code(c, ast->closure.body);
    leave_scope(c, mark);
    c->body->frame = outer;
    return function;
}

/* Puts the environment in a hidden local of the enclosing block, and lends it. */
static const Expr *lend_environment(Checker *c, const Expr *value, const Type *callable)
{
    Expr *place = new_expr(c, EXPR_ENVIRONMENT, value->type, value->span);
    place->environment.local = declare_hidden_local(c, (AstName){"closure", value->span}, value->type);
    place->environment.value = value;
    return new_unary(c, EXPR_ERASE, type_reference(c->types, callable, callable->can_write),
                     lend(c, place, callable->can_write), value->span);
}

const Expr *check_closure(Checker *c, const AstExpr *ast, const Type *expected)
{
    bool is_boxed = c->body->boxed.value == ast;
    if (c->body->is_in_constant)
        return FAIL(c, ERROR_NOT_CONSTANT, ast->span, "a constant cannot hold a closure");
    if (is_boxed && c->body->boxed.signature)
        expected = c->body->boxed.signature;
    else
        is_boxed = false;

    uint32_t count = ast->closure.parameters.count;
    if (ast->closure.is_move && !is_boxed && expected != c->error)
        expected = refuse(c, ERROR_MISPLACED_MOVE_CLOSURE, ast->span,
                          "a 'move' closure must be given to 'Thread.spawn', or to 'Box.create' where a "
                          "'Box<dyn fn(..)>' is expected");
    else if (expected && !is_error(expected) && expected->arguments.count != count)
        expected = refuse(c, ERROR_TYPE_MISMATCH, ast->span,
                          "expected a function of %u parameter%s, found one of %u", expected->arguments.count,
                          plural(expected->arguments.count), count);

    Closure closure = {.by_local.arena = c->arena};
    Function *function = check_closure_function(c, ast, expected, &closure);
    bool has_environment = closure.captures.count || is_boxed;
    Type shape = signature_shape(c, function, 0);
    shape.kind = has_environment ? TYPE_CALLABLE : TYPE_FUNCTION;
    shape.can_write = closure.changes_captures;
    shape.effects = function->effects;
    const Type *type = checked_signature_type(c, shape, ast->span);
    if (is_error(type) || expected == c->error)
        return error_expr(c, ast->span);
    LIST_PUSH(c->arena, &c->anonymous_functions, (AnonymousFunction){function, has_environment});
    if (!has_environment)
        return new_function_value(c, function, identity_arguments(c, c->current), type, ast->span);

    if (is_boxed && !ast->closure.is_move && closure.captures.count)
        return FAIL(c, ERROR_MISPLACED_MOVE_CLOSURE, ast->span,
                    "this closure outlives the block that it captures from, so write 'move' before it");
    const Expr *environment = make_environment(c, &closure, function, is_boxed);
    return is_boxed ? environment : lend_environment(c, environment, type);
}
