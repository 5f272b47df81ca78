/* Boxes, buffers and arenas. Every block is an object of its own, and a buffer that grows always moves, so
 * that no stale pointer works by luck. */
#include "interp/machine.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define HEAP_MAX_BYTES ((uint64_t)2 << 30)

enum { LEAST_CAPACITY = 4, CHUNK_HEADER = 16 };

/* The program's own layout of a vector. */
typedef struct {
    Address data;
    uint64_t length, capacity;
} Vector;

/* An arena's four words. Its chunks are only counted: they decide when it asks the heap for more. */
typedef struct {
    Address newest;
    uint64_t chunk_size;
    uint32_t used, end; /* offsets in the newest chunk */
    uint64_t is_failing;
} Region;

static uint64_t environment_number(const char *name)
{
    const char *text = getenv(name);
    return text ? strtoull(text, NULL, 10) : 0;
}

void heap_start(Machine *m)
{
    m->heap.failing_attempt = environment_number("NOVA_FAIL_ALLOC_AT");
    m->heap.countdown = UINT64_MAX;
}

void heap_report(const Machine *m)
{
    if (!environment_number("NOVA_ALLOC_REPORT"))
        return;
    fflush(stdout);
    fprintf(stderr, "nova alloc: attempts=%" PRIu64 " live=%" PRIu64 "\n", m->heap.attempts, m->heap.live);
}

/* Counts an attempt, and says whether it may succeed. */
static bool attempt(Machine *m, bool is_failing)
{
    Heap *heap = &m->heap;
    heap->attempts++;
    if (is_failing && !heap->countdown)
        return false;
    heap->countdown -= is_failing && heap->countdown != UINT64_MAX;
    return heap->attempts != heap->failing_attempt;
}

/* Each object costs its entry too, so that many empty ones also meet the limit. */
static Object *take(Machine *m, ObjectKind kind, uint64_t size)
{
    Object *object = m->heap.size <= HEAP_MAX_BYTES ? object_create(m, kind, size) : NULL;
    if (object)
        m->heap.size += size + sizeof(Object);
    return object;
}

static void give_back(Machine *m, Object *object)
{
    m->heap.size -= object->size + sizeof(Object);
    object_end(m, object);
}

Address heap_allocate(Machine *m, ObjectKind kind, uint64_t size, bool is_failing)
{
    const Object *object = attempt(m, is_failing) ? take(m, kind, size) : NULL;
    m->heap.live += object != NULL;
    return object ? object->start : 0;
}

void heap_free(Machine *m, Address start, ObjectKind kind, uint64_t size)
{
    Object *object = object_to_end(m, start, kind);
    if (object->size != size)
        stop_with_fault(m, "invalid free: a block of %" PRIu64 " bytes is freed as one of %" PRIu64,
                        object->size, size);
    m->heap.live--;
    give_back(m, object);
}

Address run_raw_resize(Machine *m)
{
    const Address old = operand(m, 0)->address;
    const uint64_t old_size = unsigned_operand(m, 1);
    const uint64_t size = unsigned_operand(m, 2);
    const Address block = heap_allocate(m, OBJECT_BLOCK, size, operand(m, 4)->integer);
    if (block) {
        memory_copy(m, block, old, size < old_size ? size : old_size);
        heap_free(m, old, OBJECT_BLOCK, old_size);
    }
    return block;
}

/* The blocks of `malloc` are not counted, and never pass for the runtime's. */
Address heap_allocate_for_c(Machine *m, uint64_t size)
{
    const Object *object = take(m, OBJECT_MALLOC, size);
    return object ? object->start : 0;
}

void heap_free_for_c(Machine *m, Address start)
{
    if (start)
        give_back(m, object_to_end(m, start, OBJECT_MALLOC));
}

/* Whether so many elements can exist at all. */
static bool count_fits(Wide count, const MirType *element)
{
    return count <= MIR_MAX_LENGTH && count * element->size <= INT64_MAX;
}

static Wide larger(Wide a, Wide b)
{
    return a > b ? a : b;
}

static bool is_small_buffer(const Machine *m, Address data)
{
    return kind_of(data) == OBJECT_SLOT && object_to_end(m, data, OBJECT_SLOT)->is_buffer;
}

static void free_buffer(Machine *m, Address data, uint64_t capacity, const MirType *element)
{
    if (capacity && !is_small_buffer(m, data))
        heap_free(m, data, OBJECT_BUFFER, size_of_elements(m, capacity, element));
}

bool run_reserve(Machine *m, Address proved_room)
{
    const Address address = operand(m, 0)->address;
    const MirType *element = operand_type(m, 0)->element->element;
    Vector vector;
    memcpy(&vector, memory_read(m, address, sizeof vector), sizeof vector);
    if (vector.length != unsigned_operand(m, 1) || vector.length > vector.capacity)
        stop_with_fault(
            m, "a vector of length %" PRIu64 " and capacity %" PRIu64 " is said to have length %" PRIu64,
            vector.length, vector.capacity, unsigned_operand(m, 1));
    const Wide needed = vector.length + operand(m, 2)->integer;
    if (needed <= vector.capacity)
        return true;

    const Wide capacity = larger(larger(2 * (Wide)vector.capacity, LEAST_CAPACITY), needed);
    if (!count_fits(capacity, element))
        return false;
    const uint64_t size = (uint64_t)capacity * element->size;
    const bool stays =
        vector.data == proved_room || (is_small_buffer(m, vector.data) && size <= SMALL_BUFFER_BYTES);
    const Address data = stays ? vector.data : heap_allocate(m, OBJECT_BUFFER, size, m->inst->is_failing);
    if (!data)
        return false;
    if (!stays) {
        memory_copy(m, data, vector.data, vector.length * element->size);
        free_buffer(m, vector.data, vector.capacity, element);
    }
    memory_write(m, address, &(Vector){data, vector.length, (uint64_t)capacity}, sizeof vector);
    return true;
}

Wide run_room_ahead(Machine *m)
{
    const Wide length = operand(m, 1)->integer;
    const Wide size = operand(m, 2)->integer;
    Wide capacity = operand(m, 0)->integer;
    if (length + size <= capacity || m->heap.failing_attempt ||
        operand(m, 3)->integer > MIR_MAX_LENGTH / size)
        return 0;
    for (Wide fitting = (capacity - length) / size; fitting < operand(m, 3)->integer;
         fitting = (capacity - length) / size)
        capacity = larger(larger(2 * capacity, LEAST_CAPACITY), length + (fitting + 1) * size);
    return capacity - length;
}

void run_buffer_free(Machine *m)
{
    free_buffer(m, operand(m, 0)->address, unsigned_operand(m, 1), operand_type(m, 0)->element);
}

void run_arena_create(const Machine *m)
{
    memcpy(result(m), &(Region){.chunk_size = unsigned_operand(m, 0), .is_failing = m->inst->is_failing},
           sizeof(Region));
}

static Region read_region(const Machine *m)
{
    Region region;
    memcpy(&region, memory_read(m, operand(m, 0)->address, sizeof region), sizeof region);
    return region;
}

static uint64_t round_up(uint64_t size, uint64_t align)
{
    return (size + align - 1) / align * align;
}

Address run_arena_allocate(Machine *m)
{
    const MirType *element = m->inst->type->element;
    Region region = read_region(m);
    if (!count_fits(operand(m, 1)->integer, element))
        return 0;
    const uint64_t size = unsigned_operand(m, 1) * element->size;
    uint64_t start = round_up(region.used, element->align);
    const bool opens_chunk = start + size > region.end;
    if (opens_chunk) {
        start = round_up(CHUNK_HEADER, element->align);
        const Wide end = larger(region.chunk_size, start + size);
        if (!attempt(m, region.is_failing) || end > HEAP_MAX_BYTES)
            return 0;
        region.end = (uint32_t)end;
    }
    Object *object = take(m, OBJECT_IN_ARENA, size);
    if (!object)
        return 0;
    m->heap.live += opens_chunk;
    object->opens_chunk = opens_chunk;
    object->older = region.newest;
    region.newest = object->start;
    region.used = (uint32_t)(start + size);
    memory_write(m, operand(m, 0)->address, &region, sizeof region);
    return region.newest;
}

/* The first object of a chain stands for all its chunks in the count of live blocks. */
Address heap_extend_chain(Machine *m, Address newest, uint64_t size)
{
    Object *object = newest || attempt(m, false) ? take(m, OBJECT_IN_ARENA, size) : NULL;
    if (!object)
        return 0;
    object->older = newest;
    object->opens_chunk = !newest;
    m->heap.live += object->opens_chunk;
    return object->start;
}

void heap_end_chain(Machine *m, Address newest)
{
    for (Address next = newest; next;) {
        Object *object = object_to_end(m, next, OBJECT_IN_ARENA);
        next = object->older;
        m->heap.live -= object->opens_chunk;
        give_back(m, object);
    }
}

void run_arena_reset(Machine *m)
{
    const Region region = read_region(m);
    heap_end_chain(m, region.newest);
    memory_write(m, operand(m, 0)->address,
                 &(Region){.chunk_size = region.chunk_size, .is_failing = region.is_failing}, sizeof region);
}
