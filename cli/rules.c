/* Reads a team's tables from a folder, and prints or exports the tables in force. */
#include "cli/rules.h"

#include "cli/files.h"
#include "cli/input.h"
#include "cli/output.h"
#include "rules/stricter.h"
#include "rules/table.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { TABLE_MAX_BYTES = 1 << 20 };

/* It lies among the tables in the source tree, but only the release gates read it. */
#define FORGERIES_FILE "verification-cases.tsv"

static const char *table_path(Arena *arena, const char *folder, const char *table)
{
    return arena_printf(arena, "%s%s%s.tsv", folder, path_ends_with(folder, "/") ? "" : "/", table);
}

static bool exists(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 || errno != ENOENT;
}

/* A table under a wrong name would leave the built-in one in force, unnoticed. */
static Status check_file_name(Arena *arena, const char *folder, const char *name, const RuleFiles *files)
{
    if (strchr(".~", name[0]) || strcmp(name, FORGERIES_FILE) == 0)
        return STATUS_DONE;
    LIST_EACH (file, files) {
        const size_t size = strlen(file->name);
        if (strncasecmp(name, file->name, size) != 0 || name[size] != '.')
            continue;
        const char *path = table_path(arena, folder, file->name);
        return exists(path) ? STATUS_DONE
                            : complain(STATUS_REFUSED,
                                       "'%s' is not read: save it as tab-separated text in '%s'", name, path);
    }
    const char *extension = strrchr(name, '.');
    if (extension && strcasecmp(extension, ".tsv") == 0)
        return complain(STATUS_REFUSED, "'%s' in '%s' is no rule table; 'nova rules' shows their names", name,
                        folder);
    return STATUS_DONE;
}

static Status check_file_names(Arena *arena, const char *folder, const RuleFiles *files)
{
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, NULL, alphasort);
    if (count < 0)
        return complain(STATUS_USAGE, "cannot read the folder of rules '%s': %s", folder, strerror(errno));
    Status status = STATUS_DONE;
    for (int i = 0; i < count; i++) {
        if (!status)
            status = check_file_name(arena, folder, entries[i]->d_name, files);
        free(entries[i]);
    }
    free((void *)entries);
    return status;
}

Status rules_read_folder(Arena *arena, const char *folder, RuleFiles *files)
{
    *files = rules_built_in_files(arena);
    Status status = check_file_names(arena, folder, files);
    LIST_EACH (file, files) {
        const char *path = table_path(arena, folder, file->name);
        Text text = {.arena = arena};
        if (status || !exists(path) || (status = input_read(path, TABLE_MAX_BYTES, &text)))
            continue;
        file->text = text_string(&text);
        if (strlen(file->text) != text.size)
            status = complain(
                STATUS_REFUSED,
                "%s:1: column 1: the file is UTF-16, or not text; save it as tab-separated UTF-8", path);
    }
    return status;
}

Status rules_choose(Arena *arena, const char *folder, const Rules **rules)
{
    if (!folder) {
        *rules = rules_built_in(arena);
        return STATUS_DONE;
    }
    RuleFiles files;
    const Status status = rules_read_folder(arena, folder, &files);
    if (status)
        return status;
    const char *error = NULL;
    *rules = rules_load_stricter(arena, files, &error);
    return *rules ? STATUS_DONE
                  : complain(STATUS_REFUSED, "%s%s%s", folder, path_ends_with(folder, "/") ? "" : "/", error);
}

Words rules_inputs(Arena *arena, const char *folder)
{
    Words paths = {0};
    if (!folder)
        return paths;
    LIST_PUSH(arena, &paths, folder);
    const RuleFiles files = rules_built_in_files(arena);
    LIST_EACH (file, &files) {
        const char *path = table_path(arena, folder, file->name);
        if (exists(path))
            LIST_PUSH(arena, &paths, path);
    }
    return paths;
}

static Status export_tables(Arena *arena, const char *destination, const RuleFiles *files)
{
    char *folder = arena_printf(arena, "%s", destination);
    for (size_t size = strlen(folder); size > 1 && folder[size - 1] == '/';)
        folder[--size] = '\0';
    Outputs outputs = {.folder = folder};
    LIST_EACH (file, files) {
        const char *path = table_path(arena, folder, file->name);
        Text old = {.arena = arena};
        if (file_read(path, UINT32_MAX / 2, &old) && strcmp(text_string(&old), file->text) != 0)
            return complain(STATUS_USAGE, "'%s' holds other rules; remove it, or export to a new folder",
                            path);
        LIST_PUSH(arena, &outputs.files, (OutputFile){path, file->text, strlen(file->text), false});
    }
    const Status status = outputs_check(arena, &outputs, &(Options){0});
    return status ? status : outputs_write(arena, &outputs);
}

Status rules_show(Arena *arena, const char *folder, const char *destination)
{
    const Rules *rules = NULL;
    const Status status = rules_choose(arena, folder, &rules);
    if (status)
        return status;
    if (destination)
        return export_tables(arena, destination, &rules->files);
    LIST_EACH (file, &rules->files) {
        Text table = {.arena = arena};
        const Rows rows = table_split(arena, file);
        LIST_EACH (row, &rows)
            table_write_row(&table, row);
        printf("%s# %s.tsv\n%s", file == rules->files.items ? "" : "\n", file->name, text_string(&table));
    }
    return STATUS_DONE;
}
