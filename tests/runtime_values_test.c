/* The runtime's numbers, text and copies, against the C library where it has an answer. */
#include "runtime/bytes.h"
#include "runtime/format.h"

#include <criterion/criterion.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    char text[NOVA_NUMBER_ROOM + 1];
} Number;

static Number show(double value, bool as_f32)
{
    Number number = {0};
    u8 *text = (u8 *)number.text;
    text[as_f32 ? nova_format_f32(text, (f32)value) : nova_format_f64(text, value)] = 0;
    return number;
}

static bool reads_as(const char *text, double value, bool as_f32)
{
    return (as_f32 ? strtof(text, NULL) : strtod(text, NULL)) == value;
}

static int significant_digits(const char *text)
{
    int seen = 0;
    int count = 0;
    for (const char *c = text + strcspn(text, "123456789"); *c && *c != 'e'; c++) {
        seen += *c != '.';
        count = *c > '0' ? seen : count;
    }
    return count;
}

/* printf gives the nearest decimal of each length. The text must read back, be that decimal if that one does
 * too, and have no shorter rival. */
static void check_shortest(double value, bool as_f32)
{
    if (!isfinite(value) || value == 0)
        return;
    const Number shown = show(value, as_f32);
    const int digits = significant_digits(shown.text);
    char nearest[64];
    char shorter[64];
    snprintf(nearest, sizeof nearest, "%.*e", digits - 1, value);
    snprintf(shorter, sizeof shorter, "%.*e", digits - 2, value);
    if (!reads_as(shown.text, value, as_f32) || (digits > 1 && reads_as(shorter, value, as_f32)) ||
        (reads_as(nearest, value, as_f32) && strtold(nearest, NULL) != strtold(shown.text, NULL)))
        cr_assert_fail("%a printed as %s", value, shown.text);
}

Test(runtime_format, floats_are_laid_out_as_in_javascript)
{
    static const struct {
        double value;
        const char *text;
    } cases[] = {
        {300, "300"},
        {-2.75, "-2.75"},
        {0.00004, "0.00004"},
        {1e-6, "0.000001"},
        {1e-7, "1e-7"},
        {2.5e-7, "2.5e-7"},
        {1e20, "100000000000000000000"},
        {1e21, "1e+21"},
        {1e23, "1e+23"},
        {5e-324, "5e-324"},
        {-0.0, "0"},
        {1.7976931348623157e308, "1.7976931348623157e+308"},
        {0x1p-44, "5.684341886080802e-14"},
        {-1.2345678901234567e-6, "-0.0000012345678901234567"},
        {NAN, "NaN"},
        {-INFINITY, "-Infinity"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const Number shown = show(cases[i].value, false);
        cr_assert_str_eq(shown.text, cases[i].text);
    }
    const Number tenth = show(0.1F, true);
    cr_assert_str_eq(tenth.text, "0.1");
}

Test(runtime_format, floats_are_shortest_and_nearest)
{
    for (u64 exponent = 0; exponent < 2048; exponent++)
        for (u64 step = 0; step < 3; step++) {
            check_shortest(nova_bits_u64((exponent << 52) + step - 1), false);
            check_shortest(nova_bits_u32((u32)((exponent << 23) + step - 1)), true);
        }
    for (u64 i = 1; i < 50000; i++) {
        const u64 bits = i * 0x9E3779B97F4A7C15;
        check_shortest(nova_bits_u64(bits), false);
        check_shortest(nova_bits_u64(i), false);
        check_shortest((double)i / 1000, false);
        check_shortest(nova_bits_u32((u32)(bits >> 32)), true);
        check_shortest(nova_bits_u32((u32)i), true);
    }
}

Test(runtime_format, integers_of_every_length)
{
    u8 text[NOVA_NUMBER_ROOM];
    char expected[NOVA_NUMBER_ROOM];
    for (u64 power = 1, digits = 1; digits <= 20; digits++, power *= 10)
        for (u64 value = power - 1; value <= power; value++) {
            text[nova_format_unsigned(text, value)] = 0;
            snprintf(expected, sizeof expected, "%lu", value);
            cr_assert_str_eq((char *)text, expected);
        }
    text[nova_format_signed(text, INT64_MIN)] = 0;
    cr_assert_str_eq((char *)text, "-9223372036854775808");
}

Test(runtime_numbers, floor_and_ceil_agree_with_libm)
{
    static const double values[] = {0,      0.25,  0.5,    1,       1.5, 8388607.5, 0x1p52 - 0.5,
                                    0x1p52, 1e300, 5e-324, INFINITY};
    for (size_t i = 0; i < 2 * sizeof values / sizeof *values; i++) {
        const double x = i % 2 ? -values[i / 2] : values[i / 2];
        cr_assert_eq(nova_bits_f64(nova_ffloor_f64(x)), nova_bits_f64(floor(x)), "%a", x);
        cr_assert_eq(nova_bits_f64(nova_fceil_f64(x)), nova_bits_f64(ceil(x)), "%a", x);
        cr_assert_eq(nova_bits_f32(nova_ffloor_f32((f32)x)), nova_bits_f32(floorf((f32)x)), "%a", x);
    }
    cr_assert(isnan(nova_ffloor_f64(NAN)));
}

Test(runtime_numbers, min_and_max_order_zeros_and_pass_nan_on)
{
    cr_assert(signbit(nova_fmin_f64(0.0, -0.0)) && signbit(nova_fmin_f64(-0.0, 0.0)));
    cr_assert(!signbit(nova_fmax_f32(0.0F, -0.0F)) && !signbit(nova_fmax_f32(-0.0F, 0.0F)));
    cr_assert(isnan(nova_fmin_f64(NAN, 1)) && isnan(nova_fmax_f64(1, NAN)));
    cr_assert(nova_fmin_f64(2, -3) == -3 && nova_fmax_f64(2, -3) == 2);
}

Test(runtime_bytes, a_copy_is_memmove_at_every_overlap)
{
    enum { ROOM = 64, FROM = 20 };
    for (size_t size = 0; size <= FROM; size++)
        for (size_t to = 0; to <= FROM + size; to++) {
            u8 ours[ROOM];
            u8 theirs[ROOM];
            for (int i = 0; i < ROOM; i++)
                ours[i] = theirs[i] = (u8)i;
            nova_copy(ours + to, ours + FROM, size);
            memmove(theirs + to, theirs + FROM, size);
            cr_assert_arr_eq(ours, theirs, ROOM, "%zu bytes to %zu", size, to);
        }
}

Test(runtime_bytes, equality_sees_each_byte_and_no_other)
{
    enum { ROOM = 40 };
    const u8 zeros[ROOM] = {0};
    for (size_t size = 0; size <= ROOM; size++)
        for (size_t changed = 0; changed < ROOM; changed++) {
            u8 other[ROOM] = {0};
            other[changed] = 1;
            cr_assert_eq(nova_equal_bytes(zeros, other, size), changed >= size, "byte %zu of %zu", changed,
                         size);
        }
}

Test(runtime_bytes, utf8_ends_exactly_where_the_standard_does)
{
    static const char *const valid[] = {"",
                                        "plain text, and more than a word of it",
                                        "\xC2\x80",
                                        "\xE0\xA0\x80",
                                        "\xED\x9F\xBF",
                                        "\xEE\x80\x80",
                                        "\xF0\x90\x80\x80",
                                        "seven..\xF4\x8F\xBF\xBF"};
    static const char *const invalid[] = {"\x80",
                                          "\xC1\xBF",
                                          "\xC2",
                                          "\xC2z",
                                          "\xE0\x9F\xBF",
                                          "\xED\xA0\x80",
                                          "\xED\xBF\xBF",
                                          "\xF0\x8F\xBF\xBF",
                                          "\xF4\x90\x80\x80",
                                          "\xF8\x90\x80\x80",
                                          "eight...\xE2\x82",
                                          "seven..\xFF"};
    for (size_t i = 0; i < sizeof valid / sizeof *valid; i++)
        cr_assert(nova_is_utf8((const u8 *)valid[i], strlen(valid[i])), "valid %zu", i);
    for (size_t i = 0; i < sizeof invalid / sizeof *invalid; i++)
        cr_assert_not(nova_is_utf8((const u8 *)invalid[i], strlen(invalid[i])), "invalid %zu", i);
}

Test(runtime_bytes, utf8_is_checked_at_every_place_in_long_text)
{
    enum { LENGTH = 300 };
    for (size_t at = 0; at + 2 <= LENGTH; at++) {
        u8 text[LENGTH];
        memset(text, 'a', LENGTH);
        text[at] = 0xC3;
        cr_assert(!nova_is_utf8(text, LENGTH) && !nova_is_utf8(text, at + 1), "cut short at %zu", at);
        text[at + 1] = 0xA9;
        cr_assert(nova_is_utf8(text, LENGTH), "whole at %zu", at);
    }
}
