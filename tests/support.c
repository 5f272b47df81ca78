#include "tests/support.h"

#include "cli/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* A process that runs away is stopped by these, so that it fails its own test and no other. */
enum { CPU_SECONDS = 120, WALL_SECONDS = 300, FILE_BYTES = 1 << 28 };

Sandbox sandbox_open(void)
{
    Sandbox box = {.arena = arena_create()};
    box.folder = scratch_create(box.arena, "nova-test");
    cr_assert(box.folder, "cannot make a scratch folder: %s", strerror(errno));
    return box;
}

void sandbox_close(Sandbox *box)
{
    scratch_remove(box->folder);
    arena_destroy(box->arena);
}

const char *sandbox_path(Sandbox *box, const char *name)
{
    return arena_printf(box->arena, "%s/%s", box->folder, name);
}

void sandbox_write_bytes(Sandbox *box, const char *name, const char *bytes, size_t size)
{
    for (const char *slash = strchr(name, '/'); slash; slash = strchr(slash + 1, '/'))
        mkdir(sandbox_path(box, arena_string(box->arena, name, (size_t)(slash - name))), 0700);
    /* Executable, so that a test can write a script. */
    int descriptor = open(sandbox_path(box, name), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0700);
    cr_assert(file_fill(descriptor, bytes, size), "cannot write %s: %s", name, strerror(errno));
}

void sandbox_write(Sandbox *box, const char *name, const char *text)
{
    sandbox_write_bytes(box, name, text, strlen(text));
}

Text read_text(Arena *arena, const char *path)
{
    Text text = {.arena = arena};
    cr_assert(file_read(path, FILE_BYTES, &text), "cannot read %s: %s", path, strerror(errno));
    return text;
}

const char *sandbox_read(Sandbox *box, const char *name)
{
    Text text = read_text(box->arena, sandbox_path(box, name));
    return text_string(&text);
}

const char *sandbox_list(Sandbox *box, const char *folder)
{
    struct dirent **entries = NULL;
    int count = scandir(sandbox_path(box, folder), &entries, NULL, alphasort);
    cr_assert(count >= 0, "cannot list %s: %s", folder, strerror(errno));
    Text names = {.arena = box->arena};
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0)
            text_printf(&names, "%s%s", names.size ? " " : "", name);
        free(entries[i]);
    }
    free(entries);
    return text_string(&names);
}

bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

Strings split(Arena *arena, const char *text, char separator)
{
    Strings parts = {0};
    while (*text) {
        const char *end = strchrnul(text, separator);
        LIST_PUSH(arena, &parts, arena_string(arena, text, (size_t)(end - text)));
        text = *end ? end + 1 : end;
    }
    return parts;
}

const char *replace_first(Arena *arena, const char *text, const char *part, const char *replacement)
{
    const char *at = strstr(text, part);
    cr_assert(at, "'%s' is not in: %.2000s", part, text);
    return arena_printf(arena, "%.*s%s%s", (int)(at - text), text, replacement, at + strlen(part));
}

const char *nova_path(Arena *arena)
{
    const char *given = getenv("NOVA");
    const char *path = path_resolve(arena, given ? given : "build/nova");
    cr_assert(path && access(path, X_OK) == 0, "there is no compiler to test; run 'make test'");
    return path;
}

Process process_start(const char *folder, const char *const *words)
{
    Process process = {.out = memfd_create("out", MFD_CLOEXEC), .err = memfd_create("err", MFD_CLOEXEC)};
    process.id = fork();
    if (process.id == 0) {
        alarm(WALL_SECONDS);
        setrlimit(RLIMIT_CPU, &(struct rlimit){CPU_SECONDS, CPU_SECONDS});
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){FILE_BYTES, FILE_BYTES});
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
        dup2(process.out, STDOUT_FILENO);
        dup2(process.err, STDERR_FILENO);
        if (chdir(folder) == 0)
            execvp(words[0], (char *const *)words);
        perror(words[0]);
        _exit(127);
    }
    cr_assert(process.id > 0 && process.out >= 0 && process.err >= 0, "cannot start %s", words[0]);
    return process;
}

static Text take_output(Arena *arena, int descriptor)
{
    Text text = read_text(arena, arena_printf(arena, "/proc/self/fd/%d", descriptor));
    close(descriptor);
    return text;
}

Outcome process_finish(Arena *arena, Process process)
{
    int status = 0;
    cr_assert(waitpid(process.id, &status, 0) == process.id);
    Text out = take_output(arena, process.out);
    Text err = take_output(arena, process.err);
    return (Outcome){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), text_string(&out),
                     text_string(&err), out.size};
}

Outcome expect_status(Outcome outcome, int status, const char *file, int line)
{
    cr_assert(outcome.status == status, "%s:%d: status %d, not %d\n%.2000s%.2000s", file, line,
              outcome.status, status, outcome.out, outcome.err);
    return outcome;
}

void expect_contains(const char *text, const char *part, const char *file, int line)
{
    cr_expect(strstr(text, part), "%s:%d: no \"%s\" in:\n%.2000s", file, line, part, text);
}

void expect_text(const char *text, const char *expected, const char *file, int line)
{
    cr_expect(strcmp(text, expected) == 0, "%s:%d: expected:\n%.2000s\nfound:\n%.2000s", file, line, expected,
              text);
}
