/* Visits every instance that the program asks for, to refuse those that nest too deeply, are too many or are
 * too large. So later phases may instantiate freely. */
#include "frontend/types/checker.h"

enum { MAX_DEPTH = 64, MAX_INSTANCES = 200000 };

typedef struct {
    SearchState state;
    uint32_t height; /* the length of the longest chain of instantiations that starts with it */
} Instance;

typedef struct {
    Checker *checker;
    Map instances;
    LIST(Instantiation) finite; /* the instances that no runaway one asked for */
    LIST(const void *) key;
    uint32_t nested_count; /* of the instances that other instances ask for */

    /* The uses that led to the instance being visited. */
    LIST(const Instantiation *) chain;
} Search;

static Instance *find_instance(Search *s, const Declaration *generic, TypeList arguments)
{
    Arena *scratch = s->checker->scratch;
    s->key.count = 0;
    LIST_PUSH(scratch, &s->key, generic);
    LIST_EACH (argument, &arguments)
        LIST_PUSH(scratch, &s->key, *argument);
    size_t size = s->key.count * sizeof(const void *);
    Instance *instance = map_get(&s->instances, (const void *)s->key.items, size);
    if (!instance) {
        instance = ARENA_NEW(scratch, Instance);
        map_put(&s->instances, (const void *)s->key.items, size, instance);
    }
    return instance;
}

/* A recursive use is to blame, if there is one, and not whatever happened to cross the limit. */
static const Instantiation *culprit(Search *s, const Instantiation *last)
{
    for (uint32_t later = s->chain.count; later-- > 0;)
        for (uint32_t earlier = 0; earlier < later; earlier++)
            if (s->chain.items[earlier]->generic == s->chain.items[later]->generic)
                return s->chain.items[later];
    return last;
}

static bool refuse_instance(Search *s, const Instantiation *last, int limit, const char *excess)
{
    const Instantiation *use = culprit(s, last);
    refuse(s->checker, ERROR_INSTANTIATION_TOO_DEEP, use->span,
           "instantiating '%s' here takes more than %d %s", use->generic->name, limit, excess);
    return false;
}

static bool visit(Search *s, Declaration *declaration, TypeList arguments, Instance *instance,
                  uint32_t depth);

/* Follows a use in the instance `user`, which lies `depth` instantiations deep. */
static bool follow(Search *s, const Instantiation *use, TypeList outer, Instance *user, uint32_t depth)
{
    if (use->generic->has_runaway_instances || s->nested_count > MAX_INSTANCES)
        return false;
    TypeList arguments = type_list_substitute(s->checker->types, use->arguments, outer);
    LIST_EACH (argument, &arguments)
        if ((*argument)->weight > TYPE_MAX_WEIGHT)
            return refuse_instance(s, use, TYPE_MAX_WEIGHT, "parts in one type");
    if (use->generic->is_built_in)
        return true;

    Instance *instance = find_instance(s, use->generic, arguments);
    if (instance->state == SEARCH_ACTIVE)
        return true;
    if (instance->state == SEARCH_UNSEEN && depth < MAX_DEPTH) {
        if (depth > 0 && ++s->nested_count > MAX_INSTANCES)
            return refuse_instance(s, use, MAX_INSTANCES, "instances in all");
        LIST_PUSH(s->checker->scratch, &s->chain, use);
        bool is_finite = visit(s, use->generic, arguments, instance, depth + 1);
        s->chain.count--;
        if (!is_finite)
            return false;
    }
    if (instance->state == SEARCH_UNSEEN || depth + instance->height > MAX_DEPTH)
        return refuse_instance(s, use, MAX_DEPTH, "nested instantiations");
    if (user->height <= instance->height)
        user->height = instance->height + 1;
    return true;
}

/* Returns false if the instances beneath this one run away, which has then been reported. */
static bool visit(Search *s, Declaration *declaration, TypeList arguments, Instance *instance, uint32_t depth)
{
    *instance = (Instance){.state = SEARCH_ACTIVE, .height = 1};
    uint32_t finite_before = s->finite.count;
    bool is_finite = true;
    LIST_EACH (use, &declaration->instantiations)
        if (is_finite || depth == 0)
            is_finite &= follow(s, use, arguments, instance, depth);
    instance->state = SEARCH_DONE;

    if (is_finite) {
        LIST_PUSH(s->checker->scratch, &s->finite,
                  (Instantiation){.generic = declaration, .arguments = arguments});
    } else {
        declaration->has_runaway_instances = true;
        s->finite.count = finite_before;
    }
    return is_finite;
}

void check_instances(Checker *c)
{
    arena_clear(c->scratch);
    Search search = {.checker = c, .instances.arena = c->scratch};
    LIST_EACH (each, &c->declarations) {
        /* Generic code counts even if it is unused. One stand-in for every parameter lets such searches share
         * their instances. */
        Declaration *declaration = *each;
        TypeList arguments = {0};
        while (arguments.count < declaration->parameters.count)
            LIST_PUSH(c->scratch, &arguments, primitive(c, PRIMITIVE_U8));
        Instance *instance = find_instance(&search, declaration, arguments);
        if (instance->state == SEARCH_UNSEEN && !declaration->has_runaway_instances)
            visit(&search, declaration, arguments, instance, arguments.count > 0);
    }
    Map layouts = {.arena = c->scratch};
    LIST_EACH (instance, &search.finite)
        check_sizes(c, &layouts, instance->generic, instance->arguments);
}
