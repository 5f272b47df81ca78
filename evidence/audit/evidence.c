/* Reads stored evidence, and names what is wrong with a file that cannot be read. */
#include "evidence/audit/evidence.h"

#include "evidence/record/header.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_NUMBER_DIGITS = 9 };

const char *const trusted_parts[] = {
    "the front end, which turns the sources into MIR with every check in it",
    "the gate, and the facts in rules/facts.tsv",
    "the C backend, the runtime and the unsafe code in the library",
    "the C compiler, the linker and the C library",
    NULL,
};

/* A header line that says something of a list of sites. */
typedef struct {
    const char *sites;
    uint32_t line;
    uint32_t loop_depth;
    const char *origin;
} Annotation;

typedef struct {
    Arena *arena;
    Evidence *evidence;
    char *rest;
    uint32_t line;
    const char *cells[COLUMN_COUNT + 1]; /* of the current line; empty past its last */
    uint32_t cell_count;
    uint32_t promised; /* records */
    bool has_promise;
    Map source_names;
    LIST(Annotation) annotations;
    LIST(StoredRecord) candidates;
    const char *error;
} Reader;

static bool refuse(Reader *r, const char *format, ...) __attribute__((format(printf, 2, 3)));
static bool refuse(Reader *r, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *cause = arena_vprintf(r->arena, format, arguments);
    va_end(arguments);
    r->error = r->line ? arena_printf(r->arena, "%s:%u: %s", r->evidence->path, r->line, cause)
                       : arena_printf(r->arena, "%s: %s", r->evidence->path, cause);
    return false;
}

/* DECISION_COUNT for a word that this compiler does not know. */
static Decision decision_named(const char *text)
{
    Decision decision = 0;
    while (decision < DECISION_COUNT && strcmp(decision_texts[decision], text) != 0)
        decision++;
    return decision;
}

SiteKind site_kind_named(const char *text)
{
    SiteKind kind = 0;
    while (kind < SITE_KIND_COUNT && strcmp(site_kind_infos[kind].text, text) != 0)
        kind++;
    return kind;
}

/* Moves past the digits. */
static bool scan_number(const char **text, uint32_t *number)
{
    const size_t digits = strspn(*text, "0123456789");
    *number = (uint32_t)strtoul(*text, NULL, 10);
    *text += digits;
    return digits > 0 && digits <= MAX_NUMBER_DIGITS;
}

static bool read_number(Reader *r, uint32_t cell, uint32_t *number)
{
    const char *text = r->cells[cell];
    return (scan_number(&text, number) && !*text) || refuse(r, "cell %u is not a number", cell + 1);
}

static bool check_whole(Reader *r, const char *bytes, size_t size)
{
    static const char magic[] = EVIDENCE_MAGIC "\t";
    const size_t magic_size = sizeof magic - 1;
    if (!size)
        return refuse(r, "the file is empty");
    if (strncmp(bytes, "\xef\xbb\xbf", 3) == 0 || strncmp(bytes, "\xff\xfe", 2) == 0)
        return refuse(r, "the file starts with a byte order mark: an editor or a shell has rewritten it");
    if (strncmp(bytes, magic, size < magic_size ? size : magic_size) != 0)
        return refuse(r, "this is not evidence, which starts with '" EVIDENCE_MAGIC "' and a tab");
    const unsigned long format = size > magic_size ? strtoul(bytes + magic_size, NULL, 10) : 0;
    if (format > strtoul(EVIDENCE_FORMAT, NULL, 10))
        return refuse(r, "the evidence is in the newer format %lu; this nova reads format " EVIDENCE_FORMAT,
                      format);
    if (memchr(bytes, '\r', size))
        return refuse(r, "the line ends were changed to CRLF, as a checkout may do; mark the file '-text' in "
                         ".gitattributes and check it out again");
    if (bytes[size - 1] != '\n')
        return refuse(r, "the evidence is cut short, in the middle of a line");
    if (strlen(bytes) != size)
        return refuse(r, "the evidence is damaged: it holds a zero byte");
    return format || refuse(r, "the number of the format cannot be read");
}

static bool next_line(Reader *r)
{
    if (!*r->rest)
        return false;
    char *line = text_cut(&r->rest, '\n');
    const bool has_escapes = strchr(line, '\\');
    r->line++;
    r->cell_count = 0;
    for (size_t i = 0; i < COUNT_OF(r->cells); i++) {
        char *cell = text_cut(&line, '\t');
        if (cell && has_escapes)
            record_read_cell(cell);
        r->cell_count += cell != NULL;
        r->cells[i] = cell ? cell : "";
    }
    return true;
}

static void read_options(Reader *r)
{
    Text options = {.arena = r->arena};
    for (uint32_t i = 1; i < r->cell_count; i++)
        text_printf(&options, "%s%s", i > 1 ? " " : "", r->cells[i]);
    r->evidence->options = text_string(&options);
}

static void read_source(Reader *r)
{
    const StoredSource source = {r->cells[1], r->cells[2]};
    LIST_PUSH(r->arena, &r->evidence->sources, source);
    map_put(&r->source_names, source.name, strlen(source.name), source.name);
}

static bool is_library(const Reader *r, const char *file)
{
    return !map_get(&r->source_names, file, strlen(file));
}

/* The line starts as a record does, after its key. */
static bool read_candidate(Reader *r)
{
    enum { KIND = 2 + COLUMN_FUNCTION, LOOP_DEPTH, ORIGIN };
    StoredRecord record = {.cells = {[COLUMN_PASS] = pass_infos[PASS_SHAPE].text,
                                     [COLUMN_KIND] = r->cells[KIND],
                                     [COLUMN_DECISION] = decision_texts[DECISION_KEPT],
                                     [COLUMN_RULE] = NO_RULE,
                                     [COLUMN_REASON] = "no rule applies",
                                     [COLUMN_WITNESS] = ""},
                           .origin = r->cells[ORIGIN],
                           .evidence_line = r->line,
                           .is_implied = true};
    for (Column column = 0; column <= COLUMN_FUNCTION; column++)
        record.cells[column] = r->cells[1 + column];
    const bool is_read = read_number(r, 1 + COLUMN_LINE, &record.line) &&
                         read_number(r, 1 + COLUMN_COLUMN, &record.column) &&
                         read_number(r, LOOP_DEPTH, &record.loop_depth);
    record.is_library = is_library(r, record.cells[COLUMN_FILE]);
    LIST_PUSH(r->arena, &r->candidates, record);
    return is_read;
}

/* A key that is not known is from another version of the compiler, and is passed over. */
static bool read_header_line(Reader *r)
{
    Evidence *e = r->evidence;
    const char *key = r->cells[0];
    if (strcmp(key, "# compiler") == 0) {
        e->compiler = r->cells[1];
    } else if (strcmp(key, "# options") == 0) {
        read_options(r);
    } else if (strcmp(key, "# source") == 0) {
        read_source(r);
    } else if (strcmp(key, "# rules") == 0) {
        e->rules_digest = r->cells[1];
    } else if (strcmp(key, "# mir") == 0) {
        e->mir_digest = r->cells[1];
    } else if (strcmp(key, "# assumes") == 0) {
        LIST_PUSH(r->arena, &e->assumptions,
                  (Assumption){.kind = r->cells[1], .file = r->cells[2], .what = r->cells[5]});
        return read_number(r, 3, &LIST_LAST(&e->assumptions).line) &&
               read_number(r, 4, &LIST_LAST(&e->assumptions).column);
    } else if (strcmp(key, "# loops") == 0) {
        LIST_PUSH(r->arena, &r->annotations, (Annotation){.sites = r->cells[2], .line = r->line});
        return read_number(r, 1, &LIST_LAST(&r->annotations).loop_depth);
    } else if (strcmp(key, "# inlined") == 0) {
        LIST_PUSH(r->arena, &r->annotations,
                  (Annotation){.sites = r->cells[2], .line = r->line, .origin = r->cells[1]});
    } else if (strcmp(key, "# candidate") == 0) {
        return read_candidate(r);
    } else if (strcmp(key, "# records") == 0) {
        r->has_promise = true;
        return read_number(r, 1, &r->promised);
    }
    return true;
}

static bool read_header(Reader *r)
{
    do {
        if (!next_line(r))
            return refuse(r, "the evidence is cut short, in its header");
        if (!read_header_line(r))
            return false;
    } while (r->cells[0][0] == '#');

    for (Column column = 0; column < COLUMN_COUNT; column++)
        if (strcmp(r->cells[column], column_names[column]) != 0)
            return refuse(r, "the row of column names belongs here, with '%s' as cell %u",
                          column_names[column], column + 1);
    const Evidence *e = r->evidence;
    return (e->compiler && e->options && e->rules_digest && e->mir_digest && r->has_promise) ||
           refuse(r, "the header lacks one of the lines compiler, options, rules, mir and records");
}

static uint32_t strength_of(const StoredRecord *record)
{
    if (strcmp(record->cells[COLUMN_RULE], NO_RULE) == 0)
        return 0;
    const Decision decision = decision_named(record->cells[COLUMN_DECISION]);
    return decision == DECISION_COUNT ? STRENGTH_UNKNOWN : STRENGTH_UNKNOWN + 1 + decision;
}

static bool read_record(Reader *r)
{
    if (r->cell_count != COLUMN_COUNT)
        return refuse(r, "this is no record, which has %d cells", COLUMN_COUNT);
    const char *pass = r->cells[COLUMN_PASS];
    StoredRecord record = {.origin = r->cells[COLUMN_FUNCTION],
                           .evidence_line = r->line,
                           .is_lemma = strcmp(r->cells[COLUMN_KIND], LEMMA_KIND) == 0,
                           .is_check = strcmp(pass, pass_infos[PASS_BOUNDS].text) == 0 ||
                                       strcmp(pass, pass_infos[PASS_OVERFLOW].text) == 0,
                           .is_library = is_library(r, r->cells[COLUMN_FILE])};
    memcpy((void *)record.cells, (const void *)r->cells, sizeof record.cells);
    record.strength = strength_of(&record);
    if (!read_number(r, COLUMN_LINE, &record.line) || !read_number(r, COLUMN_COLUMN, &record.column))
        return false;
    LIST_PUSH(r->arena, &r->evidence->records, record);
    return true;
}

static bool read_records(Reader *r)
{
    Evidence *e = r->evidence;
    size_t lines = r->candidates.count;
    for (const char *end = strchr(r->rest, '\n'); end; end = strchr(end + 1, '\n'))
        lines++;
    e->records.items = list_reserve(r->arena, NULL, &e->records.capacity, lines, sizeof(StoredRecord));
    while (next_line(r))
        if (!read_record(r))
            return false;
    if (e->records.count < r->promised)
        return refuse(r, "the evidence is cut short: it has %u of its %u records", e->records.count,
                      r->promised);
    return e->records.count == r->promised ||
           refuse(r, "the evidence has %u records, but its header says %u", e->records.count, r->promised);
}

/* `sites` gives the place of each site among the records. `budget` is how many more may be named. */
static bool annotate(Reader *r, const Annotation *annotation, const uint32_t *sites, uint32_t count,
                     size_t *budget)
{
    for (const char *text = annotation->sites; *text; text += *text == ',') {
        uint32_t first = 0;
        if (!scan_number(&text, &first))
            return false;
        uint32_t last = first;
        if (*text == '-' && (text++, !scan_number(&text, &last)))
            return false;
        if (first > last || last >= count || last - first >= *budget)
            return false;
        *budget -= last - first + 1;
        for (uint32_t site = first; site <= last; site++) {
            StoredRecord *record = &r->evidence->records.items[sites[site]];
            if (annotation->origin)
                record->origin = annotation->origin;
            else
                record->loop_depth = annotation->loop_depth;
        }
    }
    return true;
}

static bool is_of_shape(const StoredRecord *record)
{
    return strcmp(record->cells[COLUMN_PASS], pass_infos[PASS_SHAPE].text) == 0;
}

/* A candidate tells more of its record, or stands in for it. `read_records` has left room. */
static void apply_candidates(Reader *r)
{
    Evidence *e = r->evidence;
    Map records = {.arena = r->arena};
    LIST_EACH (record, &e->records)
        if (is_of_shape(record))
            map_put(&records, record->cells[COLUMN_SITE], strlen(record->cells[COLUMN_SITE]), record);
    LIST_EACH (candidate, &r->candidates) {
        const char *site = candidate->cells[COLUMN_SITE];
        StoredRecord *record = map_get(&records, site, strlen(site));
        if (record) {
            record->loop_depth = candidate->loop_depth;
            record->origin = candidate->origin;
        } else {
            e->records.items[e->records.count + e->implied_count++] = *candidate;
        }
    }
}

static bool apply_annotations(Reader *r)
{
    const Evidence *e = r->evidence;
    uint32_t *sites = ARENA_ARRAY(r->arena, uint32_t, e->records.count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < e->records.count; i++)
        if (!e->records.items[i].is_lemma && !is_of_shape(&e->records.items[i]))
            sites[count++] = i;
    size_t budget = 2 * (size_t)count; /* a site has one depth and one origin */
    LIST_EACH (annotation, &r->annotations) {
        r->line = annotation->line;
        if (!annotate(r, annotation, sites, count, &budget))
            return refuse(r, "the list of sites does not fit the records");
    }
    apply_candidates(r);
    return true;
}

const Evidence *evidence_parse(Arena *arena, const char *path, char *bytes, size_t size, const char **error)
{
    Reader r = {.arena = arena, .evidence = ARENA_NEW(arena, Evidence), .source_names = {.arena = arena}};
    r.evidence->path = path;
    r.rest = bytes;
    const bool is_read =
        check_whole(&r, bytes, size) && read_header(&r) && read_records(&r) && apply_annotations(&r);
    *error = r.error;
    return is_read ? r.evidence : NULL;
}

const Evidence *evidence_with_implied(Arena *arena, const Evidence *evidence)
{
    Evidence *whole = ARENA_COPY(arena, Evidence, evidence, 1);
    whole->records.count += whole->implied_count;
    whole->implied_count = 0;
    return whole;
}
