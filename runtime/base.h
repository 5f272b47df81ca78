/* The names that the runtime and generated code share. Include it before any system header.
 *
 * The runtime is all headers, so the C compiler spends time only on the parts that the program uses. */
#pragma once

#ifndef _GNU_SOURCE
#define _GNU_SOURCE /* NOLINT: the C library's name */
#endif

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef uint8_t u8;
typedef uint16_t u16;
typedef uint32_t u32;
typedef uint64_t u64;
typedef int8_t i8;
typedef int16_t i16;
typedef int32_t i32;
typedef int64_t i64;
typedef float f32;
typedef double f64;

/* The address of any function. It is cast back to its own type for a call. */
typedef void (*NovaCode)(void);

_Static_assert(sizeof(void *) == 8 && sizeof(long) == 8 && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
               "Nova's targets are 64-bit and little-endian");

#define NOVA_UNUSED __attribute__((unused))
#define NOVA_NOINLINE __attribute__((noinline))
#define NOVA_SELDOM __attribute__((cold, noinline))
#define NOVA_UNLIKELY(condition) __builtin_expect_with_probability(!!(condition), 0, 0.999)

/* How a function of the runtime is compiled: into its caller, on its own, or away from the hot code. gcc
 * takes all that leads to a cold call for cold, so nothing that a program may be certain to call is cold. */
#define NOVA_INLINE static inline __attribute__((always_inline, artificial, unused))
#define NOVA_OUTLINE static __attribute__((noinline, unused))
#define NOVA_COLD static NOVA_SELDOM NOVA_UNUSED

/* Every variable of the runtime is declared by one of these. If the program is several C files, each defines
 * the variable and the linker keeps one. NOVA_PROGRAM then tells it from that of another Nova object. */
#define NOVA_SHARED __attribute__((visibility("hidden")))
#ifdef NOVA_PROGRAM
#define NOVA_STORAGE NOVA_SHARED __attribute__((weak))
#define NOVA_LABELLED(name) name __asm__(#name NOVA_PROGRAM)
#else
#define NOVA_STORAGE static
#define NOVA_LABELLED(name) name
#endif
#define NOVA_STATE(name, Type) NOVA_STORAGE __typeof__(Type) NOVA_LABELLED(name)
#define NOVA_THREAD_STATE(name, Type) NOVA_STORAGE _Thread_local __typeof__(Type) NOVA_LABELLED(name)

/* The loader picks the version, which takes glibc, and happens before a sanitizer is ready. */
#if defined(__x86_64__) && defined(__GLIBC__) && __STDC_HOSTED__ && !defined(__clang__) && \
    !defined(__AVX2__) && !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
#define NOVA_CLONED __attribute__((target_clones("avx2", "default")))
#else
#define NOVA_CLONED NOVA_NOINLINE
#endif

#define NOVA_MAX_LENGTH (((u64)1 << 48) - 1)

/* More than any machine has, and so little that sums of a few sizes and an address cannot wrap. */
#define NOVA_MAX_BYTES ((u64)1 << 60)

#define NOVA_MAX_ALIGN 4096

/* Where nothing is stored: not null, and aligned for any type. */
#define NOVA_DANGLING ((uintptr_t)NOVA_MAX_ALIGN)

#define NOVA_KIB ((size_t)1 << 10)
#define NOVA_MIB ((size_t)1 << 20)

/* `align` is a power of two. */
NOVA_INLINE size_t nova_round_up(size_t size, size_t align)
{
    return (size + align - 1) & ~(align - 1);
}

/* Whether `count` elements can exist at all. If so, the size of them all does not wrap. */
NOVA_INLINE bool nova_count_fits(u64 count, size_t element_size)
{
    return count <= NOVA_MAX_LENGTH && count <= NOVA_MAX_BYTES / (element_size ? element_size : 1);
}
