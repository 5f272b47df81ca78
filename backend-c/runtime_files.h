/* The runtime's sources, which are part of the compiler's binary. */
#pragma once

#include "backend-c/backend.h"

void add_runtime_files(Arena *arena, CProgram *program);

/* The header that is named like the first word of a runtime call, such as `thread.h` for `thread_join`. A
 * program includes it only if it makes such a call. Null if there is none. */
const char *runtime_header_of(const char *call);

/* Whether the runtime's text has a call of this function. */
bool runtime_calls(const char *function);
