#include "tests/fuzz/bundle.h"

#include "base/map.h"
#include "base/text.h"
#include "tests/fuzz/generate.h"
#include "tests/fuzz/outline.h"

#include <string.h>

static Map item_names(const Outline *outline)
{
    Map names = {.arena = outline->arena};
    for (uint32_t i = 1; i < outline->token_count; i++) {
        const TokenKind before = outline->tokens[i - 1].kind;
        const char *name = outline->tokens[i].kind == TOKEN_NAME ? outline->tokens[i].name : NULL;
        if (name && (before == TOKEN_FN || before == TOKEN_STRUCT || before == TOKEN_ENUM ||
                     before == TOKEN_INTERFACE))
            map_put(&names, name, strlen(name), name);
    }
    return names;
}

/* Its items get its number after their names, and it counts only its own arguments. */
static void add_member(Text *bundle, const char *source, uint32_t number)
{
    const Outline outline = outline_read(bundle->arena, source);
    const Map names = item_names(&outline);
    uint32_t copied = 0;
    for (const Token *token = outline.tokens; token < outline.tokens + outline.token_count; token++) {
        const bool is_count = token->kind == TOKEN_NAME && strcmp(token->name, "argumentCount") == 0;
        if (!is_count && (token->kind != TOKEN_NAME || !map_get(&names, token->name, strlen(token->name))))
            continue;
        const uint32_t end = is_count ? token[2].end : token->end;
        text_printf(bundle, "%.*s", (int)(end - copied), source + copied);
        text_printf(bundle, is_count ? " - %u" : "_%u", is_count ? number * GENERATED_INPUTS : number);
        copied = end;
    }
    text_add(bundle, source + copied);
}

const char *generate_bundle(Arena *arena, uint64_t first_seed)
{
    Text bundle = {.arena = arena}, entry = {.arena = arena};
    for (uint32_t i = 0; i < BUNDLE_PROGRAMS; i++) {
        const char *source = generate_program(arena, first_seed + i);
        add_member(&bundle, source, i);
        text_printf(&entry, "    if ((Process.argumentCount() - 1) / %u == %u) { %smain_%u(); }\n",
                    GENERATED_INPUTS, i, strstr(source, "fn main() -> i32") ? "return " : "", i);
    }
    text_printf(&bundle, "fn main() -> i32 {\n%s    return 0;\n}\n", text_string(&entry));
    return text_string(&bundle);
}
