/* Standard output and standard error.
 *
 * Output gathers in the buffer of C's `stdout`, so it stays in order with that of C code. But stdio drops its
 * buffer when a write is interrupted or would block, so the buffer is emptied from here. */
#pragma once

#include "bytes.h"
#include "format.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <string.h>
#include <unistd.h>

#if __has_include(<sys/single_threaded.h>)
#include <sys/single_threaded.h>
#define NOVA_IS_ONLY_THREAD __libc_single_threaded
#else
#define NOVA_IS_ONLY_THREAD false
#endif

#define NOVA_LOST_OUTPUT_STATUS 74 /* EX_IOERR */

/* Not so where `main` is C's. Writing, and its failures, are then left to stdio. */
NOVA_STATE(nova_owns_output, bool);
NOVA_STATE(nova_is_panicking, bool); /* under the lock of `stdout` */

/* False, with the cause in `errno`, if some of the bytes cannot be written. */
NOVA_OUTLINE bool nova_write_all(int descriptor, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        const ssize_t written = write(descriptor, (const char *)bytes + done, size - done);
        if (written > 0)
            done += (size_t)written;
        else if (written < 0 && errno == EAGAIN)
            poll(&(struct pollfd){.fd = descriptor, .events = POLLOUT}, 1, -1);
        else if (written == 0 || errno != EINTR)
            return false;
    }
    return true;
}

/* A stream that was closed on purpose wants no output. */
NOVA_COLD void nova_lose_output(void)
{
    if (!nova_owns_output || nova_is_panicking || errno == EBADF)
        return;
    fprintf(stderr, "nova: cannot write to standard output: %s\n", strerror(errno));
    _exit(NOVA_LOST_OUTPUT_STATUS);
}

NOVA_INLINE void nova_send_output(const void *bytes, size_t size)
{
    if (!nova_write_all(fileno_unlocked(stdout), bytes, size))
        nova_lose_output();
}

/* The fields are those that glibc's own `putc_unlocked` expands to. The caller holds the stream's lock. */
NOVA_INLINE void nova_empty_buffer(void)
{
#ifdef __GLIBC__
    if (nova_owns_output && __fpending(stdout)) {
        nova_send_output(stdout->_IO_write_base, __fpending(stdout));
        __fpurge(stdout);
    }
#endif
    if (fflush_unlocked(stdout) != 0)
        nova_lose_output();
}

NOVA_OUTLINE void nova_flush(void)
{
    flockfile(stdout);
    nova_empty_buffer();
    funlockfile(stdout);
}

NOVA_OUTLINE void nova_write_locked(const u8 *bytes, u64 size)
{
    flockfile(stdout);
    const size_t room = __fbufsize(stdout);
    const bool ends_line = __flbf(stdout) && memchr(bytes, '\n', size);
    if (nova_owns_output && (ends_line || size >= room - __fpending(stdout)))
        nova_empty_buffer();
    if (nova_owns_output && (ends_line || size >= room))
        nova_send_output(bytes, size);
    else
        (fwrite_unlocked)(bytes, 1, size, stdout);
    funlockfile(stdout);
}

NOVA_OUTLINE void nova_write_bytes(const u8 *bytes, u64 size)
{
    if (!size)
        return;
#ifdef __GLIBC__
    /* There is never room by this measure in a stream that flushes at each line. */
    if (NOVA_IS_ONLY_THREAD && (i64)size < stdout->_IO_write_end - stdout->_IO_write_ptr) {
        char *next = stdout->_IO_write_ptr;
        stdout->_IO_write_ptr += size;
        nova_copy(next, bytes, size);
        return;
    }
#endif
    nova_write_locked(bytes, size);
}

#define NOVA_WRITER(name, Type)                                  \
    NOVA_OUTLINE void nova_write_##name(Type value)              \
    {                                                            \
        u8 text[NOVA_NUMBER_ROOM];                               \
        nova_write_bytes(text, nova_format_##name(text, value)); \
    }

NOVA_WRITER(signed, i64)
NOVA_WRITER(unsigned, u64)
NOVA_WRITER(f32, f32)
NOVA_WRITER(f64, f64)

/* A failure has nowhere to be told. */
NOVA_OUTLINE void nova_send_error(const void *bytes, size_t size)
{
    flockfile(stderr);
    fflush_unlocked(stderr);
    nova_write_all(fileno_unlocked(stderr), bytes, size);
    funlockfile(stderr);
}

NOVA_OUTLINE void nova_write_error(const u8 *bytes, u64 size)
{
    nova_flush();
    nova_send_error(bytes, size);
}
