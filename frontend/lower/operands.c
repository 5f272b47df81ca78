/* Operands, outcomes and sites. */
#include "frontend/lower/lowering.h"

enum { MAX_PLAIN_STORE_SIZE = 16 };

Operand operand_of(Lowering *l, ValueId value, const Type *type)
{
    if (is_plain_reference(type))
        return reference_to(place_behind(l->draft, value), type);
    return (Operand){.value = value, .type = type};
}

Operand reference_to(Place referent, const Type *type)
{
    return (Operand){.value = referent.address, .type = type, .referent = referent};
}

ValueId release(Lowering *l, const Operand *operand)
{
    if (is_plain_reference(operand->type) && l->is_exposer)
        place_expose(l->draft, operand->value);
    if (is_plain_reference(operand->type) && operand->type->is_mutable)
        place_forget(l->draft, operand->referent);
    return operand->value;
}

void add_outcome(Lowering *l, Outcomes *outcomes, Operand result)
{
    if (is_reachable(l->draft))
        LIST_PUSH(l->draft->arena, outcomes, (Outcome){l->draft->builder.block, result});
    l->draft->builder.block = (BlockId){0};
}

const char *source_text(const Lowering *l, Span span)
{
    return span.file ? span_excerpt(l->program->arena, span) : NULL;
}

const char *length_text(const Lowering *l, Span sequence)
{
    if (!sequence.file)
        return NULL;
    return arena_printf(l->program->arena, "%s.length", span_excerpt(l->draft->arena, sequence));
}

Site *new_site(const Lowering *l, SiteKind kind, Span expression)
{
    Site *site = ARENA_NEW(l->program->arena, Site);
    *site = (Site){.kind = kind,
                   .expression = source_text(l, expression),
                   .inline_path = l->inline_path,
                   .origin = l->origin};
    return site;
}

Site *check_site(const Lowering *l, SiteKind kind, Span expression, const char *a, const char *b,
                 const char *c)
{
    Site *site = new_site(l, kind, expression);
    site->operands[0] = a;
    site->operands[1] = b;
    site->operands[2] = c;
    return site;
}

void store_operand(Lowering *l, Place place, const Operand *operand, bool is_box)
{
    Draft *draft = l->draft;
    const ValueId store = place_write(draft, place, release(l, operand));
    const Inst *value = draft_inst(draft, operand->value);
    const bool is_header = value->type->kind == MIR_SLICE || value->type->kind == MIR_VECTOR;
    const bool is_large = !is_header && value->type->size > MAX_PLAIN_STORE_SIZE;
    if (is_box || (mir_is_constructor(value) && is_large)) {
        Inst *inst = mir_edit(&draft->builder, store);
        if (mir_is_constructor(value))
            inst->span = value->span;
        Site *site = new_site(l, SITE_CONSTRUCTION, inst->span);
        site->subject = type_text(l->program->arena, operand->type);
        inst->site = site;
    }
}
