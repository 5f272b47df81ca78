/* The typed tree of a function's body. Nothing in it is implicit: each borrow, reborrow, read, lending and
 * wrapping is a node, and each operand has exactly the type that its user needs.
 *
 * An expression is a place or a value. A place stands only where a comment here says "place"; every other
 * operand is a value. Operands are evaluated in the order listed. A span starts at an opening parenthesis of
 * the first operand, so its start is the position of the node's panic, except as noted for an index. */
#pragma once

#include "frontend/types/declarations.h"

typedef struct Stmt Stmt;
typedef struct Pattern Pattern;

typedef LIST(const Expr *) Exprs;

typedef enum {
    /* Places. */
    EXPR_LOCAL,       /* `local` */
    EXPR_TEMPORARY,   /* holds the value `operand`, and ends as temporaries do */
    EXPR_ENVIRONMENT, /* `environment`: assigns the value to the local, and then is that local. A STMT_LET
                         with no value has declared it, in the enclosing block */
    EXPR_CONSTANT,    /* the array `constant`, in static read-only memory */
    EXPR_FIELD,       /* `field`, of a struct place */
    EXPR_REFERENT,    /* what the reference in the place `operand` refers to */
    EXPR_CONTENTS,    /* what the box in the place `operand` holds */
    EXPR_INDEX,       /* `index`, of an array, slice, view, vector or string place; panics at `inside` */

    /* Uses of a place. A `borrow mut` or `SliceMut` is moved only by `move`: else it is reborrowed, as a
     * BORROW of its REFERENT or as a VIEW. */
    EXPR_COPY,     /* of the place `operand`, which has a Copy type */
    EXPR_MOVE,     /* of the place `operand` */
    EXPR_BORROW,   /* of the place `operand`; the node's type says whether mutably */
    EXPR_VIEW,     /* all of the slice, vector or string place `operand`, unchecked, as the node's type */
    EXPR_SLICE,    /* `slice`, of what INDEX takes, checked; the node's type says whether mutably */
    EXPR_LENGTH,   /* of the slice, view, vector or string place `operand`; an array's is a literal */
    EXPR_CAPACITY, /* of the vector or string place `operand` */
    EXPR_IS_NULL,  /* whether the optional place `operand` is `null`; borrows it */

    EXPR_INTEGER, /* `integer`, also as a bool */
    EXPR_FLOAT,   /* `real`, which the type holds exactly */
    EXPR_STRING,  /* `string` */

    EXPR_NEGATE, /* `operand` */
    EXPR_NOT,    /* `operand` */
    EXPR_BINARY, /* `binary` */
    EXPR_WIDEN,  /* `operand as T`: an integer, bool or float in another type that holds it */
    EXPR_ABSURD, /* the never-typed `operand`, standing for a value of the node's type */
    EXPR_CAST, /* `operand` as the same address, with no loans: a reference to a pointer, or between pointers,
                  C function pointers and `usize` */

    EXPR_FUNCTION, /* the address of `call.function` with `call.type_arguments`. The node's type says whether
                      C is to call it, and bounds its effects */
    /* `operand`, with its loans, as a type that says less:
     * - a reference to, or a box of, a value as one of a `dyn`, or a closure's environment as a callable;
     * - a function value as a reference to a callable;
     * - a function value, or a reference or box of a `dyn` or callable, as another with the same
     * representation. */
    EXPR_ERASE,

    EXPR_STRUCT,  /* `fields`, in the order written: all but those of an imported type, which are zeroed. A
                     pinned one is the value of a BOX_CREATE, or a field of such a value */
    EXPR_VARIANT, /* `variant` */
    EXPR_ARRAY,   /* `elements` */
    EXPR_REPEAT,  /* an array of copies of `operand` */
    EXPR_CALL,    /* `call` */
    EXPR_UNWRAP,  /* `operand!`; void for a `Result<void, E>` */
    EXPR_TRY,     /* `operand?`; likewise */

    /* As statements these are void, and so are their branches. A branch of any other type than the node's
     * is never-typed. */
    EXPR_BLOCK, /* `block`; void or never */
    EXPR_IF,    /* `conditional` */
    EXPR_MATCH, /* `match` */

    EXPR_ERROR, /* never in a program that passed the check */
} ExprKind;

/* Both operands have one type, except that a shift's amount is any integer. EQUAL and NOT_EQUAL also take
 * bools, string views, pointers and C function pointers. */
typedef enum {
    OPERATOR_ADD,
    OPERATOR_SUBTRACT,
    OPERATOR_MULTIPLY,
    OPERATOR_DIVIDE,
    OPERATOR_REMAINDER,
    OPERATOR_BIT_AND,
    OPERATOR_BIT_OR,
    OPERATOR_BIT_XOR,
    OPERATOR_SHIFT_LEFT,
    OPERATOR_SHIFT_RIGHT,
    OPERATOR_EQUAL,
    OPERATOR_NOT_EQUAL,
    OPERATOR_LESS,
    OPERATOR_LESS_EQUAL,
    OPERATOR_GREATER,
    OPERATOR_GREATER_EQUAL,
    OPERATOR_AND, /* these two short-circuit */
    OPERATOR_OR,
} Operator;

typedef struct {
    uint32_t field;
    const Expr *value;
} FieldValue;

/* What the bindings of a match are. */
typedef enum {
    MATCH_COPY,       /* copies; the scrutinee is not moved */
    MATCH_CONSUME,    /* moved out of the scrutinee, which is moved at the start */
    MATCH_BORROW,     /* shared references into the scrutinee, which is a REFERENT */
    MATCH_BORROW_MUT, /* mutable ones */
} MatchMode;

typedef struct {
    const Pattern *pattern;
    const Expr *body;
} Arm;

struct Expr {
    ExprKind kind;
    const Type *type;
    Span span;
    union {
        const Expr *operand;
        const Local *local;
        const Constant *constant;
        Wide integer;
        double real;
        struct {
            const Local *local;
            const Expr *value;
        } environment;
        struct {
            const char *bytes;
            uint32_t size;
        } string;
        struct {
            const Expr *base;
            uint32_t index;
        } field;
        struct {
            const Expr *base, *index;
            Span inside; /* all that the brackets hold, parentheses too */
        } index;
        struct {
            const Expr *base, *low, *high; /* a bound that is left out is null */
        } slice;
        struct {
            Operator op;
            const Expr *left, *right;
        } binary;
        LIST(FieldValue) fields;
        struct {
            uint32_t index;
            Exprs payloads;
        } variant;
        Exprs elements;
        struct {
            const Function *function;
            TypeList type_arguments; /* one for each of its type parameters */
            Exprs arguments;         /* the receiver first */
            bool is_two_phase; /* the receiver is a mutable BORROW or VIEW. Its place is evaluated first,
                                  and borrowed after the other arguments */
        } call;
        struct {
            LIST(const Stmt *) statements;
            Span end; /* the closing brace */
        } block;
        struct {
            const Expr *condition, *then, *otherwise; /* a statement may have no `otherwise` */
        } conditional;
        struct {
            MatchMode mode;
            const Expr *scrutinee; /* a place: an enum, an integer or a bool */
            LIST(Arm) arms;        /* they cover every value */
        } match;
    };
};

typedef enum {
    PATTERN_ANY,
    PATTERN_BINDING, /* `local`; only as a payload */
    PATTERN_INTEGER, /* `integer`, also as a bool */
    PATTERN_VARIANT, /* `variant` */
} PatternKind;

struct Pattern {
    PatternKind kind;
    const Type *type; /* of what it tests */
    Span span;
    union {
        const Local *local;
        Wide integer;
        struct {
            uint32_t index;
            LIST(const Pattern *) payloads; /* one for each; or none, if no list is written */
        } variant;
    };
};

typedef enum {
    STMT_EXPRESSION, /* `expr`, whose value is discarded; blocks, `if` and `match` too */
    STMT_LET,        /* `let` */
    STMT_ASSIGN,     /* `assign` */
    STMT_COMPOUND,   /* `assign`, as `target op= value`; panics at the statement's span */
    STMT_WHILE,      /* `loop` */
    STMT_LOOP,       /* `loop`, with no condition */
    STMT_FOR_RANGE,  /* `range` */
    STMT_FOR_EACH,   /* `each` */
    STMT_BREAK,
    STMT_CONTINUE,
    STMT_RETURN, /* `expr`, or null */
    STMT_DEFER,  /* `deferred` */
} StmtKind;

struct Stmt {
    StmtKind kind;
    Span span;
    union {
        const Expr *expr;
        const Stmt *deferred;
        struct {
            const Local *local;
            const Expr *value; /* or null */
        } let;
        struct {
            Operator op;
            const Expr *target; /* a place */
            const Expr *value;
        } assign;
        struct {
            const Expr *condition, *body;
        } loop;
        struct {
            const Local *variable;
            const Expr *low, *high, *body;
        } range;
        struct {
            const Local *variable;
            bool by_reference;    /* the variable is a `borrow` of the element, not a copy */
            const Expr *sequence; /* a place. An array is not borrowed; a slice or a vector is, for the whole
                                     loop */
            const Expr *body;
        } each;
    };
};

static inline bool expr_is_place(const Expr *expr)
{
    return expr->kind <= EXPR_INDEX;
}
