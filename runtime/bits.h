/* Bit counting, which Nova has no operator for. */
#pragma once

#include "base.h"

/* floor(log2(number)), for a number above zero. */
NOVA_INLINE u64 nova_bits_highest(u64 number)
{
    return 63 - (u64)__builtin_clzl(number);
}
