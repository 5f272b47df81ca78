/* The steps of the checker that work on code.
 *
 * A `hint` is the type that the context expects, or null. It guides literals and constructors, but does not
 * convert the result. The error type as a hint says that the context is faulty, so its absence is no error.
 */
#pragma once

#include "frontend/types/checker.h"

typedef struct {
    const char *name;
    const Local *hidden;
} ScopeEntry;

typedef struct {
    bool has_break;
} EnclosingLoop;

typedef struct Closure Closure;

/* What belongs to one function or closure. */
typedef struct {
    Function *function; /* a closure's result is null until it is known */
    Closure *closure;   /* null in the function itself */
    Expr *block;        /* the innermost */
    EnclosingLoop *loop;
    bool is_in_defer;
    bool infers_from_return; /* the first `return` may set an unknown result */
} Frame;

/* An expression that goes straight into a new box, and so may be what is allowed nowhere else: a literal of a
 * pinned struct, or a closure that owns its captures. */
typedef struct {
    const AstExpr *value;
    const Type *signature; /* what the box is to be called as, or null */
} BoxedValue;

struct Body {
    Frame frame;
    Map locals;             /* from a name to the visible Local */
    LIST(ScopeEntry) scope; /* in order of declaration */
    Map flexible; /* from an AstExpr with parts to its answer, so that long chains are walked once */
    BoxedValue boxed;
    uint32_t closure_count;
    bool is_in_unsafe, has_unsafe;
    bool is_in_constant; /* where other constants are named, not replaced by their values */
};

/* nodes.c */

Expr *new_expr(Checker *c, ExprKind kind, const Type *type, Span span);
Expr *new_unary(Checker *c, ExprKind kind, const Type *type, const Expr *operand, Span span);
const Expr *new_integer(Checker *c, const Type *type, Wide value, Span span);
const Expr *error_expr(Checker *c, Span span);
bool is_faulty(const Expr *expr);
/* Reports an error, and gives the expression that stands in for the faulty one. */
#define FAIL(c, code, span, ...) (refuse(c, code, span, __VA_ARGS__), error_expr(c, span))
Expr *new_field(Checker *c, const Expr *base, uint32_t index, const Type *type, Span span);
const Expr *new_variant(Checker *c, const Type *type, uint32_t index, const Expr *payload);
bool is_intrinsic_call(const Expr *expr, Intrinsic intrinsic);
const Expr *fail_mismatch(Checker *c, Span span, const Type *expected, const Type *found);
const AstExpr *without_parentheses(const AstExpr *ast);

/* places.c */

/* A value goes into a temporary. */
const Expr *as_place(Checker *c, const Expr *expr);
/* A place is copied, moved or reborrowed. */
const Expr *as_value(Checker *c, const Expr *expr);
/* One step through a reference or a box; null for any other type. */
const Expr *step_inside(Checker *c, const Expr *expr);
const Expr *through_reference(Checker *c, const Expr *expr);
const Expr *through_references(Checker *c, const Expr *expr);
const Expr *through_references_and_boxes(Checker *c, const Expr *expr);
/* The temporary, local or constant at which a place starts; a value is its own root. */
const Expr *place_root(const Expr *expr);
/* Whether it is a place in the language's sense: one that starts at a local. */
bool is_named_place(const Expr *expr);
bool is_mutable_place(const Expr *place);
/* Must be told of every place that is written or borrowed mutably. */
void note_change(Checker *c, const Expr *place);
const Expr *borrow_place(Checker *c, const Expr *place, bool is_mutable, Span span);
/* All of a slice, vector or string, as a slice or a view. */
const Expr *view_place(Checker *c, const Expr *place, bool is_mutable, Span span);
/* `base[..]` */
Expr *new_slicing(Checker *c, const Expr *base, Span span);
/* The mutable form of a slicing expression. */
const Expr *mutable_slicing(Checker *c, const Expr *slicing, Span span);
const Expr *fail_not_place(Checker *c, Span span, const char *action);
const Expr *check_borrow(Checker *c, const AstExpr *ast);
const Expr *check_move(Checker *c, const AstExpr *ast);
const Expr *check_index(Checker *c, const AstExpr *ast);
const Expr *check_slicing(Checker *c, const AstExpr *ast);

/* conversions.c */

/* A value of the target type, or null if no conversion fits. */
const Expr *try_convert(Checker *c, const Expr *expr, const Type *target);
const Expr *convert(Checker *c, const Expr *expr, const Type *target, Span span);
/* Converts an argument, with the borrowing and lending that a call does. */
const Expr *pass_argument(Checker *c, const Expr *expr, const Type *target, const AstArgument *argument);
/* The type that a hint asks for, looking through references and optionals; null if it asks for another kind.
 */
const Type *hint_of_kind(const Type *hint, TypeKind kind);
const Type *hint_of_nominal(const Type *hint, const Nominal *nominal);
/* What a constructor that can fail is expected to make. */
const Type *success_hint(const Checker *c, const Type *hint);

/* expressions.c */

/* A place or a value, not yet converted. */
const Expr *check_expr(Checker *c, const AstExpr *ast, const Type *hint);
/* A value of that type. */
const Expr *expect_expr(Checker *c, const AstExpr *ast, const Type *type);
/* A value of its own type, which is not `void`. */
const Expr *infer_expr(Checker *c, const AstExpr *ast);
/* For the errors inside an expression whose context is faulty. */
void check_orphan(Checker *c, const AstExpr *ast);
/* The declaration that the expression names, unless it is no name or a local hides it. */
Declaration *global_named_by(Checker *c, const AstExpr *ast);
/* Whether `Name.member` means a member of the declaration itself. It may be null. */
bool has_static_members(const Declaration *declaration);
/* `ast` is `e.name`, and `base` is the struct in `e`. */
const Expr *check_field(Checker *c, const AstExpr *ast, const Expr *base);
void check_field_access(Checker *c, const Nominal *nominal, uint32_t field, Span span);
const Expr *fail_void(Checker *c, Span span);

/* literals.c */

/* Whether it takes its type from its context. */
bool is_flexible(Checker *c, const AstExpr *ast);
/* An integer or a character, with or without a `-` before it. */
bool is_integer_literal(const AstExpr *ast);
const Expr *check_integer_literal(Checker *c, const AstExpr *ast, const Type *hint);
const Expr *check_float_literal(Checker *c, const AstExpr *ast, const Type *hint);

/* operators.c */

/* Types two operands that should agree. A flexible one takes the other's type, if that is a number. */
void check_operand_pair(Checker *c, const AstExpr *left_ast, const AstExpr *right_ast, const Expr **left,
                        const Expr **right);
const Expr *check_negation(Checker *c, const AstExpr *ast, const Type *hint);
const Expr *check_binary(Checker *c, const AstExpr *ast, const Type *hint);
const Expr *check_cast(Checker *c, const AstExpr *ast);
/* The right side of `target op= value`. */
const Expr *check_compound_value(Checker *c, const AstStmt *ast, const Type *target);
Operator operator_of(BinaryOperator op);

/* inference.c */

/* The type arguments of one use of a generic. Those that are still open are null. */
typedef struct {
    Declaration *generic;
    TypeList arguments;
} Inference;

/* An argument, a payload or a field's value, and the type that it is declared to have. */
typedef struct {
    AstArgument argument;
    const Type *declared;
    const Expr *value; /* the outcome */
} Slot;

typedef enum { SLOTS_OF_CALL, SLOTS_OF_AGGREGATE } SlotUse;

Inference inference_begin(Checker *c, Declaration *generic);
/* Binds the open arguments, in order, to those written. False after an error. */
bool bind_written_arguments(Checker *c, Inference *inference, AstName name, AstTypes written);
/* Binds what is open in `declared`, given that a value of type `actual` is to be passed for it. */
void infer_from_type(Checker *c, Inference *inference, const Type *declared, const Type *actual);
/* Checks the slots, and binds the open arguments on the way. False if an argument is faulty or stays open. */
bool infer_slots(Checker *c, Inference *inference, Slot *slots, uint32_t count, SlotUse use, Span span);

/* aggregates.c */

const Expr *check_struct_literal(Checker *c, const AstExpr *ast, const Type *hint);
/* `member` is `E.V`, and `call` is null if no parentheses follow it. */
const Expr *check_variant(Checker *c, Declaration *enumeration, const AstExpr *member, const AstExpr *call,
                          const Type *hint);
/* `Some(..)`, `Ok(..)` or `Err(..)`. */
const Expr *check_constructor(Checker *c, const AstExpr *call, const Type *hint);
const Expr *check_null(Checker *c, Span span, const Type *hint);
const Expr *check_array_literal(Checker *c, const AstExpr *ast, const Type *hint);
const Expr *check_repeat(Checker *c, const AstExpr *ast, const Type *hint);

/* calls.c */

typedef struct {
    Inference inference; /* of the function's declaration */
    Exprs receivers;     /* the arguments that are not written as such */
    bool is_two_phase;
} Callee;

const Expr *check_call(Checker *c, const AstExpr *ast, const Type *hint);
/* A call with only its receivers as arguments so far. No type argument is open. */
Expr *new_call(Checker *c, Callee callee, Span span);
/* Checks the arguments of a call whose function is known. */
const Expr *finish_call(Checker *c, const AstExpr *ast, Callee callee);
/* Checks the arguments of a faulty call, and gives the expression that stands in for it. */
const Expr *abandon_call(Checker *c, const AstExpr *ast);
bool check_argument_count(Checker *c, const AstExpr *ast, const char *name, uint32_t expected);
bool check_no_type_arguments(Checker *c, AstName name, AstTypes arguments);

/* methods.c */

/* The function of a struct or an impl, or null. */
Declaration *find_user_method(const Checker *c, const Type *type, const char *name);
/* With the type arguments that it has from the type bound. */
Inference infer_member(Checker *c, Declaration *member, const Type *type);
/* Borrows or takes the receiver as the method asks, and goes on to the arguments. */
const Expr *call_method(Checker *c, const AstExpr *ast, Inference inference, const Expr *receiver);
const Expr *check_method_call(Checker *c, const AstExpr *ast);
/* The library struct's method that some syntax stands for, or null. */
Declaration *find_implicit_method(Checker *c, const Type *type, const char *name);
/* Calls such a method on a borrow of the receiver. `argument` may be null. */
const Expr *call_implicit_method(Checker *c, Declaration *method, const Expr *receiver, const Expr *argument,
                                 Span span);

/* closures.c */

/* `expected` is null, the error type, or a signature of which some parts may be null. A literal that goes
 * into a box gives its environment. */
const Expr *check_closure(Checker *c, const AstExpr *ast, const Type *expected);
/* Names a local, which a closure then captures if it is not its own. */
const Expr *use_local(Checker *c, const Local *local, Span span);
void note_captured_field(Checker *c, Expr *field);
void note_captured_change(Checker *c, const Expr *root);

/* function_values.c */

/* The function or callable type inside any references, boxes and optionals; or null. */
const Type *signature_in(const Type *type);
/* The function type of the parameters from `first` on. */
Type signature_shape(Checker *c, const Function *function, uint32_t first);
const Expr *new_function_value(Checker *c, const Function *function, TypeList arguments, const Type *type,
                               Span span);
const Expr *check_function_value(Checker *c, const AstExpr *ast, Declaration *declaration, const Type *hint);
/* Null if the callee holds no function. */
const Expr *check_indirect_call(Checker *c, const AstExpr *ast, const Expr *callee);

/* erasure.c */

/* Null if the target is not one of those that forget a type, or the expression is not of its sort. */
const Expr *try_erase(Checker *c, const Expr *expr, const Type *target);

/* pointers.c */

void require_unsafe(Checker *c, const Function *function, Span span);
/* Returns the state to go back to. */
bool enter_unsafe(Checker *c, Span span);

/* Lists the code among what the program assumes. */
void note_unsafe(Checker *c, Span span);
/* A pointer, or a C function pointer. */
bool is_address(const Type *type);
/* Null if no cast of an address leads from the operand to the target. */
const Expr *try_address_cast(Checker *c, const Expr *operand, const Type *target, Span span);
bool check_pointer_method(Checker *c, const Function *method, const Type *pointer, Span span);
/* `sequence.ptr` */
const Expr *data_pointer(Checker *c, const Expr *sequence, Span span);

/* threads.c */

const Expr *check_spawn(Checker *c, const AstExpr *ast, Declaration *thread, const Type *hint);

/* library.c */

/* `truncate`, `panic` and the library's other free functions. */
const Expr *check_library_function(Checker *c, const AstExpr *ast, const Declaration *function);
/* `Owner.name(..)`, for a built-in type or a namespace. */
const Expr *check_library_static(Checker *c, const AstExpr *ast, const Declaration *owner, const Type *hint);
/* Null if the receiver's type has no method of that name. */
const Expr *check_library_method(Checker *c, const AstExpr *ast, const Expr *receiver);
/* As `finish_call`, with the rules that the signature of a library method cannot state. */
const Expr *finish_library_method(Checker *c, const AstExpr *ast, Callee callee);
/* `base.name`, where the base is no struct. */
const Expr *check_library_property(Checker *c, const AstExpr *ast, const Expr *base);

/* branches.c */

const Expr *check_if_expression(Checker *c, const AstExpr *ast, const Type *hint);
const Expr *check_match_expression(Checker *c, const AstExpr *ast, const Type *hint);
const Expr *check_if_statement(Checker *c, const AstStmt *ast);
const Expr *check_match_statement(Checker *c, const AstStmt *ast);

/* patterns.c */

/* What the patterns of one match have in common. */
typedef struct {
    bool is_by_reference, is_mutable;
    bool binds, binds_move_type, is_faulty;
} PatternContext;

/* Declares the bindings too. */
const Pattern *check_pattern(Checker *c, const AstPattern *ast, const Type *type, PatternContext *context);

/* coverage.c */

/* Reports a value that no arm matches, and each arm that no value reaches. */
void check_coverage(Checker *c, const Expr *match, Span scrutinee);

/* statements.c */

void begin_body(Checker *c, Body *body, Declaration *declaration, Function *function);
const Local *declare_local(Checker *c, LocalKind kind, AstName name, const Type *type);
/* Declares it, with no value, before the statement that is being checked. */
const Local *declare_hidden_local(Checker *c, AstName name, const Type *type);
/* Checks the body of the current function or closure. */
void check_code(Checker *c, AstBranch code);
/* Ends the locals declared since `c->body->scope.count` was `mark`. */
void leave_scope(Checker *c, uint32_t mark);
/* Never-typed if it does not complete. */
const Expr *check_block(Checker *c, const AstBlock *ast);
