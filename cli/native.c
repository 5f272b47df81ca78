#include "cli/native.h"

#include "cli/files.h"
#include "cli/input.h"
#include "cli/process.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SIGNAL_STATUS_BASE = 128, BINARY_MAX_BYTES = INT32_MAX };

typedef struct {
    Arena *arena;
    const CProgram *program;
    const Options *options;
    Interrupts interrupts;
    const char *folder;
    const char *public_folder; /* keeps the runtime's headers out of the way of the user's own */
    const char *binary;
} Workspace;

typedef struct {
    const char *role, *option, *variable, *fallback;
} Tool;

static const Tool compiler = {"C compiler", "--cc", "CC", "cc"};
static const Tool linker = {"linker", "--ld", "LD", "ld"};

bool is_public_header(const CFile *file)
{
    return strncmp(file->name, "nova_", strlen("nova_")) == 0;
}

/* `ccache gcc -m64` is three words, but the path of an executable is one even if it has spaces. */
static Words tool_words(Arena *arena, const Tool *tool, const char *chosen)
{
    const char *text = chosen ? chosen : getenv(tool->variable);
    Words words = {0};
    if (text && strchr(text, '/') && access(text, X_OK) == 0) {
        LIST_PUSH(arena, &words, text);
    } else if (text) {
        char *rest = arena_string(arena, text, strlen(text));
        for (const char *word; (word = strtok_r(rest, " \t", &rest));)
            LIST_PUSH(arena, &words, word);
    }
    if (words.count == 0)
        LIST_PUSH(arena, &words, tool->fallback);
    return words;
}

static Status run_tool(Workspace *space, const Tool *tool, Words command, const char *output)
{
    LIST_PUSH(space->arena, &command, "-o");
    LIST_PUSH(space->arena, &command, output);
    int status = process_run(space->arena, command, CHILD_TOOL, &space->interrupts);
    if (status < 0)
        return complain(STATUS_REFUSED, "cannot run the %s '%s': %s; choose one with %s", tool->role,
                        command.items[0], strerror(errno), tool->option);
    if (space->interrupts.received)
        return STATUS_REFUSED;
    if (status != 0)
        return complain(STATUS_REFUSED, "the %s '%s' failed", tool->role, command.items[0]);
    if (access(output, F_OK) != 0)
        return complain(STATUS_REFUSED, "the %s '%s' wrote no %s", tool->role, command.items[0],
                        space->options->emit == EMIT_OBJECT ? "object" : "executable");
    return STATUS_DONE;
}

static Words compiler_command(const Workspace *space, const char *const *sources, uint32_t source_count)
{
    Arena *arena = space->arena;
    Words command = tool_words(arena, &compiler, space->options->cc);
    for (const char *const *flag = space->program->flags; *flag; flag++)
        LIST_PUSH(arena, &command, *flag);
    for (uint32_t i = 0; i < source_count; i++)
        LIST_PUSH(arena, &command, sources[i]);

    LIST_PUSH(arena, &command, arena_printf(arena, "-I%s", space->public_folder));
    LIST_PUSH(arena, &command, "-DNOVA_HAS_NEW_EXPORTS");

    /* `@header` finds what lies beside the Nova files, but none of that hides a header of the system. */
    const char *last = "";
    LIST_EACH (path, &space->options->nova_files) {
        const char *flag = arena_printf(arena, "-idirafter%s", path_folder(arena, *path));
        if (strcmp(flag, last) != 0)
            LIST_PUSH(arena, &command, last = flag);
    }

    /* The user's flags come late, so that they override ours and may name libraries. */
    LIST_EACH (flag, &space->options->cflags)
        LIST_PUSH(arena, &command, *flag);
    return command;
}

static Status make_executable(Workspace *space, Words sources)
{
    Words command = compiler_command(space, sources.items, sources.count);
    for (const char *const *library = space->program->libraries; *library; library++)
        LIST_PUSH(space->arena, &command, *library);
    return run_tool(space, &compiler, command, space->binary);
}

static Status make_object(Workspace *space, Words sources)
{
    bool is_joined = sources.count > 1 || space->options->ld;
    Words join = tool_words(space->arena, &linker, space->options->ld);
    LIST_PUSH(space->arena, &join, "-r");
    for (uint32_t i = 0; i < sources.count; i++) {
        const char *part =
            is_joined ? arena_printf(space->arena, "%s/%u.o", space->folder, i) : space->binary;
        Words command = compiler_command(space, &sources.items[i], 1);
        LIST_PUSH(space->arena, &command, "-c");
        if (run_tool(space, &compiler, command, part))
            return STATUS_REFUSED;
        LIST_PUSH(space->arena, &join, part);
    }
    return is_joined ? run_tool(space, &linker, join, space->binary) : STATUS_DONE;
}

static Status compile(Workspace *space)
{
    Arena *arena = space->arena;
    space->folder = scratch_create(arena);
    space->public_folder = space->folder ? arena_printf(arena, "%s/include", space->folder) : NULL;
    if (!space->folder || mkdir(space->public_folder, 0700) != 0)
        return complain(STATUS_USAGE, "cannot make a temporary folder (see $TMPDIR): %s", strerror(errno));
    space->binary = arena_printf(arena, "%s/program", space->folder);

    Words sources = {0};
    LIST_EACH (file, &space->program->files) {
        const char *path = arena_printf(
            arena, "%s/%s", is_public_header(file) ? space->public_folder : space->folder, file->name);
        if (!file_fill(open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600), file->text, file->size))
            return complain(STATUS_USAGE, "cannot write '%s': %s", path, strerror(errno));
        if (sources.count == 0)
            LIST_PUSH(arena, &sources, path);
    }
    /* With `./` before it, no file's name reads as an option. */
    LIST_EACH (path, &space->options->c_files)
        LIST_PUSH(arena, &sources,
                  **path == '-' || **path == '@' ? arena_printf(arena, "./%s", *path) : *path);
    return space->options->emit == EMIT_OBJECT ? make_object(space, sources)
                                               : make_executable(space, sources);
}

static void clean_up(const Workspace *space)
{
    if (space->folder)
        scratch_remove(space->folder);
    interrupts_release(&space->interrupts);
}

Status native_compile(Arena *arena, const CProgram *program, const Options *options, Text *binary)
{
    Workspace space = {
        .arena = arena, .program = program, .options = options, .interrupts = interrupts_hold()};
    Status status = compile(&space);
    if (!status)
        status = input_read(space.binary, BINARY_MAX_BYTES, binary);
    clean_up(&space);
    return status;
}

static int run(Workspace *space)
{
    Words command = {0};
    LIST_PUSH(space->arena, &command, space->binary);
    LIST_EACH (argument, &space->options->program_arguments)
        LIST_PUSH(space->arena, &command, *argument);
    int status = process_run(space->arena, command, CHILD_PROGRAM, &space->interrupts);
    if (status < 0)
        return (int)complain(STATUS_REFUSED, "cannot run '%s': %s", space->binary, strerror(errno));
    if (WIFEXITED(status))
        return WEXITSTATUS(status);
    /* A panic has said why it aborts, and a closed pipe or an interruption is no news. */
    int cause = WTERMSIG(status);
    if (cause != SIGABRT && cause != SIGPIPE && !space->interrupts.received)
        complain(STATUS_REFUSED, "the program was ended by a signal: %s", strsignal(cause));
    return SIGNAL_STATUS_BASE + cause;
}

int native_run(Arena *arena, const CProgram *program, const Options *options)
{
    Workspace space = {
        .arena = arena, .program = program, .options = options, .interrupts = interrupts_hold()};
    int status = (int)compile(&space);
    if (!status)
        status = run(&space);
    clean_up(&space);
    return status;
}
