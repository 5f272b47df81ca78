/* Finds the files of the library that a program needs, and parses only those. */
#include "frontend/types/checker.h"

#include "base/embed.h"
#include "frontend/syntax/lexer.h"
#include "frontend/syntax/parse.h"
#include "frontend/types/library_files.h"

#include <string.h>

#define X(name, is_hosted, identifiers) EMBED(library_##name, "runtime/library/" #name ".nova");
LIBRARY_FILES(X)
#undef X

#define X(name, is_hosted, identifiers) {"<library>/" #name ".nova", library_##name, identifiers, is_hosted},
static const struct {
    const char *path, *text, *identifiers;
    bool is_hosted;
} files[] = {LIBRARY_FILES(X)};
#undef X

_Static_assert(COUNT_OF(files) <= 64, "a LibrarySet has a bit for each file");

static bool has_any(const Map *names, const char *identifiers)
{
    while (*identifiers) {
        const size_t size = strcspn(identifiers, " ");
        if (map_has(names, identifiers, size))
            return true;
        identifiers += size + strspn(identifiers + size, " ");
    }
    return false;
}

LibrarySet library_needed_by(const Map *names)
{
    LibrarySet needed = 0;
    for (size_t i = 0; i < COUNT_OF(files); i++)
        needed |= (LibrarySet)has_any(names, files[i].identifiers) << i;
    return needed;
}

/* Tokens are far simpler to search than a tree. The source has been parsed, so it has no errors. */
static LibrarySet needs_of(Checker *c, const SourceFile *source)
{
    arena_clear(c->scratch);
    Map names = {.arena = c->scratch};
    lex_file(&(Lexer){.arena = c->scratch,
                      .scratch = c->scratch,
                      .names = &names,
                      .diagnostics = c->diagnostics,
                      .source = source});
    return library_needed_by(&names);
}

const AstFile *parse_library_text(Checker *c, const char *path, const char *text)
{
    SourceFile *source = source_create(c->arena, path, text, (uint32_t)strlen(text));
    source->is_library = true;
    return parse_file(c->arena, c->names, source, c->diagnostics);
}

void load_library(Checker *c, LibrarySet needed)
{
    const AstFile *trees[COUNT_OF(files)] = {0};
    for (bool is_growing = true; is_growing;) {
        is_growing = false;
        for (size_t i = 0; i < COUNT_OF(files); i++) {
            if (!(needed >> i & 1) || trees[i])
                continue;
            trees[i] = parse_library_text(c, files[i].path, files[i].text);
            needed |= needs_of(c, trees[i]->source);
            is_growing = true;
        }
    }
    for (size_t i = 0; i < COUNT_OF(files); i++)
        if (trees[i])
            collect_file(c, trees[i], files[i].is_hosted);
}
