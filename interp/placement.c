/* The runtime calls by which an applied plan places memory. Each box of a region is an object of its own, so
 * that a use after the region has closed is a fault. */
#include "interp/machine.h"

#include <string.h>

/* The start of the room that the program sets aside for a region. */
typedef struct {
    Address newest;
    Address lists[REGION_MAX_TYPES];
} Region;

static Address address_operand(const Machine *m, uint32_t index)
{
    return operand(m, index)->address;
}

static Address read_address(const Machine *m, Address at)
{
    Address address;
    memcpy(&address, memory_read(m, at, sizeof address), sizeof address);
    return address;
}

static Address list_of(Address region, uint64_t type)
{
    return region + offsetof(Region, lists) + type * sizeof(Address);
}

static Address take(Machine *m, Address region, uint64_t type, uint64_t size)
{
    const uint64_t room = size < sizeof(Address) ? sizeof(Address) : size;
    const Address idle = read_address(m, list_of(region, type));
    if (idle) {
        memory_copy(m, list_of(region, type), idle, sizeof(Address));
        memory_forget(m, idle, room);
        return idle;
    }
    const Address box = heap_extend_chain(m, read_address(m, region), room);
    if (box)
        memory_write(m, region, &box, sizeof box);
    return box;
}

static Address give(Machine *m, Address region, uint64_t type, Address box)
{
    memory_forget(m, box, object_to_end(m, box, OBJECT_IN_ARENA)->size);
    memory_copy(m, box, list_of(region, type), sizeof(Address));
    memory_write(m, list_of(region, type), &box, sizeof box);
    return 0;
}

static Address region_open(Machine *m)
{
    memory_forget(m, address_operand(m, 0), sizeof(Region));
    memory_write(m, address_operand(m, 0), &(Address){0}, sizeof(Address));
    return 0;
}

static Address region_serve(Machine *m)
{
    memory_write(m, list_of(address_operand(m, 0), unsigned_operand(m, 1)), &(Address){0}, sizeof(Address));
    return 0;
}

static Address region_close(Machine *m)
{
    heap_end_chain(m, read_address(m, address_operand(m, 0)));
    memory_forget(m, address_operand(m, 0), sizeof(Region));
    return 0;
}

static Address region_enter(Machine *m)
{
    Address *current = &m->heap.regions[unsigned_operand(m, 1)];
    const Address outer = *current;
    *current = address_operand(m, 0);
    return outer;
}

static Address region_take(Machine *m)
{
    return take(m, address_operand(m, 0), unsigned_operand(m, 1), unsigned_operand(m, 2));
}

static Address region_give(Machine *m)
{
    return give(m, address_operand(m, 0), unsigned_operand(m, 1), address_operand(m, 3));
}

static Address region_allocate(Machine *m)
{
    const Address region = m->heap.regions[unsigned_operand(m, 0)];
    return region ? take(m, region, unsigned_operand(m, 0), unsigned_operand(m, 1))
                  : heap_allocate(m, OBJECT_BLOCK, unsigned_operand(m, 1), false);
}

static Address region_free(Machine *m)
{
    const Address region = m->heap.regions[unsigned_operand(m, 0)];
    if (region)
        return give(m, region, unsigned_operand(m, 0), address_operand(m, 2));
    heap_free(m, address_operand(m, 2), OBJECT_BLOCK, unsigned_operand(m, 1));
    return 0;
}

static Address frame_box(Machine *m)
{
    return address_operand(m, 0);
}

static Address frame_offer(Machine *m)
{
    return m->heap.offers[unsigned_operand(m, 0)] = address_operand(m, 1);
}

static Address frame_offered(Machine *m)
{
    return m->heap.offers[unsigned_operand(m, 0)];
}

static Address frame_buffer(Machine *m)
{
    object_to_end(m, address_operand(m, 0), OBJECT_SLOT)->is_buffer = true;
    return address_operand(m, 0);
}

static Address frame_free(Machine *m)
{
    if (kind_of(address_operand(m, 0)) != OBJECT_SLOT)
        heap_free(m, address_operand(m, 0), OBJECT_BLOCK, unsigned_operand(m, 1));
    return 0;
}

static Address frame_reserve(Machine *m)
{
    return run_reserve(m, address_operand(m, 3));
}

static Address frame_release(Machine *m)
{
    if (address_operand(m, 0) != address_operand(m, 2))
        run_buffer_free(m);
    return 0;
}

bool run_placement_call(Machine *m)
{
    static const struct {
        const char *name;
        Address (*run)(Machine *);
    } calls[] = {{"region_allocate", region_allocate}, {"region_free", region_free},
                 {"region_take", region_take},         {"region_give", region_give},
                 {"region_enter", region_enter},       {"region_leave", region_enter},
                 {"region_open", region_open},         {"region_serve", region_serve},
                 {"region_close", region_close},       {"frame_offer", frame_offer},
                 {"frame_offered", frame_offered},     {"frame_box", frame_box},
                 {"frame_buffer", frame_buffer},       {"frame_free", frame_free},
                 {"frame_reserve", frame_reserve},     {"frame_release", frame_release}};
    for (size_t i = 0; i < COUNT_OF(calls); i++)
        if (strcmp(m->inst->symbol, calls[i].name) == 0) {
            give_scalar(m, calls[i].run(m));
            return true;
        }
    return false;
}
