/* Counts a build's decisions, finds where its checks are left, and lists what it assumes. A site counts
 * once, with the weakest decision among its instances. */
#include "evidence/audit/summary.h"

#include "evidence/audit/quote.h"
#include "evidence/audit/sheet.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_PLACES_SHOWN = 10 };

/* The sites that share a word, and within it those that share another. */
typedef struct Tally Tally;

typedef struct {
    Map by_name;
    LIST(Tally *) list; /* in the order in which they were met */
} Tallies;

struct Tally {
    const char *name;
    uint32_t sites, in_loops;
    uint32_t rank; /* lower ones are shown first */
    Tallies parts;
};

static Tally *count(Arena *arena, Tallies *tallies, const char *name, uint32_t rank)
{
    Tally *tally = map_get(&tallies->by_name, name, strlen(name));
    if (!tally) {
        tally = ARENA_NEW(arena, Tally);
        *tally = (Tally){.name = name, .rank = rank};
        tallies->by_name.arena = arena;
        map_put(&tallies->by_name, name, strlen(name), tally);
        LIST_PUSH(arena, &tallies->list, tally);
    }
    tally->sites++;
    return tally;
}

static int compare_tallies(const void *left, const void *right)
{
    const Tally *a = *(Tally *const *)left;
    const Tally *b = *(Tally *const *)right;
    if (a->rank != b->rank)
        return a->rank < b->rank ? -1 : 1;
    if (a->in_loops != b->in_loops)
        return a->in_loops > b->in_loops ? -1 : 1;
    return strcmp(a->name, b->name);
}

static void sort_tallies(Tallies *tallies)
{
    if (tallies->list.count)
        qsort((void *)tallies->list.items, tallies->list.count, sizeof(Tally *), compare_tallies);
}

/* `kinds` has the decisions as its parts. */
static void print_kinds(Arena *arena, FILE *out, Tally *kinds, Tallies *decisions)
{
    sort_tallies(&kinds->parts);
    sort_tallies(decisions);
    Sheet sheet = {.arena = arena, .width = decisions->list.count + 2};
    sheet_add(&sheet, kinds->name);
    LIST_EACH (decision, &decisions->list)
        sheet_add(&sheet, (*decision)->name);
    sheet_add(&sheet, "all");
    LIST_EACH (kind, &kinds->parts.list) {
        sheet_add(&sheet, arena_printf(arena, "  %s", (*kind)->name));
        LIST_EACH (decision, &decisions->list) {
            const char *name = (*decision)->name;
            const Tally *cell = map_get(&(*kind)->parts.by_name, name, strlen(name));
            sheet_add_number(&sheet, cell ? cell->sites : 0);
        }
        sheet_add_number(&sheet, (*kind)->sites);
    }
    fputc('\n', out);
    sheet_print(&sheet, out);
}

/* A table for the checks, and one for each other pass, since they share few decisions. */
static void print_decisions(Arena *arena, FILE *out, const SourceSites *sites)
{
    Tallies kinds = {0};
    Tallies decisions = {0};
    LIST_EACH (site, sites) {
        const StoredRecord *answer = site->answer;
        const char *table = answer->is_check ? "checks" : answer->cells[COLUMN_PASS];
        const char *kind = answer->cells[COLUMN_KIND];
        const char *decision = answer->cells[COLUMN_DECISION];
        const SiteKind rank = site_kind_named(kind);
        Tally *row = count(arena, &count(arena, &kinds, table, rank)->parts, kind, rank);
        count(arena, &row->parts, decision, 0);
        count(arena, &count(arena, &decisions, table, 0)->parts, decision, UINT32_MAX - answer->strength);
    }
    sort_tallies(&kinds);
    LIST_EACH (table, &kinds.list) {
        Tally *columns = map_get(&decisions.by_name, (*table)->name, strlen((*table)->name));
        print_kinds(arena, out, *table, &columns->parts);
    }
}

static void print_places(Arena *arena, FILE *out, const char *heading, Tallies *places)
{
    LIST_EACH (place, &places->list)
        (*place)->rank = UINT32_MAX - (*place)->sites;
    sort_tallies(places);
    Sheet sheet = {.arena = arena, .width = 3};
    sheet_add(&sheet, heading);
    sheet_add(&sheet, "kept");
    sheet_add(&sheet, "in loops");
    for (uint32_t i = 0; i < places->list.count && i < MAX_PLACES_SHOWN; i++) {
        const Tally *place = places->list.items[i];
        sheet_add(&sheet, arena_printf(arena, "  %s", place->name));
        sheet_add_number(&sheet, place->sites);
        sheet_add_number(&sheet, place->in_loops);
    }
    fputc('\n', out);
    sheet_print(&sheet, out);
    if (places->list.count > MAX_PLACES_SHOWN)
        fprintf(out, "  and %u more\n", places->list.count - MAX_PLACES_SHOWN);
}

static void print_checks_left(Arena *arena, FILE *out, const SourceSites *sites)
{
    Tallies files = {0};
    Tallies functions = {0};
    LIST_EACH (site, sites) {
        const StoredRecord *answer = site->answer;
        if (is_kept_check(answer)) {
            count(arena, &files, answer->cells[COLUMN_FILE], 0)->in_loops += answer->loop_depth > 0;
            count(arena, &functions, answer->origin, 0)->in_loops += answer->loop_depth > 0;
        }
    }
    if (!files.list.count) {
        fputs("\nno check is kept\n", out);
        return;
    }
    print_places(arena, out, "files with the most checks left", &files);
    print_places(arena, out, "functions with the most checks left", &functions);
}

static void print_assumptions(Arena *arena, FILE *out, const Evidence *evidence)
{
    fputs("\nassumed\n", out);
    if (!evidence->assumptions.count)
        fputs("  nothing in the program: it has no unsafe code, and neither calls C nor is called by it\n",
              out);
    LIST_EACH (assumption, &evidence->assumptions) {
        const char *line = arena_printf(arena, "%s:%u:%u: %s: %s", assumption->file, assumption->line,
                                        assumption->column, assumption->kind, assumption->what);
        fprintf(out, "  %s\n", quote_plain(arena, line));
    }
    fputs("\ntrusted\n", out);
    for (const char *const *part = trusted_parts; *part; part++)
        fprintf(out, "  %s\n", *part);
}

void summary_print(const Evidence *evidence, FILE *out)
{
    Arena *arena = arena_create();
    const SourceSites sites = evidence_sites(arena, evidence);
    uint32_t in_library = 0;
    LIST_EACH (site, &sites)
        in_library += site->answer->is_library;

    const char *title = arena_printf(arena, "%s: nova %s%s%s", evidence->path, evidence->compiler,
                                     *evidence->options ? " " : "", evidence->options);
    fprintf(out, "%s\nrecords: %u; sites: %u, with %u in the library; not verified against the sources\n",
            quote_plain(arena, title), evidence->records.count, sites.count, in_library);
    print_decisions(arena, out, &sites);
    print_checks_left(arena, out, &sites);
    print_assumptions(arena, out, evidence);
    arena_destroy(arena);
}
