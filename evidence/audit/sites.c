/* Merges the records of a source site's instances and inlined copies into one answer. */
#include "evidence/audit/evidence.h"
#include "evidence/record/site_ids.h"

#include <stdlib.h>
#include <string.h>

static int compare_numbers(uint32_t a, uint32_t b)
{
    return (a > b) - (a < b);
}

static int compare_instances(const void *left, const void *right)
{
    const StoredRecord *a = *(const StoredRecord *const *)left;
    const StoredRecord *b = *(const StoredRecord *const *)right;
    int order = compare_numbers(a->strength, b->strength);
    order = order ? order : compare_numbers(b->loop_depth, a->loop_depth);
    return order ? order : compare_numbers(a->evidence_line, b->evidence_line);
}

static int compare_positions(const StoredRecord *a, const StoredRecord *b)
{
    int order = compare_numbers(a->is_library, b->is_library);
    order = order ? order : strcmp(a->cells[COLUMN_FILE], b->cells[COLUMN_FILE]);
    order = order ? order : compare_numbers(a->line, b->line);
    order = order ? order : compare_numbers(a->column, b->column);
    return order ? order : compare_numbers(a->evidence_line, b->evidence_line);
}

static int compare_sites(const void *a, const void *b)
{
    return compare_positions(((const SourceSite *)a)->answer, ((const SourceSite *)b)->answer);
}

int compare_by_urgency(const StoredRecord *a, const StoredRecord *b)
{
    const int order = compare_numbers(b->loop_depth, a->loop_depth);
    return order ? order : compare_positions(a, b);
}

SourceSites evidence_sites(Arena *arena, const Evidence *evidence)
{
    Arena *scratch = arena_create();
    Map by_id = {.arena = scratch};
    SourceSites sites = {ARENA_ARRAY(arena, SourceSite, evidence->records.count), 0, evidence->records.count};
    LIST_EACH (record, &evidence->records) {
        if (record->is_lemma)
            continue;
        const char *id = record->cells[COLUMN_SITE];
        const size_t size = site_id_parent(id);
        SourceSite *site = map_get(&by_id, id, size);
        if (!site) {
            site = &sites.items[sites.count++];
            site->id = arena_string(arena, id, size);
            map_put(&by_id, id, size, site);
        }
        LIST_PUSH(arena, &site->instances, record);
    }
    LIST_EACH (site, &sites) {
        qsort((void *)site->instances.items, site->instances.count, sizeof(StoredRecord *),
              compare_instances);
        site->answer = site->instances.items[0];
    }
    qsort(sites.items, sites.count, sizeof(SourceSite), compare_sites);
    arena_destroy(scratch);
    return sites;
}
