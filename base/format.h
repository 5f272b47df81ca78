/* `vsnprintf`, but several times faster for the few conversions that nearly all our text is made of. */
#pragma once

#include <stdarg.h>
#include <stddef.h>

/* Returns the size of the text. If that is less than `room`, `out` holds it and a zero. `arguments` is left
 * as it was, for another try. */
size_t format_into(char *out, size_t room, const char *format, va_list arguments)
    __attribute__((format(printf, 3, 0)));
