#include "cli/emit.h"

#include "cli/depfile.h"
#include "cli/files.h"
#include "cli/native.h"
#include "cli/output.h"
#include "mir/print.h"

#include <dirent.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const char *output_path(const Emission *e)
{
    const char *given = e->options->output;
    if (given) {
        size_t size = strlen(given);
        while (e->options->emit == EMIT_C && size > 1 && given[size - 1] == '/')
            size--;
        return arena_string(e->arena, given, size);
    }
    const char *name = path_file_name(e->options->nova_files.items[0]);
    const char *dot = strrchr(name, '.');
    int stem = (int)(dot && dot > name ? (size_t)(dot - name) : strlen(name));
    static const char *const suffixes[] = {[EMIT_EXE] = "", [EMIT_C] = "-c", [EMIT_OBJECT] = ".o"};
    return arena_printf(e->arena, "%.*s%s", stem, name, suffixes[e->options->emit]);
}

static void add_file(const Emission *e, Outputs *outputs, const char *folder, const CFile *file)
{
    const char *path = arena_printf(e->arena, "%s/%s", folder, file->name);
    LIST_PUSH(e->arena, &outputs->files, (OutputFile){path, file->text, file->size, false});
}

/* `beside` is the output whose name gives the evidence its default one, or null for no default. The depfile
 * comes last, and is empty until `fill_and_write`. */
static Status add_companions(const Emission *e, Outputs *outputs, const char *beside)
{
    const char *path = e->options->evidence;
    if (!path && beside && !output_is_stream(beside))
        path = arena_printf(e->arena, "%s.evidence.tsv", beside);
    if (path)
        LIST_PUSH(e->arena, &outputs->files,
                  (OutputFile){path, text_string(e->evidence), e->evidence->size, false});
    if (e->options->depfile)
        LIST_PUSH(e->arena, &outputs->files, (OutputFile){.path = e->options->depfile});
    progress_hide(e->progress);
    return outputs_check(e->arena, outputs, e->options);
}

/* The compiler comes first. It holds the library and the built-in rules. */
static Words all_inputs(const Emission *e, const Words *headers)
{
    Words inputs = {0};
    const char *compiler = path_resolve(e->arena, "/proc/self/exe");
    if (compiler && access(compiler, F_OK) == 0)
        LIST_PUSH(e->arena, &inputs, compiler);
    const Words *lists[] = {&e->options->nova_files, &e->options->c_files, &e->inputs, headers};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        LIST_EACH (path, lists[i])
            LIST_PUSH(e->arena, &inputs, *path);
    return inputs;
}

/* The first file is the depfile's target. */
static Status fill_and_write(const Emission *e, Outputs *outputs, Words headers)
{
    progress_enter(e->progress, PHASE_WRITE);
    progress_hide(e->progress);
    if (e->options->depfile) {
        Text rule = {.arena = e->arena};
        const Words inputs = all_inputs(e, &headers);
        if (depfile_print(&rule, outputs->files.items[0].path, &inputs))
            return STATUS_USAGE;
        LIST_LAST(&outputs->files).bytes = rule.bytes;
        LIST_LAST(&outputs->files).size = rule.size;
    }
    return outputs_write(e->arena, outputs);
}

static Status write_with_companions(const Emission *e, Outputs *outputs, const char *beside)
{
    const Status status = add_companions(e, outputs, beside);
    return status ? status : fill_and_write(e, outputs, (Words){0});
}

Status write_evidence(Emission emission)
{
    return write_with_companions(&emission, &(Outputs){0}, NULL);
}

Status write_mir(Emission emission, const MirProgram *program)
{
    Text mir = {.arena = emission.arena};
    mir_print(&mir, program);
    progress_hide(emission.progress);
    Outputs outputs = {0};
    if (emission.options->output)
        LIST_PUSH(emission.arena, &outputs.files,
                  (OutputFile){emission.options->output, text_string(&mir), mir.size, false});
    else
        fwrite(text_string(&mir), 1, mir.size, stdout);
    return write_with_companions(&emission, &outputs, NULL);
}

static bool is_generated_part(const char *path)
{
    if (strncmp(path_file_name(path), PART_PREFIX, strlen(PART_PREFIX)) != 0 || !path_ends_with(path, ".c") ||
        output_is_stream(path))
        return false;
    char start[sizeof GENERATED_MARK] = "";
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    const bool is_marked = fgets(start, sizeof start, file) && strcmp(start, GENERATED_MARK) == 0;
    fclose(file);
    return is_marked;
}

/* Those of an earlier build would be compiled with the rest. */
static void remove_stale_parts(Arena *arena, const char *folder, const CProgram *program)
{
    Map current = {.arena = arena};
    LIST_EACH (file, &program->files)
        map_put(&current, file->name, strlen(file->name), file);
    DIR *entries = opendir(folder);
    if (!entries)
        return;
    for (const struct dirent *entry; (entry = readdir(entries));) {
        const char *path = arena_printf(arena, "%s/%s", folder, entry->d_name);
        if (!map_get(&current, entry->d_name, strlen(entry->d_name)) && is_generated_part(path))
            unlink(path);
    }
    closedir(entries);
}

Status write_c(Emission emission, const CProgram *program)
{
    Outputs outputs = {.folder = output_path(&emission)};
    LIST_EACH (file, &program->files)
        add_file(&emission, &outputs, outputs.folder, file);
    const Status status = write_with_companions(&emission, &outputs, outputs.folder);
    if (!status)
        remove_stale_parts(emission.arena, outputs.folder, program);
    return status;
}

Status write_binary(Emission emission, const CProgram *program)
{
    Arena *arena = emission.arena;
    const Options *options = emission.options;
    const char *path = output_path(&emission);
    Outputs outputs = {0};
    LIST_PUSH(arena, &outputs.files, (OutputFile){.path = path, .is_executable = options->emit == EMIT_EXE});

    /* Whoever links an object needs its headers. */
    LIST_EACH (file, &program->files)
        if (options->emit == EMIT_OBJECT && is_public_header(file) && !output_is_stream(path))
            add_file(&emission, &outputs, path_folder(arena, path), file);

    Binary binary = {.bytes = {.arena = arena}};
    Status status = add_companions(&emission, &outputs, path);
    if (status || (status = native_compile(arena, program, options, emission.progress, &binary)))
        return status;
    outputs.files.items[0].bytes = binary.bytes.bytes;
    outputs.files.items[0].size = binary.bytes.size;
    return fill_and_write(&emission, &outputs, binary.headers);
}
