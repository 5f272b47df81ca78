#include "cli/input.h"

#include "base/map.h"
#include "cli/files.h"

#include <errno.h>
#include <string.h>

Status input_read(const char *path, uint32_t limit, Text *text)
{
    if (file_read(path, limit, text))
        return STATUS_DONE;
    if (errno == EISDIR)
        return complain(STATUS_USAGE, "cannot read '%s': it is a directory, not a file", path);
    if (errno == EFBIG)
        return complain(STATUS_USAGE, "cannot read '%s': it is larger than %u MiB", path, limit >> 20);
    return complain(STATUS_USAGE, "cannot read '%s': %s", path, strerror(errno));
}

/* Evidence must not depend on where the sources lie. So an absolute path is made relative to the current
 * folder if it is beneath it, and is otherwise cut to its file name. */
static const char *portable_name(Arena *arena, const char *path)
{
    if (path[0] != '/')
        return path;
    const char *here = path_resolve(arena, ".");
    const char *folder = path_resolve(arena, path_folder(arena, path));
    size_t size = here ? strlen(here) : 0;
    if (here && folder && strncmp(folder, here, size) == 0 && folder[size] == '/')
        return arena_printf(arena, "%s/%s", folder + size + 1, path_file_name(path));
    return path_file_name(path);
}

static Status read_once(Map *seen, const char *path, Text *text)
{
    Status status = input_read(path, SOURCE_MAX_BYTES, text);
    const char *resolved = path_resolve(seen->arena, path);
    if (status || !resolved)
        return status;
    if (map_get(seen, resolved, strlen(resolved)))
        return complain(STATUS_USAGE, "'%s' is given twice", path);
    map_put(seen, resolved, strlen(resolved), path);
    return STATUS_DONE;
}

Status input_read_sources(Arena *arena, const Options *options, Sources *sources)
{
    Map seen = {.arena = arena};
    LIST_EACH (path, &options->nova_files) {
        Text text = {.arena = arena};
        Status status = read_once(&seen, *path, &text);
        if (status)
            return status;
        SourceFile *source = source_create(arena, *path, text_string(&text), text.size);
        source->name = portable_name(arena, *path);
        LIST_PUSH(arena, sources, source);
    }
    LIST_EACH (path, &options->c_files) {
        Status status = read_once(&seen, *path, &(Text){.arena = arena});
        if (status)
            return status;
    }
    return STATUS_DONE;
}
