/* What only the checker may do to the table of types. */
#pragma once

#include "frontend/types/declarations.h"

/* A heavier type is refused, so a walk over a type as a tree stays short. */
enum { TYPE_MAX_WEIGHT = 4096 };

Types *types_create(Arena *arena);

/* Names the declarations behind `T?` and the default allocator. */
void types_set_built_ins(Types *types, const Nominal *optional, const Nominal *system_heap);

/* The type with the kind, parts and flags of `shape`; or the error type, if a part is. */
const Type *type_from_shape(Types *types, Type shape);

/* One of the types that a type is written with; null past the last. */
const Type *type_part(const Type *type, uint32_t index);

#define EACH_PART(part, type)                              \
    for (uint32_t index_ = 0, more_ = 1; more_; more_ = 0) \
        for (const Type *part = NULL; (part = type_part(type, index_++));)

/* Works out every type's properties again, after more has been learnt of declarations or parameters. */
void types_refresh(Types *types);
