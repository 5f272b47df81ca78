/* The body of a function as a control-flow graph over numbered locals. A generic function has one graph, in
 * terms of its type parameters.
 *
 * All order is spelled out: evaluation, index checks, short circuits, patterns, loops, deferred statements
 * and drops. The graph is reducible, with one header for each loop. Once its ownership is checked, every
 * drop is unconditional: a value that is moved on some paths only is guarded by an ordinary bool local. So a
 * local may be unassigned on some paths to a use, which are never taken. */
#pragma once

#include "frontend/types/tree.h"

typedef struct FlowPlace FlowPlace;
typedef struct FlowBlock FlowBlock;

typedef struct {
    uint32_t id;              /* its index in the function */
    const Local *source;      /* with its name; null for a temporary */
    const Constant *constant; /* if set, the local is this array in static memory, and is never assigned */
    const FlowPlace *place;   /* the whole local, with its type */
    bool is_late;             /* declared without a value */
    bool is_capture;          /* stands for a field of a borrowing closure's environment */
} FlowLocal;

typedef enum {
    PLACE_LOCAL,
    PLACE_FIELD,    /* `field` of a struct */
    PLACE_PAYLOAD,  /* `field` of an enum that is known to be `variant` */
    PLACE_REFERENT, /* of a reference */
    PLACE_CONTENTS, /* of a box */
    PLACE_ELEMENT,  /* `index` of an array, slice, view, vector or string; known to be in bounds */
} FlowPlaceKind;

/* Equal places of a function are the same pointer. Naming a place evaluates nothing: its references, boxes
 * and buffers are followed afresh by each statement that uses it. */
struct FlowPlace {
    FlowPlaceKind kind;
    uint32_t id;    /* dense in the function, and above its base's */
    uint32_t depth; /* steps from the root */
    const Type *type;
    const FlowLocal *root;
    const FlowPlace *base; /* null for a local */
    uint32_t variant, field;
    const FlowLocal *index; /* a `usize` that is never borrowed */
    const Wide *literal;    /* the index's value, if the source has a constant there */
};

typedef enum {
    OPERAND_COPY,    /* of `place` */
    OPERAND_MOVE,    /* of `place`; at run time, the same as a copy */
    OPERAND_INTEGER, /* `integer`, also as a bool */
    OPERAND_FLOAT,   /* `real` */
    OPERAND_STRING,  /* `string`, as a view */
    OPERAND_ZERO,    /* all bytes zero */
} FlowOperandKind;

/* What an argument borrows, when it is a reference or slice made just for the call. */
typedef struct {
    const FlowPlace *place; /* null if it is no such borrow. For a slice, all that it was cut from */
    bool ends_with_call;    /* the loan flows neither to the result nor into another argument */
} FlowLending;

typedef struct {
    FlowOperandKind kind;
    const Type *type;
    Span span; /* its text in the source; nowhere, if it has none */
    union {
        const FlowPlace *place;
        Wide integer;
        double real;
        struct {
            const char *bytes;
            uint32_t size;
        } string;
    };
} FlowOperand;

/* The operands are a and b. A value's type is that of the statement's target. */
typedef enum {
    VALUE_USE,    /* a */
    VALUE_BORROW, /* a reference to `place` */

    /* A slice or view of the array, slice, view, vector or string at `place`. */
    VALUE_VIEW,  /* all of it, with no check */
    VALUE_SLICE, /* from a to b, or to the end if there is no b. Checks the range, and for text the character
                    boundaries */

    VALUE_LENGTH,   /* of the slice, view, vector or string at `place` */
    VALUE_CAPACITY, /* of the vector or string at `place` */

    VALUE_NEGATE,    /* -a, checked for an integer */
    VALUE_NOT,       /* !a */
    VALUE_BINARY,    /* a `op` b, checked for integers. Never a short circuit */
    VALUE_INCREMENT, /* a + 1, which cannot overflow */
    VALUE_WIDEN,     /* a, in a type that holds it */
    VALUE_CAST,      /* a, as EXPR_CAST has it */
    VALUE_ERASE,     /* a, as EXPR_ERASE has it */
    VALUE_FUNCTION,  /* the address of the function that `call` names */

    VALUE_STRUCT,  /* from its fields, in the order declared. A field of an imported type has the operand ZERO
                    */
    VALUE_VARIANT, /* `variant`, from its payloads */
    VALUE_ARRAY,   /* from its elements */
    VALUE_REPEAT,  /* an array of copies of a */

    /* `call`, of a function of any kind. An intrinsic makes its own checks, and destroys
     * an argument that it fails to store. After a never-typed call, the block ends as unreachable. */
    VALUE_CALL,
} FlowValueKind;

typedef struct {
    const Function *function;
    TypeList type_arguments;
    FlowLending *lendings; /* by argument */
} FlowCall;

typedef LIST(FlowOperand) FlowOperands;

typedef struct {
    FlowValueKind kind;
    Span span; /* the whole expression: it panics at the start */
    FlowOperands operands;
    const FlowPlace *place;
    Span place_span;
    union {
        Operator op;
        uint32_t variant;
        const FlowCall *call;
        bool is_for_assignment; /* BORROW: of a library collection, to assign to an element */
    };
} FlowValue;

typedef enum {
    /* Computes all of `value`, then writes it to `place`, whose old value is gone already. The value may read
     * the place. `place` is null for a call that gives void or never. */
    FLOW_ASSIGN,

    /* Panics at `check.index_span` unless the element `place` is in bounds. */
    FLOW_CHECK_INDEX,

    FLOW_DROP,     /* destroys the value at `place`; nothing, in an instance where it needs no drop */
    FLOW_FREE_BOX, /* frees the block of the box at `place`, whose contents are gone */

    /* These do nothing at run time. */
    FLOW_END,     /* the local `place` goes out of scope. Many temporaries have no such mark */
    FLOW_INSPECT, /* the program reads `place` here, or borrows it for a moment */
} FlowStatementKind;

typedef struct {
    FlowStatementKind kind;
    Span span; /* the assignment, the indexing or the place; for a scope's drops and ends, where it closes */
    const FlowPlace *place;
    union {
        FlowValue value;
        struct {
            Span base_span, index_span;
        } check;
        bool is_overwritten; /* DROP: for an assignment, not at the end of a scope */
        bool is_borrow;      /* INSPECT */
    };
} FlowStatement;

typedef enum {
    EXIT_UNREACHABLE,
    EXIT_JUMP,   /* to the first target */
    EXIT_BRANCH, /* to the first target if the bool `condition` holds, else the second. It may be a literal */
    EXIT_TEST,   /* to the first target if the enum at `place` is `variant`, else the second */
    EXIT_RETURN, /* with the function's `result` */
    EXIT_UNWRAP_FAILED, /* panics at `span`, for the null or the Err at `place` */
} FlowExitKind;

typedef struct {
    FlowExitKind kind;
    Span span;
    FlowOperand condition;
    const FlowPlace *place;
    uint32_t variant;
    uint32_t target_count;
    FlowBlock *targets[2]; /* distinct */
} FlowExit;

struct FlowBlock {
    uint32_t id; /* its index in the function */
    LIST(FlowStatement) statements;
    FlowExit exit;
    LIST(FlowBlock *) predecessors;
};

typedef struct {
    const Function *function;
    /* The parameters come first. In a borrowing closure the captures are next: the entry copies each out of
     * the environment, which nothing else then uses. */
    LIST(FlowLocal *) locals;
    uint32_t capture_count;
    const FlowLocal *result; /* null for void */
    LIST(const FlowPlace *) places;

    /* All reachable, in reverse postorder: the entry is first and has no predecessor, and just the edges that
     * close a loop lead to a block that is no later. */
    LIST(FlowBlock *) blocks;

    /* What the graph grows with. */
    Arena *arena;
    Types *types;
    Map interned_places;
} FlowFunction;

static inline bool flow_operand_is_place(const FlowOperand *operand)
{
    return operand->kind == OPERAND_COPY || operand->kind == OPERAND_MOVE;
}
