/* Files, and what all descriptors share. Here and in the other system headers, a call that can fail gives a
 * result of zero or more, or else the negated `errno`. */
#pragma once

#include "base.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#define NOVA_MAX_PATH 4095

NOVA_INLINE i64 nova_outcome(i64 result)
{
    return result < 0 ? -errno : result;
}

/* The outcome of a system call, repeated for as long as a signal interrupts it. */
#define NOVA_RETRY(call) nova_outcome(TEMP_FAILURE_RETRY(call))

/* Passes on the outcome of making a descriptor. If the process began with a standard stream closed, the new
 * one has that stream's number, and would be written or read in its place. */
NOVA_OUTLINE i64 nova_own_descriptor(i64 outcome)
{
    if (outcome < 0 || outcome > STDERR_FILENO)
        return outcome;
    const i64 moved = nova_outcome(fcntl((int)outcome, F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
    close((int)outcome);
    return moved;
}

/* Fails if C could not see the whole path. */
NOVA_INLINE bool nova_terminate_path(char name[NOVA_MAX_PATH + 1], const u8 *path, u64 size)
{
    if (size > NOVA_MAX_PATH || memchr(path, 0, size))
        return false;
    memcpy(name, path, size);
    name[size] = 0;
    return true;
}

NOVA_OUTLINE i64 nova_open_path(const u8 *path, u64 size, int flags)
{
    char name[NOVA_MAX_PATH + 1];
    return nova_terminate_path(name, path, size)
               ? nova_own_descriptor(NOVA_RETRY(open(name, flags | O_CLOEXEC, 0644)))
               : -EINVAL;
}

NOVA_INLINE i64 nova_file_open(const u8 *path, u64 size)
{
    return nova_open_path(path, size, O_RDONLY);
}

NOVA_INLINE i64 nova_file_create(const u8 *path, u64 size)
{
    return nova_open_path(path, size, O_WRONLY | O_CREAT | O_TRUNC);
}

NOVA_OUTLINE i64 nova_file_remove(const u8 *path, u64 size)
{
    char name[NOVA_MAX_PATH + 1];
    return nova_terminate_path(name, path, size) ? nova_outcome(unlink(name)) : -EINVAL;
}

NOVA_OUTLINE i64 nova_file_read(i32 descriptor, u8 *bytes, u64 size)
{
    return NOVA_RETRY(read(descriptor, bytes, size));
}

/* May write only some of the bytes, and says how many. */
NOVA_OUTLINE i64 nova_file_write(i32 descriptor, const u8 *bytes, u64 size)
{
    return NOVA_RETRY(write(descriptor, bytes, size));
}

NOVA_INLINE void nova_file_close(i32 descriptor)
{
    close(descriptor);
}
