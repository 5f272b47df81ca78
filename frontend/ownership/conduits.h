/* Conduits: the types through which a loan can be stored somewhere that the value does not own. A conduit is,
 * or holds, a mutable reference to something that may hold loans. */
#pragma once

#include "frontend/types/declarations.h"

typedef struct {
    const bool *by_nominal; /* whether a declaration's own members make it one */
} Conduits;

Conduits conduits_find(Arena *arena, const Program *program);

bool is_conduit(Conduits conduits, const Type *type);
