/* The C for each instruction.
 *
 * An expression has the value of its instruction, in that instruction's type or in the `int` that C promotes
 * it to. Arithmetic with no site is known to fit, so it is a plain operator, and the C compiler may assume
 * the same. Arithmetic that wraps is done in an unsigned type that is not promoted. */
#include "backend-c/print/printer.h"

#include <assert.h>

const char *bound(Printer *printer, Code code, Binding least)
{
    return code.binding < least ? arena_printf(printer->scratch, "(%s)", code.text) : code.text;
}

static const char *operand_text(Printer *printer, ValueId value, Binding least)
{
    return bound(printer, value_code(printer, value), least);
}

static Code postfix_of(Printer *printer, const char *head, const char *joint, const char *tail)
{
    return (Code){arena_printf(printer->scratch, "%s%s%s", head, joint, tail), BINDS_AS_POSTFIX};
}

static Code prefix_of(Printer *printer, const char *prefix, Code code)
{
    return (Code){arena_printf(printer->scratch, "%s%s", prefix, bound(printer, code, BINDS_AS_PREFIX)),
                  BINDS_AS_PREFIX};
}

/* The member that a field, extract, payload or payload-at names in `type`. */
static const char *member_name(Printer *printer, const MirType *type, const Inst *inst)
{
    if (type->kind != MIR_ENUM)
        return field_name(printer->unit, printer->scratch, type, inst->field);
    return arena_printf(printer->scratch, "%s.f%u", variant_name(printer->scratch, type, inst->variant),
                        inst->field);
}

/* Whether the pointer is written as the address of an lvalue. */
static bool is_designator(const Printer *printer, ValueId pointer)
{
    const Op op = mir_inst(printer->function, pointer)->op;
    return printer->folded[pointer.n] &&
           (op == OP_SLOT || op == OP_FIELD || op == OP_PAYLOAD_AT || op == OP_ELEMENT);
}

static Code designated(Printer *printer, ValueId pointer);

/* What the pointer points to, as an lvalue. */
static Code target(Printer *printer, ValueId pointer)
{
    return is_designator(printer, pointer) ? designated(printer, pointer)
                                           : prefix_of(printer, "*", value_code(printer, pointer));
}

static Code target_member(Printer *printer, ValueId pointer, const char *member)
{
    if (is_designator(printer, pointer))
        return postfix_of(printer, bound(printer, designated(printer, pointer), BINDS_AS_POSTFIX), ".",
                          member);
    return postfix_of(printer, operand_text(printer, pointer, BINDS_AS_POSTFIX), "->", member);
}

static Code designated(Printer *printer, ValueId pointer)
{
    const Inst *inst = mir_inst(printer->function, pointer);
    if (inst->op == OP_SLOT)
        return (Code){printer->value_names[pointer.n], BINDS_AS_POSTFIX};
    const ValueId base = inst->operands.items[0];
    if (inst->op == OP_ELEMENT)
        return postfix_of(printer, operand_text(printer, base, BINDS_AS_POSTFIX), "",
                          expand(printer, inst, "[#b]"));
    const MirType *type = mir_inst(printer->function, base)->type->element;
    if (type->null_niche)
        return target(printer, base);
    const Code member = target_member(printer, base, member_name(printer, type, inst));

    /* The header's type for the member may differ from ours in `const`, or in what it points to. */
    return type->c_type ? prefix_of(printer, expand(printer, inst, "*($R)&"), member) : member;
}

static void add_operands(Printer *printer, Text *out, const Inst *inst, uint32_t first)
{
    for (uint32_t i = first; i < inst->operands.count; i++) {
        text_add(out, i == first ? "" : ", ");
        text_add(out, value_code(printer, inst->operands.items[i]).text);
    }
}

static const char *placeholder(Printer *printer, const Inst *inst, char mark, char letter)
{
    if (letter == 'R' || letter == 'T')
        return type_name(printer->unit, letter == 'R' ? inst->type : inst->type->element);
    if (letter == 'A' || letter == 'B' || letter == 'E') {
        const MirType *type = mir_operand(printer->function, inst, letter == 'B')->type;
        return type_name(printer->unit, letter == 'E' ? type->element : type);
    }
    assert(letter >= 'a' && (uint32_t)(letter - 'a') < inst->operands.count);
    const ValueId operand = inst->operands.items[letter - 'a'];
    if (mark == '@')
        return target(printer, operand).text;
    return operand_text(printer, operand, mark == '$' ? BINDS_AS_PREFIX : BINDS_LOOSELY);
}

const char *expand(Printer *printer, const Inst *inst, const char *pattern)
{
    Text text = {.arena = printer->scratch};
    for (const char *c = pattern; *c; c++) {
        if (*c != '#' && *c != '$' && *c != '@') {
            text_append(&text, c, 1);
            continue;
        }
        const char mark = *c++;
        if (*c == '*' || *c == '+')
            add_operands(printer, &text, inst, *c == '+');
        else
            text_add(&text, placeholder(printer, inst, mark, *c));
    }
    return text_string(&text);
}

static Code call(Printer *printer, const Inst *inst, const char *prefix, const char *name)
{
    return postfix_of(printer, prefix, name, expand(printer, inst, "(#*)"));
}

static Code runtime_call(Printer *printer, const Inst *inst, const char *name)
{
    const char *header = runtime_header_of(name);
    if (header)
        include_header(printer->unit, arena_printf(printer->scratch, "\"%s\"", header));
    const Code code = call(printer, inst, "nova_", name);

    /* The runtime's pointers may be typed and `const`. */
    return inst->type->kind == MIR_RAW ? prefix_of(printer, "(void *)", code) : code;
}

static const char *remainder_pattern(const Printer *printer, const Inst *inst)
{
    const Inst *divisor = mir_operand(printer->function, inst, 1);
    const bool may_be_minus_one =
        mir_is_signed(inst->type) && (divisor->op != OP_CONST || divisor->integer == -1);
    return may_be_minus_one && inst->type->bits >= 32 ? "nova_rem_$R(#a, #b)" : "$a % $b";
}

static const char *wrapping_pattern(Printer *printer, const Inst *inst, char operator)
{
    const MirType *type = inst->type;
    if (type->bits >= 32 && !mir_is_signed(type))
        return arena_printf(printer->scratch, "$a %c $b", operator);
    const char *wide = type->bits == 64 ? "u64" : "u32";
    return arena_printf(printer->scratch, "($R)((%s)$a %c (%s)$b)", wide, operator, wide);
}

static const char *aggregate_pattern(const Inst *inst)
{
    if (inst->type->kind == MIR_ARRAY)
        return "($R){{#*}}";
    return inst->operands.count ? "($R){#*}" : "($R){0}";
}

static const char *variant_pattern(Printer *printer, const Inst *inst)
{
    if (inst->type->null_niche)
        return inst->variant ? "$a" : "($R)NULL";
    if (!inst->operands.count)
        return arena_printf(printer->scratch, "($R){.tag = %u}", inst->variant);
    return arena_printf(printer->scratch, "($R){.tag = %u, .%s = {#*}}", inst->variant,
                        variant_name(printer->scratch, inst->type, inst->variant));
}

/* The tag, a field or a payload of the aggregate a. */
static Code part(Printer *printer, const Inst *inst)
{
    const ValueId whole = inst->operands.items[0];
    const MirType *type = mir_inst(printer->function, whole)->type;
    if (printer->unit->packed_types[type->number])
        return unpack_part(printer, inst);
    if (type->null_niche)
        return inst->op == OP_TAG ? (Code){expand(printer, inst, "(u8)($a != NULL)"), BINDS_AS_PREFIX}
                                  : value_code(printer, whole);
    return postfix_of(printer, operand_text(printer, whole, BINDS_AS_POSTFIX), ".",
                      inst->op == OP_TAG ? "tag" : member_name(printer, type, inst));
}

static Code stored_tag(Printer *printer, const Inst *inst)
{
    const bool is_niche = mir_operand(printer->function, inst, 0)->type->element->null_niche;
    if (inst->op == OP_LOAD_TAG && is_niche)
        return (Code){expand(printer, inst, "(u8)(@a != NULL)"), BINDS_AS_PREFIX};

    /* The field, which is stored apart, is all that marks a niche as filled. */
    if (is_niche)
        return (Code){expand(printer, inst, inst->variant ? "(void)$a" : "@a = NULL"), BINDS_LOOSELY};
    const Code tag = target_member(printer, inst->operands.items[0], "tag");
    if (inst->op == OP_LOAD_TAG)
        return tag;
    return (Code){arena_printf(printer->scratch, "%s = %u", tag.text, inst->variant), BINDS_LOOSELY};
}

static const char *panic_pattern(Printer *printer, const Inst *inst)
{
    const uint32_t site = add_panic_site(printer->unit, inst->reason, inst->span);
    return arena_printf(printer->scratch,
                        inst->reason == PANIC_MESSAGE ? "nova_panic_with(%u, #a, #b)" : "nova_panic_at(%u)",
                        site);
}

/* Only the signature has `const`, since the types of the MIR do not. */
static Code parameter(Printer *printer, const Inst *inst)
{
    const Code name = {printer->parameter_names[inst->index], BINDS_AS_POSTFIX};
    const bool is_const = printer->function->params.items[inst->index].access == ACCESS_READ_ONLY;
    return is_const ? prefix_of(printer, expand(printer, inst, "($R)"), name) : name;
}

#define LOOSE(pattern) ((Code){expand(printer, inst, pattern), BINDS_LOOSELY})
#define PREFIX(pattern) ((Code){expand(printer, inst, pattern), BINDS_AS_PREFIX})
#define POSTFIX(pattern) ((Code){expand(printer, inst, pattern), BINDS_AS_POSTFIX})

Code instruction_code(Printer *printer, ValueId value)
{
    Arena *scratch = printer->scratch;
    const Inst *inst = mir_inst(printer->function, value);
    switch (inst->op) {
    case OP_CONST: return integer_literal(scratch, inst->type, inst->integer);
    case OP_FLOAT: return float_literal(scratch, inst->type, inst->real);
    case OP_STATIC: return PREFIX(arena_printf(scratch, "($R)%s", static_name(printer->unit, inst->data)));
    case OP_DANGLING: return PREFIX("($R)NOVA_DANGLING");
    case OP_PARAM: return parameter(printer, inst);
    case OP_CALL: return call(printer, inst, "", use_function(printer->unit, inst->callee));
    case OP_RUNTIME: return runtime_call(printer, inst, mir_runtime_name(inst));

    case OP_FUNCTION:
        return PREFIX(arena_printf(scratch, "(NovaCode)%s", use_function(printer->unit, inst->callee)));
    case OP_TABLE: return PREFIX(arena_printf(scratch, "($R)%s", table_name(printer, inst)));
    case OP_SYMBOL: return PREFIX(arena_printf(scratch, "(NovaCode)%s", foreign_name(printer, inst)));
    case OP_FOREIGN: return call(printer, inst, "", foreign_name(printer, inst));
    case OP_CALL_INDIRECT:
    case OP_FOREIGN_INDIRECT:
        return POSTFIX(arena_printf(scratch, "((%s)$a)(#+)", function_pointer_type(printer, inst)));

    case OP_ADD:
    case OP_FADD: return LOOSE("$a + $b");
    case OP_SUB:
    case OP_FSUB: return LOOSE("$a - $b");
    case OP_MUL:
    case OP_FMUL: return LOOSE("$a * $b");
    case OP_DIV:
    case OP_FDIV: return LOOSE("$a / $b");
    case OP_REM: return LOOSE(remainder_pattern(printer, inst));
    case OP_SHL: return inst->type->bits < 32 ? PREFIX("($R)((u32)$a << $b)") : LOOSE("$a << $b");
    case OP_SHR: return LOOSE("$a >> $b");
    case OP_WRAP_ADD: return LOOSE(wrapping_pattern(printer, inst, '+'));
    case OP_WRAP_SUB: return LOOSE(wrapping_pattern(printer, inst, '-'));
    case OP_WRAP_MUL: return LOOSE(wrapping_pattern(printer, inst, '*'));
    case OP_ADD_OVERFLOWS: return POSTFIX("nova_add_$A(#*, &($A){0})");
    case OP_SUB_OVERFLOWS: return POSTFIX("nova_sub_$A(#*, &($A){0})");
    case OP_MUL_OVERFLOWS: return POSTFIX("nova_mul_$A(#*, &($A){0})");
    case OP_AND: return LOOSE("$a & $b");
    case OP_OR: return LOOSE("$a | $b");
    case OP_XOR: return LOOSE("$a ^ $b");
    case OP_NOT: return LOOSE("!$a");
    case OP_EQ:
    case OP_FEQ: return LOOSE("$a == $b");
    case OP_NE: return LOOSE("$a != $b");
    case OP_LT:
    case OP_FLT: return LOOSE("$a < $b");
    case OP_LE:
    case OP_FLE: return LOOSE("$a <= $b");
    case OP_SELECT:
        if (inst->choosing == CHOOSE_FREELY)
            return LOOSE("$a ? $b : $c");
        if (inst->choosing == CHOOSE_BY_MOVE)
            return PREFIX("($R)nova_move_if(#a, (u64)$b, (u64)$c)");
        return inst->type->kind == MIR_POINTER ? PREFIX("($R)nova_choose_u64(#a, (u64)$b, (u64)$c)")
                                               : POSTFIX("nova_choose_$R(#*)");
    case OP_FNEG: return PREFIX("-(#a)");
    case OP_CAST:
    case OP_EXPOSE:
    case OP_FROM_RAW:
    case OP_ADDRESS:
    case OP_CONVERT:
    case OP_TRUNCATE:
    case OP_TO_FLOAT:
    case OP_TO_INT: return PREFIX("($R)$a");
    case OP_MIN:
    case OP_MAX:
    case OP_FMIN:
    case OP_FMAX:
    case OP_FABS:
    case OP_FSQRT:
    case OP_FFLOOR:
    case OP_FCEIL:
    case OP_BITS: return POSTFIX(arena_printf(scratch, "nova_%s_$A(#*)", op_infos[inst->op].text));

    /* A compound literal is said to bind less tightly than it does, which hides its commas from macros. */
    case OP_AGGREGATE: return PREFIX(aggregate_pattern(inst));
    case OP_VARIANT:
        return printer->unit->packed_types[inst->type->number] ? pack_variant(printer, inst)
                                                               : PREFIX(variant_pattern(printer, inst));
    case OP_FROM_TAG: return PREFIX("($R){.tag = #a}");
    case OP_EXTRACT:
    case OP_TAG:
    case OP_PAYLOAD: return part(printer, inst);

    case OP_SLOT:
    case OP_FIELD:
    case OP_PAYLOAD_AT: return prefix_of(printer, "&", designated(printer, value));
    case OP_FIRST: return target_member(printer, inst->operands.items[0], "at");
    case OP_ELEMENT: return LOOSE("$a + $b");
    case OP_LOAD: return target(printer, inst->operands.items[0]);
    case OP_LOAD_TAG:
    case OP_STORE_TAG: return stored_tag(printer, inst);
    case OP_STORE: return LOOSE("@a = #b");
    case OP_COPY: return POSTFIX("nova_copy(#a, #b, $c * sizeof($E))");
    case OP_FILL: return POSTFIX("NOVA_FILL(#a, #c, #b)");
    case OP_EQUAL_BYTES: return POSTFIX("nova_equal_bytes(#*)");

    case OP_VOLATILE_LOAD: return PREFIX("*($R volatile *)$a");
    case OP_VOLATILE_STORE: return LOOSE("*($B volatile *)$a = #b");
    case OP_ATOMIC_LOAD: return POSTFIX("__atomic_load_n(($R *)$a, __ATOMIC_SEQ_CST)");
    case OP_ATOMIC_STORE: return POSTFIX("__atomic_store_n(($B *)$a, #b, __ATOMIC_SEQ_CST)");
    case OP_ATOMIC_SWAP: return POSTFIX("__atomic_exchange_n(($R *)$a, #b, __ATOMIC_SEQ_CST)");
    case OP_ATOMIC_ADD: return POSTFIX("__atomic_fetch_add(($R *)$a, #b, __ATOMIC_SEQ_CST)");
    case OP_ATOMIC_COMPARE_EXCHANGE: return POSTFIX("__sync_val_compare_and_swap(($R *)$a, #+)");
    case OP_SIZE_OF: return postfix_of(printer, "sizeof(", type_name(printer->unit, inst->measured), ")");
    case OP_ALIGN_OF: return postfix_of(printer, "_Alignof(", type_name(printer->unit, inst->measured), ")");
    case OP_ZERO: return POSTFIX("__builtin_memset(#a, 0, sizeof($E))");

    case OP_BOX_NEW:
        return POSTFIX(inst->is_failing ? "nova_raw_allocate(sizeof($T), _Alignof($T), true)"
                                        : "nova_allocate(sizeof($T), _Alignof($T))");
    case OP_IS_NULL: return POSTFIX("NOVA_UNLIKELY($a == NULL)");
    case OP_CONTENTS: return value_code(printer, inst->operands.items[0]);
    case OP_BOX_FREE: return POSTFIX("nova_free(#a, sizeof($E))");
    case OP_RESERVE:
        return POSTFIX(arena_printf(scratch, "NOVA_RESERVE(#*, NOVA_GROW_BY_%s%s)",
                                    inst->reallocates ? "REALLOC" : "COPY",
                                    inst->is_failing ? " | NOVA_GROW_FAILING" : ""));
    case OP_BUFFER_FREE: return POSTFIX("nova_buffer_free(#*, sizeof($E))");
    case OP_ARENA_CREATE:
        return POSTFIX(inst->is_failing ? "nova_arena_create(#a, true)" : "nova_arena_create(#a, false)");
    case OP_ARENA_ALLOCATE:
        return POSTFIX(inst->site ? "nova_arena_allocate_any(#*, sizeof($T), _Alignof($T))"
                                  : "nova_arena_allocate(#*, sizeof($T), _Alignof($T))");
    case OP_ARENA_RESET: return POSTFIX("nova_arena_reset(#a)");

    case OP_RETURN: return LOOSE(inst->operands.count ? "return #a" : "return");
    case OP_PANIC: return POSTFIX(panic_pattern(printer, inst));
    case OP_EXIT: return POSTFIX("nova_exit((int)$a)");
    case OP_UNREACHABLE: return POSTFIX("__builtin_unreachable()");

    /* These are statements of several parts, or are gone by now. */
    case OP_BOUNDS:
    case OP_RANGE:
    case OP_SAME_LENGTH:
    case OP_BOUNDARY:
    case OP_REPEAT:
    case OP_PHI:
    case OP_JUMP:
    case OP_BRANCH:
    case OP_FORWARD:
    case OP_MARK:
    case OP_INPUT:
    case OP_OUTPUT: break;
    }
    assert(false && "the instruction is not an expression");
    __builtin_unreachable();
}

Code value_code(Printer *printer, ValueId value)
{
    return printer->folded[value.n] ? instruction_code(printer, value)
                                    : (Code){printer->value_names[value.n], BINDS_AS_POSTFIX};
}
