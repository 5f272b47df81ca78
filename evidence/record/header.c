/* Writes the header, and reads the two things in it that the checker cannot know by itself. */
#include "evidence/record/header.h"

#include "evidence/record/context.h"
#include "evidence/record/record.h"
#include "mir/print.h"
#include "rules/table.h"

#include <sha2.h>
#include <stdlib.h>
#include <string.h>

#define OPTIONS_KEY "\n# options"
#define SOURCE_KEY "\n# source\t"
#define RECORDS_KEY "# records\t"

typedef struct {
    char hex[SHA256_DIGEST_STRING_LENGTH];
} Digest;

static Digest digest_of(const char *bytes, size_t size)
{
    Digest digest;
    SHA256Data((const uint8_t *)bytes, size, digest.hex);
    return digest;
}

static int compare_strings(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* In order of digest, so that the order of the arguments does not matter. */
static void write_sources(Text *out, Arena *scratch, const Sources *sources)
{
    LIST(const char *) lines = {0};
    LIST_EACH (source, sources) {
        Text line = {.arena = scratch};
        text_printf(&line, SOURCE_KEY "%s\t", digest_of((*source)->text, (*source)->size).hex);
        record_write_cell(&line, (*source)->name);
        LIST_PUSH(scratch, &lines, text_string(&line));
    }
    if (lines.count)
        qsort((void *)lines.items, lines.count, sizeof *lines.items, compare_strings);
    LIST_EACH (line, &lines)
        text_add(out, *line);
}

const char *header_rules_digest(Arena *arena, const Rules *rules)
{
    Text tables = {.arena = arena};
    table_write_all(&tables, &rules->files);
    return arena_printf(arena, "%s", digest_of(tables.bytes, tables.size).hex);
}

/* Of the text of `mir_print`, which is never held whole. */
static Digest mir_digest(Arena *scratch, const MirProgram *program)
{
    SHA2_CTX state;
    SHA256Init(&state);
    Text part = {.arena = scratch};
    mir_print_data(&part, program);
    SHA256Update(&state, (const uint8_t *)text_string(&part), part.size);
    EACH_FUNCTION (id, program) {
        part.size = 0;
        mir_print_function(&part, program, mir_function(program, id));
        SHA256Update(&state, (const uint8_t *)part.bytes, part.size);
    }
    Digest digest;
    SHA256End(&state, digest.hex);
    return digest;
}

void header_write(Text *out, const MirProgram *program, const Rules *rules, PassSet off,
                  uint32_t record_count)
{
    Arena *scratch = arena_create();
    text_add(out, EVIDENCE_MAGIC "\t" EVIDENCE_FORMAT "\n# compiler\t" NOVA_VERSION OPTIONS_KEY);
    for (Pass pass = 0; pass < PASS_COUNT; pass++)
        if (off & PASS_BIT(pass))
            text_printf(out, "\t--%s", pass_infos[pass].option);
    write_sources(out, scratch, program->sources);

    text_printf(out, "\n# rules\t%s\n# mir\t%s\n", header_rules_digest(scratch, rules),
                mir_digest(scratch, program).hex);
    context_write(out, scratch, program);
    text_printf(out, RECORDS_KEY "%u\n", record_count);

    for (Column column = 0; column < COLUMN_COUNT; column++)
        text_printf(out, "%s%c", column_names[column], column + 1 < COLUMN_COUNT ? '\t' : '\n');
    arena_destroy(scratch);
}

uint32_t header_record_count(const char *evidence)
{
    const char *line = strstr(evidence, "\n" RECORDS_KEY);
    return line ? (uint32_t)strtoul(line + strlen("\n" RECORDS_KEY), NULL, 10) : 0;
}

PassSet header_passes_off(const char *evidence)
{
    const char *line = strstr(evidence, OPTIONS_KEY);
    PassSet off = 0;
    for (Pass pass = 0; line && pass < PASS_COUNT; pass++) {
        const char *option = pass_infos[pass].option;
        if (memmem(line, strcspn(line + 1, "\n") + 1, option, strlen(option)))
            off |= PASS_BIT(pass);
    }
    return off;
}

void header_adopt_names(Arena *arena, const Sources *sources, const char *evidence)
{
    /* By digest: where to look next, since several files may have the same bytes. */
    Map rests = {.arena = arena};
    LIST_EACH (source, sources) {
        const char *key =
            arena_printf(arena, SOURCE_KEY "%s\t", digest_of((*source)->text, (*source)->size).hex);
        const char *rest = map_get(&rests, key, strlen(key));
        const char *line = strstr(rest ? rest : evidence, key);
        if (line) {
            const char *cell = line + strlen(key);
            char *name = arena_string(arena, cell, strcspn(cell, "\n"));
            record_read_cell(name);
            (*source)->name = name;
            map_put(&rests, key, strlen(key), line + 1);
        }
    }
}
