/* The program's memory: separate objects, each with a flag for every byte that says it is initialised.
 *
 * An address is a plain number, which names an object and a place in it:
 *
 *     bits 62-60: the kind     bits 59-32: a serial number     bits 31-0: 2^31 + the offset
 *
 * So a pointer survives a trip through an integer, reaches all of its object and no other, and is the same in
 * every run. A serial number comes round again only after 2^28 others, so a stale pointer finds nothing, and
 * its kind still tells what went wrong. */
#include "interp/machine.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { SERIAL_SHIFT = 32, KIND_SHIFT = 60, SERIALS = 1 << 28, FIRST_CAPACITY = 1 << 10 };

#define FIRST_OFFSET ((Address)1 << 31)

static const char *const kind_texts[] = {[OBJECT_STATIC] = "constant",
                                         [OBJECT_SLOT] = "local",
                                         [OBJECT_BLOCK] = "block",
                                         [OBJECT_BUFFER] = "buffer",
                                         [OBJECT_IN_ARENA] = "arena allocation",
                                         [OBJECT_MALLOC] = "block from malloc"};

ObjectKind kind_of(Address address)
{
    const Address kind = address >> KIND_SHIFT;
    return kind < COUNT_OF(kind_texts) ? (ObjectKind)kind : OBJECT_NONE;
}

static bool in_same_object(Address a, Address b)
{
    return a >> SERIAL_SHIFT == b >> SERIAL_SHIFT;
}

static Object *entry_for(const Memory *memory, Address address)
{
    return &memory->objects[address >> SERIAL_SHIFT & (memory->capacity - 1)];
}

/* Serial numbers that differ modulo the capacity also differ modulo twice that. */
static bool grow_table(Memory *memory)
{
    Memory grown = *memory;
    grown.capacity = memory->capacity ? 2 * memory->capacity : FIRST_CAPACITY;
    grown.objects = grown.capacity <= SERIALS ? calloc(grown.capacity, sizeof(Object)) : NULL;
    if (!grown.objects)
        return false;
    for (uint32_t i = 0; i < memory->capacity; i++)
        if (memory->objects[i].start)
            *entry_for(&grown, memory->objects[i].start) = memory->objects[i];
    free(memory->objects);
    *memory = grown;
    return true;
}

Object *object_create(Machine *m, ObjectKind kind, uint64_t size)
{
    Memory *memory = &m->memory;
    if (size > OBJECT_MAX_BYTES || (memory->count >= memory->capacity / 2 && !grow_table(memory)))
        return NULL;
    uint8_t *bytes = calloc(size ? size : 1, 2);
    if (!bytes)
        return NULL;

    Address start = 0;
    do {
        memory->last_serial = (memory->last_serial + 1) % SERIALS;
        start = (Address)kind << KIND_SHIFT | (Address)memory->last_serial << SERIAL_SHIFT | FIRST_OFFSET;
    } while (entry_for(memory, start)->bytes);
    memory->count++;
    Object *object = entry_for(memory, start);
    *object = (Object){.start = start, .size = size, .bytes = bytes, .made_by = m->inst};
    return object;
}

void object_end(Machine *m, Object *object)
{
    free(object->bytes);
    object->bytes = NULL;
    object->ended_by = m->inst;
    m->memory.count--;
}

static Object *live_object(const Machine *m, Address address)
{
    Object *object = m->memory.capacity ? entry_for(&m->memory, address) : NULL;
    return object && object->bytes && in_same_object(object->start, address) ? object : NULL;
}

/* An object's history lasts until its entry is used again. */
static _Noreturn void stop_at_stale_address(const Machine *m, Address address, const char *misuse)
{
    const ObjectKind kind = kind_of(address);
    if (kind == OBJECT_NONE || kind == OBJECT_STATIC || !m->memory.capacity)
        stop_with_fault(m, "the address 0x%" PRIx64 " is in no object", address);
    if (kind == OBJECT_SLOT)
        misuse = "use of a pointer to a dead frame";
    const Object *object = entry_for(&m->memory, address);
    if (!in_same_object(object->start, address))
        stop_with_fault(m, "%s: the %s ended long ago", misuse, kind_texts[kind]);
    stop_with_fault(m, "%s: the %s was made at %s and ended at %s", misuse, kind_texts[kind],
                    position_text(m, object->made_by), position_text(m, object->ended_by));
}

Object *object_to_end(const Machine *m, Address start, ObjectKind kind)
{
    Object *object = live_object(m, start);
    if (!object)
        stop_at_stale_address(m, start, "double free");
    if (object->start != start || kind_of(start) != kind)
        stop_with_fault(m,
                        "invalid free: the pointer is not to the start of a %s, but at offset %" PRId64
                        " of the %s made at %s",
                        kind_texts[kind], (int64_t)(start - object->start), kind_texts[kind_of(start)],
                        position_text(m, object->made_by));
    return object;
}

Address constant_create(Machine *m, const void *bytes, uint64_t size)
{
    const Object *object = object_create(m, OBJECT_STATIC, size);
    if (!object)
        stop_with_fault(m, "no memory is left for a constant");
    if (size)
        memcpy(object->bytes, bytes, size);
    memset(object->bytes + size, true, size);
    return object->start;
}

Address static_address(Machine *m, const MirStatic *data)
{
    Address *address = &m->memory.statics[data->number];
    if (!*address)
        *address = constant_create(m, data->bytes, data->count * data->element->size);
    return *address;
}

Address code_address(uint32_t number)
{
    return (Address)OBJECT_CODE << KIND_SHIFT | (Address)number << SERIAL_SHIFT;
}

uint32_t code_number(const Machine *m, Address code)
{
    const uint32_t number = (uint32_t)(code >> SERIAL_SHIFT) % SERIALS;
    if (code != code_address(number) || !number ||
        number >= m->program->functions.count + m->world.symbols.count)
        stop_with_fault(m, "call of the address 0x%" PRIx64 ", which is no function", code);
    return number;
}

void require_aligned(const Machine *m, Address address, const MirType *type)
{
    if (address & (type->align - 1))
        stop_with_fault(m, "misaligned access: the address 0x%" PRIx64 " cannot hold a '%s'", address,
                        type->name);
}

/* A step so long that it could land in another object faults at once. Any other faults when it is used. */
Address address_advance(const Machine *m, Address address, uint64_t count, uint64_t element_size)
{
    uint64_t distance = 0;
    if (__builtin_mul_overflow(count, element_size, &distance) ||
        !in_same_object(address, address + distance))
        stop_with_fault(m, "access outside its object: a pointer is advanced by %" PRIu64 " elements", count);
    return address + distance;
}

uint64_t size_of_elements(const Machine *m, uint64_t count, const MirType *element)
{
    uint64_t size = 0;
    if (__builtin_mul_overflow(count, element->size, &size))
        stop_with_fault(m, "access outside its object: no object has %" PRIu64 " elements", count);
    return size;
}

/* An access of no bytes is valid at any address. */
Bytes memory_reach(const Machine *m, Address address, uint64_t size)
{
    if (!size)
        return (Bytes){m->stack, m->stack};
    const Object *object = live_object(m, address);
    if (!object)
        stop_at_stale_address(m, address, "use after free");
    const uint64_t offset = address - object->start;
    if (offset > object->size || size > object->size - offset)
        stop_with_fault(m,
                        "access outside its object: %" PRIu64 " bytes at offset %" PRId64 " of the %" PRIu64
                        "-byte %s made at %s",
                        size, (int64_t)offset, object->size, kind_texts[kind_of(address)],
                        position_text(m, object->made_by));
    return (Bytes){object->bytes + offset, object->bytes + object->size + offset};
}

static Bytes reach_to_write(const Machine *m, Address address, uint64_t size)
{
    if (size && kind_of(address) == OBJECT_STATIC)
        stop_with_fault(m, "write to a constant");
    return memory_reach(m, address, size);
}

const uint8_t *memory_read(const Machine *m, Address address, uint64_t size)
{
    const Bytes source = memory_reach(m, address, size);
    const uint8_t *gap = memchr(source.initialised, false, size);
    if (gap) {
        const Object *object = entry_for(&m->memory, address);
        stop_with_fault(m, "read of uninitialised memory: offset %td of the %s made at %s",
                        gap - (object->bytes + object->size), kind_texts[kind_of(address)],
                        position_text(m, object->made_by));
    }
    return source.bytes;
}

const char *memory_string(const Machine *m, Address address)
{
    for (Address end = address; *memory_read(m, end, 1); end++) {
    }
    return (const char *)memory_read(m, address, 1);
}

void memory_write(const Machine *m, Address address, const void *bytes, uint64_t size)
{
    const Bytes target = reach_to_write(m, address, size);
    memcpy(target.bytes, bytes, size);
    memset(target.initialised, true, size);
}

void memory_forget(const Machine *m, Address address, uint64_t size)
{
    memset(reach_to_write(m, address, size).initialised, false, size);
}

/* Padding is copied too, so a byte that is uninitialised stays so, and faults only when it is read. */
void memory_copy(const Machine *m, Address to, Address from, uint64_t size)
{
    const Bytes source = memory_reach(m, from, size);
    const Bytes target = reach_to_write(m, to, size);
    memmove(target.bytes, source.bytes, size);
    memmove(target.initialised, source.initialised, size);
}
