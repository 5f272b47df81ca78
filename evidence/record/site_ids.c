/* Names sites. The passes and the checker both count through the records with it. */
#include "evidence/record/site_ids.h"

#include <sha2.h>
#include <string.h>

enum { STEM_DIGITS = 16, COPY_DIGITS = 8 };

typedef struct {
    char digits[STEM_DIGITS];
    uint32_t place_count;
} Stem;

struct SiteIds {
    const MirProgram *program;
    Map stems;           /* by generic name, kind and expression */
    Map places;          /* by stem and position: its N */
    Map copies;          /* by stem, N and inline path: how many there have been in this function */
    FunctionId function; /* of the last record */
    Text text;
};

SiteIds *site_ids_create(Arena *arena, const MirProgram *program)
{
    const SiteIds ids = {.program = program,
                         .stems = {.arena = arena},
                         .places = {.arena = arena},
                         .copies = {.arena = arena_create_within(arena)},
                         .text = {.arena = arena}};
    return ARENA_COPY(arena, SiteIds, &ids, 1);
}

/* `Stack<u8>.push` is `Stack.push`. */
static void add_generic_name(Text *out, const char *instance)
{
    const size_t plain = strcspn(instance, "<");
    text_append(out, instance, plain);
    uint32_t depth = 0;
    for (const char *at = instance + plain; *at; at++) {
        depth += *at == '<';
        if (!depth)
            text_append(out, at, 1);
        else if (*at == '>' && at[-1] != '-')
            depth--;
    }
}

static void write_digest(char *digits, size_t count, const Text *text)
{
    char hex[SHA256_DIGEST_STRING_LENGTH];
    memcpy(digits, SHA256Data((const uint8_t *)text->bytes, text->size, hex), count);
}

static Stem *stem_of(SiteIds *ids, const MirFunction *function, const Site *site, const Record *record)
{
    Text *key = &ids->text;
    key->size = 0;
    add_generic_name(key, site && site->origin ? site->origin : function->name);
    /* A loop's excerpt runs on into its body, and an edit there does not make it another loop. */
    const char *expression = site ? site->expression : step_text(record->witness->kind);
    text_printf(key, "\t%s\t%s", site ? site_kind_infos[site->kind].text : LEMMA_KIND,
                site && site->kind == SITE_LOOP ? "" : expression);
    Stem *stem = MAP_RECORD(&ids->stems, Stem, key->bytes, key->size);
    if (!stem->place_count)
        write_digest(stem->digits, STEM_DIGITS, key);
    return stem;
}

static uint32_t place_of(SiteIds *ids, Stem *stem, Span span)
{
    Text *key = &ids->text;
    key->size = 0;
    text_append(key, stem->digits, STEM_DIGITS);
    text_printf(key, "%u %u %s", span.start, span.end, span.file ? span.file->name : "");
    uint32_t *place = MAP_RECORD(&ids->places, uint32_t, key->bytes, key->size);
    if (!*place)
        *place = ++stem->place_count;
    return *place;
}

const char *site_ids_next(SiteIds *ids, const Record *record)
{
    if (record->function.n != ids->function.n) {
        arena_clear(ids->copies.arena);
        ids->copies = (Map){.arena = ids->copies.arena};
        ids->function = record->function;
    }
    const MirFunction *function = mir_function(ids->program, record->function);
    const Site *site = record_site(ids->program, record);
    Stem *stem = stem_of(ids, function, site, record);
    const uint32_t place = place_of(ids, stem, record_span(function, record));

    Text *text = &ids->text;
    text->size = 0;
    text_printf(text, "%.*s\t%u\t%s\t%s\t", STEM_DIGITS, stem->digits, place, function->name,
                site && site->inline_path ? site->inline_path : "");
    uint32_t *earlier = MAP_RECORD(&ids->copies, uint32_t, text->bytes, text->size);
    text_printf(text, "%u", (*earlier)++);
    char copy[COPY_DIGITS];
    write_digest(copy, COPY_DIGITS, text);

    text->size = 0;
    text_printf(text, "%.*s-%u-%.*s", STEM_DIGITS, stem->digits, place, COPY_DIGITS, copy);
    return text->bytes;
}

size_t site_id_parent(const char *id)
{
    const char *last = strrchr(id, '-');
    return last ? (size_t)(last - id) : strlen(id);
}
