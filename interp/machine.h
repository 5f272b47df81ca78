/* The state of a running program, and what the interpreter's files offer each other. Unless it says
 * otherwise, a function here works on the instruction that is running. */
#pragma once

#include "interp/interp.h"
#include "mir/holding.h"

typedef uint64_t Address;

/* Holds a scalar. An integer or bool is its mathematical value. An aggregate has its layout in memory, over
 * as many cells as that takes. Every value in a cell is initialised. */
typedef union {
    Wide integer;
    float f32;
    double f64;
    Address address;
    uint64_t bits;
} Cell;

typedef enum {
    OBJECT_NONE,
    OBJECT_STATIC,
    OBJECT_SLOT,
    OBJECT_BLOCK, /* a box, or a raw block of the same heap */
    OBJECT_BUFFER,
    OBJECT_IN_ARENA,
    OBJECT_MALLOC,
    OBJECT_CODE, /* an address, with no object behind it */
} ObjectKind;

typedef struct {
    Address start;
    uint64_t size;
    uint8_t *bytes; /* `size` of them, then a flag for each that says it is initialised; null once it ends */
    const Inst *made_by, *ended_by;
    Address older;    /* in an arena: the object that it gave out before this one */
    bool opens_chunk; /* in an arena: a chunk was taken for it */
    bool is_buffer;   /* of a slot: a vector starts in it */
} Object;

typedef struct {
    Object *objects; /* by serial number, modulo `capacity` */
    uint32_t capacity, count, last_serial;
    Address *statics; /* by number; 0 until it is first used */
    Map tables;       /* from a `table` instruction to its address */
} Memory;

/* Bytes of a live object. */
typedef struct {
    uint8_t *bytes, *initialised;
} Bytes;

/* The counts of blocks that the program can observe, and the bytes that they really take. */
typedef struct {
    uint64_t attempts, live, failing_attempt, size;
    uint64_t countdown; /* attempts that FailingAllocator still allows; the largest u64 for all */
    Address regions[REGION_MAX_TYPES]; /* the current one of each type, or 0 */
    Address offers[MAX_BOXES_HANDED_UP];
} Heap;

/* What the runtime and the operating system keep for the program. */
typedef struct {
    LIST(Address) arguments;    /* as C strings */
    LIST(const char *) symbols; /* the C functions whose address was taken */
    uint8_t *input_room;
    uint8_t *input; /* in that room: read from standard input and not yet taken */
    size_t input_size;
    Address piece; /* of a line: the bytes that were taken last, as an object */
    size_t piece_size;
    bool has_scratch_frame;
} World;

/* Where a function keeps its values. */
typedef struct {
    uint64_t *places; /* by ValueId: its first cell */
    uint32_t *edges;  /* by BlockId: its place among the predecessors of the block that it jumps to */
    Values slots;
    uint64_t cell_count;
    uint64_t size; /* of a frame with its slots, in bytes */
} FrameLayout;

typedef struct Frame {
    struct Frame *caller;
    const MirFunction *function;
    const FrameLayout *layout;
    ValueId at; /* the instruction that is running */
    Cell cells[];
} Frame;

typedef struct {
    Arena *arena;
    const MirProgram *program;
    const Plan *plan;     /* or null */
    FrameLayout *layouts; /* by FunctionId; each is made at the first call */
    Frame *frame;
    const Inst *inst;
    void *stack;
    uint64_t stack_size;
    uint32_t depth;
    Memory memory;
    Heap heap;
    World world;
} Machine;

static inline Cell *frame_cell(Frame *frame, ValueId value)
{
    return &frame->cells[frame->layout->places[value.n]];
}

static inline Cell *operand(const Machine *m, uint32_t index)
{
    return frame_cell(m->frame, m->inst->operands.items[index]);
}

static inline const MirType *operand_type(const Machine *m, uint32_t index)
{
    return mir_operand(m->frame->function, m->inst, index)->type;
}

static inline uint64_t unsigned_operand(const Machine *m, uint32_t index)
{
    return (uint64_t)operand(m, index)->integer;
}

/* The operand of a call that is its first argument. Before it is the code, if the call is indirect. */
static inline uint32_t first_argument(const Inst *call)
{
    return call->op == OP_CALL_INDIRECT || call->op == OP_FOREIGN_INDIRECT;
}

static inline Cell *result(const Machine *m)
{
    return frame_cell(m->frame, m->frame->at);
}

/* interp.c: as `interp_run`, but shows the machine to the watcher before each instruction. */
typedef void (*Watcher)(const Machine *m, void *context);
_Noreturn void interp_watch(const MirProgram *program, Watcher watcher, void *context);

/* stop.c: the ways in which a program ends early. */
_Noreturn void stop_with_fault(const Machine *m, const char *format, ...)
    __attribute__((cold, format(printf, 2, 3)));
_Noreturn void stop_with_panic(const Machine *m, const void *reason, size_t size);
_Noreturn void stop_at_failed_check(const Machine *m, PanicReason reason) __attribute__((cold));
_Noreturn void stop_with_refusal(const Machine *m, const char *name);
_Noreturn void stop_with_status(int status);
const char *position_text(const Machine *m, const Inst *inst);

static inline void check(const Machine *m, bool holds, PanicReason reason)
{
    if (!holds)
        stop_at_failed_check(m, reason);
}

/* Every integer result that might not fit its type comes through here. */
static inline void give_integer(const Machine *m, Wide value)
{
    const MirType *type = m->inst->type;
    if (value < type->min || value > type->max)
        stop_with_fault(m, "the value %s does not fit its type '%s'", wide_text(value).digits, type->name);
    result(m)->integer = value;
}

/* The result of a call: an integer, an address, or nothing. */
static inline void give_scalar(const Machine *m, Wide value)
{
    if (mir_is_integral(m->inst->type))
        give_integer(m, value);
    else
        result(m)->integer = value;
}

/* memory.c: objects, and the checks on each access. */
enum { OBJECT_MAX_BYTES = 1 << 30, DANGLING_ADDRESS = 4096 };

ObjectKind kind_of(Address address);
Object *object_create(Machine *m, ObjectKind kind, uint64_t size); /* or null; valid until the next */
Object *object_to_end(const Machine *m, Address start, ObjectKind kind);
void object_end(Machine *m, Object *object);
Address constant_create(Machine *m, const void *bytes, uint64_t size);
Address static_address(Machine *m, const MirStatic *data);
Address code_address(uint32_t number);
uint32_t code_number(const Machine *m, Address code);
void require_aligned(const Machine *m, Address address, const MirType *type);
const char *memory_string(const Machine *m, Address address);
Address address_advance(const Machine *m, Address address, uint64_t count, uint64_t element_size);
Bytes memory_reach(const Machine *m, Address address, uint64_t size);         /* initialised or not */
const uint8_t *memory_read(const Machine *m, Address address, uint64_t size); /* all initialised */
void memory_write(const Machine *m, Address address, const void *bytes, uint64_t size);
void memory_forget(const Machine *m, Address address, uint64_t size); /* makes it uninitialised */
void memory_copy(const Machine *m, Address to, Address from, uint64_t size);
uint64_t size_of_elements(const Machine *m, uint64_t count, const MirType *element);

/* values.c: whole values, in cells and in memory. */
void value_copy(Cell *to, const Cell *from, const MirType *type);
void give_value(const Machine *m, const Cell *value);
void run_aggregate(const Machine *m);
void run_repeat(const Machine *m);
void run_variant(const Machine *m);
void run_extract(const Machine *m);
void run_tag(const Machine *m);
void run_payload(const Machine *m);
void run_payload_at(const Machine *m);
void run_load(const Machine *m);
void run_store(const Machine *m);
void run_from_tag(const Machine *m);
void run_atomic_update(const Machine *m);
void run_zero(const Machine *m);
void run_load_tag(const Machine *m);
void run_store_tag(const Machine *m);
void run_fill(const Machine *m);

/* numbers.c */
Wide integer_wrap(const MirType *type, Wide value);
Wide integer_product(Wide a, Wide b);         /* exact, unless no type holds it */
uint64_t integer_low_product(Wide a, Wide b); /* modulo 2^64 */
void give_exact(const Machine *m, Wide value);
void run_divide(const Machine *m);
void run_shift(const Machine *m);
double float_operand(const Machine *m, uint32_t index);
void give_float(const Machine *m, double value);
double float_min(double a, double b);
void run_float_sign(const Machine *m);
void run_to_float(const Machine *m);
void run_to_int(const Machine *m);
void run_bits(const Machine *m);

/* heap.c */
void heap_start(Machine *m);
void heap_report(const Machine *m);
Address heap_allocate(Machine *m, ObjectKind kind, uint64_t size, bool is_failing);
Address heap_allocate_for_c(Machine *m, uint64_t size); /* or 0 */
void heap_free_for_c(Machine *m, Address start);
Address run_raw_resize(Machine *m); /* or 0 */
void heap_free(Machine *m, Address start, ObjectKind kind, uint64_t size);
Address heap_extend_chain(Machine *m, Address newest, uint64_t size); /* or 0 */
void heap_end_chain(Machine *m, Address newest);
bool run_reserve(Machine *m, Address proved_room); /* a buffer that is large enough for any length, or 0 */
Wide run_room_ahead(Machine *m);
void run_buffer_free(Machine *m);
void run_arena_create(const Machine *m);
Address run_arena_allocate(Machine *m);
void run_arena_reset(Machine *m);

/* frames.c: calls and jumps. */
void frame_enter(Machine *m, FunctionId callee);
void run_param(const Machine *m);
void run_input(const Machine *m);
void run_output(const Machine *m);
void run_slot(Machine *m);
void run_phi(const Machine *m);
void run_jump(const Machine *m);
void run_branch(const Machine *m);
void run_return(Machine *m);

/* code.c: functions as values. */
Address run_table(Machine *m);
Address run_symbol(Machine *m);
void run_indirect_call(Machine *m);

/* c_library.c */
void run_c_function(Machine *m, const char *name);

/* placement.c. False if the call is not one of its own. */
bool run_placement_call(Machine *m);

/* runtime_calls.c */
void run_runtime_call(Machine *m);

/* system_calls.c: the runtime calls that the library declares by name. */
void add_argument(Machine *m, const char *text);
void run_named_call(Machine *m);
