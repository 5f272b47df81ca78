/* What only the checker may do to the table of types. */
#pragma once

#include "frontend/types/declarations.h"

/* A heavier type is refused, so a walk over a type as a tree stays short. */
enum { TYPE_MAX_WEIGHT = 4096 };

Types *types_create(Arena *arena);

/* Names the declaration behind `T?`. */
void types_set_optional(Types *types, const Nominal *optional);

/* Works out every type's properties again, after more has been learnt of declarations or parameters. */
void types_refresh(Types *types);
