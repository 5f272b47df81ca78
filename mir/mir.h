/* The whole program in SSA form, monomorphised, with every check, drop and allocation explicit.
 *
 * A function is *compact* once `mir_compact` has run. Then its blocks are all reachable and numbered in
 * reverse postorder from 1, its values are numbered in the order of their blocks, and each successor of a
 * branch has that one predecessor. Passes, the checker and the backend receive only compact functions. */
#pragma once

#include "mir/ops.h"
#include "mir/site.h"
#include "mir/type.h"

/* Ids index the arrays below. 0 is none, and item 0 of each array is unused. */
typedef struct {
    uint32_t n;
} ValueId;

typedef struct {
    uint32_t n;
} BlockId;

typedef struct {
    uint32_t n;
} FunctionId;

typedef LIST(ValueId) Values;
typedef LIST(BlockId) Blocks;

/* Text or a constant array, which nothing writes. */
typedef struct {
    uint32_t number; /* its place in the program's list */
    const MirType *element;
    uint64_t count;
    const void *bytes; /* little-endian */
} MirStatic;

/* How a select is printed. All but the first keep a C compiler from making a branch of it. */
typedef enum {
    CHOOSE_FREELY,
    CHOOSE_BY_MASK, /* which vectorises */
    CHOOSE_BY_MOVE, /* which is faster on single values. Only for what fits a register, and is no float */
} Choosing;

/* An instruction is also the value that it computes. */
typedef struct {
    Op op;
    BlockId block;
    const MirType *type; /* void, if it computes nothing */
    Values operands;
    const Site *site; /* null unless a pass decides about it */
    const char *name; /* the source's, such as `low` or `this.items.length`; or null */
    Span span;        /* where it is written; the position of its panic */

    /* Of a box-new, a dangling, a reserve or an arena-create: each attempt meets FailingAllocator's
     * countdown, so it must be made, and in its order. */
    bool is_failing;

    /* Of a branch, a `function` or a `table` that a late edit is to act on. Only the backend sets it. */
    bool is_reshaped;
    union {
        Wide integer;
        double real;
        const MirStatic *data;
        uint32_t index;
        FunctionId callee;
        const MirType *measured;
        struct {
            RuntimeCall runtime;
            const char *symbol;
        };
        PanicReason reason;
        bool reallocates;  /* of a reserve; only the backend sets it */
        Choosing choosing; /* of a select; the same */
        struct {
            uint32_t variant, field;
        };
    };
} Inst;

typedef struct {
    Values insts; /* phis first, and last the one that ends it */
    Blocks predecessors;
    Blocks successors;
} Block;

/* How a parameter reaches what it points to. */
typedef enum {
    ACCESS_OWNED,
    ACCESS_SHARED,
    ACCESS_EXCLUSIVE,
    ACCESS_READ_ONLY, /* shared, and verified: nothing writes the target. Only the backend sets it */
    ACCESS_NO_ALIAS,  /* exclusive, and verified: nothing else reaches the target. The same */
} Access;

typedef struct {
    const char *name;
    const MirType *type; /* never a slice, which passes as a pointer and a length */
    Access access;
} MirParam;

typedef struct {
    Arena *arena; /* in which its lists grow */
    FunctionId id;
    const char *name; /* of the instance, such as `Stack<u8>.push`; no two are alike */
    Span span;        /* nowhere, for generated code */
    LIST(MirParam) params;
    const MirType *result;
    uint32_t ghost_inputs, ghost_outputs; /* how many each call passes, and each return gives */
    bool has_unknown_callers;             /* it can be entered other than by `call`, and has no ghosts */
    const char *symbol;                   /* its name in C, if it is exported; it then has unknown callers */
    bool has_wide_clone;                  /* only the backend sets it */
    bool has_placed_memory; /* its frame holds a box, a buffer or a region; only the backend sets it */
    bool is_cold;           /* it is seldom called, and keeps its frame to itself; only the backend sets it */

    LIST(Inst) insts;   /* by ValueId */
    LIST(Block) blocks; /* by BlockId; the first has no predecessors */
} MirFunction;

/* An exported constant: a read-only C object that holds the data. */
typedef struct {
    const char *symbol;
    const MirStatic *data;
} MirExport;

/* What the program shares with C, beside its functions. */
typedef struct {
    LIST(const char *) headers; /* that define its imported structs */
    LIST(MirExport) constants;

    /* The C declarations of its exports and `@repr` types, for `nova_exports.h`; null if it has none. They
     * need `headers`, <stdbool.h>, <stddef.h> and <stdint.h>. */
    const char *declarations;
} MirInterface;

/* A call that takes memory which no pass may place elsewhere. It has no site, and is only reported. */
typedef struct {
    Span span;
    const char *subject, *reason;
    bool has_user_allocator;
} MirFixedAllocation;

typedef struct {
    Arena *arena;
    const Sources *sources;
    MirTypes *types;
    LIST(MirFunction *) functions; /* by FunctionId */
    LIST(const MirStatic *) statics;
    FunctionId main; /* or none */
    MirInterface interface;
    LIST(Span) unsafe_code;                     /* the `unsafe` blocks and functions of its sources */
    LIST(MirFixedAllocation) fixed_allocations; /* once for each instance or inlined copy */
} MirProgram;

#define ENTRY_BLOCK ((BlockId){1})

#define EACH_VALUE(id, function) for (ValueId id = {1}; id.n < (function)->insts.count; id.n++)
#define EACH_BLOCK(id, function) for (BlockId id = {1}; id.n < (function)->blocks.count; id.n++)
#define EACH_FUNCTION(id, program) for (FunctionId id = {1}; id.n < (program)->functions.count; id.n++)

static inline const MirFunction *mir_function(const MirProgram *program, FunctionId id)
{
    return program->functions.items[id.n];
}

static inline const Inst *mir_inst(const MirFunction *function, ValueId id)
{
    return &function->insts.items[id.n];
}

static inline const Block *mir_block(const MirFunction *function, BlockId id)
{
    return &function->blocks.items[id.n];
}

static inline const Inst *mir_operand(const MirFunction *function, const Inst *inst, uint32_t index)
{
    return mir_inst(function, inst->operands.items[index]);
}

/* Whether the two pointers are one value, or the same path of fields from one value. */
static inline bool mir_is_same_place(const MirFunction *function, const Inst *a, const Inst *b)
{
    return a == b || (a->op == OP_FIELD && b->op == OP_FIELD && a->field == b->field &&
                      mir_is_same_place(function, mir_operand(function, a, 0), mir_operand(function, b, 0)));
}

/* The instruction that ends the block. */
static inline ValueId mir_block_end(const MirFunction *function, BlockId id)
{
    return LIST_LAST(&mir_block(function, id)->insts);
}

/* Of a runtime call, without the runtime's prefix. */
static inline const char *mir_runtime_name(const Inst *inst)
{
    return inst->runtime == RUNTIME_NAMED ? inst->symbol : runtime_infos[inst->runtime].text;
}

/* Whether it builds an aggregate from parts. */
static inline bool mir_is_constructor(const Inst *inst)
{
    return inst->op == OP_AGGREGATE || inst->op == OP_REPEAT || inst->op == OP_VARIANT;
}

/* Whether it computes an address within what its first operand points to. */
static inline bool mir_is_inner_address(const Inst *inst)
{
    return inst->op == OP_FIELD || inst->op == OP_PAYLOAD_AT || inst->op == OP_FIRST ||
           inst->op == OP_ELEMENT;
}

/* If the aggregate's operand is that same field of another value of its type: that value. Otherwise none. */
static inline ValueId mir_field_origin(const MirFunction *function, const Inst *aggregate, uint32_t field)
{
    const Inst *part = mir_operand(function, aggregate, field);
    if (part->op == OP_OUTPUT)
        part = mir_operand(function, part, 0);
    const bool is_copied = aggregate->op == OP_AGGREGATE && part->op == OP_EXTRACT && part->field == field &&
                           mir_operand(function, part, 0)->type == aggregate->type;
    return is_copied ? part->operands.items[0] : (ValueId){0};
}
