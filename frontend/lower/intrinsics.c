/* Chooses the expansion of each library function, and holds those of output, panics and slices. */
#include "frontend/lower/intrinsics.h"

#include <string.h>

#define X(name, owner, signature) OWNER_##owner,
static const IntrinsicOwner owners[] = {INTRINSICS(X)};
#undef X

bool manages_memory(Intrinsic intrinsic)
{
    const IntrinsicOwner owner = owners[intrinsic];
    return owner == OWNER_BOX || owner == OWNER_ARENA || owner == OWNER_VECTOR || owner == OWNER_STRING;
}

void give(const Expansion *e, ValueId value)
{
    add_outcome(e->l, e->outcomes, operand_of(e->l, value, e->result));
}

void give_variant(const Expansion *e, uint32_t variant, ValueId payload_or_none)
{
    give(e, emit_variant(e->draft, layout_of(e->l, e->result), variant, payload_or_none));
}

void give_ok_or_failure(const Expansion *e, ValueId payload, Label *failed, const Operand *unstored)
{
    give_variant(e, VARIANT_OK, payload);
    place_label(e->draft, failed);
    if (unstored)
        emit_drop_operand(e->l, unstored);
    const MirType *error = layout_of(e->l, LIST_LAST(&e->result->arguments));
    give_variant(e, VARIANT_ERR, emit_variant(e->draft, error, 0, (ValueId){0}));
}

static ValueId argument(const Expansion *e, uint32_t index)
{
    return e->arguments[index].value;
}

/* One instruction, whose operands are the arguments and then `extra`, unless that is none. */
static void give_inst(const Expansion *e, Inst inst, ValueId extra)
{
    Values operands = {0};
    for (uint32_t i = 0; i < e->argument_count; i++)
        LIST_PUSH(e->draft->arena, &operands, argument(e, i));
    if (extra.n)
        LIST_PUSH(e->draft->arena, &operands, extra);
    inst.type = layout_of(e->l, e->result);
    give(e, mir_emit(&e->draft->builder, inst, operands.items, operands.count));
}

static void give_op(const Expansion *e, Op op)
{
    give_inst(e, (Inst){.op = op}, (ValueId){0});
}

static void give_runtime(const Expansion *e, RuntimeCall call, ValueId extra)
{
    give_inst(e, (Inst){.op = OP_RUNTIME, .runtime = call}, extra);
}

typedef struct {
    ValueId data, length;
} Run;

static Run run_of(const Expansion *e, uint32_t index)
{
    const ValueId data = emit_extract(e->draft, argument(e, index), MIR_DATA);
    return (Run){data, emit_extract(e->draft, argument(e, index), MIR_LENGTH)};
}

static Run run_of_text(const Expansion *e, const char *text)
{
    const uint32_t size = (uint32_t)strlen(text);
    const ValueId data = emit_text_data(e->l, text, size);
    return (Run){data, emit_length(e->draft, size)};
}

static void write_run(const Expansion *e, RuntimeCall stream, Run run)
{
    EMIT_INST(e->draft, ((Inst){.op = OP_RUNTIME, .runtime = stream}), run.data, run.length);
}

RuntimeCall runtime_for_number(const Expansion *e, ValueId *number, const RuntimeCall choices[4])
{
    const MirType *type = type_of(e->draft, *number);
    if (type->kind == MIR_FLOAT)
        return choices[type->bits == 32 ? 2 : 3];
    *number = emit_widening(e->l, *number, mir_is_signed(type) ? e->draft->types->i64 : e->draft->types->u64);
    return choices[mir_is_signed(type) ? 0 : 1];
}

static void write_argument(const Expansion *e, RuntimeCall stream)
{
    static const RuntimeCall writers[] = {RUNTIME_WRITE_SIGNED, RUNTIME_WRITE_UNSIGNED, RUNTIME_WRITE_F32,
                                          RUNTIME_WRITE_F64};
    Draft *draft = e->draft;
    ValueId value = argument(e, 0);
    if (type_of(draft, value)->kind == MIR_SLICE) {
        write_run(e, stream, run_of(e, 0));
    } else if (type_of(draft, value)->kind == MIR_BOOL) {
        const Run yes = run_of_text(e, "true");
        const Run no = run_of_text(e, "false");
        const ValueId data = EMIT(draft, OP_SELECT, type_of(draft, yes.data), value, yes.data, no.data);
        write_run(e, stream,
                  (Run){data, EMIT(draft, OP_SELECT, draft->types->length, value, yes.length, no.length)});
    } else {
        const RuntimeCall writer = runtime_for_number(e, &value, writers);
        EMIT_INST(draft, ((Inst){.op = OP_RUNTIME, .runtime = writer}), value);
    }
}

static void expand_write(const Expansion *e, RuntimeCall stream, bool ends_line)
{
    if (e->intrinsic != INTRINSIC_WRITE_NEWLINE)
        write_argument(e, stream);
    if (ends_line)
        write_run(e, stream, run_of_text(e, "\n"));
    give(e, (ValueId){0});
}

static void panic_with_message(const Expansion *e, uint32_t index)
{
    const Run message = run_of(e, index);
    end_with(e->draft, (Inst){.op = OP_PANIC, .reason = PANIC_MESSAGE},
             (const ValueId[]){message.data, message.length}, 2);
}

static void expand_assert(const Expansion *e)
{
    Label holds = {0};
    branch_if(e->draft, argument(e, 0), &holds);
    if (e->intrinsic == INTRINSIC_ASSERT_MESSAGE)
        panic_with_message(e, 1);
    else
        end_with(e->draft, (Inst){.op = OP_PANIC, .reason = PANIC_ASSERT}, NULL, 0);
    place_label(e->draft, &holds);
    give(e, (ValueId){0});
}

static void give_after(const Expansion *e, Inst inst, const ValueId *operands, uint32_t count)
{
    mir_emit(&e->draft->builder, inst, operands, count);
    give(e, (ValueId){0});
}

void emit_index_check(const Expansion *e, const Operand *index, ValueId length, const char *length_text)
{
    const Site *site =
        check_site(e->l, SITE_BOUNDS, e->span, source_text(e->l, index->span), length_text, NULL);
    EMIT_INST(e->draft, ((Inst){.op = OP_BOUNDS, .site = site}), index->value, length);
}

static void expand_copy_from(const Expansion *e)
{
    const Run target = run_of(e, 0);
    const Run source = run_of(e, 1);
    const Site *site = check_site(e->l, SITE_LENGTH, e->span, length_text(e->l, e->arguments[0].span),
                                  length_text(e->l, e->arguments[1].span), NULL);
    EMIT_INST(e->draft, ((Inst){.op = OP_SAME_LENGTH, .site = site}), target.length, source.length);
    give_after(e, (Inst){.op = OP_COPY}, (const ValueId[]){target.data, source.data, target.length}, 3);
}

static void expand_fill(const Expansion *e)
{
    const Run target = run_of(e, 0);
    give_after(e, (Inst){.op = OP_FILL}, (const ValueId[]){target.data, argument(e, 1), target.length}, 3);
}

static void expand_swap(const Expansion *e)
{
    Draft *draft = e->draft;
    const Run run = run_of(e, 0);
    Place elements[2];
    for (uint32_t i = 0; i < 2; i++) {
        emit_index_check(e, &e->arguments[i + 1], run.length, length_text(e->l, e->arguments[0].span));
        elements[i] = place_behind(draft, emit_element(draft, run.data, argument(e, i + 1)));
    }
    const ValueId first = place_read(draft, elements[0]);
    place_write(draft, elements[0], place_read(draft, elements[1]));
    place_write(draft, elements[1], first);
    give(e, (ValueId){0});
}

static void expand_split_at(const Expansion *e)
{
    Draft *draft = e->draft;
    const Run run = run_of(e, 0);
    const ValueId middle = argument(e, 1);
    const Site *site = check_site(e->l, SITE_RANGE, e->span, "0", source_text(e->l, e->arguments[1].span),
                                  length_text(e->l, e->arguments[0].span));
    EMIT_INST(draft, ((Inst){.op = OP_RANGE, .site = site}), emit_length(draft, 0), middle, run.length);
    const ValueId left = emit_slice(draft, run.data, EMIT(draft, OP_CONVERT, draft->types->length, middle));
    const ValueId rest = emit_element(draft, run.data, middle);
    const ValueId right =
        emit_slice(draft, rest, EMIT(draft, OP_SUB, draft->types->length, run.length, middle));
    give(e, EMIT(draft, OP_AGGREGATE, layout_of(e->l, e->result), left, right));
}

static void expand_from_utf8(const Expansion *e)
{
    const Run bytes = run_of(e, 0);
    const Inst test = {.op = OP_RUNTIME, .type = e->draft->types->boolean, .runtime = RUNTIME_IS_UTF8};
    Label invalid = {0};
    branch_unless(e->draft, EMIT_INST(e->draft, test, bytes.data, bytes.length), &invalid);
    give_variant(e, VARIANT_SOME, argument(e, 0));
    place_label(e->draft, &invalid);
    give_variant(e, VARIANT_NULL, (ValueId){0});
}

void expand_intrinsic(const Expansion *e)
{
    switch (e->intrinsic) {
    case INTRINSIC_PANIC: panic_with_message(e, 0); break;
    case INTRINSIC_ASSERT:
    case INTRINSIC_ASSERT_MESSAGE: expand_assert(e); break;
    case INTRINSIC_EXIT: end_with(e->draft, (Inst){.op = OP_EXIT}, &e->arguments->value, 1); break;

    case INTRINSIC_WRITE:
    case INTRINSIC_WRITE_BYTES: expand_write(e, RUNTIME_WRITE_BYTES, false); break;
    case INTRINSIC_WRITE_LINE:
    case INTRINSIC_WRITE_NEWLINE: expand_write(e, RUNTIME_WRITE_BYTES, true); break;
    case INTRINSIC_WRITE_ERROR: expand_write(e, RUNTIME_WRITE_ERROR, false); break;
    case INTRINSIC_WRITE_ERROR_LINE: expand_write(e, RUNTIME_WRITE_ERROR, true); break;
    case INTRINSIC_FLUSH: give_runtime(e, RUNTIME_FLUSH, (ValueId){0}); break;

    case INTRINSIC_TRUNCATE: expand_truncate(e); break;
    case INTRINSIC_CHECKED_TRUNCATE: expand_checked_truncate(e); break;
    case INTRINSIC_SATURATING_TRUNCATE: expand_saturating_truncate(e); break;
    case INTRINSIC_ROUND: give_op(e, OP_TO_FLOAT); break;

    case INTRINSIC_WRAPPING_ADD: give_op(e, OP_WRAP_ADD); break;
    case INTRINSIC_WRAPPING_SUB: give_op(e, OP_WRAP_SUB); break;
    case INTRINSIC_WRAPPING_MUL: give_op(e, OP_WRAP_MUL); break;
    case INTRINSIC_CHECKED_ADD: expand_checked(e, OP_ADD_OVERFLOWS, OP_ADD); break;
    case INTRINSIC_CHECKED_SUB: expand_checked(e, OP_SUB_OVERFLOWS, OP_SUB); break;
    case INTRINSIC_CHECKED_MUL: expand_checked(e, OP_MUL_OVERFLOWS, OP_MUL); break;
    case INTRINSIC_SATURATING_ADD: expand_saturating(e, OP_ADD_OVERFLOWS, OP_ADD); break;
    case INTRINSIC_SATURATING_SUB: expand_saturating(e, OP_SUB_OVERFLOWS, OP_SUB); break;
    case INTRINSIC_SATURATING_MUL: expand_saturating(e, OP_MUL_OVERFLOWS, OP_MUL); break;
    case INTRINSIC_INTEGER_MIN: give_op(e, OP_MIN); break;
    case INTRINSIC_INTEGER_MAX: give_op(e, OP_MAX); break;
    case INTRINSIC_INTEGER_ABS: expand_integer_abs(e); break;

    case INTRINSIC_FLOAT_SQRT: give_op(e, OP_FSQRT); break;
    case INTRINSIC_FLOAT_ABS: give_op(e, OP_FABS); break;
    case INTRINSIC_FLOAT_FLOOR: give_op(e, OP_FFLOOR); break;
    case INTRINSIC_FLOAT_CEIL: give_op(e, OP_FCEIL); break;
    case INTRINSIC_FLOAT_MIN: give_op(e, OP_FMIN); break;
    case INTRINSIC_FLOAT_MAX: give_op(e, OP_FMAX); break;
    case INTRINSIC_FLOAT_BITS:
    case INTRINSIC_FLOAT_FROM_BITS: give_op(e, OP_BITS); break;

    case INTRINSIC_BOX_CREATE: expand_box_create(e, &e->arguments[0]); break;
    case INTRINSIC_BOX_CREATE_IN: expand_box_create(e, &e->arguments[1]); break;

    case INTRINSIC_ARENA_CREATE: expand_arena_create(e); break;
    case INTRINSIC_ARENA_ALLOC: expand_arena_alloc(e); break;
    case INTRINSIC_ARENA_ALLOC_ARRAY: expand_arena_alloc_array(e); break;
    case INTRINSIC_ARENA_RESET: give_op(e, OP_ARENA_RESET); break;

    case INTRINSIC_SLICE_COPY_FROM: expand_copy_from(e); break;
    case INTRINSIC_SLICE_FILL: expand_fill(e); break;
    case INTRINSIC_SLICE_SWAP: expand_swap(e); break;
    case INTRINSIC_SLICE_SPLIT_AT:
    case INTRINSIC_SLICE_SPLIT_AT_MUT: expand_split_at(e); break;

    case INTRINSIC_VIEW_BYTES: give(e, argument(e, 0)); break;
    case INTRINSIC_VIEW_FROM_UTF8: expand_from_utf8(e); break;

    case INTRINSIC_VECTOR_CREATE:
    case INTRINSIC_STRING_CREATE: expand_vector_create(e); break;
    case INTRINSIC_VECTOR_WITH_CAPACITY:
    case INTRINSIC_STRING_WITH_CAPACITY: expand_with_capacity(e); break;
    case INTRINSIC_VECTOR_CLEAR:
    case INTRINSIC_STRING_CLEAR: expand_clear(e); break;
    case INTRINSIC_VECTOR_EXTEND:
    case INTRINSIC_STRING_APPEND: expand_extend(e); break;
    case INTRINSIC_VECTOR_REMOVE:
    case INTRINSIC_VECTOR_SWAP_REMOVE: expand_remove(e); break;
    case INTRINSIC_VECTOR_PUSH: expand_push(e); break;
    case INTRINSIC_VECTOR_POP: expand_pop(e); break;
    case INTRINSIC_VECTOR_TRUNCATE: expand_vector_truncate(e); break;
    case INTRINSIC_VECTOR_RESIZE: expand_resize(e); break;
    case INTRINSIC_VECTOR_RESERVE: expand_reserve(e); break;
    case INTRINSIC_VECTOR_INSERT: expand_insert(e); break;
    case INTRINSIC_STRING_FROM: expand_string_from(e); break;
    case INTRINSIC_STRING_APPEND_NUMBER: expand_append_number(e); break;

    case INTRINSIC_FAIL_AFTER: give_runtime(e, RUNTIME_FAIL_AFTER, (ValueId){0}); break;
    case INTRINSIC_FAIL_RESET:
        give_runtime(e, RUNTIME_FAIL_AFTER, mir_const(&e->draft->builder, e->draft->types->u64, UINT64_MAX));
        break;
    case INTRINSIC_IS_FAILING: give(e, emit_is_failing(e)); break;
    case INTRINSIC_RAW_ALLOCATE: give_runtime(e, RUNTIME_RAW_ALLOCATE, emit_is_failing(e)); break;
    case INTRINSIC_RAW_RESIZE: give_runtime(e, RUNTIME_RAW_RESIZE, emit_is_failing(e)); break;
    case INTRINSIC_RAW_FREE: give_runtime(e, RUNTIME_RAW_FREE, (ValueId){0}); break;
    case INTRINSIC_SIZE_OF: give(e, emit_block_size(e->l, e->types.items[0])); break;
    case INTRINSIC_ALIGN_OF: give(e, emit_alignment(e->l, e->types.items[0])); break;
    case INTRINSIC_FORGET: give(e, (ValueId){0}); break;

    case INTRINSIC_POINTER_IS_NULL: expand_pointer_is_null(e); break;
    case INTRINSIC_POINTER_ADD:
    case INTRINSIC_POINTER_OFFSET: expand_pointer_step(e, OP_WRAP_ADD); break;
    case INTRINSIC_POINTER_SUB: expand_pointer_step(e, OP_WRAP_SUB); break;
    case INTRINSIC_POINTER_READ:
    case INTRINSIC_RAW_READ: give(e, place_read(e->draft, pointee_place(e))); break;
    case INTRINSIC_POINTER_WRITE:
    case INTRINSIC_RAW_WRITE: expand_pointer_write(e); break;
    case INTRINSIC_RAW_DROP: expand_raw_drop(e); break;
    case INTRINSIC_POINTER_READ_VOLATILE: give_op(e, OP_VOLATILE_LOAD); break;
    case INTRINSIC_POINTER_WRITE_VOLATILE: give_op(e, OP_VOLATILE_STORE); break;

    case INTRINSIC_PTR_TO_BORROW:
    case INTRINSIC_PTR_TO_BORROW_MUT:
    case INTRINSIC_BOX_FROM_RAW: give_op(e, OP_FROM_RAW); break;
    case INTRINSIC_BOX_INTO_RAW: give_op(e, OP_EXPOSE); break;
    case INTRINSIC_SLICE_FROM_RAW:
    case INTRINSIC_SLICE_MUT_FROM_RAW: expand_slice_from_raw(e); break;
    case INTRINSIC_CHECK_INDEX:
        emit_index_check(e, e->arguments, e->arguments[1].value, "length");
        give(e, (ValueId){0});
        break;
    case INTRINSIC_DATA_POINTER: expand_data_pointer(e); break;

    case INTRINSIC_ATOMIC_LOAD: give_op(e, OP_ATOMIC_LOAD); break;
    case INTRINSIC_ATOMIC_STORE: give_op(e, OP_ATOMIC_STORE); break;
    case INTRINSIC_ATOMIC_SWAP: give_op(e, OP_ATOMIC_SWAP); break;
    case INTRINSIC_ATOMIC_ADD: give_op(e, OP_ATOMIC_ADD); break;
    case INTRINSIC_ATOMIC_COMPARE_EXCHANGE: give_op(e, OP_ATOMIC_COMPARE_EXCHANGE); break;
    }
}
