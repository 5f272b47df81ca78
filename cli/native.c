/* Each C file is compiled on its own and then all are linked, since ccache and distcc serve only such calls.
 */
#include "cli/native.h"

#include "cli/build_folder.h"
#include "cli/depfile.h"
#include "cli/files.h"
#include "cli/input.h"
#include "cli/tools.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SIGNAL_STATUS_BASE = 128, BINARY_MAX_BYTES = INT32_MAX };

typedef struct {
    const char *path, *object;
    size_t size; /* 0 for one of the user's */
} Source;

typedef struct {
    Arena *arena;
    const CProgram *program;
    const Options *options;
    BuildFolder folder;
    Workshop shop;
    Tool compiler;
    LIST(Source) sources;
    const char *public_folder; /* keeps the runtime's headers out of the way of the user's own */
    const char *binary;
} Workspace;

bool is_public_header(const CFile *file)
{
    return strncmp(file->name, "nova_", strlen("nova_")) == 0;
}

static const char *in_folder(const Workspace *space, const char *name)
{
    return arena_printf(space->arena, "%s/%s", space->folder.path, name);
}

static void add_words(Arena *arena, Words *words, const char *const *more)
{
    for (; *more; more++)
        LIST_PUSH(arena, words, *more);
}

/* Whether the flag names something to link, which a call with `-c` would refuse or warn of. */
static bool is_for_linking(const char *flag)
{
    static const char *const suffixes[] = {".a", ".o", ".so", ".c", ".s", ".S"};
    for (size_t i = 0; i < COUNT_OF(suffixes); i++)
        if (flag[0] != '-' && path_ends_with(flag, suffixes[i]))
            return true;
    return strncmp(flag, "-l", 2) == 0 || strncmp(flag, "-Wl,", 4) == 0 || strcmp(flag, "-Xlinker") == 0;
}

/* They come late, so that they override ours and may name libraries. */
static void add_users_flags(const Workspace *space, Words *arguments, bool links)
{
    const Words *flags = &space->options->cflags;

    /* clang would remark on each flag that is for the other step, here or in the compiler's own words. */
    if (flags->count || space->compiler.words.count > 1)
        LIST_PUSH(space->arena, arguments, "-Wno-unused-command-line-argument");
    for (uint32_t i = 0; i < flags->count; i++) {
        const char *flag = flags->items[i];
        if (links || !is_for_linking(flag))
            LIST_PUSH(space->arena, arguments, flag);
        else if (strcmp(flag, "-l") == 0 || strcmp(flag, "-Xlinker") == 0)
            i++;
    }
}

static const char *rule_path(const Workspace *space, const Source *source)
{
    return arena_printf(space->arena, "%s.d", source->object);
}

static Job compile_job(const Workspace *space, const Source *source)
{
    Arena *arena = space->arena;
    Words arguments = {0};
    add_words(arena, &arguments, space->program->flags);
    add_words(arena, &arguments,
              (const char *[]){"-c", source->path, arena_printf(arena, "-I%s", space->public_folder),
                               "-DNOVA_HAS_NEW_EXPORTS", NULL});
    if (space->options->depfile)
        add_words(arena, &arguments,
                  (const char *[]){"-MD", "-MT", "object", "-MF", rule_path(space, source), NULL});

    /* `@header` finds what lies beside the Nova files, but none of that hides a header of the system. */
    const char *last = "";
    LIST_EACH (path, &space->options->nova_files) {
        const char *folder = path_folder(arena, *path);
        if (strcmp(folder, last) != 0)
            add_words(arena, &arguments, (const char *[]){"-idirafter", last = folder, NULL});
    }
    add_users_flags(space, &arguments, false);
    return (Job){&space->compiler, arguments, source->object, "object"};
}

static int compare_largest_first(const void *left, const void *right)
{
    const Source *a = left;
    const Source *b = right;
    return a->size != b->size ? (a->size < b->size) - (a->size > b->size) : strcmp(a->object, b->object);
}

/* The largest start first, so that none is left to run alone at the end. */
static Status compile_sources(Workspace *space)
{
    const uint32_t count = space->sources.count;
    Source *sorted = ARENA_COPY(space->arena, Source, space->sources.items, count);
    qsort(sorted, count, sizeof *sorted, compare_largest_first);
    Job *jobs = ARENA_ARRAY(space->arena, Job, count);
    for (uint32_t i = 0; i < count; i++)
        jobs[i] = compile_job(space, &sorted[i]);
    return tools_run(&space->shop, jobs, count);
}

static void add_objects(const Workspace *space, Words *arguments)
{
    LIST_EACH (source, &space->sources)
        LIST_PUSH(space->arena, arguments, source->object);
}

static Status link_executable(Workspace *space)
{
    Job job = {.tool = &space->compiler, .output = space->binary, .product = "executable"};
    add_words(space->arena, &job.arguments, space->program->flags);
    add_objects(space, &job.arguments);
    add_users_flags(space, &job.arguments, true);
    add_words(space->arena, &job.arguments, space->program->libraries);
    return tools_run(&space->shop, &job, 1);
}

/* The C compiler knows which linker suits its target. */
static Status join_objects(Workspace *space)
{
    if (space->sources.count == 1 && !space->options->ld) {
        space->binary = space->sources.items[0].object;
        return STATUS_DONE;
    }
    const Tool linker = {"linker", "--ld", tool_words(space->arena, space->options->ld, "LD")};
    Job job = {.tool = linker.words.count ? &linker : &space->compiler,
               .output = space->binary,
               .product = "object"};
    add_words(space->arena, &job.arguments,
              (const char *[]){"-r", linker.words.count ? NULL : "-nostdlib", NULL});
    add_objects(space, &job.arguments);
    return tools_run(&space->shop, &job, 1);
}

static Status write_sources(Workspace *space)
{
    Arena *arena = space->arena;
    LIST_EACH (file, &space->program->files) {
        const char *path = is_public_header(file)
                               ? arena_printf(arena, "%s/%s", space->public_folder, file->name)
                               : in_folder(space, file->name);
        if (!file_fill(open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600), file->text, file->size))
            return complain(STATUS_USAGE, "cannot write '%s': %s", path, strerror(errno));
        if (path_ends_with(path, ".c"))
            LIST_PUSH(arena, &space->sources, (Source){path, arena_printf(arena, "%s.o", path), file->size});
    }
    for (uint32_t i = 0; i < space->options->c_files.count; i++) {
        /* With `./` before it, no file's name reads as an option. */
        const char *path = space->options->c_files.items[i];
        LIST_PUSH(arena, &space->sources,
                  (Source){.path = *path == '-' || *path == '@' ? arena_printf(arena, "./%s", path) : path,
                           .object = in_folder(space, arena_printf(arena, "%u.o", i))});
    }
    return STATUS_DONE;
}

static uint32_t processor_count(void)
{
    cpu_set_t usable;
    return sched_getaffinity(0, sizeof usable, &usable) == 0 ? (uint32_t)CPU_COUNT(&usable) : 1;
}

static Workspace open_workspace(Arena *arena, const CProgram *program, const Options *options,
                                Progress *progress)
{
    Workspace space = {.arena = arena,
                       .program = program,
                       .options = options,
                       .compiler = {"C compiler", "--cc", tool_words(arena, options->cc, "CC")},
                       .shop = {.arena = arena,
                                .most_at_once = options->jobs ? options->jobs : processor_count(),
                                .interrupts = interrupts_hold(),
                                .progress = progress}};
    if (!space.compiler.words.count)
        LIST_PUSH(arena, &space.compiler.words, "cc");
    return space;
}

static Status compile(Workspace *space)
{
    const Options *options = space->options;
    progress_hide(space->shop.progress);
    space->folder =
        build_folder_open(space->arena, arena_printf(space->arena, "%s\n%s", options->nova_files.items[0],
                                                     options->output ? options->output : ""));
    space->public_folder = space->folder.path ? in_folder(space, "include") : NULL;
    if (!space->public_folder || mkdir(space->public_folder, 0700) != 0)
        return complain(STATUS_USAGE, "cannot make a temporary folder (see $TMPDIR): %s", strerror(errno));
    space->shop.folder = space->folder.path;
    space->binary = in_folder(space, "program");
    Status status = write_sources(space);
    if (status)
        return status;
    progress_enter(space->shop.progress, PHASE_CC);
    if ((status = compile_sources(space)))
        return status;
    progress_enter(space->shop.progress, PHASE_LINK);
    return options->emit == EMIT_OBJECT ? join_objects(space) : link_executable(space);
}

static void clean_up(const Workspace *space)
{
    progress_hide(space->shop.progress);
    build_folder_remove(space->folder);
    interrupts_release(&space->shop.interrupts);
}

static Status gather_headers(const Workspace *space, Words *headers)
{
    const char *own = in_folder(space, "");
    LIST_EACH (source, &space->sources) {
        Text rule = {.arena = space->arena};
        const Status status = input_read(rule_path(space, source), BINARY_MAX_BYTES, &rule);
        if (status)
            return status;
        const Words paths = depfile_prerequisites(space->arena, text_string(&rule));
        LIST_EACH (path, &paths) {
            /* ccache may have made the path relative. */
            const char *resolved = path_resolve(space->arena, *path);
            if (resolved && strncmp(resolved, own, strlen(own)) != 0)
                LIST_PUSH(space->arena, headers, *path);
        }
    }
    return STATUS_DONE;
}

Status native_compile(Arena *arena, const CProgram *program, const Options *options, Progress *progress,
                      Binary *binary)
{
    Workspace space = open_workspace(arena, program, options, progress);
    Status status = compile(&space);
    progress_hide(progress);
    if (!status)
        status = input_read(space.binary, BINARY_MAX_BYTES, &binary->bytes);
    if (!status && options->depfile)
        status = gather_headers(&space, &binary->headers);
    clean_up(&space);
    return status;
}

static int run(Workspace *space)
{
    Child child = {.environment = environ};
    LIST_PUSH(space->arena, &child.command, space->binary);
    LIST_EACH (argument, &space->options->program_arguments)
        LIST_PUSH(space->arena, &child.command, *argument);
    progress_finish(space->shop.progress);
    fcntl(space->folder.lock, F_SETFD, FD_CLOEXEC);
    if (!child_start(space->arena, &child, &space->shop.interrupts))
        return (int)complain(STATUS_REFUSED, "cannot run '%s': %s", space->binary, strerror(errno));
    child_await(&child, 1, &space->shop.interrupts);
    if (WIFEXITED(child.status))
        return WEXITSTATUS(child.status);
    /* A panic has said why it aborts, and a closed pipe or an interruption is no news. */
    int cause = WTERMSIG(child.status);
    if (cause != SIGABRT && cause != SIGPIPE && !space->shop.interrupts.received)
        complain(STATUS_REFUSED, "the program was ended by a signal: %s", strsignal(cause));
    return SIGNAL_STATUS_BASE + cause;
}

int native_run(Arena *arena, const CProgram *program, const Options *options, Progress *progress)
{
    Workspace space = open_workspace(arena, program, options, progress);
    int status = (int)compile(&space);
    if (!status)
        status = run(&space);
    clean_up(&space);
    return status;
}
