/* What each MIR instruction means. The operands are a, b and c, in order. */
#pragma once

typedef enum {
    OP_IS_PURE,   /* may be dropped when nothing uses it, unless it has a site */
    OP_IS_EFFECT, /* stays */
    OP_IS_END,    /* ends its block */
} OpClass;

enum { OP_VARIADIC = -1 };

/* clang-format off */
#define MIR_OPS(X) /* name, text, operands, class */ \
    X(CONST,   "const",   0, PURE) /* `integer`, as an integer or bool */ \
    X(FLOAT,   "float",   0, PURE) /* `real`, which the type holds exactly */ \
    X(STATIC,  "static",  0, PURE) /* a pointer to the first element of `data` */ \
    X(SLOT,    "slot",    0, PURE) /* a pointer to storage that lasts for the call; in the first block */ \
    X(PHI,     "phi",    -1, PURE) /* the operand that matches the predecessor just left */ \
    X(FORWARD, "forward", 1, PURE) /* a; compaction removes it */ \
    X(MARK,    "mark",   -1, PURE) /* nothing: it carries a site about its operands, `index` or `field` */ \
    \
    /* A call may pass, and a return may give, ghosts: integers, such as `this.items.length`, that the other \
     * side can read from memory or from an aggregate anyway. They cost nothing at run time, and let lemmas \
     * speak of those integers. */ \
    X(PARAM,  "param",   0, EFFECT) /* the call's operand `index`; in the first block */ \
    X(INPUT,  "input",   1, PURE)   /* a, which equals the call's ghost operand `index`; in the first block */ \
    X(CALL,   "call",   -1, EFFECT) /* `callee`(arguments, then ghosts) */ \
    X(OUTPUT, "output",  2, PURE)   /* a, which equals ghost operand `index` of the return that ended call b */ \
    X(RUNTIME, "runtime", -1, EFFECT) /* `runtime`(operands) */ \
    \
    /* Calls through addresses, and calls of C. They have no ghosts. A `code` does not record its signature: \
     * that is the types of the call's arguments and result. */ \
    X(FUNCTION, "function", 0, PURE) /* the code of `callee`, which has unknown callers */ \
    X(TABLE,    "table",   -1, PURE) /* a pointer to the first of a static, constant row of codes: the \
                                        operands, each of which is a `function` instruction */ \
    X(SYMBOL,   "symbol",   0, PURE) /* the code of the C function `symbol` */ \
    X(CALL_INDIRECT,    "call-indirect",    -1, EFFECT) /* the Nova code a, with the other operands */ \
    X(FOREIGN,          "foreign",          -1, EFFECT) /* the C function `symbol`(operands) */ \
    X(FOREIGN_INDIRECT, "foreign-indirect", -1, EFFECT) /* the C code a, with the other operands */ \
    X(CAST, "cast", 1, PURE) /* the pointer, box or code a as a pointer to, or a box of, void; or the reverse, \
                                only ever to the type that it had. For closures and `dyn` */ \
    \
    /* With a site these panic unless the exact result fits the type, the divisor is not 0, and the amount \
     * is below the width and not negative. Without one, that is known. */ \
    X(ADD, "add", 2, PURE) \
    X(SUB, "sub", 2, PURE) /* negation is 0 - b */ \
    X(MUL, "mul", 2, PURE) \
    X(DIV, "div", 2, PURE) /* toward zero */ \
    X(REM, "rem", 2, PURE) /* with the sign of a; MIN % -1 is 0, with or without a site */ \
    X(SHL, "shl", 2, PURE) /* a is unsigned, b is any integer; bits shifted out are lost */ \
    X(SHR, "shr", 2, PURE) \
    \
    X(WRAP_ADD, "wrap-add", 2, PURE) /* modulo 2^bits */ \
    X(WRAP_SUB, "wrap-sub", 2, PURE) \
    X(WRAP_MUL, "wrap-mul", 2, PURE) \
    X(ADD_OVERFLOWS, "add-overflows", 2, PURE) /* whether the exact result misses the operands' type */ \
    X(SUB_OVERFLOWS, "sub-overflows", 2, PURE) \
    X(MUL_OVERFLOWS, "mul-overflows", 2, PURE) \
    X(AND, "and", 2, PURE) /* of unsigned integers or of bools */ \
    X(OR,  "or",  2, PURE) \
    X(XOR, "xor", 2, PURE) \
    X(NOT, "not", 1, PURE) /* of a bool */ \
    X(MIN, "min", 2, PURE) \
    X(MAX, "max", 2, PURE) \
    X(EQ,  "eq",  2, PURE) /* of integers or of bools */ \
    X(NE,  "ne",  2, PURE) \
    X(LT,  "lt",  2, PURE) \
    X(LE,  "le",  2, PURE) \
    X(SELECT,   "select",   3, PURE) /* b if a, else c */ \
    X(CONVERT,  "convert",  1, PURE) /* the integer or bool a, in an integer type that is known to hold it */ \
    X(TRUNCATE, "truncate", 1, PURE) /* the integer a modulo 2^bits */ \
    \
    X(FADD, "fadd", 2, PURE) \
    X(FSUB, "fsub", 2, PURE) \
    X(FMUL, "fmul", 2, PURE) \
    X(FDIV, "fdiv", 2, PURE) \
    X(FMIN, "fmin", 2, PURE) /* NaN if either is; -0 is below 0 */ \
    X(FMAX, "fmax", 2, PURE) \
    X(FNEG,   "fneg",   1, PURE) \
    X(FABS,   "fabs",   1, PURE) \
    X(FSQRT,  "fsqrt",  1, PURE) \
    X(FFLOOR, "ffloor", 1, PURE) \
    X(FCEIL,  "fceil",  1, PURE) \
    X(FEQ, "feq", 2, PURE) \
    X(FLT, "flt", 2, PURE) \
    X(FLE, "fle", 2, PURE) \
    X(TO_FLOAT, "to-float", 1, PURE) /* the float nearest to the integer or float a */ \
    X(TO_INT,   "to-int",   1, PURE) /* the float a toward zero, which is known to fit */ \
    X(BITS,     "bits",     1, PURE) /* a float's bits as an unsigned integer, or the reverse */ \
    \
    /* Checks. Each has a site. */ \
    X(BOUNDS,      "bounds",      2, EFFECT) /* panics unless a < b */ \
    X(RANGE,       "range",       3, EFFECT) /* panics unless a <= b <= c */ \
    X(SAME_LENGTH, "same-length", 2, EFFECT) /* panics unless a == b */ \
    X(BOUNDARY,    "boundary",    4, EFFECT) /* panics unless, in the b bytes at a, the offsets c and d each \
                                                start a character or equal b */ \
    \
    X(AGGREGATE, "aggregate", -1, PURE) /* a struct, slice, vector or array from all its parts */ \
    X(REPEAT,    "repeat",     1, PURE) /* an array of copies of a */ \
    X(VARIANT,   "variant",   -1, PURE) /* an enum's `variant` from its fields */ \
    X(FROM_TAG,  "from-tag",   1, PURE) /* variant a, known to exist, of an enum that has no fields */ \
    X(EXTRACT,   "extract",    1, PURE) /* the `field` of a struct, slice or vector */ \
    X(TAG,       "tag",        1, PURE) /* which variant a is */ \
    X(PAYLOAD,   "payload",    1, PURE) /* the `field` of a, which is known to be `variant` */ \
    \
    X(FIELD,      "field",      1, PURE) /* a pointer to the `field` of what a points to */ \
    X(PAYLOAD_AT, "payload-at", 1, PURE) /* the same in an enum's `variant` */ \
    X(FIRST,      "first",      1, PURE) /* a pointer to the first element of the array that a points to */ \
    X(ELEMENT,    "element",    2, PURE) /* a, advanced by b elements */ \
    X(LOAD,       "load",       1, PURE) \
    X(LOAD_TAG,   "load-tag",   1, PURE) \
    X(STORE,      "store",      2, EFFECT) /* b at a; may have a construction site */ \
    X(STORE_TAG,  "store-tag",  1, EFFECT) /* makes the enum at a `variant`, whose fields are stored apart */ \
    X(COPY,       "copy",       3, EFFECT) /* c elements from b to a; the two may overlap */ \
    X(FILL,       "fill",       3, EFFECT) /* b in each of the c elements at a */ \
    X(EQUAL_BYTES, "equal-bytes", 3, PURE) /* whether the c bytes at a and at b are the same */ \
    \
    /* Raw pointers. To read or write through one is `from-raw`, then a load or a store. Their arithmetic and \
     * comparisons are those of u64. */ \
    X(EXPOSE,   "expose",   1, EFFECT) /* the pointer or box a as a raw pointer, through which the whole of its \
                                          object can be reached from now on. A box passes on its ownership */ \
    X(FROM_RAW, "from-raw", 1, PURE)   /* the raw a as a pointer or an owning box, of any type. It may be null \
                                          if nothing is reached through it, as in an empty slice */ \
    X(ADDRESS,  "address",  1, PURE)   /* the bits of a, between any two of raw, code and u64 */ \
    X(VOLATILE_LOAD,  "volatile-load",  1, EFFECT) /* exactly one access at the raw a */ \
    X(VOLATILE_STORE, "volatile-store", 2, EFFECT) /* the same, of b */ \
    \
    /* Sequentially consistent, on the unsigned integer at the raw a. All but the store give its old value. */ \
    X(ATOMIC_LOAD,  "atomic-load",  1, EFFECT) \
    X(ATOMIC_STORE, "atomic-store", 2, EFFECT) \
    X(ATOMIC_SWAP,  "atomic-swap",  2, EFFECT) \
    X(ATOMIC_ADD,   "atomic-add",   2, EFFECT) /* wraps */ \
    X(ATOMIC_COMPARE_EXCHANGE, "atomic-compare-exchange", 3, EFFECT) /* stores c if it finds b */ \
    \
    /* For types whose layout only C knows. */ \
    X(SIZE_OF,  "size-of",  0, PURE)   /* of `measured`, as a u64 */ \
    X(ALIGN_OF, "align-of", 0, PURE) \
    X(ZERO,     "zero",     1, EFFECT) /* clears each byte of what a points to */ \
    \
    /* These, and those of vectors and arenas, use the runtime's heap: see `is_failing`. A box of any other \
     * allocator is made by `from-raw`, and is given back by `expose`. */ \
    X(BOX_NEW,  "box-new",  0, EFFECT) /* an unfilled box, or null when memory is out; has an allocation site */ \
    X(IS_NULL,  "is-null",  1, PURE)   /* whether box-new or arena-allocate failed */ \
    X(CONTENTS, "contents", 1, PURE)   /* a pointer into the box a, used only while a is alive */ \
    X(BOX_FREE, "box-free", 1, EFFECT) /* the block alone: the contents are gone already */ \
    \
    X(DANGLING, "dangling", 0, PURE)   /* the data pointer of a vector with no capacity */ \
    X(RESERVE,  "reserve",  3, EFFECT) /* makes room for c more in the vector at a, whose length is b, and \
                                          says whether it could. Changes only data and capacity; afterwards \
                                          b + c is a length. Has a growth site */ \
    X(BUFFER_FREE, "buffer-free", 2, EFFECT) /* the buffer a of capacity b, which may be 0 */ \
    \
    X(ARENA_CREATE,   "arena-create",   1, PURE)   /* an empty arena with chunks of a bytes */ \
    X(ARENA_ALLOCATE, "arena-allocate", 2, EFFECT) /* a pointer to b elements from the arena at a, or null. On \
                                                      success b is a length */ \
    X(ARENA_RESET,    "arena-reset",    1, EFFECT) /* frees the chunks of the arena at a, which stays usable */ \
    \
    X(JUMP,        "jump",        0, END) \
    X(BRANCH,      "branch",      1, END) /* to the first successor if a, else the second */ \
    X(RETURN,      "return",     -1, END) /* the result unless it is void, then ghosts */ \
    X(PANIC,       "panic",      -1, END) /* for `reason`; a message is a pointer and a length */ \
    X(EXIT,        "exit",        1, END) /* flushes output, and ends the process with status a */ \
    X(UNREACHABLE, "unreachable", 0, END)

#define MIR_RUNTIME_CALLS(X) /* name, text, operands */ \
    X(WRITE_BYTES,     "write_bytes",     2) /* pointer and length, to standard output */ \
    X(WRITE_SIGNED,    "write_signed",    1) /* an i64 */ \
    X(WRITE_UNSIGNED,  "write_unsigned",  1) /* a u64 */ \
    X(WRITE_F32,       "write_f32",       1) \
    X(WRITE_F64,       "write_f64",       1) \
    X(WRITE_ERROR,     "write_error",     2) /* flushes, then as write_bytes, to standard error */ \
    X(FLUSH,           "flush",           0) \
    X(FORMAT_SIGNED,   "format_signed",   2) /* b as text in the MIR_NUMBER_ROOM bytes at a; gives its length */ \
    X(FORMAT_UNSIGNED, "format_unsigned", 2) \
    X(FORMAT_F32,      "format_f32",      2) \
    X(FORMAT_F64,      "format_f64",      2) \
    X(IS_UTF8,         "is_utf8",         2) /* pointer and length; gives a bool */ \
    X(FAIL_AFTER,      "fail_after",      1) /* sets FailingAllocator's countdown; the largest u64 stops it */ \
    /* Raw blocks. The first two are one attempt each, and give a raw that is null if it fails. */ \
    X(RAW_ALLOCATE,    "raw_allocate",    3) /* size, alignment, whether through FailingAllocator */ \
    X(RAW_RESIZE,      "raw_resize",      5) /* block, size, new size, alignment, the same bool */ \
    X(RAW_FREE,        "raw_free",        3) /* block, size, alignment */ \
    X(NAMED,           "",               -1) /* `symbol`, which the library declares in `extern "nova"` */

#define MIR_PANICS(X) /* name, the reason in the panic line */ \
    X(OVERFLOW,    "integer overflow") \
    X(DIVIDE,      "division by zero") \
    X(SHIFT,       "shift amount out of range") \
    X(BOUNDS,      "index out of bounds") \
    X(RANGE,       "slice range out of bounds") \
    X(LENGTH,      "slice lengths differ") \
    X(BOUNDARY,    "string slice not on a character boundary") \
    X(NULL,        "unwrapped null") \
    X(ERR,         "unwrapped an Err value") \
    X(FLOAT,       "float out of range") \
    X(ENUM,        "invalid enum value from C") \
    X(ASSERT,      "assertion failed") \
    X(UNREACHABLE, "entered unreachable code") \
    X(MESSAGE,     "") /* the program's own */
/* clang-format on */

enum { MIR_NUMBER_ROOM = 32 };

#define X(name, text, operands, class) OP_##name,
typedef enum { MIR_OPS(X) } Op;
#undef X

#define X(name, text, operands) RUNTIME_##name,
typedef enum { MIR_RUNTIME_CALLS(X) } RuntimeCall;
#undef X

#define X(name, text) PANIC_##name,
typedef enum { MIR_PANICS(X) } PanicReason;
#undef X

typedef struct {
    const char *text;
    int operands;
    OpClass class;
} OpInfo;

extern const OpInfo op_infos[];      /* by Op */
extern const OpInfo runtime_infos[]; /* by RuntimeCall */
extern const char *const panic_texts[];
extern const unsigned op_count;
