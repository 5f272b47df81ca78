/* A compiler cache knows a file by its path too, so a random folder would make every build miss. A path that
 * can be foreseen needs care: the folder must be this user's alone, and locked. The C compiler inherits the
 * lock. So what a killed build left is taken over, and cleared, only once nothing writes there any more. */
#include "cli/build_folder.h"

#include "cli/files.h"

#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

/* The path is looked at after the lock is won, since its last holder may just have removed the folder. */
static int lock_own_folder(const char *path)
{
    const int lock = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW);
    if (lock < 0)
        return -1;
    struct stat opened;
    struct stat named;
    if (flock(lock, LOCK_EX | LOCK_NB) == 0 && fstat(lock, &opened) == 0 && lstat(path, &named) == 0 &&
        named.st_dev == opened.st_dev && named.st_ino == opened.st_ino && opened.st_uid == geteuid() &&
        !(opened.st_mode & (S_IRWXG | S_IRWXO)))
        return lock;
    close(lock);
    return -1;
}

BuildFolder build_folder_open(Arena *arena, const char *key)
{
    const char *parent = scratch_parent(arena);
    if (!parent)
        return (BuildFolder){NULL, -1};
    const char *path = arena_printf(arena, "%s/nova-%08x", parent, XXH32(key, strlen(key), geteuid()));
    const bool is_new = mkdir(path, S_IRWXU) == 0;
    const int lock = lock_own_folder(path);
    if (lock < 0)
        return (BuildFolder){scratch_create(arena, "nova"), -1};
    if (!is_new)
        scratch_empty(path);
    return (BuildFolder){path, lock};
}

void build_folder_remove(BuildFolder folder)
{
    if (folder.path)
        scratch_remove(folder.path);
    if (folder.lock >= 0)
        close(folder.lock);
}
