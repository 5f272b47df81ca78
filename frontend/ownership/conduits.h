/* Conduits: the types through which a loan can be stored somewhere that the value does not own. A conduit is,
 * or holds, a mutable reference to something that may hold loans, or a shared one to something porous. A
 * porous type takes in loans even while it is shared, as a `StableVector<StringView>` does. */
#pragma once

#include "frontend/types/declarations.h"

/* By a declaration's id: whether its own members make it so. */
typedef struct {
    const bool *is_conduit, *is_porous;
} Conduits;

Conduits conduits_find(Arena *arena, const Program *program);

bool is_conduit(Conduits conduits, const Type *type);
bool is_porous(Conduits conduits, const Type *type);
