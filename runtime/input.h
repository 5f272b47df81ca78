/* Standard input. Reading lines fills a buffer, which a plain read empties first. */
#pragma once

#include "file.h"
#include "process.h"

#define NOVA_MAX_CHARACTER 4

static struct {
    u64 start, end; /* the bytes that were read and not yet taken */
    u8 bytes[64 * NOVA_KIB];
} nova_input;

/* Whoever supplies the input may be waiting for the output. */
NOVA_INLINE i64 nova_await_input(u8 *bytes, u64 size)
{
    nova_flush();
    return nova_file_read(STDIN_FILENO, bytes, size);
}

NOVA_INLINE i64 nova_take_input(u8 *bytes, u64 size)
{
    memcpy(bytes, nova_input.bytes + nova_input.start, size);
    nova_input.start += size;
    return (i64)size;
}

NOVA_OUTLINE i64 nova_refill_input(void)
{
    nova_input.end -= nova_input.start;
    memmove(nova_input.bytes, nova_input.bytes + nova_input.start, nova_input.end);
    nova_input.start = 0;
    i64 outcome =
        nova_await_input(nova_input.bytes + nova_input.end, sizeof nova_input.bytes - nova_input.end);
    if (outcome > 0)
        nova_input.end += (u64)outcome;
    return outcome;
}

/* The buffer is used only between these two. They borrow the lock of C's stream. */
NOVA_INLINE void nova_input_lock(void)
{
    if (!NOVA_IS_ONLY_THREAD)
        flockfile(stdin);
}

NOVA_INLINE void nova_input_unlock(void)
{
    if (!NOVA_IS_ONLY_THREAD)
        funlockfile(stdin);
}

NOVA_OUTLINE i64 nova_input_read(u8 *bytes, u64 size)
{
    u64 held = nova_input.end - nova_input.start;
    return held ? nova_take_input(bytes, held < size ? held : size) : nova_await_input(bytes, size);
}

NOVA_OUTLINE i64 nova_await_line_piece(u8 *piece, u64 room)
{
    for (;;) {
        const u8 *next = nova_input.bytes + nova_input.start;
        u64 held = nova_input.end - nova_input.start;
        const u8 *line_feed = memchr(next, '\n', held < room ? held : room);
        if (line_feed)
            return nova_take_input(piece, (u64)(line_feed - next) + 1);
        if (held >= room) {
            u64 size = room - 1;
            while (room - size < NOVA_MAX_CHARACTER && (next[size] & 0xc0) == 0x80)
                size--;
            return nova_take_input(piece, size);
        }
        i64 outcome = nova_refill_input();
        if (outcome <= 0)
            return outcome < 0 ? outcome : nova_take_input(piece, held);
    }
}

/* Takes the rest of the line with its end, or nothing at the end of the input. Where `room` is too little, it
 * stops before the last character that begins there, so that neither a character nor a CRLF is split. The
 * rest of the room may be overwritten: a copy of a constant size needs no call and no branch. */
NOVA_INLINE i64 nova_input_line_piece(u8 *piece, u64 room)
{
    const u8 *next = nova_input.bytes + nova_input.start;
    const u8 *line_feed = nova_input.end - nova_input.start >= room ? memchr(next, '\n', room) : NULL;
    if (!line_feed)
        return nova_await_line_piece(piece, room);
    memcpy(piece, next, room);
    nova_input.start += (u64)(line_feed - next) + 1;
    return line_feed - next + 1;
}
