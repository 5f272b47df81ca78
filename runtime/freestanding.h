/* Panics where there is no C library. The environment defines `nova_panic`. */
#pragma once

#include "base.h"
#include "nova_panic.h" /* which the compiler writes */

/* A place where the program can panic. */
typedef struct {
    nv_panic_kind kind;
    const char *file;
    u32 line, column;
} NovaSite;

/* The program defines this. */
NOVA_INLINE const NovaSite *nova_site(u32 number);

NOVA_COLD _Noreturn void nova_panic_at(u32 number)
{
    const NovaSite *site = nova_site(number);
    nova_panic(site->kind, (nv_loc){site->file, site->line, site->column});
    __builtin_trap();
}

/* The environment's function has no room for a message. */
NOVA_INLINE _Noreturn void nova_panic_with(u32 number, NOVA_UNUSED const u8 *message, NOVA_UNUSED u64 size)
{
    nova_panic_at(number);
}
