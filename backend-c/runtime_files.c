/* Embeds each file of `runtime/`. */
#include "backend-c/runtime_files.h"

#include "base/embed.h"

#include <string.h>

/* clang-format off */
#define RUNTIME_FILES(X) \
    X(bits) X(frame) X(region) X(command) X(file) X(input) X(scratch) X(socket) \
    X(arena) X(base) X(bytes) X(chunks) X(counting) X(format) X(freestanding) X(heap) X(heap_malloc) X(heap_tuned) \
    X(machine) X(nova) X(numbers) X(output) X(pages) X(process) X(raw) X(shortest) X(thread) X(vector)
/* clang-format on */

#define X(name) EMBED(runtime_##name, "runtime/" #name ".h");
RUNTIME_FILES(X)
#undef X

typedef struct {
    const char *name, *text;
} RuntimeFile;

#define X(name) {#name ".h", runtime_##name},
static const RuntimeFile files[] = {RUNTIME_FILES(X)};
#undef X

void add_runtime_files(Arena *arena, CProgram *program)
{
    for (const RuntimeFile *file = files; file < files + COUNT_OF(files); file++)
        LIST_PUSH(arena, &program->files, (CFile){file->name, file->text, strlen(file->text)});
}

const char *runtime_header_of(const char *call)
{
    const size_t size = strcspn(call, "_");
    for (const RuntimeFile *file = files; file < files + COUNT_OF(files); file++)
        if (strncmp(file->name, call, size) == 0 && file->name[size] == '.')
            return file->name;
    return NULL;
}

bool runtime_calls(const char *function)
{
    const size_t size = strlen(function);
    for (const RuntimeFile *file = files; file < files + COUNT_OF(files); file++)
        for (const char *at = file->text; (at = strstr(at + 1, function));)
            if (strchr(" (!)", at[-1]) && at[size] && strchr("()", at[size]))
                return true;
    return false;
}
