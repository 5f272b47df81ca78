/* C11 6.7.3.1: if a byte is written during a call, and is reached through an address based on a restricted
 * parameter, then it is reached in no other way, and the parameter is not to const.
 *
 * To tell what is based on a parameter, it is given a *view*: a second number for its object. All that is
 * computed from it, stored and loaded keeps that number. The linker sends the interpreter's accesses here,
 * where they are noted and turned back to the object. All this state belongs to one child process. */
#include "tests/lies/promises.h"

#include "evidence/check/plan_escape.h"
#include "tests/lies/wrapped.h"

#include <stdlib.h>

/* In an address, as `interp/memory.c` lays it out. No run is long enough for an object to get the bit. */
enum { SERIAL_SHIFT = 32, VIEW_BIT = 1 << 27 };

#define SERIAL_MASK ((Address)(2 * VIEW_BIT - 1) << SERIAL_SHIFT)

enum { BY_PARAMETER = 1, BY_OTHER = 2, WRITTEN = 4 };

typedef struct {
    Address parameter, object_start;
    const MirParam *declared;
    const MirFunction *function;
    uint32_t depth;
    uint8_t *uses; /* for each byte of the object, while the call lasts */
} View;

static LIST(View) views;
static LIST(uint32_t) open_views;

static const View *view_of(Address address)
{
    const uint64_t serial = (address & SERIAL_MASK) >> SERIAL_SHIFT;
    return serial >= VIEW_BIT && serial - VIEW_BIT < views.count ? &views.items[serial - VIEW_BIT] : NULL;
}

static Address with_serial_of(Address address, Address other)
{
    return (address & ~SERIAL_MASK) | (other & SERIAL_MASK);
}

static Address plain(Address address)
{
    return view_of(address) ? with_serial_of(address, view_of(address)->object_start) : address;
}

static const Object *live_object(const Machine *m, Address address)
{
    const Memory *memory = &m->memory;
    const Object *object =
        memory->capacity ? &memory->objects[address >> SERIAL_SHIFT & (memory->capacity - 1)] : NULL;
    return object && object->bytes && object->start >> SERIAL_SHIFT == address >> SERIAL_SHIFT ? object
                                                                                               : NULL;
}

static bool is_based_on(Address address, const View *view)
{
    const View *base = view_of(address);
    return base && (base == view || is_based_on(base->parameter, view));
}

static Address noted(const Machine *m, Address address, uint64_t size, uint8_t how)
{
    const Address target = plain(address);
    const Object *object = open_views.count ? live_object(m, target) : NULL;
    for (uint32_t i = 0; object && i < open_views.count; i++) {
        const View *view = &views.items[open_views.items[i]];
        if (view->object_start != object->start)
            continue;
        const uint8_t use = how | (is_based_on(address, view) ? BY_PARAMETER : BY_OTHER);
        const uint8_t breach =
            BY_PARAMETER | WRITTEN | (view->declared->access == ACCESS_NO_ALIAS ? BY_OTHER : 0);
        for (uint64_t at = target - object->start; at < object->size && at - (target - object->start) < size;
             at++)
            if (((view->uses[at] |= use) & breach) == breach)
                stop_with_fault(m, "'%s' of %s is restricted, but its target is shared and written",
                                view->declared->name, view->function->name);
    }
    return target;
}

WRAPPED(memory_reach);
WRAPPED(memory_read);
WRAPPED(memory_write);
WRAPPED(memory_forget);
WRAPPED(memory_copy);
WRAPPED(memory_string);
WRAPPED(object_to_end);

Bytes __wrap_memory_reach(const Machine *m, Address address, uint64_t size)
{
    return __real_memory_reach(m, noted(m, address, size, 0), size);
}

const uint8_t *__wrap_memory_read(const Machine *m, Address address, uint64_t size)
{
    return __real_memory_read(m, noted(m, address, size, 0), size);
}

void __wrap_memory_write(const Machine *m, Address address, const void *bytes, uint64_t size)
{
    __real_memory_write(m, noted(m, address, size, WRITTEN), bytes, size);
}

void __wrap_memory_forget(const Machine *m, Address address, uint64_t size)
{
    __real_memory_forget(m, noted(m, address, size, WRITTEN), size);
}

void __wrap_memory_copy(const Machine *m, Address to, Address from, uint64_t size)
{
    __real_memory_copy(m, noted(m, to, size, WRITTEN), noted(m, from, size, 0), size);
}

const char *__wrap_memory_string(const Machine *m, Address address)
{
    return __real_memory_string(m, plain(address));
}

Object *__wrap_object_to_end(const Machine *m, Address start, ObjectKind kind)
{
    return __real_object_to_end(m, plain(start), kind);
}

static void open_view(const Machine *m, ValueId value, const MirParam *declared)
{
    Address *parameter = &frame_cell(m->frame, value)->address;
    const Object *object = live_object(m, plain(*parameter));
    uint8_t *uses = object ? calloc(object->size + 1, 1) : NULL;
    if (!uses)
        return;
    LIST_PUSH(m->arena, &open_views, views.count);
    LIST_PUSH(m->arena, &views,
              (View){*parameter, object->start, declared, m->frame->function, m->depth, uses});
    *parameter = with_serial_of(*parameter, (Address)(VIEW_BIT + views.count - 1) << SERIAL_SHIFT);
}

void watch_applied(const Machine *m)
{
    const MirFunction *function = m->frame->function;
    const ValueId last = {m->frame->at.n - 1};
    if (!last.n && function->has_placed_memory)
        for (const Frame *frame = m->frame->caller; frame; frame = frame->caller)
            if (frame->function == function)
                stop_with_fault(m, "%s has placed memory, and is running twice", function->name);
    if (last.n && mir_inst(function, last)->op == OP_PARAM) {
        const MirParam *declared = &function->params.items[mir_inst(function, last)->index];
        if (declared->access == ACCESS_NO_ALIAS || declared->access == ACCESS_READ_ONLY)
            open_view(m, last, declared);
    }
    while (m->inst->op == OP_RETURN && open_views.count &&
           views.items[LIST_LAST(&open_views)].depth == m->depth)
        free(views.items[LIST_POP(&open_views)].uses);
}

void watch_lifetimes(const Machine *m, const Plan *plan)
{
    static Map newest; /* an Address, by the instruction that made the box */
    const ValueId last = {m->frame->at.n - 1};
    const Inst *site = mir_inst(m->frame->function, last);
    if (!last.n || site->op != OP_BOX_NEW)
        return;
    const Order order = plan_order(plan, m->frame->function->id, last);
    if (order.decision != DECISION_STACK_PROMOTE || order.escape->hosts.count)
        return;
    newest.arena = m->arena;
    const Address *before = map_get(&newest, (const void *)&site, sizeof site);
    if (before && live_object(m, *before))
        stop_with_fault(m, "the box of v%u has one place in the frame, and two are alive", last.n);
    map_put(&newest, (const void *)&site, sizeof site,
            ARENA_COPY(m->arena, Address, &frame_cell(m->frame, last)->address, 1));
}
