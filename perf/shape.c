/* Expands the templates of large programs. */
#include "perf/shape.h"

#include "base/source.h"
#include "cli/files.h"
#include "perf/measure.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>

enum { SMALL_NUMBERS = 97 };

typedef enum { PART_ONCE, PART_REPEATED, PART_FILES } PartKind;

typedef struct {
    PartKind kind;
    Text text;
    uint32_t lines;
} Part;

typedef LIST(Part) Parts;

static Parts read_parts(Arena *arena, const char *path)
{
    Text template = {.arena = arena};
    if (!file_read(path, SOURCE_MAX_BYTES, &template))
        err(EXIT_FAILURE, "cannot read %s", path);
    Parts parts = {0};
    LIST_PUSH(arena, &parts, (Part){.text = {.arena = arena}});
    for (char *rest = template.bytes; rest && *rest;) {
        const char *line = strsep(&rest, "\n");
        if (strcmp(line, "//}") == 0) {
            LIST_PUSH(arena, &parts, (Part){.text = {.arena = arena}});
        } else if (strcmp(line, "//{") == 0 || strcmp(line, "//{ file") == 0) {
            LIST_PUSH(arena, &parts, (Part){line[3] ? PART_FILES : PART_REPEATED, {.arena = arena}, 0});
        } else {
            text_printf(&LIST_LAST(&parts).text, "%s\n", line);
            LIST_LAST(&parts).lines++;
        }
    }
    return parts;
}

static void expand(Text *out, const Part *part, uint32_t round)
{
    for (const char *at = text_string(&part->text); *at; at++) {
        switch (*at) {
        case '$': text_printf(out, "%u", round); break;
        case '#': text_printf(out, "%u", round - 1); break;
        case '~': text_printf(out, "%u", round % SMALL_NUMBERS); break;
        default: text_append(out, at, 1);
        }
    }
}

static void add_file(Words *paths, const char *folder, const Text *text)
{
    const char *path = arena_printf(text->arena, "%s/%u.nova", folder, paths->count);
    write_input(path, text);
    LIST_PUSH(text->arena, paths, path);
}

Words shape_write(Arena *arena, const char *template_path, uint32_t lines, const char *folder)
{
    const Parts parts = read_parts(arena, template_path);
    uint32_t repeated = 0;
    LIST_EACH (part, &parts)
        repeated += part->kind == PART_ONCE ? 0 : part->lines;
    if (!repeated)
        errx(EXIT_FAILURE, "%s repeats nothing", template_path);
    const uint32_t rounds = (lines + repeated - 1) / repeated;

    Words paths = {0};
    Text program = {.arena = arena};
    LIST_EACH (part, &parts)
        for (uint32_t round = part->kind == PART_ONCE ? rounds : 1; round <= rounds; round++) {
            Text file = {.arena = arena};
            expand(part->kind == PART_FILES ? &file : &program, part, round);
            if (file.size)
                add_file(&paths, folder, &file);
        }
    add_file(&paths, folder, &program);
    return paths;
}
