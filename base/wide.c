#include "base/wide.h"

#include <stdint.h>
#include <string.h>

__extension__ typedef unsigned __int128 UnsignedWide;

WideText wide_text(Wide value)
{
    WideText text = {{0}};
    char *const end = text.digits + sizeof text.digits - 1;
    char *first = end;

    /* Dividing in 128 bits is slow, and most numbers are small. */
    UnsignedWide wide = value < 0 ? -(UnsignedWide)value : (UnsignedWide)value;
    for (; wide > UINT64_MAX; wide /= 10)
        *--first = (char)('0' + wide % 10);
    uint64_t rest = (uint64_t)wide;
    do {
        *--first = (char)('0' + rest % 10);
        rest /= 10;
    } while (rest);
    if (value < 0)
        *--first = '-';
    memmove(text.digits, first, (size_t)(end - first) + 1);
    return text;
}

size_t wide_parse(const char *text, Wide *value)
{
    const size_t sign = text[0] == '-';
    size_t at = sign;
    Wide magnitude = 0;
    for (; text[at] >= '0' && text[at] <= '9'; at++)
        if (__builtin_mul_overflow(magnitude, 10, &magnitude) ||
            __builtin_add_overflow(magnitude, text[at] - '0', &magnitude))
            return 0;
    *value = sign ? -magnitude : magnitude;
    return at == sign ? 0 : at;
}

Wide wide_gcd(Wide a, Wide b)
{
    a = a < 0 ? -a : a;
    b = b < 0 ? -b : b;
    if (a == 1 || b == 1)
        return 1;
    while (a != 0) {
        const Wide rest = (a | b) <= UINT64_MAX ? (uint64_t)b % (uint64_t)a : b % a;
        b = a;
        a = rest;
    }
    return b;
}
