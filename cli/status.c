#include "cli/status.h"

#include <stdarg.h>
#include <stdio.h>

Status complain(Status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("nova: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    return status;
}
