/* Finds the name that a misspelt one was probably meant to be. */
#include "frontend/types/body.h"

#include <string.h>
#include <strings.h>

/* Each search reads every name, so only the first few errors get one. */
enum { MAX_SEARCHES = 20, MAX_NAME_BYTES = 48 };

typedef struct {
    const char *wanted, *best;
    size_t distance; /* that a better name must stay below */
} Search;

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Counts insertions, deletions, replacements and swaps of neighbours. Case is ignored. */
static size_t edit_distance(const char *a, const char *b)
{
    size_t rows = strlen(a), columns = strlen(b);
    size_t cost[MAX_NAME_BYTES + 1][MAX_NAME_BYTES + 1] = {0};
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            size_t replaced = cost[i - 1][j - 1] + (strncasecmp(&a[i - 1], &b[j - 1], 1) != 0);
            cost[i][j] = least(replaced, least(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = least(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[rows][columns];
}

static Search begin_search(Checker *c, const char *wanted)
{
    bool is_worthwhile = c->suggestion_count++ < MAX_SEARCHES && strlen(wanted) <= MAX_NAME_BYTES;
    return (Search){.wanted = wanted, .distance = is_worthwhile ? least(strlen(wanted) / 3, 3) + 1 : 0};
}

static void consider(Search *search, const char *name)
{
    if (!search->distance || name == search->wanted || strlen(name) > MAX_NAME_BYTES)
        return;
    size_t distance = edit_distance(search->wanted, name);
    if (distance < search->distance) {
        search->best = name;
        search->distance = distance;
    }
}

static const char *advice(Checker *c, const Search *search)
{
    return search->best ? arena_printf(c->arena, "; did you mean '%s'?", search->best) : "";
}

const char *suggest_name(Checker *c, const char *name, bool is_type)
{
    Search search = begin_search(c, name);
    if (!search.distance)
        return "";
    if (c->body && !is_type)
        LIST_EACH (entry, &c->body->scope)
            consider(&search, entry->name);
    LIST_EACH (each, &c->declarations) {
        const Declaration *declaration = *each;
        bool fits = !is_type || declaration->nominal || declaration->kind == DECLARATION_BUILT_IN_TYPE;
        if (fits && declaration->name && find_global(c, declaration->name) == declaration)
            consider(&search, declaration->name);
    }
    return advice(c, &search);
}

const char *suggest_member(Checker *c, const Type *type, IntrinsicOwner owner, const char *name)
{
    Search search = begin_search(c, name);
    if (!search.distance)
        return "";
    LIST_EACH (key, &c->member_keys)
        if (type && (key->owner == type || key->owner == type->nominal || key->owner == type->interface) &&
            is_member_visible(c, key->owner, key->name))
            consider(&search, key->name);
    LIST_EACH (function, &c->library_functions)
        if (owner != OWNER_NONE && (*function)->owner == owner)
            consider(&search, (*function)->name);
    if (type && is_sequence(type))
        consider(&search, "length");
    return advice(c, &search);
}
