/* The runtime's sources, which are part of the compiler's binary. */
#pragma once

#include "backend-c/backend.h"

void add_runtime_files(Arena *arena, CProgram *program);
