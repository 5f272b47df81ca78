/* Finds a float's shortest digits by trying one digit, then two, until the C library reads them back. */
#include "interp/float_text.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_WHOLE_DIGITS = 21, MOST_LEADING_ZEROS = 5, ROOM = 64 };

/* digits * 10^exponent */
typedef struct {
    uint64_t digits;
    int exponent;
} Decimal;

/* To so many digits after the first; a tie goes to the even one. */
static Decimal nearest(double value, int precision)
{
    char text[ROOM];
    snprintf(text, sizeof text, "%.*e", precision, value);
    Decimal decimal = {0};
    const char *c = text;
    for (; *c != 'e'; c++)
        if (*c != '.')
            decimal.digits = 10 * decimal.digits + (uint64_t)(*c - '0');
    decimal.exponent = (int)strtol(c + 1, NULL, 10) - precision;
    return decimal;
}

static bool reads_back(Decimal decimal, double value, bool is_f32)
{
    char text[ROOM];
    snprintf(text, sizeof text, "%" PRIu64 "e%d", decimal.digits, decimal.exponent);
    return (is_f32 ? strtof(text, NULL) : strtod(text, NULL)) == value;
}

static Decimal shortest(double value, bool is_f32)
{
    for (int precision = 0;; precision++) {
        Decimal decimal = nearest(value, precision);
        if (reads_back(decimal, value, is_f32))
            return decimal;

        /* Floats lie twice as far apart above a power of two as below it, so there the farther may do. */
        decimal.digits++;
        if (reads_back(decimal, value, is_f32))
            return decimal;
    }
}

static void write_magnitude(char text[ROOM], double value, bool is_f32)
{
    static const char zeros[] = "000000000000000000000";
    Decimal decimal = shortest(value, is_f32);
    for (; decimal.digits % 10 == 0; decimal.digits /= 10)
        decimal.exponent++;
    char digits[sizeof "18446744073709551615"];
    const int count = snprintf(digits, sizeof digits, "%" PRIu64, decimal.digits);
    const int point = count + decimal.exponent;
    if (count <= point && point <= MOST_WHOLE_DIGITS)
        snprintf(text, ROOM, "%s%.*s", digits, point - count, zeros);
    else if (0 < point && point <= MOST_WHOLE_DIGITS)
        snprintf(text, ROOM, "%.*s.%s", point, digits, digits + point);
    else if (-MOST_LEADING_ZEROS <= point && point <= 0)
        snprintf(text, ROOM, "0.%.*s%s", -point, zeros, digits);
    else
        snprintf(text, ROOM, "%c%s%se%+d", digits[0], count > 1 ? "." : "", digits + 1, point - 1);
}

NumberText float_text(double value, bool is_f32)
{
    if (isnan(value))
        return (NumberText){"NaN"};
    if (value == 0)
        return (NumberText){"0"};
    char magnitude[ROOM] = "Infinity";
    if (isfinite(value))
        write_magnitude(magnitude, fabs(value), is_f32);
    NumberText text = {"-"};
    memcpy(text.bytes + (value < 0), magnitude, strlen(magnitude) + 1);
    return text;
}
