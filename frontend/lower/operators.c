/* Operators and conversions. Each that the source could make fail gets a site, however plain it looks. */
#include "frontend/lower/lowering.h"

#include <assert.h>

typedef struct {
    Op integer, real;
    SiteKind check; /* of integers, if it is checked */
    bool is_checked, is_test, is_mirrored;
} OperatorRow;

/* The short circuits are branches by now, and `!=` on all but integers is the negation of `==`. */
static const OperatorRow operator_rows[] = {
    [OPERATOR_ADD] = {OP_ADD, OP_FADD, .is_checked = true, .check = SITE_OVERFLOW},
    [OPERATOR_SUBTRACT] = {OP_SUB, OP_FSUB, .is_checked = true, .check = SITE_OVERFLOW},
    [OPERATOR_MULTIPLY] = {OP_MUL, OP_FMUL, .is_checked = true, .check = SITE_OVERFLOW},
    [OPERATOR_DIVIDE] = {OP_DIV, OP_FDIV, .is_checked = true, .check = SITE_DIVIDE},
    [OPERATOR_REMAINDER] = {OP_REM, .is_checked = true, .check = SITE_DIVIDE},
    [OPERATOR_BIT_AND] = {.integer = OP_AND},
    [OPERATOR_BIT_OR] = {.integer = OP_OR},
    [OPERATOR_BIT_XOR] = {.integer = OP_XOR},
    [OPERATOR_SHIFT_LEFT] = {OP_SHL, .is_checked = true, .check = SITE_SHIFT},
    [OPERATOR_SHIFT_RIGHT] = {OP_SHR, .is_checked = true, .check = SITE_SHIFT},
    [OPERATOR_EQUAL] = {OP_EQ, OP_FEQ, .is_test = true},
    [OPERATOR_NOT_EQUAL] = {OP_NE, .is_test = true},
    [OPERATOR_LESS] = {OP_LT, OP_FLT, .is_test = true},
    [OPERATOR_LESS_EQUAL] = {OP_LE, OP_FLE, .is_test = true},
    [OPERATOR_GREATER] = {OP_LT, OP_FLT, .is_test = true, .is_mirrored = true},
    [OPERATOR_GREATER_EQUAL] = {OP_LE, OP_FLE, .is_test = true, .is_mirrored = true},
};

static ValueId emit_equal_text(Draft *draft, ValueId left, ValueId right)
{
    const ValueId length = emit_extract(draft, left, MIR_LENGTH);
    const Place is_equal = place_spill(draft, mir_const(&draft->builder, draft->types->boolean, false));
    Label done = {0};
    branch_unless(draft, TEST(draft, OP_EQ, length, emit_extract(draft, right, MIR_LENGTH)), &done);
    const ValueId left_data = emit_extract(draft, left, MIR_DATA);
    const ValueId right_data = emit_extract(draft, right, MIR_DATA);
    place_write(draft, is_equal, TEST(draft, OP_EQUAL_BYTES, left_data, right_data, length));
    place_label(draft, &done);
    return place_read(draft, is_equal);
}

ValueId emit_binary(Lowering *l, Operator op, const Operand *left, const Operand *right, Span span)
{
    Draft *draft = l->draft;
    const MirType *type = layout_of(l, left->type);
    if (op == OPERATOR_NOT_EQUAL && !mir_is_integral(type))
        return TEST(draft, OP_NOT, emit_binary(l, OPERATOR_EQUAL, left, right, span));
    if (type->kind == MIR_RAW || type->kind == MIR_CODE)
        return TEST(draft, OP_EQ, emit_address(draft, left->value), emit_address(draft, right->value));
    if (type->kind == MIR_SLICE)
        return emit_equal_text(draft, left->value, right->value);

    assert(op < COUNT_OF(operator_rows));
    const OperatorRow *row = &operator_rows[op];
    Inst inst = {.op = type->kind == MIR_FLOAT ? row->real : row->integer,
                 .type = row->is_test ? draft->types->boolean : type,
                 .span = span};
    if (row->is_checked && type->kind == MIR_INT)
        inst.site =
            check_site(l, row->check, span, source_text(l, left->span), source_text(l, right->span), NULL);
    return row->is_mirrored ? EMIT_INST(draft, inst, right->value, left->value)
                            : EMIT_INST(draft, inst, left->value, right->value);
}

ValueId emit_negation(Lowering *l, const Operand *operand, Span span)
{
    const MirType *type = layout_of(l, operand->type);
    if (type->kind == MIR_FLOAT)
        return EMIT(l->draft, OP_FNEG, type, operand->value);
    const Site *site = check_site(l, SITE_OVERFLOW, span, "0", source_text(l, operand->span), NULL);
    return EMIT_INST(l->draft, ((Inst){.op = OP_SUB, .type = type, .site = site, .span = span}),
                     mir_const(&l->draft->builder, type, 0), operand->value);
}

ValueId emit_widening(Lowering *l, ValueId value, const MirType *type)
{
    if (mir_types_agree(type_of(l->draft, value), type))
        return value;
    return EMIT(l->draft, type->kind == MIR_FLOAT ? OP_TO_FLOAT : OP_CONVERT, type, value);
}
