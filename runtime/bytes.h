/* Copies, comparisons and UTF-8. It needs no C library header, so it serves the freestanding profile too. */
#pragma once

#include "base.h"

NOVA_INLINE u64 nova_read_piece(const u8 *from, size_t width)
{
    u64 piece = 0;
    __builtin_memcpy(&piece, from, width);
    return piece;
}

/* Copies from `width` to twice `width` bytes as two pieces that may overlap. Both are read first. */
NOVA_INLINE void nova_copy_ends(u8 *to, const u8 *from, size_t size, size_t width)
{
    const u64 head = nova_read_piece(from, width);
    const u64 tail = nova_read_piece(from + size - width, width);
    __builtin_memcpy(to, &head, width);
    __builtin_memcpy(to + size - width, &tail, width);
}

/* Where gcc knows a bound on a size, it copies with `rep movs`, which is slower than the library. */
NOVA_INLINE size_t nova_unbounded(size_t size)
{
    if (!__builtin_constant_p(size))
        __asm__("" : "+r"(size));
    return size;
}

/* `memmove`, with no call for a few bytes. */
NOVA_INLINE void nova_copy(void *to, const void *from, size_t size)
{
    if (size > 16)
        __builtin_memmove(to, from, nova_unbounded(size));
    else if (size >= 8)
        nova_copy_ends(to, from, size, 8);
    else if (size >= 4)
        nova_copy_ends(to, from, size, 4);
    else if (size >= 2)
        nova_copy_ends(to, from, size, 2);
    else if (size)
        *(u8 *)to = *(const u8 *)from;
}

/* For a small constant size gcc turns a loop of zeros into `rep stos`, which is slow to start. Pieces that
 * are each one vector store avoid it. Returns false, having done nothing, for any other fill. */
NOVA_INLINE bool nova_fill_briefly(void *first, u64 count, const void *value, size_t value_size)
{
    enum { PIECE = 16, MOST_PIECES = 32 };
    if (value_size > sizeof(u64))
        return false;
    u64 bits = 0;
    __builtin_memcpy(&bits, value, value_size);
    const size_t size = count * value_size;
    if (!__builtin_constant_p(size | bits) || bits || size > (size_t)PIECE * MOST_PIECES)
        return false;
#pragma GCC unroll 32
    for (size_t at = 0; at + PIECE <= size; at += PIECE)
        __builtin_memset((u8 *)first + at, 0, PIECE);
    __builtin_memset((u8 *)first + size / PIECE * PIECE, 0, size % PIECE);
    return true;
}

/* Stores `value` in each of the `count` elements at `first`. All three are evaluated before any store. */
#define NOVA_FILL(first, count, ...)                                    \
    do {                                                                \
        __auto_type first_ = (first);                                   \
        const u64 count_ = (count);                                     \
        const __typeof__(*first_) value_ = __VA_ARGS__;                 \
        if (!nova_fill_briefly(first_, count_, &value_, sizeof value_)) \
            for (u64 i_ = 0; i_ != count_; i_++)                        \
                first_[i_] = value_;                                    \
    } while (0)

/* Compares from `width` to twice `width` bytes as two pieces that may overlap. */
NOVA_INLINE bool nova_equal_ends(const u8 *a, const u8 *b, size_t size, size_t width)
{
    const size_t last = size - width;
    return ((nova_read_piece(a, width) ^ nova_read_piece(b, width)) |
            (nova_read_piece(a + last, width) ^ nova_read_piece(b + last, width))) == 0;
}

/* `memcmp`, with no call for a few bytes. */
NOVA_INLINE bool nova_equal_bytes(const u8 *a, const u8 *b, u64 size)
{
    if (size > 16)
        return __builtin_memcmp(a, b, size) == 0;
    if (size >= 8)
        return nova_equal_ends(a, b, size, 8);
    if (size >= 4)
        return nova_equal_ends(a, b, size, 4);
    if (size >= 2)
        return nova_equal_ends(a, b, size, 2);
    return !size || *a == *b;
}

NOVA_INLINE bool nova_is_continuation(u8 byte)
{
    return (byte & 0xC0) == 0x80;
}

NOVA_INLINE bool nova_is_boundary(const u8 *text, u64 length, u64 offset)
{
    return offset == length || !nova_is_continuation(text[offset]);
}

NOVA_INLINE bool nova_are_boundaries(const u8 *text, u64 length, u64 start, u64 end)
{
    return nova_is_boundary(text, length, start) && nova_is_boundary(text, length, end);
}

/* The size of the character that starts with a byte above 0x7F, or 0 if it is malformed. */
NOVA_INLINE u64 nova_character_size(const u8 *bytes, u64 room)
{
    static const u32 least_code[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    const u64 size = bytes[0] >= 0xF0 ? 4 : bytes[0] >= 0xE0 ? 3 : 2;
    if (nova_is_continuation(bytes[0]) || bytes[0] >= 0xF8 || size > room)
        return 0;
    u32 code = bytes[0] & (0x7FU >> size);
    for (u64 i = 1; i < size; i++) {
        if (!nova_is_continuation(bytes[i]))
            return 0;
        code = code << 6 | (bytes[i] & 0x3FU);
    }
    const bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
    return code >= least_code[size] && code <= 0x10FFFF && !is_surrogate ? size : 0;
}

/* Reads whole words, the last of which may overlap the others. */
NOVA_INLINE bool nova_is_ascii(const u8 *bytes, u64 length)
{
    u64 bits = 0;
    u64 word;
    if (length < sizeof word) {
        for (u64 at = 0; at < length; at++)
            bits |= bytes[at];
        return bits < 0x80;
    }
    for (u64 i = 0; i < length / sizeof word; i++) {
        __builtin_memcpy(&word, bytes + i * sizeof word, sizeof word);
        bits |= word;
    }
    __builtin_memcpy(&word, bytes + length - sizeof word, sizeof word);
    return !((bits | word) & 0x8080808080808080);
}

NOVA_OUTLINE bool nova_is_utf8(const u8 *bytes, u64 length)
{
    enum { BLOCK = 128 };
    for (u64 at = 0; at < length;) {
        const u64 end = length - at < BLOCK ? length : at + BLOCK;
        if (nova_is_ascii(bytes + at, end - at))
            at = end;
        while (at < end) {
            const u64 size = bytes[at] < 0x80 ? 1 : nova_character_size(bytes + at, length - at);
            if (!size)
                return false;
            at += size;
        }
    }
    return true;
}
