#include "tests/lies/child.h"

#include "cli/files.h"
#include "tests/forked.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { OUTPUT_MAX_BYTES = 1 << 26 };

void limit_processor_time(unsigned milliseconds)
{
    const struct timeval limit = {milliseconds / 1000, (suseconds_t)(milliseconds % 1000) * 1000};
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value = limit}, NULL);
}

void *shared_memory(size_t size)
{
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        err(EXIT_FAILURE, "mmap");
    return memory;
}

static Text read_back(Arena *arena, int file)
{
    Text text = {.arena = arena};
    if (!file_read(arena_printf(arena, "/dev/fd/%d", file), OUTPUT_MAX_BYTES, &text))
        err(EXIT_FAILURE, "reading a child's output");
    close(file);
    return text;
}

ChildEnd child_run(Arena *arena, void (*body)(const void *), const void *argument, unsigned milliseconds)
{
    const int out = memfd_create("out", 0);
    const int errors = memfd_create("err", 0);
    fflush(stdout);
    const pid_t child = out < 0 || errors < 0 ? -1 : fork();
    if (child == 0) {
        dup2(out, STDOUT_FILENO);
        dup2(errors, STDERR_FILENO);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0});
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){OUTPUT_MAX_BYTES, OUTPUT_MAX_BYTES});
        limit_processor_time(milliseconds);
        skip_parents_exit_handlers();
        body(argument);
        exit(EXIT_SUCCESS);
    }
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) != child)
        err(EXIT_FAILURE, "starting a child");
    return (ChildEnd){WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status),
                      read_back(arena, out), read_back(arena, errors)};
}
