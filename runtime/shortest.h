/* Finds the shortest decimal that reads back as a given float, by Giulietti's Schubfach method.
 *
 * The float and the two ends of its rounding interval are scaled by the power of ten that leaves the interval
 * between 1 and 10 wide. It then holds at most one multiple of ten, which is the answer; failing that, the
 * nearer of the integers beside the float is. The scaling here is exact, so it needs no table. */
#pragma once

#include "base.h"

/* digits * 10^exponent */
typedef struct {
    u64 digits;
    int exponent;
} NovaDecimal;

__extension__ typedef unsigned __int128 NovaTwoLimbs;

/* Holds 2^56 * 5^324, the most that scaling reaches. */
typedef struct {
    u64 limbs[13];
    int count;
    bool is_inexact;
} NovaBig;

NOVA_INLINE void nova_big_multiply(NovaBig *big, u64 factor)
{
    u64 carry = 0;
    for (int i = 0; i < big->count; i++) {
        const NovaTwoLimbs product = (NovaTwoLimbs)big->limbs[i] * factor + carry;
        big->limbs[i] = (u64)product;
        carry = (u64)(product >> 64);
    }
    if (carry)
        big->limbs[big->count++] = carry;
}

NOVA_INLINE void nova_big_divide(NovaBig *big, u64 divisor)
{
    u64 rest = 0;
    for (int i = big->count; i-- > 0;) {
        const NovaTwoLimbs dividend = (NovaTwoLimbs)rest << 64 | big->limbs[i];
        big->limbs[i] = (u64)(dividend / divisor);
        rest = (u64)dividend - big->limbs[i] * divisor;
    }
    big->is_inexact |= rest != 0;
    if (big->count > 1 && !big->limbs[big->count - 1])
        big->count--;
}

/* Takes as much of 2^twos or 5^fives as fits a limb. One of the two is positive. */
NOVA_INLINE u64 nova_take_factor(int *twos, int *fives)
{
    if (*twos > 0) {
        const int step = *twos < 63 ? *twos : 63;
        *twos -= step;
        return (u64)1 << step;
    }
    u64 factor = 1;
    for (; *fives > 0 && factor <= UINT64_MAX / 5; --*fives)
        factor *= 5;
    return factor;
}

/* value * 2^twos * 5^fives, rounded to odd: that keeps its order against every even number. */
NOVA_OUTLINE u64 nova_scale(u64 value, int twos, int fives)
{
    NovaBig big = {.limbs = {value}, .count = 1};
    while (twos > 0 || fives > 0)
        nova_big_multiply(&big, nova_take_factor(&twos, &fives));
    for (twos = -twos, fives = -fives; twos > 0 || fives > 0;)
        nova_big_divide(&big, nova_take_factor(&twos, &fives));
    return big.limbs[0] | big.is_inexact;
}

/* Of significand * 2^exponent, which is not 0. At a power of two the float below is nearer than the one
 * above. The digits may end in zeros. */
NOVA_INLINE NovaDecimal nova_shortest(u64 significand, int exponent, bool below_is_nearer)
{
    /* floor(log10(the interval's width)); the constants are log10(2) and log10(4/3), times 2^22. */
    const int power = (exponent * 1262611 - (below_is_nearer ? 524031 : 0)) >> 22;

    /* These count quarters. The ends belong to the interval if a tie rounds to this float. */
    const u64 ends_are_out = significand % 2;
    const u64 low =
        nova_scale(4 * significand - 2 + below_is_nearer, exponent - power, -power) + ends_are_out;
    const u64 high = nova_scale(4 * significand + 2, exponent - power, -power) - ends_are_out;
    const u64 exact = nova_scale(4 * significand, exponent - power, -power);

    const u64 below = exact / 4;
    const u64 tens = below / 10;
    const bool holds_next_ten = 40 * (tens + 1) <= high;
    if (tens && (low <= 40 * tens || holds_next_ten))
        return (NovaDecimal){tens + holds_next_ten, power + 1};

    const u64 middle = 4 * below + 2;
    const bool prefers_above = exact > middle || (exact == middle && below % 2);
    const bool goes_up = low > 4 * below || (4 * (below + 1) <= high && prefers_above);
    return (NovaDecimal){below + goes_up, power};
}
