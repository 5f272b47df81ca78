/* The operations on numbers that C has no operator for. None needs libm. */
#pragma once

#include "base.h"

/* nova_add_T, nova_sub_T and nova_mul_T store the wrapped result, and say whether it overflowed. Unsigned
 * sums and differences are plain comparisons: gcc's range and loop analyses understand those, but not the
 * builtins. */
/* clang-format off */
#define NOVA_INTEGER_OPERATIONS(T)                                                                      \
    NOVA_INLINE T nova_choose_##T(bool first, T a, T b) { return (T)(b ^ ((a ^ b) & (T)-(T)first)); }   \
    NOVA_INLINE T nova_min_##T(T a, T b) { return a < b ? a : b; }                                      \
    NOVA_INLINE T nova_max_##T(T a, T b) { return a > b ? a : b; }                                      \
    NOVA_INLINE bool nova_mul_##T(T a, T b, T *result) { return __builtin_mul_overflow(a, b, result); }

#define NOVA_UNSIGNED_OPERATIONS(T)                                                                     \
    NOVA_INTEGER_OPERATIONS(T)                                                                          \
    NOVA_INLINE bool nova_add_##T(T a, T b, T *result) { return (*result = (T)(a + b)) < a; }           \
    NOVA_INLINE bool nova_sub_##T(T a, T b, T *result) { *result = (T)(a - b); return a < b; }

#define NOVA_SIGNED_OPERATIONS(T)                                                                       \
    NOVA_INTEGER_OPERATIONS(T)                                                                          \
    NOVA_INLINE bool nova_add_##T(T a, T b, T *result) { return __builtin_add_overflow(a, b, result); } \
    NOVA_INLINE bool nova_sub_##T(T a, T b, T *result) { return __builtin_sub_overflow(a, b, result); }

NOVA_UNSIGNED_OPERATIONS(u8)
NOVA_UNSIGNED_OPERATIONS(u16)
NOVA_UNSIGNED_OPERATIONS(u32)
NOVA_UNSIGNED_OPERATIONS(u64)
NOVA_SIGNED_OPERATIONS(i8)
NOVA_SIGNED_OPERATIONS(i16)
NOVA_SIGNED_OPERATIONS(i32)
NOVA_SIGNED_OPERATIONS(i64)

NOVA_INLINE bool nova_choose_bool(bool first, bool a, bool b) { return b ^ ((a ^ b) & first); }

/* A conditional move. The operands are opaque, so that their work cannot sink into the arms of a branch. */
NOVA_INLINE u64 nova_move_if(bool first, u64 a, u64 b)
{
    __asm__("" : "+r"(a), "+r"(b));
    return __builtin_expect_with_probability(first, 1, 0.5) ? a : b;
}

/* C leaves MIN % -1 undefined. Narrower types are promoted, and so are safe. */
NOVA_INLINE i32 nova_rem_i32(i32 a, i32 b) { return b == -1 ? 0 : a % b; }
NOVA_INLINE i64 nova_rem_i64(i64 a, i64 b) { return b == -1 ? 0 : a % b; }

/* F is the float, and U the integer of its width. From `whole` up every F is an integer. Equal operands of
 * min and max differ at most in the sign of zero, and a sum with NaN is NaN. */
#define NOVA_FLOAT_OPERATIONS(F, U, suffix, whole)                                                      \
    NOVA_INLINE U nova_bits_##F(F a) { return (union { F real; U bits; }){.real = a}.bits; }            \
    NOVA_INLINE F nova_bits_##U(U a) { return (union { F real; U bits; }){.bits = a}.real; }            \
    NOVA_INLINE F nova_choose_##F(bool first, F a, F b)                                                 \
    {                                                                                                   \
        return nova_bits_##U(nova_choose_##U(first, nova_bits_##F(a), nova_bits_##F(b)));               \
    }                                                                                                   \
    NOVA_INLINE F nova_fabs_##F(F a) { return __builtin_fabs##suffix(a); }                              \
    NOVA_INLINE F nova_fsqrt_##F(F a) { return __builtin_sqrt##suffix(a); }                             \
    NOVA_INLINE F nova_ffloor_##F(F a)                                                                  \
    {                                                                                                   \
        if (!(nova_fabs_##F(a) < (whole)))                                                              \
            return a;                                                                                   \
        const F toward_zero = (F)(i64)a;                                                                \
        return __builtin_copysign##suffix(toward_zero - (F)(toward_zero > a), a);                       \
    }                                                                                                   \
    NOVA_INLINE F nova_fceil_##F(F a) { return -nova_ffloor_##F(-a); }                                  \
    NOVA_INLINE F nova_fmin_##F(F a, F b)                                                               \
    {                                                                                                   \
        return a < b ? a : b < a ? b : a == b ? nova_bits_##U(nova_bits_##F(a) | nova_bits_##F(b)) : a + b; \
    }                                                                                                   \
    NOVA_INLINE F nova_fmax_##F(F a, F b) { return a > b ? a : -nova_fmin_##F(-a, -b); }

NOVA_FLOAT_OPERATIONS(f32, u32, f, 0x1p23F)
NOVA_FLOAT_OPERATIONS(f64, u64, , 0x1p52)
/* clang-format on */
