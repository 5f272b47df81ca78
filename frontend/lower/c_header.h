/* Writes Nova's types and exports as C declares them. */
#pragma once

#include "frontend/types/declarations.h"

/* As a cast has it, such as `const char *`. The type is one that crosses to C. */
const char *c_type_text(Arena *arena, const Type *type);

/* Of the `@repr` types, the exported constants and the exported functions; null if there are none. */
const char *c_declarations(Arena *arena, const Program *program);
