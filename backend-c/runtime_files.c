/* Embeds each file of `runtime/`. */
#include "backend-c/runtime_files.h"

#include "base/embed.h"

#include <string.h>

/* clang-format off */
#define RUNTIME_FILES(X) \
    X(arena) X(base) X(bytes) X(chunks) X(counting) X(format) X(heap) X(heap_malloc) X(heap_tuned) \
    X(nova) X(numbers) X(pages) X(process) X(shortest) X(vector)
/* clang-format on */

#define X(name) EMBED(runtime_##name, "runtime/" #name ".h");
RUNTIME_FILES(X)
#undef X

static void add_file(Arena *arena, CProgram *program, const char *name, const char *text)
{
    LIST_PUSH(arena, &program->files, (CFile){name, text, strlen(text)});
}

void add_runtime_files(Arena *arena, CProgram *program)
{
#define X(name) add_file(arena, program, #name ".h", runtime_##name);
    RUNTIME_FILES(X)
#undef X
}
