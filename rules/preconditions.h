/* The one evaluator of preconditions. They can only restrict a rule: what makes a decision safe is the
 * checker's own business. */
#pragma once

#include "rules/rules.h"

typedef struct {
    const char *text;
    bool has_limit;
} PreconditionInfo;

extern const PreconditionInfo precondition_infos[PRECONDITION_COUNT];

/* What preconditions may ask about a site. */
typedef struct {
    const MirFunction *function;
    const Inst *inst;
    uint64_t promoted_bytes; /* of the function's earlier boxes */
    bool is_recursive;
} SiteContext;

/* Bytes: of a box's contents, a vector's element, a constructed value, or what a mark is about or points to.
 * 0 for a check. */
uint64_t site_size(const MirFunction *function, const Inst *inst);

bool precondition_holds(const Precondition *precondition, const SiteContext *site);

/* The first of the rule's preconditions that does not hold, or null. */
const Precondition *rule_unmet_precondition(const Rule *rule, const SiteContext *site);

/* Takes account of the site's decision, before the next site of the function. `rule` may be null. */
void site_context_advance(SiteContext *site, const Rule *rule);
