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

typedef struct {
    bool is_needed;
    const AstFile *tree;
} LibraryFile;

static void add_identifiers(Checker *c, Map *by_identifier, const char *identifiers, LibraryFile *file)
{
    while (*identifiers) {
        size_t size = strcspn(identifiers, " ");
        name_put(by_identifier, map_intern(c->names, identifiers, size), file);
        identifiers += size + strspn(identifiers + size, " ");
    }
}

/* Tokens are far simpler to search than a tree. The source has been parsed, so it has no errors. */
static void mark_needed(Checker *c, const Map *by_identifier, const SourceFile *source)
{
    arena_clear(c->scratch);
    Lexer lexer = {.arena = c->scratch,
                   .scratch = c->scratch,
                   .names = c->names,
                   .diagnostics = c->diagnostics,
                   .source = source,
                   .at = source->start};
    TokenStream stream = lex_file(&lexer);
    LIST_EACH (token, &stream.tokens) {
        LibraryFile *file = token->kind == TOKEN_NAME ? name_get(by_identifier, token->name) : NULL;
        if (file)
            file->is_needed = true;
    }
}

const AstFile *parse_library_text(Checker *c, const char *path, const char *text)
{
    SourceFile *source = source_create(c->arena, path, text, (uint32_t)strlen(text));
    source->is_library = true;
    return parse_file(c->arena, c->names, source, c->diagnostics);
}

void load_library(Checker *c, const AstFile *const *program, uint32_t count)
{
    LibraryFile library[COUNT_OF(files)] = {0};
    Map by_identifier = {.arena = c->arena};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        add_identifiers(c, &by_identifier, files[i].identifiers, &library[i]);
    for (uint32_t i = 0; i < count; i++)
        mark_needed(c, &by_identifier, program[i]->source);

    for (bool is_growing = true; is_growing;) {
        is_growing = false;
        for (size_t i = 0; i < COUNT_OF(files); i++) {
            if (!library[i].is_needed || library[i].tree)
                continue;
            library[i].tree = parse_library_text(c, files[i].path, files[i].text);
            mark_needed(c, &by_identifier, library[i].tree->source);
            is_growing = true;
        }
    }
    for (size_t i = 0; i < COUNT_OF(files); i++)
        if (library[i].tree)
            collect_file(c, library[i].tree, files[i].is_hosted);
}
