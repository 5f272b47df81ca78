#include "cli/verify_c.h"

#include "cli/files.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { C_MAX_BYTES = 1 << 30 };

/* The first thing that is wrong with a folder. With no cause, nothing is. */
typedef struct {
    const char *name;
    uint32_t line;
    const char *cause;
} Difference;

typedef struct {
    Arena *arena;
    const Options *options;
    Words names; /* of the C files and headers in the folder, in order */
} Shipment;

static int is_read_by_c_compiler(const struct dirent *entry)
{
    return path_ends_with(entry->d_name, ".c") || path_ends_with(entry->d_name, ".h") ||
           path_ends_with(entry->d_name, ".gch");
}

static Status list_folder(Shipment *s)
{
    struct dirent **entries;
    const int count = scandir(s->options->c_folder, &entries, is_read_by_c_compiler, alphasort);
    if (count < 0)
        return complain(STATUS_USAGE, "cannot read '%s': %s", s->options->c_folder, strerror(errno));
    for (int i = 0; i < count; i++) {
        LIST_PUSH(s->arena, &s->names, arena_printf(s->arena, "%s", entries[i]->d_name));
        free(entries[i]);
    }
    free((void *)entries);
    return STATUS_DONE;
}

static Difference compare_file(const Shipment *s, const CFile *file)
{
    Text shipped = {.arena = s->arena};
    if (!file_read(arena_printf(s->arena, "%s/%s", s->options->c_folder, file->name), C_MAX_BYTES, &shipped))
        return (Difference){file->name, 1,
                            arena_printf(s->arena, "the evidence yields this file, which cannot be read: %s",
                                         strerror(errno))};
    const uint32_t line = first_differing_line(file->text, file->size, text_string(&shipped), shipped.size);
    return (Difference){file->name, line,
                        line ? "this is not the C that the evidence yields with these options" : NULL};
}

static bool yields(const CProgram *program, const char *name)
{
    LIST_EACH (file, &program->files)
        if (strcmp(file->name, name) == 0)
            return true;
    return false;
}

static Difference compare_folder(const Shipment *s, const Plan *plan)
{
    const CProgram program = backend_generate(s->arena, plan, s->options->backend);
    LIST_EACH (file, &program.files) {
        const Difference difference = compare_file(s, file);
        if (difference.cause)
            return difference;
    }
    LIST_EACH (name, &s->names)
        if (!yields(&program, *name))
            return (Difference){*name, 1, "the evidence yields no such file"};
    return (Difference){0};
}

/* Panics quote the paths that the build was given. Those are the evidence's names, unless they were absolute.
 * Returns whether any path changed. */
static bool use_names_as_paths(const Sources *sources)
{
    bool changed = false;
    LIST_EACH (source, sources) {
        changed |= strcmp((*source)->path, (*source)->name) != 0;
        (*source)->path = (*source)->name;
    }
    return changed;
}

Status verify_shipped_c(Arena *arena, const Options *options, const Plan *plan)
{
    Shipment shipment = {.arena = arena, .options = options};
    if (list_folder(&shipment))
        return STATUS_USAGE;
    Difference difference = compare_folder(&shipment, plan);
    if (difference.cause && use_names_as_paths(plan_program(plan)->sources))
        difference = compare_folder(&shipment, plan);
    if (!difference.cause)
        return STATUS_DONE;
    fprintf(stderr, "%s/%s:%u: refused[NATIVE_ANALYSIS_SHIPPED]: %s\n", options->c_folder, difference.name,
            difference.line, difference.cause);
    return STATUS_REFUSED;
}
