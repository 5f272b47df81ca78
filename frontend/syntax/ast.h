/* The syntax tree: what was written, with no meaning attached. Later phases only read it.
 * A tree is complete only if its file had no syntax error. A pointer is null only where a comment says so. */
#pragma once

#include "base/source.h"

/* Interned: within one program, equal names have the same `text`. An absent name has a null `text`. */
typedef struct {
    const char *text;
    Span span;
} AstName;

/* `a.b.c` */
typedef LIST(AstName) AstPath;

/* The bytes of a string literal after its escapes, then a zero. They may hold zeros too. */
typedef struct {
    const char *bytes;
    uint32_t size;
} AstString;

#define NUMBER_SUFFIXES(X) \
    X(I8, "i8")            \
    X(I16, "i16")          \
    X(I32, "i32")          \
    X(I64, "i64")          \
    X(ISIZE, "isize")      \
    X(U8, "u8")            \
    X(U16, "u16")          \
    X(U32, "u32")          \
    X(U64, "u64")          \
    X(USIZE, "usize")      \
    X(F32, "f32")          \
    X(F64, "f64")

#define X(name, text) SUFFIX_##name,
typedef enum { SUFFIX_NONE, NUMBER_SUFFIXES(X) } NumberSuffix;
#undef X

typedef struct {
    uint64_t value; /* a sign is never part of the token */
    NumberSuffix suffix;
} AstInteger;

typedef struct {
    const char *digits; /* without `_` or suffix, so that strtod or strtof can round it once */
    NumberSuffix suffix;
} AstFloat;

#define BINARY_OPERATORS(X) /* name, text, binding strength */ \
    X(MULTIPLY, "*", 9)                                        \
    X(DIVIDE, "/", 9)                                          \
    X(REMAINDER, "%", 9)                                       \
    X(ADD, "+", 8)                                             \
    X(SUBTRACT, "-", 8)                                        \
    X(SHIFT_LEFT, "<<", 7)                                     \
    X(SHIFT_RIGHT, ">>", 7)                                    \
    X(BIT_AND, "&", 6)                                         \
    X(BIT_XOR, "^", 5)                                         \
    X(BIT_OR, "|", 4)                                          \
    X(EQUAL, "==", 3)                                          \
    X(NOT_EQUAL, "!=", 3)                                      \
    X(LESS, "<", 3)                                            \
    X(LESS_EQUAL, "<=", 3)                                     \
    X(GREATER, ">", 3)                                         \
    X(GREATER_EQUAL, ">=", 3)                                  \
    X(AND, "&&", 2)                                            \
    X(OR, "||", 1)

#define X(name, text, strength) BINARY_##name,
typedef enum { BINARY_OPERATORS(X) } BinaryOperator;
#undef X

const char *binary_operator_text(BinaryOperator op);

typedef enum { UNARY_NEGATE, UNARY_NOT, UNARY_MOVE, UNARY_BORROW, UNARY_BORROW_MUT } UnaryOperator;

typedef struct AstType AstType;
typedef struct AstExpr AstExpr;
typedef struct AstStmt AstStmt;
typedef struct AstPattern AstPattern;
typedef struct AstItem AstItem;

typedef LIST(AstType *) AstTypes;
typedef LIST(AstExpr *) AstExprs;
typedef LIST(AstItem *) AstItems;

typedef struct {
    Span span; /* from `{` to `}` */
    LIST(AstStmt *) statements;
} AstBlock;

/* Attributes */

typedef struct {
    enum { AST_ATTRIBUTE_NAME, AST_ATTRIBUTE_STRING, AST_ATTRIBUTE_INTEGER } kind;
    Span span;
    union {
        AstName name;
        AstString string;
        AstInteger integer;
    };
} AstAttributeArgument;

/* `@name(arguments)` */
typedef struct {
    Span span;
    AstName name;
    LIST(AstAttributeArgument) arguments;
} AstAttribute;

typedef LIST(AstAttribute) AstAttributes;

/* The string after `extern`. Its span is nowhere if there is no `extern`. */
typedef struct {
    AstString name;
    Span span;
} AstAbi;

/* Types. Parentheses leave no node, and only widen the span of what they hold. */

typedef enum {
    AST_TYPE_NAMED,    /* named: `a.B<T>`, and so `i32`, `void` and a region's name */
    AST_TYPE_STATIC,   /* the region `static` */
    AST_TYPE_OPTIONAL, /* optional: `T?` */
    AST_TYPE_ARRAY,    /* array: `[T; N]` */
    AST_TYPE_BORROW,   /* reference: `borrow mut(a, this) T` */
    AST_TYPE_POINTER,  /* reference, with no sources: `*mut T` */
    AST_TYPE_FUNCTION, /* function: `@pure fn(T) -> U`, `extern "C" fn(T)` */
    AST_TYPE_DYN,      /* dyn: `dyn Shape + Send`, `dyn mut fn(T)` */
} AstTypeKind;

struct AstType {
    AstTypeKind kind;
    Span span;
    union {
        struct {
            AstPath path;
            AstTypes arguments;
        } named;
        AstType *optional;
        struct {
            AstType *element;
            AstExpr *length;
        } array;
        struct {
            bool is_mutable;
            LIST(AstName) sources; /* `this` and `static` appear as names */
            AstType *target;
        } reference;
        struct {
            AstAttributes attributes;
            AstAbi abi;
            AstTypes parameters;
            AstType *result; /* null without `->` */
        } function;
        struct {
            bool is_mutable, is_send;
            AstType *target; /* named, or a function */
        } dyn;
    };
};

/* Patterns */

typedef enum {
    AST_PATTERN_WILDCARD,
    AST_PATTERN_NULL,
    AST_PATTERN_LITERAL, /* literal: a bool, a character, an integer, or the negation of an integer */
    AST_PATTERN_BINDING, /* binding: only as a payload */
    AST_PATTERN_VARIANT, /* variant: `E.V`, `E.V(p)`, `Some(p)`, `Ok` */
} AstPatternKind;

struct AstPattern {
    AstPatternKind kind;
    Span span;
    union {
        AstExpr *literal;
        struct {
            AstName name;
            bool is_mutable;
        } binding;
        struct {
            AstPath path;
            bool has_payloads; /* parentheses follow, though they may be empty */
            LIST(AstPattern *) payloads;
        } variant;
    };
};

/* Expressions */

/* Exactly one of the two is not null. */
typedef struct {
    AstBlock *block;
    AstExpr *value;
} AstBranch;

typedef struct {
    AstPattern *pattern;
    AstBranch body; /* always a block in a `match` statement */
} AstArm;

typedef struct {
    AstExpr *scrutinee;
    LIST(AstArm) arms;
} AstMatch;

typedef struct {
    Span span; /* with the `mut` */
    bool is_mutable;
    AstExpr *value;
} AstArgument;

typedef struct {
    AstName name;
    AstExpr *value;
} AstFieldValue;

typedef struct {
    AstName name;
    AstType *type; /* null only in a closure */
} AstParameter;

typedef LIST(AstParameter) AstParameters;

typedef enum {
    AST_EXPR_INTEGER,   /* integer */
    AST_EXPR_FLOAT,     /* floating */
    AST_EXPR_STRING,    /* string */
    AST_EXPR_CHARACTER, /* character */
    AST_EXPR_BOOL,      /* boolean */
    AST_EXPR_NULL,
    AST_EXPR_THIS,
    AST_EXPR_NAME,    /* name: `x`, `f<T>` */
    AST_EXPR_PAREN,   /* operand: `(e)` */
    AST_EXPR_UNARY,   /* unary */
    AST_EXPR_BINARY,  /* binary */
    AST_EXPR_CAST,    /* cast: `e as T` */
    AST_EXPR_CALL,    /* call; a method call is the call of a member */
    AST_EXPR_MEMBER,  /* member: `e.name<T>` */
    AST_EXPR_INDEX,   /* index: `e[i]` */
    AST_EXPR_SLICE,   /* slice: `e[low..high]` */
    AST_EXPR_TRY,     /* operand: `e?` */
    AST_EXPR_UNWRAP,  /* operand: `e!` */
    AST_EXPR_STRUCT,  /* structure: `a.B<T> { f: e }` */
    AST_EXPR_ARRAY,   /* elements: `[a, b]`, at least one */
    AST_EXPR_REPEAT,  /* repeat: `[e; N]` */
    AST_EXPR_UNSAFE,  /* operand: `unsafe { e }` */
    AST_EXPR_IF,      /* conditional */
    AST_EXPR_MATCH,   /* match */
    AST_EXPR_CLOSURE, /* closure: `move (a, b: T) => e` */
} AstExprKind;

struct AstExpr {
    AstExprKind kind;
    Span span;
    union {
        AstInteger integer;
        AstFloat floating;
        AstString string;
        uint32_t character; /* a Unicode scalar value */
        bool boolean;
        AstExpr *operand;
        AstExprs elements;
        AstMatch match;
        struct {
            AstName name;
            AstTypes type_arguments;
        } name;
        struct {
            UnaryOperator op;
            AstExpr *operand;
        } unary;
        struct {
            BinaryOperator op;
            AstExpr *left, *right;
        } binary;
        struct {
            AstExpr *operand;
            AstType *type;
        } cast;
        struct {
            AstExpr *callee;
            LIST(AstArgument) arguments;
        } call;
        struct {
            AstExpr *base;
            AstName name;
            AstTypes type_arguments;
        } member;
        struct {
            AstExpr *base, *index;
        } index;
        struct {
            AstExpr *base;
            AstExpr *low, *high; /* either may be null */
        } slice;
        struct {
            AstType *type; /* named */
            LIST(AstFieldValue) fields;
        } structure;
        struct {
            AstExpr *value, *length;
        } repeat;
        struct {
            AstExpr *condition;
            AstBranch then, otherwise;
        } conditional;
        struct {
            bool is_move;
            AstParameters parameters;
            AstBranch body;
        } closure;
    };
};

/* Statements */

typedef enum { AST_LOCAL_LET, AST_LOCAL_VAR, AST_LOCAL_USING } AstLocalKind;

typedef enum {
    AST_STMT_BLOCK,    /* block */
    AST_STMT_UNSAFE,   /* block */
    AST_STMT_LOOP,     /* block */
    AST_STMT_DEFER,    /* deferred */
    AST_STMT_LOCAL,    /* local */
    AST_STMT_IF,       /* conditional */
    AST_STMT_WHILE,    /* while_loop */
    AST_STMT_FOR,      /* for_loop */
    AST_STMT_MATCH,    /* match */
    AST_STMT_RETURN,   /* value, which may be null */
    AST_STMT_EXPR,     /* value */
    AST_STMT_ASSIGN,   /* assign: `target = value` */
    AST_STMT_COMPOUND, /* assign: `target op= value` */
    AST_STMT_BREAK,
    AST_STMT_CONTINUE,
} AstStmtKind;

struct AstStmt {
    AstStmtKind kind;
    Span span;
    union {
        AstBlock *block;
        AstStmt *deferred;
        AstExpr *value;
        AstMatch match;
        struct {
            AstLocalKind kind;
            AstName name;
            AstType *type;  /* may be null */
            AstExpr *value; /* may be null, except after `using` */
        } local;
        struct {
            AstExpr *condition;
            AstBlock *then;
            AstStmt *otherwise; /* null, a block or another `if` */
        } conditional;
        struct {
            AstExpr *condition;
            AstBlock *body;
        } while_loop;
        struct {
            AstName variable;
            AstExpr *source; /* the sequence, or the low bound */
            AstExpr *high;   /* null for a sequence */
            AstBlock *body;
        } for_loop;
        struct {
            BinaryOperator op; /* only of a compound assignment */
            AstExpr *target;   /* a name, `this`, a member or an index */
            AstExpr *value;
        } assign;
    };
};

/* Declarations */

typedef enum { AST_INTERNAL, AST_PUBLIC, AST_PRIVATE } AstVisibility;

/* What stands before a declaration. */
typedef struct {
    LIST(const char *) doc_lines; /* each without `///` and leading spaces */
    AstAttributes attributes;
    AstVisibility visibility;
} AstModifiers;

/* `region r`, or `T: A + B`. Regions come first. */
typedef struct {
    AstName name;
    bool is_region;
    AstTypes bounds;
} AstGeneric;

typedef enum {
    AST_RECEIVER_NONE,
    AST_RECEIVER_VALUE,
    AST_RECEIVER_BORROW,
    AST_RECEIVER_BORROW_MUT
} AstReceiver;

typedef struct {
    Span head; /* from `unsafe` or `fn` to the end of the signature */
    bool is_unsafe;
    AstReceiver receiver;
    Span receiver_span;
    AstParameters parameters;
    AstType *result; /* null without `->` */
    AstBranch body;  /* a block, or the `e` of `=> e;`. Both are null where `;` stands for the body */
} AstFunction;

typedef struct {
    AstModifiers modifiers;
    AstName name;
    AstType *type;
} AstField;

typedef struct {
    Span keyword;
    AstBlock *body;
} AstDrop;

typedef struct {
    bool is_opaque; /* `struct Name;` in an extern block */
    LIST(AstField) fields;
    AstItems functions;
    LIST(AstDrop) drops; /* more than one is an error for a later phase */
} AstStruct;

typedef struct {
    AstModifiers modifiers; /* only documentation */
    AstName name;
    AstTypes payloads;
} AstVariant;

typedef enum {
    AST_ITEM_FUNCTION,  /* function */
    AST_ITEM_CONSTANT,  /* constant */
    AST_ITEM_STRUCT,    /* structure */
    AST_ITEM_ENUM,      /* variants */
    AST_ITEM_INTERFACE, /* methods: functions with no body */
    AST_ITEM_IMPL,      /* impl; it has no name */
    AST_ITEM_EXTERN,    /* foreign; it has no name */
} AstItemKind;

struct AstItem {
    AstItemKind kind;
    Span span; /* from the keyword, after the modifiers */
    AstModifiers modifiers;
    AstName name;
    LIST(AstGeneric) generics;
    union {
        AstFunction function;
        AstStruct structure;
        LIST(AstVariant) variants;
        AstItems methods;
        struct {
            AstType *type;
            AstExpr *value;
        } constant;
        struct {
            AstType *interface, *target;
            AstItems functions;
        } impl;
        struct {
            AstAbi abi;
            AstItems items; /* functions and structs */
        } foreign;
    };
};

/* `import package;` or `import package.item;` */
typedef struct {
    Span span;
    AstName package, item;
} AstImport;

typedef struct {
    const SourceFile *source;
    LIST(AstImport) imports;
    AstItems items;
} AstFile;
