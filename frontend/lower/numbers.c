/* The library's conversions, and its arithmetic that does not panic on overflow. */
#include "frontend/lower/intrinsics.h"

static ValueId emit_f64(Draft *draft, Wide integer)
{
    return emit_leaf(draft, (Inst){.op = OP_FLOAT, .type = draft->types->f64, .real = (double)integer});
}

static ValueId argument_as_f64(const Expansion *e)
{
    return emit_widening(e->l, e->arguments->value, e->draft->types->f64);
}

/* Goes on with the argument as an integer, or to `misfit`. Every limit here is exact as an f64. The one that
 * would not be, one below the least i64, has no float between it and that least i64. */
static ValueId float_to_integer(const Expansion *e, const MirType *type, Label *misfit)
{
    Draft *draft = e->draft;
    const ValueId real = argument_as_f64(e);
    const ValueId is_above = type == draft->types->i64
                                 ? TEST(draft, OP_FLE, emit_f64(draft, type->min), real)
                                 : TEST(draft, OP_FLT, emit_f64(draft, type->min - 1), real);
    const ValueId is_below = TEST(draft, OP_FLT, real, emit_f64(draft, type->max + 1));
    branch_unless(draft, TEST(draft, OP_AND, is_above, is_below), misfit);
    return EMIT(draft, OP_TO_INT, type, e->arguments->value);
}

void expand_truncate(const Expansion *e)
{
    const MirType *type = layout_of(e->l, e->result);
    const MirType *source = type_of(e->draft, e->arguments->value);
    if (source->kind == MIR_FLOAT) {
        Label misfit = {0};
        give(e, float_to_integer(e, type, &misfit));
        place_label(e->draft, &misfit);
        end_with(e->draft, (Inst){.op = OP_PANIC, .reason = PANIC_FLOAT}, NULL, 0);
    } else if (type->min <= source->min && source->max <= type->max) {
        give(e, emit_widening(e->l, e->arguments->value, type));
    } else {
        give(e, EMIT(e->draft, OP_TRUNCATE, type, e->arguments->value));
    }
}

void expand_checked_truncate(const Expansion *e)
{
    Label misfit = {0};
    give_variant(e, VARIANT_SOME,
                 float_to_integer(e, layout_of(e->l, e->result->arguments.items[0]), &misfit));
    place_label(e->draft, &misfit);
    give_variant(e, VARIANT_NULL, (ValueId){0});
}

static ValueId select_limit(Draft *draft, const MirType *type, ValueId is_least)
{
    return EMIT(draft, OP_SELECT, type, is_least, mir_const(&draft->builder, type, type->min),
                mir_const(&draft->builder, type, type->max));
}

void expand_saturating_truncate(const Expansion *e)
{
    Draft *draft = e->draft;
    const MirType *type = layout_of(e->l, e->result);
    Label misfit = {0};
    give(e, float_to_integer(e, type, &misfit));
    place_label(draft, &misfit);
    const ValueId real = argument_as_f64(e);
    const ValueId limit = select_limit(draft, type, TEST(draft, OP_FLT, real, emit_f64(draft, 0)));
    const ValueId is_number = TEST(draft, OP_FEQ, real, real);
    give(e, EMIT(draft, OP_SELECT, type, is_number, limit, mir_const(&draft->builder, type, 0)));
}

/* Goes on with the exact result, or to `overflow`. */
static ValueId exact_result(const Expansion *e, Op overflows, Op exact, Label *overflow)
{
    const ValueId a = e->arguments[0].value;
    const ValueId b = e->arguments[1].value;
    branch_if(e->draft, TEST(e->draft, overflows, a, b), overflow);
    return EMIT(e->draft, exact, layout_of(e->l, e->arguments->type), a, b);
}

void expand_checked(const Expansion *e, Op overflows, Op exact)
{
    Label overflow = {0};
    give_variant(e, VARIANT_SOME, exact_result(e, overflows, exact, &overflow));
    place_label(e->draft, &overflow);
    give_variant(e, VARIANT_NULL, (ValueId){0});
}

void expand_saturating(const Expansion *e, Op overflows, Op exact)
{
    Draft *draft = e->draft;
    const MirType *type = layout_of(e->l, e->result);
    const ValueId a = e->arguments[0].value;
    const ValueId b = e->arguments[1].value;
    Label overflow = {0};
    give(e, exact_result(e, overflows, exact, &overflow));
    place_label(draft, &overflow);
    if (!mir_is_signed(type)) {
        give(e, mir_const(&draft->builder, type, exact == OP_SUB ? 0 : type->max));
        return;
    }
    /* A sum or a difference that overflows has the sign of its first operand. */
    const ValueId zero = mir_const(&draft->builder, type, 0);
    ValueId is_negative = TEST(draft, OP_LT, a, zero);
    if (exact == OP_MUL)
        is_negative = TEST(draft, OP_NE, is_negative, TEST(draft, OP_LT, b, zero));
    give(e, select_limit(draft, type, is_negative));
}

void expand_integer_abs(const Expansion *e)
{
    const ValueId negated = emit_negation(e->l, e->arguments, e->span);
    give(e, EMIT(e->draft, OP_MAX, layout_of(e->l, e->result), e->arguments->value, negated));
}
