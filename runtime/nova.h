/* The part of the runtime that every generated program includes. */
#pragma once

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

/* These warnings judge the Nova program and not its translation. It may compare what is always equal, store
 * what it never reads, recurse for ever, or hold a constant that is out of range behind a check that fails.
 */
#pragma GCC diagnostic ignored "-Waddress"
#pragma GCC diagnostic ignored "-Warray-bounds"
#pragma GCC diagnostic ignored "-Wdiv-by-zero"
#pragma GCC diagnostic ignored "-Wtautological-compare"
#pragma GCC diagnostic ignored "-Wtype-limits"
#pragma GCC diagnostic ignored "-Wunused-but-set-variable"
#pragma GCC diagnostic ignored "-Woverflow"
#pragma GCC diagnostic ignored "-Wshift-count-negative"
#pragma GCC diagnostic ignored "-Wshift-count-overflow"
#ifdef __clang__
#pragma GCC diagnostic ignored "-Wconstant-conversion"
#pragma GCC diagnostic ignored "-Winteger-overflow"
#else
#pragma GCC diagnostic ignored "-Waggressive-loop-optimizations"
#pragma GCC diagnostic ignored "-Wstringop-overflow"
#endif
#if defined __clang__ || __GNUC__ >= 12
#pragma GCC diagnostic ignored "-Winfinite-recursion"
#endif
