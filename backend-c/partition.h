/* Divides a large program's functions among several C files. */
#pragma once

#include "backend-c/backend.h"

typedef LIST(FunctionId) Functions;

typedef struct {
    FunctionId head;     /* gives the part its name */
    Functions functions; /* those that it defines: its own, and then its copies of small ones */
} Part;

typedef struct {
    LIST(Part) parts; /* none, if the program stays one file */

    /* By FunctionId. */
    uint32_t *numbers; /* no two are alike; with parts, each follows from its function's name */
    FunctionId *homes; /* the head of the part that owns it */
    bool *is_shared;   /* a file other than its own needs that definition */

    uint32_t tag; /* tells the program's symbols from those of another Nova object */
} Partition;

Partition partition_program(Arena *arena, const MirProgram *program, BackendOptions options);
