/* Numbers as text. Each function writes at most NOVA_NUMBER_ROOM bytes, and returns how many. */
#pragma once

#include "numbers.h"
#include "shortest.h"

#include <string.h>

enum { NOVA_NUMBER_ROOM = 32 };

NOVA_OUTLINE u64 nova_format_unsigned(u8 *text, u64 value)
{
    u64 length = 1;
    for (u64 limit = 10; length < 20 && value >= limit; limit *= 10)
        length++;
    for (u8 *digit = text + length; digit != text; value /= 10)
        *--digit = (u8)('0' + value % 10);
    return length;
}

NOVA_INLINE u64 nova_format_signed(u8 *text, i64 value)
{
    const u64 sign = value < 0;
    text[0] = '-';
    return sign + nova_format_unsigned(text + sign, sign ? 0 - (u64)value : (u64)value);
}

NOVA_INLINE u8 *nova_put(u8 *at, const void *bytes, int size)
{
    return (u8 *)memcpy(at, bytes, (size_t)size) + size;
}

/* Lays the number out as JavaScript does, and returns the end. */
NOVA_INLINE u8 *nova_put_decimal(u8 *at, NovaDecimal decimal)
{
    enum { MOST_WHOLE_DIGITS = 21, MOST_LEADING_ZEROS = 5 };
    for (; decimal.digits % 10 == 0; decimal.digits /= 10)
        decimal.exponent++;
    u8 digits[NOVA_NUMBER_ROOM];
    memset(digits, '0', sizeof digits);
    const int count = (int)nova_format_unsigned(digits, decimal.digits);
    const int point = count + decimal.exponent;
    if (point <= 0 && -point <= MOST_LEADING_ZEROS)
        return nova_put(nova_put(at, "0.00000", 2 - point), digits, count);

    const bool is_plain = point > 0 && point <= MOST_WHOLE_DIGITS;
    const int whole = is_plain ? point : 1;
    at = nova_put(at, digits, whole);
    if (whole < count)
        at = nova_put(nova_put(at, ".", 1), digits + whole, count - whole);
    if (is_plain)
        return at;
    at = nova_put(at, point > 0 ? "e+" : "e-", 2);
    return at + nova_format_unsigned(at, (u64)(point > 0 ? point - 1 : 1 - point));
}

/* An IEEE float with fields of the given widths. */
NOVA_OUTLINE u64 nova_format_float(u8 *text, u64 bits, int fraction_bits, int exponent_bits)
{
    const u64 hidden_bit = (u64)1 << fraction_bits;
    const int all_ones = (1 << exponent_bits) - 1;
    const u64 fraction = bits & (hidden_bit - 1);
    const int biased = (int)(bits >> fraction_bits) & all_ones;
    if (biased == all_ones && fraction)
        return (u64)(nova_put(text, "NaN", 3) - text);
    if (!biased && !fraction)
        return nova_format_unsigned(text, 0);

    u8 *at = bits >> (fraction_bits + exponent_bits) ? nova_put(text, "-", 1) : text;
    if (biased == all_ones)
        return (u64)(nova_put(at, "Infinity", 8) - text);
    const u64 significand = biased ? hidden_bit | fraction : fraction;
    const int exponent = (biased ? biased : 1) - all_ones / 2 - fraction_bits;
    return (u64)(nova_put_decimal(at, nova_shortest(significand, exponent, !fraction && biased > 1)) - text);
}

NOVA_INLINE u64 nova_format_f32(u8 *text, f32 value)
{
    return nova_format_float(text, nova_bits_f32(value), 23, 8);
}

NOVA_INLINE u64 nova_format_f64(u8 *text, f64 value)
{
    return nova_format_float(text, nova_bits_f64(value), 52, 11);
}
