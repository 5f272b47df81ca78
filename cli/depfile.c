#include "cli/depfile.h"

#include "base/map.h"
#include "cli/files.h"

#include <ctype.h>
#include <string.h>

/* Reads one name, and moves `*at` past it. Backslashes are doubled only before a space. */
static const char *read_name(Arena *arena, const char **at)
{
    Text name = {.arena = arena};
    const char *c = *at;
    while (*c && !strchr(" \t\n", *c) && strncmp(c, "\\\n", 2) != 0) {
        const size_t slashes = strspn(c, "\\");
        if (slashes && (c[slashes] == ' ' || c[slashes] == '\t')) {
            text_append(&name, c, slashes / 2);
            text_append(&name, c + slashes, slashes % 2);
            c += slashes + slashes % 2;
            continue;
        }
        if (strncmp(c, "$$", 2) == 0 || strncmp(c, "\\#", 2) == 0 || strncmp(c, "\\:", 2) == 0)
            c++;
        text_append(&name, c++, 1);
    }
    *at = c;
    return text_string(&name);
}

Words depfile_prerequisites(Arena *arena, const char *rule)
{
    Words names = {0};
    const char *colon = strchr(rule, ':');
    for (const char *c = colon ? colon + 1 : ""; *c && *c != '\n';) {
        if (strncmp(c, "\\\n", 2) == 0)
            c += 2;
        else if (*c == ' ' || *c == '\t')
            c++;
        else
            LIST_PUSH(arena, &names, read_name(arena, &c));
    }
    return names;
}

static void print_name(Text *out, const char *name)
{
    /* Make would take it for a home folder. */
    if (name[0] == '~')
        text_add(out, "./");
    for (const char *c = name; *c; c++) {
        const char after_slashes = c[strspn(c, "\\")];
        if (after_slashes && strchr(" #:", after_slashes))
            text_add(out, "\\");
        text_append(out, c, 1);
        if (*c == '$')
            text_add(out, "$");
    }
}

/* Make reads `a(b)` as a member of an archive. */
static bool can_be_prerequisite(const char *name)
{
    for (const char *c = name; *c; c++)
        if (iscntrl((unsigned char)*c) || *c == ';' || *c == '|')
            return false;
    return !path_ends_with(name, "\\") && !(path_ends_with(name, ")") && strchr(name, '('));
}

/* Before the colon, these make a pattern and an assignment. */
static bool can_be_target(const char *name)
{
    return can_be_prerequisite(name) && !strpbrk(name, "%=");
}

static Status refuse(const char *name)
{
    return complain(STATUS_USAGE, "cannot write the depfile: Make and Ninja share no way to spell '%s'",
                    name);
}

Status depfile_print(Text *out, const char *target, const Words *inputs)
{
    if (!can_be_target(target))
        return refuse(target);
    print_name(out, target);
    text_add(out, ":");

    /* With an empty rule for each input, Make goes on when one has been deleted. */
    Text empty_rules = {.arena = out->arena};
    Map seen = {.arena = out->arena};
    LIST_EACH (input, inputs) {
        if (map_get(&seen, *input, strlen(*input)))
            continue;
        if (!can_be_prerequisite(*input) || (!seen.count && strchr(*input, '=')))
            return refuse(*input);
        map_put(&seen, *input, strlen(*input), *input);
        text_add(out, " \\\n ");
        print_name(out, *input);
        if (can_be_target(*input)) {
            print_name(&empty_rules, *input);
            text_add(&empty_rules, ":\n");
        }
    }
    text_printf(out, "\n\n%s", text_string(&empty_rules));
    return STATUS_DONE;
}
