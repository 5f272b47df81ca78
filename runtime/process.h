/* Panics, and the start and end of the process. */
#pragma once

#include "counting.h"
#include "frame.h"
#include "output.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

NOVA_STATE(nova_argc, int);
NOVA_STATE(nova_argv, char **);

NOVA_INLINE void nova_read_surroundings(int argc, char **argv)
{
    nova_argc = argc;
    nova_argv = argv;
    nova_start_counting();
}

NOVA_INLINE void nova_start(int argc, char **argv)
{
    nova_stack = (NovaStack){(uintptr_t)argv - NOVA_FIRST_STACK_SIZE, NOVA_FIRST_STACK_SIZE};
    static char buffer[64 * NOVA_KIB];
    setvbuf(stdout, buffer, isatty(STDOUT_FILENO) ? _IOLBF : _IOFBF, sizeof buffer);
    nova_owns_output = true;
    nova_read_surroundings(argc, argv);
}

/* Stands in a program whose `main` is C's. glibc gives a constructor the arguments of `main`. */
#define NOVA_GUEST_OF_C                                                         \
    __attribute__((constructor)) static void nova_arrive(int argc, char **argv) \
    {                                                                           \
        nova_read_surroundings(argc, argv);                                     \
        atexit(nova_report_counts);                                             \
    }

/* Follows the return from the program's `main`. */
NOVA_INLINE int nova_finish(int status)
{
    nova_flush();
    nova_report_counts();
    return status;
}

/* C lets only one thread call `exit`. The lock is never given back, so any other waits for the end. */
NOVA_INLINE _Noreturn void nova_exit(int status)
{
    flockfile(stdout);
    nova_empty_buffer();
    nova_counts.reports = false;
    exit(status);
}

/* A place where the program can panic. */
typedef struct {
    const char *reason; /* empty where the program gives its own */
    const char *file;
    u32 line, column;
} NovaSite;

/* The program defines this. */
NOVA_INLINE const NovaSite *nova_site(u32 number);

NOVA_COLD void nova_send_error_text(const char *text)
{
    nova_send_error(text, strlen(text));
}

NOVA_COLD _Noreturn void nova_panic_with(u32 number, const u8 *message, u64 size)
{
    const NovaSite *site = nova_site(number);
    /* The message must not be lost for a closed pipe or a full disk at standard output. The locks keep it
     * whole. */
    signal(SIGPIPE, SIG_IGN);
    flockfile(stdout);
    nova_is_panicking = true;
    nova_empty_buffer();
    flockfile(stderr);
    char position[sizeof ":4294967295:4294967295\n"];
    snprintf(position, sizeof position, ":%u:%u\n", site->line, site->column);
    nova_send_error_text("nova panic: ");
    nova_send_error_text(site->reason);
    nova_send_error(message, size);
    nova_send_error_text(" at ");
    nova_send_error_text(site->file);
    nova_send_error_text(position);
    abort();
}

NOVA_COLD _Noreturn void nova_panic_at(u32 number)
{
    nova_panic_with(number, NULL, 0);
}
