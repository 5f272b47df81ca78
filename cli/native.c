#include "cli/native.h"

#include "cli/files.h"
#include "cli/input.h"
#include "cli/process.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SIGNAL_STATUS_BASE = 128, EXECUTABLE_MAX_BYTES = INT32_MAX };

typedef struct {
    Arena *arena;
    Interrupts interrupts;
    const char *folder;
    const char *executable;
} Workspace;

/* `ccache gcc -m64` is three words, but the path of an executable is one even if it has spaces. */
static Words compiler_words(Arena *arena, const Options *options)
{
    const char *cc = options->cc ? options->cc : getenv("CC");
    Words words = {0};
    if (cc && strchr(cc, '/') && access(cc, X_OK) == 0) {
        LIST_PUSH(arena, &words, cc);
    } else if (cc) {
        char *rest = arena_string(arena, cc, strlen(cc));
        for (const char *word; (word = strtok_r(rest, " \t", &rest));)
            LIST_PUSH(arena, &words, word);
    }
    if (words.count == 0)
        LIST_PUSH(arena, &words, "cc");
    return words;
}

static Words compiler_command(const Workspace *space, const CProgram *program, const Options *options)
{
    Arena *arena = space->arena;
    Words command = compiler_words(arena, options);
    for (const char *const *flag = program->flags; *flag; flag++)
        LIST_PUSH(arena, &command, *flag);
    LIST_PUSH(arena, &command, "-o");
    LIST_PUSH(arena, &command, space->executable);
    LIST_PUSH(arena, &command, arena_printf(arena, "%s/%s", space->folder, program->files.items[0].name));
    /* With `./` before it, no file's name reads as an option. */
    LIST_EACH (path, &options->c_files)
        LIST_PUSH(arena, &command,
                  **path == '-' || **path == '@' ? arena_printf(arena, "./%s", *path) : *path);
    /* The user's flags come late, so that they override ours and may name libraries. */
    LIST_EACH (flag, &options->cflags)
        LIST_PUSH(arena, &command, *flag);
    for (const char *const *library = program->libraries; *library; library++)
        LIST_PUSH(arena, &command, *library);
    return command;
}

static Status compile(Workspace *space, const CProgram *program, const Options *options)
{
    space->folder = scratch_create(space->arena);
    if (!space->folder)
        return complain(STATUS_USAGE, "cannot make a temporary folder (see $TMPDIR): %s", strerror(errno));
    space->executable = arena_printf(space->arena, "%s/program", space->folder);
    LIST_EACH (file, &program->files) {
        const char *path = arena_printf(space->arena, "%s/%s", space->folder, file->name);
        if (!file_fill(open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600), file->text, file->size))
            return complain(STATUS_USAGE, "cannot write '%s': %s", path, strerror(errno));
    }

    Words command = compiler_command(space, program, options);
    int status = process_run(space->arena, command, CHILD_TOOL, &space->interrupts);
    if (status < 0)
        return complain(STATUS_REFUSED, "cannot run the C compiler '%s': %s; choose one with --cc",
                        command.items[0], strerror(errno));
    if (space->interrupts.received)
        return STATUS_REFUSED;
    if (status != 0)
        return complain(STATUS_REFUSED, "the C compiler '%s' failed", command.items[0]);
    if (access(space->executable, F_OK) != 0)
        return complain(STATUS_REFUSED, "the C compiler '%s' wrote no executable", command.items[0]);
    return STATUS_DONE;
}

static void clean_up(const Workspace *space)
{
    if (space->folder)
        scratch_remove(space->folder);
    interrupts_release(&space->interrupts);
}

Status native_compile(Arena *arena, const CProgram *program, const Options *options, Text *executable)
{
    Workspace space = {.arena = arena, .interrupts = interrupts_hold()};
    Status status = compile(&space, program, options);
    if (!status)
        status = input_read(space.executable, EXECUTABLE_MAX_BYTES, executable);
    clean_up(&space);
    return status;
}

static int run(Workspace *space, const Options *options)
{
    Words command = {0};
    LIST_PUSH(space->arena, &command, space->executable);
    LIST_EACH (argument, &options->program_arguments)
        LIST_PUSH(space->arena, &command, *argument);
    int status = process_run(space->arena, command, CHILD_PROGRAM, &space->interrupts);
    if (status < 0)
        return (int)complain(STATUS_REFUSED, "cannot run '%s': %s", space->executable, strerror(errno));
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
    Workspace space = {.arena = arena, .interrupts = interrupts_hold()};
    int status = (int)compile(&space, program, options);
    if (!status)
        status = run(&space, options);
    clean_up(&space);
    return status;
}
