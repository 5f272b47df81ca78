/* Says why a site was decided as it was, from its witness alone. */
#include "evidence/record/reason.h"

#include "evidence/record/claims.h"
#include "evidence/record/names.h"
#include "rules/preconditions.h"

#include <inttypes.h>
#include <string.h>

enum { MAX_GROUNDS = 4 };

typedef struct {
    Arena *arena;
    const Subject *subject;
    const MirFunction *function;
    const Inst *inst; /* the site */
} Renderer;

/* Empty for generated code. */
static const char *at(const Renderer *r, Span span)
{
    if (!span.file)
        return "";
    const Position position = span_position(span);
    if (r->inst && span.file != r->inst->span.file)
        return arena_printf(r->arena, " at %s:%u:%u", span.file->name, position.line, position.column);
    return arena_printf(r->arena, " at %u:%u", position.line, position.column);
}

static const char *lemma_ground(const Renderer *r, const MirFunction *owner, const Step *lemma)
{
    const char *statement = name_statement(r->arena, owner, lemma->statement);
    if (lemma->kind == STEP_INVARIANT)
        return arena_printf(r->arena, "%s throughout the loop%s", statement,
                            at(r, loop_span(owner, lemma->block)));
    return arena_printf(r->arena,
                        lemma->kind == STEP_ENTRY ? "%s at every call of %s" : "%s whenever %s returns",
                        statement, owner->name);
}

static const FactRow *cited_row(const Renderer *r, const Step *step)
{
    return map_get(&r->subject->rules->facts, step->id, strlen(step->id));
}

/* What a citation rests on, or null if it is only a link in the argument. */
static const char *ground(const Renderer *r, const Step *step)
{
    const Inst *inst = mir_inst(r->function, step->value);
    if (step->kind == STEP_EDGE)
        return arena_printf(r->arena, "the condition%s",
                            at(r, claim_branch_into(r->function, step->block)->span));
    if (step->kind == STEP_PASSED)
        return arena_printf(r->arena, "the check%s", at(r, inst->span));
    if (step->kind == STEP_MAX && inst->type == r->subject->program->types->length)
        return "the limit on lengths";
    if (step->kind == STEP_MIN || step->kind == STEP_MAX)
        return arena_printf(r->arena, "the type of %s", name_of_value(r->arena, r->function, step->value));
    if (step->kind == STEP_FACT && inst->type->kind == MIR_INT && !cited_row(r, step)->statement.is_equation)
        return arena_printf(r->arena, "the value of %s", name_of_value(r->arena, r->function, step->value));
    if (step->kind != STEP_LEMMA && step->kind != STEP_RETURNED)
        return NULL;
    const FunctionId owner = step->kind == STEP_LEMMA ? r->function->id : inst->callee;
    return lemma_ground(r, mir_function(r->subject->program, owner),
                        r->subject->lemmas[owner.n].items[step->index]);
}

/* Stops one past the limit, which tells that there are more. */
static void collect_grounds(const Renderer *r, const Step *step, Reason *grounds)
{
    const char *text = grounds->count <= MAX_GROUNDS ? ground(r, step) : NULL;
    LIST_EACH (known, grounds)
        if (text && strcmp(*known, text) == 0)
            text = NULL;
    if (text)
        LIST_PUSH(r->arena, grounds, text);
    LIST_EACH (part, &step->parts)
        collect_grounds(r, *part, grounds);
}

static const char *with_grounds(const Renderer *r, const char *claim, const Step *witness)
{
    Reason grounds = {0};
    collect_grounds(r, witness, &grounds);
    Text text = {.arena = r->arena};
    text_printf(&text, "%s by %s", claim, grounds.count ? "" : "arithmetic alone");
    for (uint32_t i = 0; i < grounds.count; i++) {
        const char *separator = i + 1 < grounds.count ? ", " : " and ";
        text_printf(&text, "%s%s", i ? separator : "", i < MAX_GROUNDS ? grounds.items[i] : "more");
    }
    return text_string(&text);
}

static const char *demand_text(const Renderer *r, const Statement *demand)
{
    if (!demand->premise_count)
        return name_demand(r->arena, r->function, r->inst, demand);
    /* Only a signed division has premises, and what they spell out is shorter in words. */
    return arena_printf(r->arena,
                        demand->premise_count == 1 ? "the divisor of %s is not 0" : "%s fits its type",
                        r->inst->site->expression);
}

static const char *proved_text(const Renderer *r, const Step *witness)
{
    const Demands demands = claim_demands(r->arena, r->function, r->inst);
    Text claim = {.arena = r->arena};
    for (uint32_t i = 0; i < demands.count; i++)
        text_printf(&claim, "%s%s", i ? " and " : "", demand_text(r, &demands.items[i]));
    return with_grounds(r, text_string(&claim), witness);
}

/* The checker lets only these two kinds stand as known facts. */
static Statement known_fact(const Renderer *r, const Step *step)
{
    if (step->kind == STEP_FACT)
        return claim_fact(r->arena, r->function, step->value, cited_row(r, step));
    const Demands demands = claim_demands(r->arena, r->function, mir_inst(r->function, step->value));
    return claim_of(r->arena, r->function, step->value, &demands.items[step->index]);
}

static const char *unproved_text(const Renderer *r, const Step *witness)
{
    const Demands demands = claim_demands(r->arena, r->function, r->inst);
    Text text = {.arena = r->arena};
    text_printf(&text, "cannot prove %s%s", demand_text(r, &demands.items[witness->index]),
                witness->kind == STEP_EXHAUSTED ? " within the prover's budget" : "");
    LIST_EACH (part, &witness->parts) {
        Statement known = known_fact(r, *part);
        known.premise_count = 0;
        text_printf(&text, "%s%s", part == witness->parts.items ? "; known here: " : ", ",
                    name_statement(r->arena, r->function, &known));
    }
    return text_string(&text);
}

static const Rule *cited_rule(const Renderer *r, const Step *step)
{
    return map_get(&r->subject->rules->rules, step->id, strlen(step->id));
}

static const char *unmet_text(const Renderer *r, const Step *witness)
{
    const Precondition *unmet = &cited_rule(r, witness)->preconditions.items[witness->index];
    const uint64_t size = site_size(r->function, r->inst);
    switch (unmet->kind) {
    case PRECONDITION_SIZE_AT_MOST:
    case PRECONDITION_SIZE_AT_LEAST:
        return arena_printf(r->arena, "its %" PRIu64 " bytes are %s the limit of %" PRIu64 " in rule %s",
                            size, size > unmet->limit ? "above" : "below", unmet->limit, witness->id);
    case PRECONDITION_FRAME_AT_MOST:
        return arena_printf(r->arena, "the frame would pass the limit of %" PRIu64 " bytes in rule %s",
                            unmet->limit, witness->id);
    case PRECONDITION_OUTSIDE_RECURSION: return arena_printf(r->arena, "%s is recursive", r->function->name);
    case PRECONDITION_COUNT: break;
    }
    return "";
}

static const char *use_text(const Renderer *r, const Inst *use)
{
    if (use->op == OP_RETURN)
        return "returned";
    if (use->op == OP_CALL)
        return arena_printf(r->arena, "passed to %s", mir_function(r->subject->program, use->callee)->name);
    if (use->op == OP_STORE) {
        const char *target = mir_operand(r->function, use, 0)->name;
        return arena_printf(r->arena, "stored in %s", target ? target : "memory");
    }
    if (use->op == OP_PHI || use->op == OP_SELECT)
        return arena_printf(r->arena, "one of several values of %s", use->name ? use->name : "a variable");
    return arena_printf(r->arena, "moved into a %s", use->type->name);
}

static Reason escape_route(const Renderer *r, const Step *witness)
{
    Reason route = {0};
    LIST_EACH (part, &witness->parts) {
        const Inst *use = mir_inst(r->function, (*part)->value);
        const bool only_wraps = use->op == OP_VARIANT && use->type->null_niche;
        if (!only_wraps || part == &LIST_LAST(&witness->parts))
            LIST_PUSH(r->arena, &route, arena_printf(r->arena, "%s%s", use_text(r, use), at(r, use->span)));
    }
    const Guard *guard = rule_guard(cited_rule(r, witness), GUARD_ESCAPE);
    LIST_PUSH(r->arena, &route, arena_printf(r->arena, "%s: %s", guard->code, guard->text));
    return route;
}

static const char *single_reason(const Renderer *r, const Record *record)
{
    const Step *witness = record->witness;
    if (!r->inst)
        return lemma_ground(r, r->function, witness);
    if (witness->kind == STEP_PROVED)
        return proved_text(r, witness);
    if (record->rule)
        return record->rule->text;
    if (witness->kind == STEP_OFF)
        return arena_printf(r->arena, "the pass is switched off by --%s",
                            pass_infos[site_kind_infos[r->inst->site->kind].pass].option);
    if (witness->kind == STEP_NO_RULE)
        return "no rule applies";
    if (witness->kind == STEP_UNMET)
        return unmet_text(r, witness);
    if (witness->kind != STEP_OPAQUE)
        return unproved_text(r, witness);
    return arena_printf(r->arena,
                        r->inst->site->kind == SITE_UTF8 ? "cannot prove that %s splits no character"
                                                         : "the value of %s is not built from parts here",
                        r->inst->site->expression);
}

Reason reason_render(Arena *arena, const Subject *subject, const Record *record)
{
    const MirFunction *function = mir_function(subject->program, record->function);
    const Renderer r = {arena, subject, function, record->value.n ? mir_inst(function, record->value) : NULL};
    if (record->witness->kind == STEP_ESCAPES)
        return escape_route(&r, record->witness);
    Reason reason = {0};
    LIST_PUSH(arena, &reason, single_reason(&r, record));
    return reason;
}
