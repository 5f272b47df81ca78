/* Works out from a signature where loans may flow, and refuses a scoped result with no proper source.
 *
 * Each set of loans in a signature has flow names: the regions and type parameters that its type mentions.
 * A parameter's own set may also go by the parameter's private name. Loans flow between sets that share a
 * name. */
#include "frontend/types/checker.h"

#include <string.h>

typedef struct {
    Names own, referent;
    bool has_two_sets;
    bool is_written;      /* its type names a region or a source */
    bool has_bare_borrow; /* its type has a `borrow` that names none */
} FlowNames;

typedef struct {
    Checker *checker;
    const Declaration *declaration;
    Function *function;
    FlowNames *parameters;
    FlowNames result;
    LIST(uint32_t) targets; /* the references whose referents have names */
    bool is_refused;
} Signature;

static void add_name(Signature *s, Names *names, const char *name)
{
    if (!names_contain(*names, name))
        LIST_PUSH(s->checker->scratch, names, name);
}

static void add_names(Signature *s, Names *names, Names more)
{
    LIST_EACH (name, &more)
        add_name(s, names, *name);
}

static bool share_a_name(Names some, Names others)
{
    LIST_EACH (name, &some)
        if (names_contain(others, *name))
            return true;
    return false;
}

static void add_type_parameters(Signature *s, Names *names, const Type *type)
{
    if (!type->is_generic || !type->may_hold_loans)
        return;
    if (type->kind == TYPE_PARAMETER)
        add_name(s, names, type->parameter->name);
    EACH_PART (part, type)
        add_type_parameters(s, names, part);
}

static void add_parameter_names(Signature *s, Names *names, uint32_t parameter)
{
    add_names(s, names, s->parameters[parameter].own);
    add_names(s, names, s->parameters[parameter].referent);
}

static void refuse_sources(Signature *s, Span span, const char *message)
{
    if (!s->is_refused)
        refuse(s->checker, ERROR_WRONG_SOURCES, span, "%s", message);
    s->is_refused = true;
}

static void add_listed_parameter(Signature *s, Names *names, AstName source)
{
    for (uint32_t i = 0; i < s->function->parameter_count; i++) {
        const Local *parameter = s->function->locals.items[i];
        if (parameter->name == source.text &&
            (parameter->type->may_hold_loans || is_error(parameter->type))) {
            add_parameter_names(s, names, i);
            return;
        }
    }
    refuse_sources(
        s, source.span,
        arena_printf(s->checker->arena, "'%s' is neither a scoped parameter nor a region", source.text));
}

static void add_sources(Signature *s, FlowNames *whole, Names *names, const AstType *borrow)
{
    whole->is_written |= borrow->reference.sources.count > 0;
    whole->has_bare_borrow |= borrow->reference.sources.count == 0;
    LIST_EACH (source, &borrow->reference.sources)
        if (names_contain(s->declaration->regions, source->text))
            add_name(s, names, source->text);
        else if (strcmp(source->text, "static") != 0)
            add_listed_parameter(s, names, *source);
}

static void add_regions(Signature *s, FlowNames *whole, Names *names, const AstType *ast)
{
    const char *region = region_named_by(s->checker, ast);
    if (region) {
        whole->is_written = true;
        if (ast->kind != AST_TYPE_STATIC)
            add_name(s, names, region);
    } else if (ast->kind == AST_TYPE_NAMED) {
        LIST_EACH (argument, &ast->named.arguments)
            add_regions(s, whole, names, *argument);
    } else if (ast->kind == AST_TYPE_OPTIONAL) {
        add_regions(s, whole, names, ast->optional);
    } else if (ast->kind == AST_TYPE_BORROW) {
        add_sources(s, whole, names, ast);
        add_regions(s, whole, names, ast->reference.target);
    }
}

static bool has_two_sets(const Type *type)
{
    const Type *reference = type_sole_reference(type);
    return reference && reference->element->may_hold_loans;
}

/* Where a type that has two sets writes its reference. */
static const AstType *written_reference(const AstType *ast)
{
    while (ast->kind != AST_TYPE_BORROW)
        ast = ast->kind == AST_TYPE_OPTIONAL ? ast->optional : ast->named.arguments.items[0];
    return ast;
}

/* `ast` is null for a receiver. */
static FlowNames names_of(Signature *s, const Type *type, const AstType *ast)
{
    FlowNames names = {.has_two_sets = has_two_sets(type)};
    if (!type->may_hold_loans)
        return names;
    Names *inner = names.has_two_sets ? &names.referent : &names.own;
    add_type_parameters(s, inner, type);
    if (!ast) {
        add_names(s, inner, s->declaration->parent->regions);
    } else if (names.has_two_sets) {
        ast = written_reference(ast);
        add_sources(s, &names, &names.own, ast);
        add_regions(s, &names, inner, ast->reference.target);
    } else {
        add_regions(s, &names, inner, ast);
    }
    return names;
}

static void name_parameters(Signature *s)
{
    const AstItem *item = s->declaration->ast;
    const AstFunction *ast = item ? &item->function : NULL;
    uint32_t receivers = !ast || ast->receiver != AST_RECEIVER_NONE;
    for (uint32_t i = 0; i < s->function->parameter_count; i++) {
        const Local *local = s->function->locals.items[i];
        FlowNames *names = &s->parameters[i];
        *names = names_of(s, local->type,
                          ast && i >= receivers ? ast->parameters.items[i - receivers].type : NULL);
        bool is_own_unnamed = names->has_two_sets ? names->own.count == 0 : !names->is_written;
        if (local->type->is_scoped && is_own_unnamed)
            add_name(s, &names->own, arena_printf(s->checker->scratch, "%u", i));
        if (names->referent.count)
            LIST_PUSH(s->checker->scratch, &s->targets, i);
    }
}

bool is_static_text(const Type *type)
{
    if (!type->is_scoped || type->kind == TYPE_STRING_VIEW)
        return true;
    if (!type_is_optional(type) && !type_is_result(type))
        return false;
    LIST_EACH (argument, &type->arguments)
        if (!is_static_text(*argument))
            return false;
    return true;
}

static void add_implied_source(Signature *s, Span span)
{
    uint32_t scoped_count = 0, only = 0;
    for (uint32_t i = 0; i < s->function->parameter_count; i++) {
        const Type *type = s->function->locals.items[i]->type;
        s->is_refused |= is_error(type);
        if (type->is_scoped) {
            scoped_count++;
            only = i;
        }
    }
    if (scoped_count == 1)
        add_parameter_names(s, &s->result.own, only);
    else if (s->result.is_written)
        return;
    else if (scoped_count > 1)
        refuse_sources(
            s, span,
            "several parameters are scoped, so the result must name its sources, as in 'borrow(a) T' "
            "or with a region");
    else if (!is_static_text(s->function->result))
        refuse_sources(s, span,
                       "the result is scoped, but there is no scoped parameter for it to borrow from");
}

/* A name that the result has only from what a mutable source holds does not make a source of its own. */
static void check_mutable_sources(Signature *s, Span span)
{
    Names held = {0}, sources = {0};
    LIST_EACH (target, &s->targets)
        if (type_sole_reference(s->function->locals.items[*target]->type)->is_mutable)
            add_names(s, &held, s->parameters[*target].referent);
    LIST_EACH (name, &s->result.own)
        if (!names_contain(held, *name))
            add_name(s, &sources, *name);

    for (uint32_t i = 0; i < s->function->parameter_count; i++) {
        const Local *local = s->function->locals.items[i];
        bool is_shared = (is_reference_or_slice(local->type) && !local->type->is_mutable) ||
                         local->type->kind == TYPE_STRING_VIEW;
        if (is_shared && share_a_name(s->parameters[i].own, sources))
            refuse_sources(s, span,
                           arena_printf(s->checker->arena,
                                        "a mutable result cannot borrow from '%s', which is shared",
                                        local->name));
    }
}

static void name_result(Signature *s)
{
    const Type *type = s->function->result;
    const AstType *ast = s->declaration->ast->function.result;
    s->result = names_of(s, type, ast);
    if (type->is_scoped && (!s->result.is_written || s->result.has_bare_borrow))
        add_implied_source(s, ast->span);
    if (type->is_mutable)
        check_mutable_sources(s, ast->span);
    if (!s->result.has_two_sets)
        return;

    /* A scoped referent that names no region may hold whatever the reference does. */
    const Type *referent = type_sole_reference(type)->element;
    if (referent->is_scoped && !names_of(s, referent, written_reference(ast)->reference.target).is_written)
        add_names(s, &s->result.referent, s->result.own);
    add_names(s, &s->result.own, s->result.referent);
}

/* Whether that set of the parameter flows to a set with these names. A borrow through a reference can reach
 * what the referent holds, so the referent's loans go wherever the reference's own do. */
static bool flows(const FlowNames *parameter, LoanSet set, Names target)
{
    if (set == LOANS_OWN)
        return share_a_name(parameter->own, target);
    return parameter->has_two_sets &&
           (share_a_name(parameter->own, target) || share_a_name(parameter->referent, target));
}

static void add_flows_from(Signature *s, uint32_t parameter, LoanSet set)
{
    Arena *arena = s->checker->arena;
    Function *function = s->function;
    const FlowNames *names = &s->parameters[parameter];
    if (flows(names, set, s->result.own))
        LIST_PUSH(arena, &function->result_flows, (ResultFlow){parameter, set, LOANS_OWN});
    if (flows(names, set, s->result.referent))
        LIST_PUSH(arena, &function->result_flows, (ResultFlow){parameter, set, LOANS_REFERENT});

    LIST_EACH (target, &s->targets) {
        bool is_itself = *target == parameter && set == LOANS_REFERENT;
        if (!is_itself && flows(names, set, s->parameters[*target].referent))
            LIST_PUSH(arena, &function->store_flows, (StoreFlow){parameter, set, *target});
    }
}

void derive_loan_flow(Checker *c, Declaration *declaration)
{
    arena_clear(c->scratch);
    c->current = declaration;
    Function *function = declaration->function;
    Signature signature = {.checker = c,
                           .declaration = declaration,
                           .function = function,
                           .parameters = ARENA_ARRAY(c->scratch, FlowNames, function->parameter_count)};
    name_parameters(&signature);
    if (function->result->may_hold_loans)
        name_result(&signature);
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        if (!function->locals.items[i]->type->may_hold_loans)
            continue;
        add_flows_from(&signature, i, LOANS_OWN);
        add_flows_from(&signature, i, LOANS_REFERENT);
    }
}

/* A function type has no regions: its result borrows from its one scoped parameter, and it stores nothing. */
void derive_anonymous_loan_flow(Checker *c, AnonymousFunction anonymous)
{
    Function *function = anonymous.function;
    for (uint32_t i = anonymous.takes_callee; function->result->is_scoped && i < function->parameter_count;
         i++) {
        const Type *type = function->locals.items[i]->type;
        for (LoanSet from = LOANS_OWN; type->is_scoped && from <= has_two_sets(type); from++)
            for (LoanSet to = LOANS_OWN; to <= has_two_sets(function->result); to++)
                LIST_PUSH(c->arena, &function->result_flows, (ResultFlow){i, from, to});
    }
}

/* Where the interface has a type parameter, its one set stands for both of the impl's. */
static bool is_same_set(const Type *required, LoanSet listed, LoanSet wanted)
{
    return listed == wanted || !type_sole_reference(required);
}

static bool allows_result_flow(const Function *required, ResultFlow flow)
{
    LIST_EACH (listed, &required->result_flows)
        if (listed->parameter == flow.parameter &&
            is_same_set(required->locals.items[flow.parameter]->type, listed->from, flow.from) &&
            is_same_set(required->result, listed->to, flow.to))
            return true;
    return false;
}

static bool allows_store_flow(const Function *required, StoreFlow flow)
{
    LIST_EACH (listed, &required->store_flows)
        if (listed->parameter == flow.parameter && listed->target == flow.target &&
            is_same_set(required->locals.items[flow.parameter]->type, listed->from, flow.from))
            return true;
    return false;
}

/* Generic code is checked against the interface alone, so an impl may pass on no loan that it does not. */
void check_impl_loan_flow(Checker *c, const Declaration *declaration)
{
    const Function *function = declaration->function, *required = declaration->required->function;
    bool is_allowed = true;
    LIST_EACH (flow, &function->result_flows)
        is_allowed &= allows_result_flow(required, *flow);
    LIST_EACH (flow, &function->store_flows)
        is_allowed &= allows_store_flow(required, *flow);
    if (!is_allowed)
        refuse(c, ERROR_BAD_IMPL, declaration->span,
               "'%s' lets loans flow where its interface does not; name the same sources, or 'static'",
               function->name);
}
