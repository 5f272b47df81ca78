#include "cli/files.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { READ_BYTES = 64 * 1024, OPEN_FOLDERS = 16, REMOVAL_TRIES = 8 };

bool path_ends_with(const char *path, const char *suffix)
{
    return strlen(path) >= strlen(suffix) && strcmp(path + strlen(path) - strlen(suffix), suffix) == 0;
}

const char *path_file_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_folder(Arena *arena, const char *path)
{
    return dirname(arena_string(arena, path, strlen(path)));
}

const char *path_resolve(Arena *arena, const char *path)
{
    char resolved[PATH_MAX];
    if (realpath(path, resolved))
        return arena_string(arena, resolved, strlen(resolved));
    if (errno != ENOENT || !*path_file_name(path) || !realpath(path_folder(arena, path), resolved))
        return NULL;
    return arena_printf(arena, "%s/%s", resolved[1] ? resolved : "", path_file_name(path));
}

/* Closes the descriptor, and keeps the first failure's cause. */
static bool close_after(int descriptor, bool succeeded)
{
    int cause = errno;
    bool closed = close(descriptor) == 0;
    if (!succeeded)
        errno = cause;
    return succeeded && closed;
}

bool file_read(const char *path, uint32_t limit, Text *text)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    char buffer[READ_BYTES];
    ssize_t size;
    while ((size = read(descriptor, buffer, sizeof buffer)) > 0 && text->size + (size_t)size <= limit)
        text_append(text, buffer, (size_t)size);
    if (size > 0)
        errno = EFBIG;
    return close_after(descriptor, size == 0);
}

bool file_fill(int descriptor, const char *bytes, size_t size)
{
    if (descriptor < 0)
        return false;
    size_t done = 0;
    for (ssize_t written; done < size && (written = write(descriptor, bytes + done, size - done)) > 0;)
        done += (size_t)written;
    return close_after(descriptor, done == size);
}

uint32_t first_differing_line(const char *a, size_t a_size, const char *b, size_t b_size)
{
    uint32_t line = 1;
    size_t same = 0;
    for (; same < a_size && same < b_size && a[same] == b[same]; same++)
        line += a[same] == '\n';
    return same == a_size && same == b_size ? 0 : line;
}

const char *scratch_parent(Arena *arena)
{
    const char *parent = getenv("TMPDIR");
    return path_resolve(arena, parent && parent[0] ? parent : P_tmpdir);
}

const char *scratch_create(Arena *arena, const char *prefix)
{
    const char *parent = scratch_parent(arena);
    return parent ? mkdtemp(arena_printf(arena, "%s/%s-XXXXXX", parent, prefix)) : NULL;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *position)
{
    (void)status, (void)type;
    if (position->level)
        remove(path);
    return 0;
}

void scratch_empty(const char *folder)
{
    nftw(folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

/* The children of an interrupted compiler may outlive it by a moment, and still make a file. */
void scratch_remove(const char *folder)
{
    for (int tries = 0; tries < REMOVAL_TRIES; tries++) {
        scratch_empty(folder);
        if (rmdir(folder) == 0 || errno != ENOTEMPTY)
            return;
    }
}
