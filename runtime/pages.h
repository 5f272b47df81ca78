/* Whole pages from the system, and the ranges of them that are kept for reuse.
 *
 * A page fault costs more than most uses of the page, so freed ranges are kept, up to a bound. Neighbours
 * merge and any part of a range can be handed out, so memory freed in one size serves every other.
 * The caller holds the heap's lock. Sizes are whole pages, and address 0 means failure. */
#pragma once

#include "base.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define NOVA_HUGE_PAGE (2 * NOVA_MIB)
#define NOVA_MAX_KEPT_BYTES (128 * NOVA_MIB)
#define NOVA_MAX_KEPT_RANGES 128

/* Requests up to this size share the mapping of one huge page. */
#define NOVA_MAX_SHARING_SIZE (256 * NOVA_KIB)

typedef struct {
    uintptr_t start, end;
} NovaRange;

typedef struct {
    NovaRange kept[NOVA_MAX_KEPT_RANGES]; /* oldest first; no two touch */
    size_t kept_count, kept_bytes;
    bool has_shared_mapping;
} NovaPages;

NOVA_STATE(nova_pages, NovaPages);

NOVA_INLINE size_t nova_whole_pages(size_t size)
{
    return nova_round_up(size, (size_t)getpagesize());
}

NOVA_COLD void nova_unmap(uintptr_t start, uintptr_t end)
{
    /* Splitting a mapping fails when the process has too many. The memory can still go back. */
    if (start != end && munmap((void *)start, end - start) != 0)
        madvise((void *)start, end - start, MADV_DONTNEED);
}

NOVA_COLD NovaRange nova_pages_remove(size_t index)
{
    NovaRange *slot = &nova_pages.kept[index];
    const NovaRange range = *slot;
    memmove(slot, slot + 1, (--nova_pages.kept_count - index) * sizeof range);
    nova_pages.kept_bytes -= range.end - range.start;
    return range;
}

/* Gives back up to `size` kept bytes: the oldest first, and of a range its end, which is least used. */
NOVA_COLD void nova_pages_shed(size_t size)
{
    while (size && nova_pages.kept_count) {
        NovaRange *oldest = &nova_pages.kept[0];
        const size_t cut = oldest->end - oldest->start < size ? oldest->end - oldest->start : size;
        nova_unmap(oldest->end - cut, oldest->end);
        oldest->end -= cut;
        nova_pages.kept_bytes -= cut;
        size -= cut;
        if (oldest->start == oldest->end)
            nova_pages_remove(0);
    }
}

NOVA_COLD void nova_pages_keep(uintptr_t start, uintptr_t end)
{
    if (start == end)
        return;
    for (size_t i = nova_pages.kept_count; i-- > 0;) {
        if (nova_pages.kept[i].end == start)
            start = nova_pages_remove(i).start;
        else if (nova_pages.kept[i].start == end)
            end = nova_pages_remove(i).end;
    }
    if (nova_pages.kept_count == NOVA_MAX_KEPT_RANGES)
        nova_pages_shed(nova_pages.kept[0].end - nova_pages.kept[0].start);
    nova_pages.kept[nova_pages.kept_count++] = (NovaRange){start, end};
    nova_pages.kept_bytes += end - start;
    if (nova_pages.kept_bytes > NOVA_MAX_KEPT_BYTES)
        nova_pages_shed(nova_pages.kept_bytes - NOVA_MAX_KEPT_BYTES);
}

/* The smallest kept range that will do, which leaves the large ones whole; or `kept_count`. */
NOVA_COLD size_t nova_pages_best_fit(size_t size, size_t align)
{
    size_t best = nova_pages.kept_count;
    size_t best_size = SIZE_MAX;
    for (size_t i = 0; i < nova_pages.kept_count; i++) {
        const NovaRange range = nova_pages.kept[i];
        if (nova_round_up(range.start, align) + size <= range.end && range.end - range.start <= best_size) {
            best = i;
            best_size = range.end - range.start;
        }
    }
    return best;
}

NOVA_INLINE bool nova_pages_can_reuse(size_t size)
{
    return nova_pages_best_fit(size, 1) < nova_pages.kept_count;
}

NOVA_COLD uintptr_t nova_pages_reuse(size_t size, size_t align)
{
    const size_t best = nova_pages_best_fit(size, align);
    if (best == nova_pages.kept_count)
        return 0;
    const NovaRange range = nova_pages_remove(best);
    const uintptr_t start = nova_round_up(range.start, align);
    nova_pages_keep(range.start, start);
    nova_pages_keep(start + size, range.end);
    return start;
}

/* Takes the `size` bytes at `start`, if a kept range begins with them. */
NOVA_COLD bool nova_pages_claim(uintptr_t start, size_t size)
{
    for (size_t i = 0; i < nova_pages.kept_count; i++)
        if (nova_pages.kept[i].start == start && start + size <= nova_pages.kept[i].end) {
            nova_pages_keep(start + size, nova_pages_remove(i).end);
            return true;
        }
    return false;
}

NOVA_COLD uintptr_t nova_map_aligned(size_t size, size_t align)
{
    const size_t padded = size + nova_whole_pages(align) - nova_whole_pages(1);
    void *mapping = mmap(NULL, padded, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED)
        return 0;
    const uintptr_t start = nova_round_up((uintptr_t)mapping, align);
    nova_unmap((uintptr_t)mapping, start);
    nova_unmap(start + size, (uintptr_t)mapping + padded);
    return start;
}

/* New pages. `align` is at most a huge page. */
NOVA_COLD uintptr_t nova_pages_map(size_t size, size_t align)
{
    const bool shares = size <= NOVA_MAX_SHARING_SIZE;
    const size_t mapped = shares ? NOVA_HUGE_PAGE : size;

    /* What is kept was of no use here. Trading it for the new pages holds the peak down. */
    if (!shares)
        nova_pages_shed(size);

    const uintptr_t start = nova_map_aligned(mapped, mapped >= NOVA_HUGE_PAGE ? NOVA_HUGE_PAGE : align);
    if (!start) {
        nova_pages_shed(SIZE_MAX);
        return nova_map_aligned(size, align);
    }

    /* The first shared mapping has small pages, so that a small program stays small. */
    if (shares ? nova_pages.has_shared_mapping : size >= NOVA_HUGE_PAGE)
        madvise((void *)start, mapped, MADV_HUGEPAGE);
    nova_pages.has_shared_mapping |= shares;
    nova_pages_keep(start + size, start + mapped);
    return start;
}

/* Grows a range by moving its pages, not their contents. It fails, and changes nothing, also when the range
 * spans two of the kernel's mappings. MREMAP_FIXED could choose an aligned place, but when it fails it may
 * or may not have unmapped that place; Linux 6.7 and later align the result by themselves. */
NOVA_COLD uintptr_t nova_pages_remap(uintptr_t start, size_t size, size_t new_size)
{
    nova_pages_shed(new_size - size);
    void *moved = mremap((void *)start, size, new_size, MREMAP_MAYMOVE);
    if (moved == MAP_FAILED)
        return 0;
    madvise(moved, new_size, MADV_HUGEPAGE);
    return (uintptr_t)moved;
}

/* Grows the largest kept range, if it has `least` bytes and fewer than `size`, so that its pages need no
 * faults.
 */
NOVA_COLD uintptr_t nova_pages_stretch(size_t least, size_t size)
{
    size_t best = nova_pages.kept_count;
    for (size_t i = 0; i < nova_pages.kept_count; i++) {
        const size_t kept = nova_pages.kept[i].end - nova_pages.kept[i].start;
        if (least <= kept && kept < size) {
            best = i;
            least = kept;
        }
    }
    if (best == nova_pages.kept_count)
        return 0;
    const NovaRange range = nova_pages_remove(best);
    const uintptr_t start = nova_pages_remap(range.start, least, size);
    if (!start)
        nova_pages_keep(range.start, range.end);
    return start;
}
