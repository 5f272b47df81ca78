/* Output, panics, and the start and end of the process. Output goes through C's `stdout`, so it stays in
 * order with that of C code, and `exit` flushes it. */
#pragma once

#include "counting.h"
#include "format.h"
#include "frame.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* With one thread, a stream need not be locked. */
#if __has_include(<sys/single_threaded.h>)
#include <sys/single_threaded.h>
#define NOVA_IS_ONLY_THREAD __libc_single_threaded
#else
#define NOVA_IS_ONLY_THREAD false
#endif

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
    nova_frame_set_stack((uintptr_t)argv - NOVA_FIRST_STACK_SIZE, NOVA_FIRST_STACK_SIZE);
    static char buffer[64 * NOVA_KIB];
    setvbuf(stdout, buffer, isatty(STDOUT_FILENO) ? _IOLBF : _IOFBF, sizeof buffer);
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
    nova_report_counts();
    return status;
}

NOVA_INLINE _Noreturn void nova_exit(int status)
{
    nova_counts.reports = false;
    exit(status);
}

NOVA_INLINE void nova_flush(void)
{
    fflush(stdout);
}

NOVA_OUTLINE void nova_write_bytes(const u8 *bytes, u64 size)
{
    if (!size)
        return;
    if (!NOVA_IS_ONLY_THREAD)
        fwrite(bytes, 1, size, stdout);
    else if (size == 1)
        putc_unlocked(*bytes, stdout);
    else
        (fwrite_unlocked)(bytes, 1, size, stdout);
}

#define NOVA_WRITER(name, Type)                                  \
    NOVA_OUTLINE void nova_write_##name(Type value)              \
    {                                                            \
        u8 text[NOVA_NUMBER_ROOM];                               \
        nova_write_bytes(text, nova_format_##name(text, value)); \
    }

NOVA_WRITER(signed, i64)
NOVA_WRITER(unsigned, u64)
NOVA_WRITER(f32, f32)
NOVA_WRITER(f64, f64)

NOVA_OUTLINE void nova_write_error(const u8 *bytes, u64 size)
{
    nova_flush();
    if (size)
        fwrite(bytes, 1, size, stderr);
}

/* A place where the program can panic. */
typedef struct {
    const char *reason; /* empty where the program gives its own */
    const char *file;
    u32 line, column;
} NovaSite;

/* The program defines this. */
NOVA_INLINE const NovaSite *nova_site(u32 number);

NOVA_COLD _Noreturn void nova_panic_with(u32 number, const u8 *message, u64 size)
{
    const NovaSite *site = nova_site(number);
    nova_flush();
    flockfile(stderr); /* keeps the line whole if another thread panics too */
    fprintf(stderr, "nova panic: %s", site->reason);
    nova_write_error(message, size);
    fprintf(stderr, " at %s:%u:%u\n", site->file, site->line, site->column);
    abort();
}

NOVA_COLD _Noreturn void nova_panic_at(u32 number)
{
    nova_panic_with(number, NULL, 0);
}
