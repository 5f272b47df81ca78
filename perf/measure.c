/* Times a child process, and reads its processor time and peak memory from the kernel. */
#include "perf/measure.h"

#include "cli/files.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static double seconds(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

static bool redirect(int stream, const char *path, int flags)
{
    const int file = open(path, flags | O_CLOEXEC, 0644);
    if (file < 0)
        perror(path);
    return file >= 0 && dup2(file, stream) >= 0;
}

static _Noreturn void become(const char *const *command, Streams streams)
{
    if (redirect(STDIN_FILENO, streams.input, O_RDONLY) &&
        redirect(STDOUT_FILENO, streams.output, O_WRONLY | O_CREAT | O_TRUNC)) {
        execvp(command[0], (char *const *)command);
        perror(command[0]);
    }
    _exit(EXIT_FAILURE);
}

bool measure(const char *const *command, Streams streams, Cost *cost)
{
    /* Freeing the last run's output is not this run's work. */
    if (truncate(streams.output, 0) != 0 && errno != ENOENT && errno != EINVAL)
        return false;

    /* Not posix_spawn: its child shares this process's memory, which would count towards the peak. */
    const double start = now();
    const pid_t child = fork();
    if (child == 0)
        become(command, streams);

    int status = 0;
    struct rusage usage;
    if (child < 0 || wait4(child, &status, 0, &usage) != child)
        return false;
    cost->of[COST_WALL_SECONDS] = now() - start;
    cost->of[COST_CPU_SECONDS] = seconds(usage.ru_utime) + seconds(usage.ru_stime);
    cost->of[COST_PEAK_MIB] = (double)usage.ru_maxrss / 1024;
    return WIFEXITED(status) && WEXITSTATUS(status) == 0;
}

static int compare_numbers(const void *left, const void *right)
{
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

Cost median_cost(const Cost *costs, int count)
{
    Arena *scratch = arena_create();
    double *sorted = ARENA_ARRAY(scratch, double, (size_t)count);
    Cost median;
    for (int kind = 0; kind < COST_KINDS; kind++) {
        for (int i = 0; i < count; i++)
            sorted[i] = costs[i].of[kind];
        qsort(sorted, (size_t)count, sizeof *sorted, compare_numbers);
        median.of[kind] = (sorted[(count - 1) / 2] + sorted[count / 2]) / 2;
    }
    arena_destroy(scratch);
    return median;
}

void write_input(const char *path, const Text *text)
{
    if (!file_fill(open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666), text->bytes, text->size))
        err(EXIT_FAILURE, "cannot write %s", path);
}
