/* The line is drawn by a thread of its own, since one phase may take long and knows nothing of terminals. */
#include "cli/progress.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define ERASE_LINE "\r\033[K"

enum { PAINTER_STACK_BYTES = 1 << 20 };

struct Progress {
    bool prints_timings, has_painter;
    pthread_t painter;
    double start, phase_start;
    double seconds[PHASE_COUNT];

    pthread_mutex_t lock; /* of the rest */
    pthread_cond_t finished;
    Phase phase;
    uint32_t done, total;
    bool is_hidden, is_drawn, is_finished;
};

#define X(name, text, activity) {text, activity},
static const struct {
    const char *text, *activity;
} phase_infos[] = {PHASES(X)};
#undef X

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static void draw(Progress *p)
{
    /* A job in the background leaves the terminal to others. */
    const pid_t foreground = tcgetpgrp(STDERR_FILENO);
    if (p->is_hidden || (foreground > 0 && foreground != getpgrp()))
        return;
    fprintf(stderr, ERASE_LINE "nova: %s", phase_infos[p->phase].activity);
    if (p->total > 1)
        fprintf(stderr, ", %u of %u files", p->done, p->total);
    fprintf(stderr, " (%.0f s)\r", now() - p->start);
    fflush(stderr);
    p->is_drawn = true;
}

static void *paint_each_second(void *argument)
{
    Progress *p = argument;
    pthread_mutex_lock(&p->lock);
    while (!p->is_finished) {
        struct timespec next;
        clock_gettime(CLOCK_MONOTONIC, &next);
        next.tv_sec++;
        if (pthread_cond_clockwait(&p->finished, &p->lock, CLOCK_MONOTONIC, &next) != 0)
            draw(p);
    }
    pthread_mutex_unlock(&p->lock);
    return NULL;
}

/* Signals are for the thread that knows when to hold them. */
static bool start_painter(Progress *p)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, PAINTER_STACK_BYTES);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const bool started = pthread_create(&p->painter, &attributes, paint_each_second, p) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return started;
}

Progress *progress_start(Arena *arena, bool prints_timings)
{
    Progress *p = ARENA_NEW(arena, Progress);
    *p = (Progress){.prints_timings = prints_timings,
                    .start = now(),
                    .lock = PTHREAD_MUTEX_INITIALIZER,
                    .finished = PTHREAD_COND_INITIALIZER,
                    .is_hidden = true};
    p->phase_start = p->start;
    const char *terminal = getenv("TERM");
    p->has_painter = isatty(STDERR_FILENO) && terminal && strcmp(terminal, "dumb") != 0 && start_painter(p);
    return p;
}

static void book_time(Progress *p)
{
    const double time = now();
    p->seconds[p->phase] += time - p->phase_start;
    p->phase_start = time;
}

static void show(Progress *p, Phase phase, uint32_t done, uint32_t total)
{
    pthread_mutex_lock(&p->lock);
    p->phase = phase;
    p->done = done;
    p->total = total;
    p->is_hidden = p->is_finished;
    if (p->is_drawn)
        draw(p);
    pthread_mutex_unlock(&p->lock);
}

void progress_enter(Progress *progress, Phase phase)
{
    book_time(progress);
    show(progress, phase, 0, 0);
}

void progress_count(Progress *progress, uint32_t done, uint32_t total)
{
    show(progress, progress->phase, done, total);
}

void progress_hide(Progress *progress)
{
    pthread_mutex_lock(&progress->lock);
    if (progress->is_drawn) {
        fputs(ERASE_LINE, stderr);
        fflush(stderr);
    }
    progress->is_drawn = false;
    progress->is_hidden = true;
    pthread_mutex_unlock(&progress->lock);
}

static void print_timings(const Progress *p)
{
    for (Phase phase = 0; phase < PHASE_COUNT; phase++)
        if (p->seconds[phase] > 0)
            fprintf(stderr, "%-8s%9.3f s\n", phase_infos[phase].text, p->seconds[phase]);
    fprintf(stderr, "%-8s%9.3f s\n", "total", p->phase_start - p->start);
}

void progress_finish(Progress *progress)
{
    if (progress->is_finished)
        return;
    progress_hide(progress);
    pthread_mutex_lock(&progress->lock);
    progress->is_finished = true;
    pthread_cond_signal(&progress->finished);
    pthread_mutex_unlock(&progress->lock);
    if (progress->has_painter)
        pthread_join(progress->painter, NULL);
    book_time(progress);
    if (progress->prints_timings)
        print_timings(progress);
}
