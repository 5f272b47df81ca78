/* Arithmetic. An integer result is computed exactly, and then compared with its type.
 *
 * An f32 is computed as an f64 and rounded again. That gives the same sum, product, quotient and square root
 * as one rounding, because an f64 has more than twice the digits. */
#include "interp/machine.h"

#include <math.h>

Wide integer_wrap(const MirType *type, Wide value)
{
    const unsigned spare = 64U - type->bits;
    const uint64_t high = (uint64_t)value << spare;
    return mir_is_signed(type) ? (Wide)((int64_t)high >> spare) : (Wide)(high >> spare);
}

/* Only two u64s can overflow a Wide. */
Wide integer_product(Wide a, Wide b)
{
    const bool is_huge = (a > INT64_MAX && b > 1) || (b > INT64_MAX && a > 1);
    return is_huge ? (Wide)UINT64_MAX + 1 : a * b;
}

uint64_t integer_low_product(Wide a, Wide b)
{
    return (uint64_t)a * (uint64_t)b;
}

void give_exact(const Machine *m, Wide value)
{
    const MirType *type = m->inst->type;
    check(m, type->min <= value && value <= type->max, PANIC_OVERFLOW);
    result(m)->integer = value;
}

void run_divide(const Machine *m)
{
    const Wide a = operand(m, 0)->integer;
    const Wide b = operand(m, 1)->integer;
    check(m, b != 0, PANIC_DIVIDE);
    give_exact(m, m->inst->op == OP_DIV ? a / b : a % b);
}

void run_shift(const Machine *m)
{
    const MirType *type = m->inst->type;
    const uint64_t a = unsigned_operand(m, 0);
    const Wide amount = operand(m, 1)->integer;
    check(m, 0 <= amount && amount < type->bits, PANIC_SHIFT);
    give_integer(m, integer_wrap(type, m->inst->op == OP_SHL ? a << amount : a >> amount));
}

double float_operand(const Machine *m, uint32_t index)
{
    return operand_type(m, index)->bits == 32 ? operand(m, index)->f32 : operand(m, index)->f64;
}

void give_float(const Machine *m, double value)
{
    if (m->inst->type->bits == 32)
        result(m)->f32 = (float)value;
    else
        result(m)->f64 = value;
}

double float_min(double a, double b)
{
    if (isnan(a) || isnan(b))
        return a + b;
    return a < b || (a == b && signbit(a)) ? a : b;
}

/* On the bits, so that the rest of a NaN stays as it is. */
void run_float_sign(const Machine *m)
{
    const uint64_t sign = (uint64_t)1 << (m->inst->type->bits - 1);
    const uint64_t bits = operand(m, 0)->bits;
    result(m)->bits = m->inst->op == OP_FNEG ? bits ^ sign : bits & ~sign;
}

void run_to_float(const Machine *m)
{
    if (operand_type(m, 0)->kind == MIR_FLOAT)
        give_float(m, float_operand(m, 0));
    else if (m->inst->type->bits == 32)
        result(m)->f32 = (float)operand(m, 0)->integer;
    else
        result(m)->f64 = (double)operand(m, 0)->integer;
}

void run_to_int(const Machine *m)
{
    const double value = float_operand(m, 0);
    if (!(fabs(value) < 0x1p100))
        stop_with_fault(m, "the value %g does not fit its type '%s'", value, m->inst->type->name);
    give_integer(m, (Wide)value);
}

void run_bits(const Machine *m)
{
    const MirType *type = m->inst->type;
    if (type->kind == MIR_FLOAT)
        result(m)->bits = unsigned_operand(m, 0);
    else
        give_integer(m, integer_wrap(type, operand(m, 0)->bits));
}
