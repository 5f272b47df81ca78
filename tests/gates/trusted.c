/* Holds the line counts in docs/trusted.md to the tree. A row of its table is `| part | patterns | lines |`,
 * with each pattern in backticks, and a file counts in the first row that matches it. */
#include "tests/gates/gates.h"

#include <fnmatch.h>
#include <fts.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PAGE_PATH "docs/trusted.md"

enum { PART_NAME = 1, PART_PATTERNS, PART_LINES, PART_WIDTH, TOLERANCE_DIVISOR = 10 };

typedef struct {
    const char *path;
    long lines;
    bool is_counted;
} Source;

typedef LIST(Source) SourceList;

static SourceList list_sources(Gate *gate)
{
    char *folders[] = {"base",     "frontend",  "mir",     "interp", "rules", "passes",
                       "evidence", "backend-c", "runtime", "cli",    NULL};
    SourceList sources = {0};
    FTS *walk = fts_open(folders, FTS_LOGICAL, NULL);
    for (const FTSENT *entry; walk && (entry = fts_read(walk));) {
        const char *path = arena_printf(gate->arena, "%s", entry->fts_path);
        if (entry->fts_info != FTS_F || (fnmatch("*.[ch]", path, 0) && fnmatch("runtime/*.nova", path, 0)))
            continue;
        const Text text = read_file(gate, path);
        LIST_PUSH(gate->arena, &sources,
                  (Source){path, split_at(gate->arena, text_string(&text), "\n").count, false});
    }
    if (walk)
        fts_close(walk);
    return sources;
}

static long count_lines(Gate *gate, const SourceList *sources, const char *cell)
{
    const Lines spans = split_at(gate->arena, cell, "`");
    long lines = 0;
    for (uint32_t i = 1; i < spans.count; i += 2)
        LIST_EACH (source, sources)
            if (!source->is_counted && fnmatch(spans.items[i], source->path, 0) == 0) {
                source->is_counted = true;
                lines += source->lines;
            }
    return lines;
}

void check_trusted_lines(Gate *gate, bool prints)
{
    const SourceList sources = list_sources(gate);
    const Text page = read_file(gate, PAGE_PATH);
    const Lines lines = split_at(gate->arena, text_string(&page), "\n");
    LIST_EACH (line, &lines) {
        const Lines cells = split_at(gate->arena, *line, "|");
        if (cells.count != PART_WIDTH || !strchr(cells.items[PART_PATTERNS], '`'))
            continue;
        const char *name = cells.items[PART_NAME];
        const long counted = count_lines(gate, &sources, cells.items[PART_PATTERNS]);
        const long stated = strtol(cells.items[PART_LINES], NULL, 10);
        if (prints)
            printf("%6ld %s\n", counted, name);
        else if (gate->updates)
            *line = arena_printf(gate->arena, "|%s|%s| %ld |", name, cells.items[PART_PATTERNS], counted);
        else if (labs(stated - counted) * TOLERANCE_DIVISOR > counted)
            gate_fail(gate, PAGE_PATH, "the row%shas %ld lines, not %ld; run 'make update-decisions'", name,
                      counted, stated);
    }
    LIST_EACH (source, &sources)
        if (!source->is_counted)
            gate_fail(gate, PAGE_PATH, "no row says whether %s is trusted", source->path);
    if (gate->updates && lines.count) {
        const Text fresh = join_lines(gate->arena, &lines);
        hold_file(gate, PAGE_PATH, &fresh);
    }
}
