/* Standard input. Reading lines fills a buffer, which a plain read empties first. */
#pragma once

#include "file.h"
#include "process.h"

#include <pthread.h>

#define NOVA_MAX_CHARACTER 4

typedef struct {
    u64 start, end; /* the bytes that were read and not yet taken */
    bool is_locked;
    u8 bytes[64 * NOVA_KIB];
} NovaInput;

NOVA_STATE(nova_input, NovaInput);
NOVA_STATE(nova_input_mutex, pthread_mutex_t) = PTHREAD_MUTEX_INITIALIZER;

/* Whoever supplies the input may be waiting for the output. Another process may have made it non-blocking. */
NOVA_INLINE i64 nova_await_input(u8 *bytes, u64 size)
{
    nova_flush();
    i64 outcome;
    while ((outcome = nova_file_read(STDIN_FILENO, bytes, size)) == -EAGAIN)
        poll(&(struct pollfd){.fd = STDIN_FILENO, .events = POLLIN}, 1, -1);
    return outcome;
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

/* The buffer is used only between these two. The lock is not that of C's stream, which `exit` may wait for.
 */
NOVA_INLINE void nova_input_lock(void)
{
    if (NOVA_IS_ONLY_THREAD)
        return;
    pthread_mutex_lock(&nova_input_mutex);
    nova_input.is_locked = true;
}

NOVA_INLINE void nova_input_unlock(void)
{
    if (!nova_input.is_locked)
        return;
    nova_input.is_locked = false;
    pthread_mutex_unlock(&nova_input_mutex);
}

NOVA_OUTLINE i64 nova_input_read(u8 *bytes, u64 size)
{
    u64 held = nova_input.end - nova_input.start;
    return held ? nova_take_input(bytes, held < size ? held : size) : nova_await_input(bytes, size);
}

/* How much to take when no line ends in what is held. */
NOVA_OUTLINE i64 nova_await_piece(void)
{
    for (u64 held = nova_input.end - nova_input.start; held < sizeof nova_input.bytes;
         held = nova_input.end) {
        const i64 outcome = nova_refill_input();
        if (outcome <= 0)
            return outcome < 0 ? outcome : (i64)held;
        const u8 *line_feed = memchr(nova_input.bytes + held, '\n', (u64)outcome);
        if (line_feed)
            return line_feed - nova_input.bytes + 1;
    }
    u64 left = 1;
    while (left < NOVA_MAX_CHARACTER && (nova_input.bytes[nova_input.end - left] & 0xc0) == 0x80)
        left++;
    return (i64)(nova_input.end - left);
}

/* Takes the rest of the line with its end, or nothing at the end of the input, and gives its size. If that
 * overfills the buffer it stops before the last character, so that neither a character nor a CRLF is split.
 */
NOVA_INLINE i64 nova_input_take_piece(void)
{
    const u8 *next = nova_input.bytes + nova_input.start;
    const u8 *line_feed = memchr(next, '\n', nova_input.end - nova_input.start);
    const i64 size = line_feed ? line_feed - next + 1 : nova_await_piece();
    if (size > 0)
        nova_input.start += (u64)size;
    return size;
}

/* Lends the last `size` bytes of that piece, until the buffer is next used. */
NOVA_INLINE void *nova_input_taken(u64 size)
{
    return nova_input.bytes + nova_input.start - size;
}
