#include "base/format.h"

#include <assert.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    char *at, *end;
} Room;

static bool put(Room *room, const char *bytes, size_t size)
{
    if (size >= (size_t)(room->end - room->at))
        return false;
    room->at = mempcpy(room->at, bytes, size);
    return true;
}

static bool put_unsigned(Room *room, unsigned number)
{
    size_t size = 1;
    for (unsigned rest = number; rest >= 10; rest /= 10)
        size++;
    if (size >= (size_t)(room->end - room->at))
        return false;
    for (size_t i = size; i-- > 0; number /= 10)
        room->at[i] = (char)('0' + number % 10);
    room->at += size;
    return true;
}

/* Moves `format` from a `%` to the conversion's last character. */
static bool convert(Room *room, const char **format, va_list *arguments)
{
    const char letter = *++*format;
    if (letter == 'u')
        return put_unsigned(room, va_arg(*arguments, unsigned));
    if (letter == 'c')
        return put(room, &(char){(char)va_arg(*arguments, int)}, 1);
    if (letter == 's') {
        const char *text = va_arg(*arguments, const char *);
        return text && put(room, text, strlen(text));
    }
    if (strncmp(*format, ".*s", 3) != 0)
        return false;
    *format += 2;
    const int most = va_arg(*arguments, int);
    const char *text = va_arg(*arguments, const char *);
    return text && most >= 0 && put(room, text, strnlen(text, (size_t)most));
}

/* Gives up at a conversion that it does not know, and where the room ends. */
static bool format_simply(Room *room, const char *format, va_list *arguments)
{
    for (; room->at < room->end; format++) {
        if (*format == '%') {
            if (!convert(room, &format, arguments))
                return false;
            continue;
        }
        *room->at = *format;
        if (!*format)
            return true;
        room->at++;
    }
    return false;
}

size_t format_into(char *out, size_t room, const char *format, va_list arguments)
{
    Room rest = {out, out + room};
    va_list copy;
    va_copy(copy, arguments);
    const bool is_done = format_simply(&rest, format, &copy);
    va_end(copy);
    if (is_done)
        return (size_t)(rest.at - out);

    va_copy(copy, arguments);
    const int size = vsnprintf(out, room, format, copy);
    va_end(copy);
    assert(size >= 0);
    return (size_t)size;
}
