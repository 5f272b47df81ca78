/* The part of the runtime that every generated program includes. */
#pragma once

/* These warnings judge the Nova program and not its translation. It may compare what is always equal, store
 * what it never reads, run for ever, or hold a constant that is out of range on a path that cannot be taken.
 */
#pragma GCC diagnostic ignored "-Waddress"
#pragma GCC diagnostic ignored "-Warray-bounds"
#pragma GCC diagnostic ignored "-Wdiv-by-zero"
#pragma GCC diagnostic ignored "-Woverflow"
#pragma GCC diagnostic ignored "-Wshift-count-negative"
#pragma GCC diagnostic ignored "-Wshift-count-overflow"
#pragma GCC diagnostic ignored "-Wtautological-compare"
#pragma GCC diagnostic ignored "-Wtype-limits"
#pragma GCC diagnostic ignored "-Wunused-but-set-variable"
#pragma GCC diagnostic ignored "-Wunused-function" /* a closure that is made and never used */
#ifdef __clang__
#pragma GCC diagnostic ignored "-Wunknown-warning-option"     /* an older clang lacks some of these */
#pragma GCC diagnostic ignored "-Wbitwise-instead-of-logical" /* both arms of a branch, in a block */
#pragma GCC diagnostic ignored "-Wconstant-conversion"
#pragma GCC diagnostic ignored "-Winfinite-recursion"
#pragma GCC diagnostic ignored "-Winteger-overflow"
#pragma GCC diagnostic ignored "-Wself-assign"
#pragma GCC diagnostic ignored "-Wxor-used-as-pow"
#else
#pragma GCC diagnostic ignored "-Wpragmas" /* an older gcc lacks some of these */
#pragma GCC diagnostic ignored "-Waggressive-loop-optimizations"
#pragma GCC diagnostic ignored "-Wbool-compare"
#pragma GCC diagnostic ignored "-Winfinite-recursion"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized" /* an empty buffer that is lent */
#pragma GCC diagnostic ignored "-Wreturn-type"
#pragma GCC diagnostic ignored "-Wstringop-overflow"
#pragma GCC diagnostic ignored "-Wstringop-overread"
#endif

#include "bytes.h"
#include "machine.h"
#include "numbers.h"

#ifdef NOVA_FREESTANDING
#include "freestanding.h"
#else
#include "arena.h"
#include "process.h"
#include "vector.h"
#endif

/* The compiler and the C compiler must agree on where everything is. */
#define NOVA_LAYOUT(Type, size, align) \
    _Static_assert(sizeof(Type) == (size) && _Alignof(Type) == (align), "the layout of " #Type)

#define NOVA_MEMBER(Struct, member, ...)                                                         \
    _Static_assert(__builtin_types_compatible_p(__typeof__(((Struct *)0)->member), __VA_ARGS__), \
                   "Nova declares " #member " of " #Struct " as " #__VA_ARGS__)
