/* Pairs the records of two builds. Only records with one stem can be a pair: the same kind and expression,
 * written in the same function. Lines and inline paths play no part. Where a stem has several records, the
 * most alike are paired first, so that putting a new `xs[i]` before an old one shows as one addition. */
#include "evidence/audit/diff.h"

#include "evidence/record/site_ids.h"

#include <stdlib.h>
#include <string.h>

typedef enum {
    SAME_ORDINAL = 1 << 0,
    SAME_FUNCTION = 1 << 1,
    SAME_DECISION = 1 << 2,
    SAME_DEPTH = 1 << 3,
} Likeness;

static const unsigned rounds[] = {
    SAME_FUNCTION | SAME_DECISION | SAME_DEPTH | SAME_ORDINAL,
    SAME_FUNCTION | SAME_DECISION | SAME_DEPTH,
    SAME_FUNCTION | SAME_DEPTH,
    SAME_FUNCTION | SAME_DECISION,
    SAME_FUNCTION,
    SAME_DECISION,
    0,
};

typedef struct Node Node;

struct Node {
    const StoredRecord *record;
    const SourceSite *site; /* null for a lemma */
    Node *partner;
    Node *next; /* that waits for a partner with the same key */
};

typedef struct {
    const Evidence *evidence;
    SourceSites sites;
    Node *nodes; /* one for each record */
} Side;

static Node *node_of(const Side *side, const StoredRecord *record)
{
    return &side->nodes[record - side->evidence->records.items];
}

static Side side_create(Arena *arena, const Evidence *evidence)
{
    const Side side = {evidence, evidence_sites(arena, evidence),
                       ARENA_ARRAY(arena, Node, evidence->records.count)};
    LIST_EACH (site, &side.sites)
        LIST_EACH (record, &site->instances)
            *node_of(&side, *record) = (Node){.record = *record, .site = site};
    return side;
}

/* False if the node needs no partner. */
static bool write_key(Text *key, const Node *node, unsigned likeness)
{
    if (!node->site || node->partner)
        return false;
    const char *id = node->site->id;
    const char *function = likeness & SAME_FUNCTION ? node->record->cells[COLUMN_FUNCTION] : "";
    const char *decision = likeness & SAME_DECISION ? node->record->cells[COLUMN_DECISION] : "";
    const uint32_t depth = likeness & SAME_DEPTH ? node->record->loop_depth : 0;
    key->size = 0;
    text_append(key, (const char *)&depth, sizeof depth);
    text_append(key, function, strlen(function) + 1);
    text_append(key, decision, strlen(decision) + 1);
    text_append(key, id, likeness & SAME_ORDINAL ? strlen(id) : site_id_parent(id));
    return true;
}

/* Among equal keys, in the order of the files. */
static void pair_up(const Side *before, const Side *after, unsigned likeness)
{
    Arena *scratch = arena_create();
    Map waiting = {.arena = scratch};
    Text key = {.arena = scratch};
    for (uint32_t i = before->evidence->records.count; i-- > 0;) {
        Node *node = &before->nodes[i];
        if (write_key(&key, node, likeness)) {
            node->next = map_get(&waiting, key.bytes, key.size);
            map_put(&waiting, key.bytes, key.size, node);
        }
    }
    for (uint32_t i = 0; i < after->evidence->records.count; i++) {
        Node *node = &after->nodes[i];
        Node *first = write_key(&key, node, likeness) ? map_get(&waiting, key.bytes, key.size) : NULL;
        if (first) {
            map_put(&waiting, key.bytes, key.size, first->next);
            first->partner = node;
            node->partner = first;
        }
    }
    arena_destroy(scratch);
}

/* The same site in the other build, or null. */
static const SourceSite *counterpart(const Side *side, const SourceSite *site)
{
    LIST_EACH (record, &site->instances)
        if (node_of(side, *record)->partner)
            return node_of(side, *record)->partner->site;
    return NULL;
}

/* Of two optimisations, one that this compiler does not know is neither better nor worse. */
static bool is_weaker(const StoredRecord *a, const StoredRecord *b)
{
    return a->strength < b->strength && a->strength != STRENGTH_UNKNOWN;
}

static void add_change(Arena *arena, Diff *diff, Change change)
{
    if ((!change.before || !change.after) && change_record(&change)->is_implied)
        return;
    LIST_PUSH(arena, &diff->changes, change);
    diff->counts[change.kind]++;
}

static void add_instance(Arena *arena, Change *change, const StoredRecord *before, const StoredRecord *after)
{
    if (!change->after) {
        change->before = before;
        change->after = after;
    }
    LIST_PUSH(arena, &change->instances, after);
}

/* A new copy of an old site is a loss if it is weaker than every old copy. */
static void compare_site(Arena *arena, Diff *diff, const Side *after, const SourceSite *site)
{
    const SourceSite *old_site = counterpart(after, site);
    if (!old_site) {
        add_change(arena, diff, (Change){.kind = CHANGE_ADDED, .site = site->id, .after = site->answer});
        return;
    }
    Change loss = {.kind = CHANGE_LOST, .site = site->id};
    Change gain = {.kind = CHANGE_GAINED, .site = site->id};
    LIST_EACH (record, &site->instances) {
        const Node *partner = node_of(after, *record)->partner;
        const StoredRecord *old = partner ? partner->record : old_site->answer;
        if (is_weaker(*record, old))
            add_instance(arena, &loss, old, *record);
        else if (partner && is_weaker(old, *record))
            add_instance(arena, &gain, old, *record);
    }
    if (loss.after)
        add_change(arena, diff, loss);
    if (gain.after)
        add_change(arena, diff, gain);
}

static int compare_changes(const void *left, const void *right)
{
    const Change *a = left;
    const Change *b = right;
    if (a->kind != b->kind)
        return a->kind < b->kind ? -1 : 1;
    return compare_by_urgency(change_record(a), change_record(b));
}

Diff diff_create(Arena *arena, const Evidence *before, const Evidence *after)
{
    const Side old_side = side_create(arena, before);
    const Side new_side = side_create(arena, after);
    for (size_t round = 0; round < COUNT_OF(rounds); round++)
        pair_up(&old_side, &new_side, rounds[round]);

    Diff diff = {0};
    LIST_EACH (site, &new_side.sites)
        compare_site(arena, &diff, &new_side, site);
    LIST_EACH (site, &old_side.sites)
        if (!counterpart(&old_side, site))
            add_change(arena, &diff,
                       (Change){.kind = CHANGE_DELETED, .site = site->id, .before = site->answer});
    if (diff.changes.count)
        qsort(diff.changes.items, diff.changes.count, sizeof(Change), compare_changes);
    return diff;
}
