#include "cli/output.h"

#include "cli/files.h"
#include "cli/process.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A file that is whole, but not yet in its place. */
typedef struct {
    const char *temporary, *destination;
} Staged;

typedef LIST(Staged) StagedFiles;

static Status cannot_write(const char *path, const char *cause)
{
    return complain(STATUS_USAGE, "cannot write '%s': %s", path, cause);
}

bool output_is_stream(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode);
}

static bool is_among(const struct stat *file, const Words *paths)
{
    struct stat other;
    LIST_EACH (path, paths)
        if (stat(*path, &other) == 0 && other.st_dev == file->st_dev && other.st_ino == file->st_ino)
            return true;
    return false;
}

/* Null if a file can be made at the path. */
static const char *obstacle_to_creating(Arena *arena, const char *path)
{
    const char *resolved = path_resolve(arena, path);
    return resolved && access(path_folder(arena, resolved), W_OK) == 0 ? NULL : strerror(errno);
}

static const char *obstacle_to_writing(Arena *arena, const char *path, const Options *options)
{
    struct stat status;
    if (stat(path, &status) == 0) {
        if (S_ISDIR(status.st_mode))
            return "it is a directory";
        if (is_among(&status, &options->nova_files) || is_among(&status, &options->c_files) ||
            path_ends_with(path, ".nova"))
            return "it is a source file";
    }
    return output_is_stream(path) ? NULL : obstacle_to_creating(arena, path);
}

Status outputs_check(Arena *arena, const Outputs *outputs, const Options *options)
{
    bool folder_is_new = outputs->folder && access(outputs->folder, F_OK) != 0;
    const char *obstacle = folder_is_new ? obstacle_to_creating(arena, outputs->folder) : NULL;
    if (obstacle)
        return cannot_write(outputs->folder, obstacle);

    Map taken = {.arena = arena};
    LIST_EACH (file, &outputs->files) {
        bool in_new_folder = folder_is_new && strcmp(path_folder(arena, file->path), outputs->folder) == 0;
        obstacle = in_new_folder ? NULL : obstacle_to_writing(arena, file->path, options);
        const char *resolved = output_is_stream(file->path) ? NULL : path_resolve(arena, file->path);
        const char *key = resolved || !in_new_folder ? resolved : file->path;
        if (key && map_get(&taken, key, strlen(key)))
            obstacle = "two outputs have that path";
        if (key)
            map_put(&taken, key, strlen(key), file);
        if (obstacle)
            return cannot_write(file->path, obstacle);
    }
    return STATUS_DONE;
}

static bool stage(Arena *arena, const OutputFile *file, StagedFiles *staged)
{
    if (output_is_stream(file->path))
        return file_fill(open(file->path, O_WRONLY | O_CLOEXEC), file->bytes, file->size);
    const char *destination = path_resolve(arena, file->path);
    if (!destination)
        return false;
    char *temporary = arena_printf(arena, "%s/.nova-XXXXXX", path_folder(arena, destination));
    int descriptor = mkstemp(temporary);
    if (descriptor < 0)
        return false;
    LIST_PUSH(arena, staged, (Staged){temporary, destination});

    mode_t mask = umask(0);
    umask(mask);
    return file_fill(descriptor, file->bytes, file->size) &&
           chmod(temporary, (file->is_executable ? 0777 : 0666) & ~mask) == 0;
}

Status outputs_write(Arena *arena, const Outputs *outputs)
{
    Interrupts interrupts = interrupts_hold();
    bool made_folder = outputs->folder && mkdir(outputs->folder, 0777) == 0;
    Status status = STATUS_DONE;
    StagedFiles staged = {0};
    LIST_EACH (file, &outputs->files)
        if (!status && !stage(arena, file, &staged))
            status = cannot_write(file->path, strerror(errno));

    LIST_EACH (file, &staged) {
        if (!status && rename(file->temporary, file->destination) != 0)
            status = cannot_write(file->destination, strerror(errno));
        if (status)
            unlink(file->temporary);
    }
    if (status && made_folder)
        scratch_remove(outputs->folder);
    interrupts_release(&interrupts);
    return status;
}
