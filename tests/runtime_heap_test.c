/* The tuned heap, and the vectors and arenas over it. Each test has a process, and so a heap, of its own. */
#include "runtime/arena.h"
#include "runtime/vector.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

typedef struct {
    u64 *data;
    u64 length, capacity;
} Words;

typedef enum { MAPPED, RESIDENT } Usage;

static size_t bytes_in_use(Usage usage)
{
    char line[128];
    FILE *file = fopen("/proc/self/statm", "r");
    cr_assert(file && fgets(line, sizeof line, file));
    fclose(file);
    char *rest = NULL;
    const size_t mapped = strtoul(line, &rest, 10);
    return (usage == MAPPED ? mapped : strtoul(rest, NULL, 10)) * nova_whole_pages(1);
}

static u64 next_random(u64 *state)
{
    *state = *state * 6364136223846793005 + 1442695040888963407;
    return *state >> 33;
}

/* As many blocks as fit in `total` bytes or can be had, each touched all over. */
static NovaBlock *allocate_chain(size_t size, size_t total)
{
    NovaBlock *chain = NULL;
    for (NovaBlock *block; total >= size && (block = nova_allocate(size, 8)); total -= size) {
        memset(block, 1, size);
        block->next = chain;
        chain = block;
    }
    return chain;
}

static size_t free_chain(NovaBlock *chain, size_t size)
{
    size_t total = 0;
    for (NovaBlock *next; chain; chain = next, total += size) {
        next = chain->next;
        nova_free(chain, size);
    }
    return total;
}

static bool push(Words *words, u64 word, NovaGrowth growth)
{
    if (!NOVA_RESERVE(words, words->length, 1, growth))
        return false;
    words->data[words->length++] = word;
    return true;
}

static bool counts_up(const Words *words)
{
    for (u64 i = 0; i < words->length; i++)
        if (words->data[i] != i)
            return false;
    return true;
}

Test(runtime_heap, classes_are_tight_and_keep_alignment)
{
    size_t size = 1;
    for (size_t size_class = 0; size_class < NOVA_CLASS_COUNT; size_class++)
        for (const size_t room = nova_class_size(size_class); size <= room; size++)
            if (nova_size_class(size) != size_class || room % (size & -size) || room - size > 7 + size / 4)
                cr_assert_fail("size %zu", size);
    cr_assert_eq(size, NOVA_MAX_SMALL_SIZE + 1);
}

Test(runtime_heap, blocks_of_every_size_are_aligned_and_apart)
{
    enum { SLOTS = 600, STEPS = 30000 };
    struct {
        u8 *bytes;
        size_t size;
    } live[SLOTS] = {0};
    u64 state = 1;
    for (int step = 0; step < STEPS; step++) {
        const size_t slot = next_random(&state) % SLOTS;
        u8 *bytes = live[slot].bytes;
        if (bytes) {
            if (bytes[0] != (u8)slot || memcmp(bytes, bytes + 1, live[slot].size - 1) != 0)
                cr_assert_fail("a block was overwritten by step %d", step);
            nova_free(bytes, live[slot].size);
        }
        const size_t align = (size_t)1 << next_random(&state) % 13;
        const size_t limit = (size_t)1 << next_random(&state) % 20;
        const size_t size = nova_round_up(1 + next_random(&state) % limit, align);
        bytes = nova_allocate(size, align);
        if (!bytes || (uintptr_t)bytes % align)
            cr_assert_fail("%zu bytes aligned to %zu", size, align);
        live[slot].bytes = memset(bytes, (u8)slot, size);
        live[slot].size = size;
    }
}

Test(runtime_heap, phases_of_different_sizes_share_memory)
{
    static const size_t sizes[] = {16, 200, 100000, 3000, 3 * NOVA_MIB, 48, 40000};
    const size_t phase = 48 * NOVA_MIB;
    const size_t before = bytes_in_use(MAPPED);
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        NovaBlock *chain = allocate_chain(sizes[i], phase);
        cr_assert_lt(bytes_in_use(MAPPED), before + phase * 3 / 2, "with blocks of %zu", sizes[i]);
        cr_assert_gt(free_chain(chain, sizes[i]), phase - sizes[i]);
    }
}

Test(runtime_heap, memory_goes_back_in_whatever_order_it_is_freed)
{
    enum { SIZE = 1024, COUNT = 400 * 1024, STRIDE = 100003 };
    static void *blocks[COUNT];
    const size_t before = bytes_in_use(MAPPED);
    for (size_t i = 0; i < COUNT; i++)
        blocks[i] = nova_allocate(SIZE, 8);
    for (size_t i = 0; i < COUNT; i++)
        nova_free(blocks[i * STRIDE % COUNT], SIZE);

    cr_assert_lt(bytes_in_use(MAPPED), before + (size_t)SIZE * COUNT / 2);
}

Test(runtime_heap, a_large_buffer_goes_back)
{
    const size_t size = 2 * NOVA_MAX_KEPT_BYTES;
    NovaBlock *buffer = allocate_chain(size, size);
    const size_t before = bytes_in_use(RESIDENT);
    cr_assert_eq(free_chain(buffer, size), size);
    cr_assert_lt(bytes_in_use(RESIDENT), before - (size - NOVA_MAX_KEPT_BYTES) + NOVA_MIB);
}

Test(runtime_heap, an_address_space_limit_gives_null_and_loses_nothing)
{
    static const size_t sizes[] = {32, 5 * NOVA_MIB, 64 * NOVA_KIB, 1024};
    const size_t room = 41 * NOVA_MIB;
    struct rlimit usual;
    cr_assert_eq(getrlimit(RLIMIT_AS, &usual), 0);
    for (size_t i = 0, start = bytes_in_use(MAPPED); i < sizeof sizes / sizeof *sizes; i++) {
        cr_assert_eq(setrlimit(RLIMIT_AS, &(struct rlimit){start + room, usual.rlim_max}), 0);
        const size_t had = free_chain(allocate_chain(sizes[i], 2 * room), sizes[i]);
        setrlimit(RLIMIT_AS, &usual);
        cr_assert(had > room * 3 / 4 && had <= room, "%zu bytes in blocks of %zu", had, sizes[i]);
    }
}

enum { HANDED_SIZE = 64 };

static void *free_on_this_thread(void *chain)
{
    free_chain(chain, HANDED_SIZE);
    return NULL;
}

Test(runtime_heap, another_thread_may_free_a_block)
{
    const size_t batch = 4 * NOVA_MIB;
    size_t settled = 0;
    NovaBlock *chain = NULL;
    for (int round = 0; round < 30; round++) {
        pthread_t consumer;
        cr_assert_eq(pthread_create(&consumer, NULL, free_on_this_thread, chain), 0);
        chain = allocate_chain(HANDED_SIZE, batch);
        cr_assert_eq(pthread_join(consumer, NULL), 0);
        if (!round)
            settled = bytes_in_use(MAPPED);
    }
    cr_assert_lt(bytes_in_use(MAPPED), settled + 4 * batch);
    cr_assert_eq(free_chain(chain, HANDED_SIZE), batch);
}

Test(runtime_vector, capacity_follows_the_growth_rule)
{
    static const struct {
        u64 extra, capacity;
    } steps[] = {{0, 0}, {1, 4}, {3, 4}, {1, 8}, {20, 25}, {1, 50}};
    Words words = {.data = (u64 *)NOVA_DANGLING};
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
        cr_assert(NOVA_RESERVE(&words, words.length, steps[i].extra, NOVA_GROW_BY_COPY));
        cr_assert_eq(words.capacity, steps[i].capacity, "at step %zu", i);
        words.length += steps[i].extra;
    }
}

Test(runtime_vector, a_failed_growth_changes_nothing)
{
    static const u64 extras[] = {UINT64_MAX, UINT64_MAX / 8 + 2, NOVA_MAX_LENGTH, NOVA_MAX_LENGTH / 2};
    for (u64 length = 1; length <= 1000000; length *= 1000) {
        Words words = {.data = (u64 *)NOVA_DANGLING};
        while (words.length < length && push(&words, words.length, NOVA_GROW_BY_REALLOC))
            continue;
        const Words before = words;
        for (size_t i = 0; i < sizeof extras / sizeof *extras; i++)
            cr_assert_not(NOVA_RESERVE(&words, words.length, extras[i], NOVA_GROW_BY_REALLOC));
        cr_assert(words.data == before.data && words.capacity == before.capacity && counts_up(&words));
    }
}

/* The first round grows into new pages, and the later ones into kept pages. */
Test(runtime_vector, growth_keeps_the_elements)
{
    enum { LENGTH = 3000000 };
    for (int round = 0; round < 3; round++) {
        Words pair[2] = {{.data = (u64 *)NOVA_DANGLING}, {.data = (u64 *)NOVA_DANGLING}};
        bool grew = true;
        for (u64 i = 0; i < LENGTH; i++)
            grew &= push(&pair[0], i, NOVA_GROW_BY_REALLOC) &&
                    push(&pair[1], i, round == 1 ? NOVA_GROW_BY_REALLOC : NOVA_GROW_BY_COPY);
        cr_assert(grew && counts_up(&pair[0]) && counts_up(&pair[1]));
        for (int i = 0; i < 2; i++)
            nova_buffer_free(pair[i].data, pair[i].capacity, sizeof(u64));
    }
}

Test(runtime_arena, bumps_within_a_chunk_and_survives_failure)
{
    NovaArena arena = nova_arena_create(64, false);
    cr_assert(nova_arena_allocate(&arena, 0, 8, 8) && !arena.newest);
    const u8 *first = nova_arena_allocate(&arena, 1, 1, 1);
    cr_assert_null(nova_arena_allocate(&arena, NOVA_MAX_LENGTH + 1, 0, 1));
    cr_assert_null(nova_arena_allocate(&arena, NOVA_MAX_LENGTH, (size_t)1 << 20, 8));
    cr_assert_null(nova_arena_allocate(&arena, NOVA_MAX_LENGTH, 8, 8));
    cr_assert_eq(nova_arena_allocate(&arena, 5, 8, 8), first + 8);
    cr_assert(arena.newest && !arena.newest->older);

    cr_assert(nova_arena_allocate(&arena, 100, 1, 1));
    cr_assert(arena.newest->older && arena.newest->size == 100 + 16);
    const uintptr_t page = (uintptr_t)nova_arena_allocate(&arena, 1, NOVA_MAX_ALIGN, NOVA_MAX_ALIGN);
    cr_assert(page && page % NOVA_MAX_ALIGN == 0 && arena.next <= arena.end);

    nova_arena_reset(&arena);
    cr_assert_eq(nova_arena_allocate(&arena, 1, 1, 1), first);
}
