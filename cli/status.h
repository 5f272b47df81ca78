/* How a command ends. */
#pragma once

typedef enum {
    STATUS_DONE = 0,
    STATUS_REFUSED = 1, /* the program or the evidence is wrong, or the C compiler failed */
    STATUS_USAGE = 2,   /* the command line is wrong, or a file cannot be read or written */
} Status;

/* Prints one line that names the cause, and returns `status`. */
Status complain(Status status, const char *format, ...) __attribute__((format(printf, 2, 3)));
