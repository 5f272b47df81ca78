/* Integers wide enough for every Nova integer, and for exact reasoning about them. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

__extension__ typedef __int128 Wide;

typedef struct {
    char digits[41];
} WideText;

/* Decimal. `wide_text(n).digits` lasts to the end of the full expression. */
WideText wide_text(Wide value);

/* Reads an optional `-` and decimal digits. Returns how many bytes that was: 0 if none, or on overflow. */
size_t wide_parse(const char *text, Wide *value);

/* Not negative. Neither argument may be the least Wide. */
Wide wide_gcd(Wide a, Wide b);
