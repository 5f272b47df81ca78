/* What each call of the runtime does. */
#include "interp/float_text.h"
#include "interp/machine.h"

#include <stdio.h>
#include <string.h>
#include <unistr.h>

static NumberText number_text(const Machine *m, uint32_t index)
{
    const MirType *type = operand_type(m, index);
    if (type->kind == MIR_FLOAT)
        return float_text(float_operand(m, index), type->bits == 32);
    const WideText integer = wide_text(operand(m, index)->integer);
    NumberText text = {0};
    memcpy(text.bytes, integer.digits, strlen(integer.digits));
    return text;
}

/* The bytes that the first two operands name. */
static const uint8_t *bytes_operand(const Machine *m)
{
    return memory_read(m, operand(m, 0)->address, unsigned_operand(m, 1));
}

static void write_bytes(const Machine *m, FILE *stream)
{
    fwrite(bytes_operand(m), 1, unsigned_operand(m, 1), stream);
}

static void format_number(const Machine *m)
{
    const NumberText text = number_text(m, 1);
    const size_t length = strlen(text.bytes);
    memory_forget(m, operand(m, 0)->address, MIR_NUMBER_ROOM);
    memory_write(m, operand(m, 0)->address, text.bytes, length);
    give_integer(m, length);
}

void run_runtime_call(Machine *m)
{
    switch (m->inst->runtime) {
    case RUNTIME_WRITE_BYTES: write_bytes(m, stdout); return;
    case RUNTIME_WRITE_SIGNED:
    case RUNTIME_WRITE_UNSIGNED:
    case RUNTIME_WRITE_F32:
    case RUNTIME_WRITE_F64: fputs(number_text(m, 0).bytes, stdout); return;
    case RUNTIME_WRITE_ERROR:
        fflush(stdout);
        write_bytes(m, stderr);
        fflush(stderr);
        return;
    case RUNTIME_FLUSH: fflush(stdout); return;
    case RUNTIME_FORMAT_SIGNED:
    case RUNTIME_FORMAT_UNSIGNED:
    case RUNTIME_FORMAT_F32:
    case RUNTIME_FORMAT_F64: format_number(m); return;
    case RUNTIME_IS_UTF8: give_integer(m, !u8_check(bytes_operand(m), unsigned_operand(m, 1))); return;
    case RUNTIME_FAIL_AFTER: m->heap.countdown = unsigned_operand(m, 0); return;
    case RUNTIME_RAW_ALLOCATE:
        result(m)->address = heap_allocate(m, OBJECT_BLOCK, unsigned_operand(m, 0), operand(m, 2)->integer);
        return;
    case RUNTIME_RAW_RESIZE: result(m)->address = run_raw_resize(m); return;
    case RUNTIME_RAW_FREE: heap_free(m, operand(m, 0)->address, OBJECT_BLOCK, unsigned_operand(m, 1)); return;
    case RUNTIME_NAMED: run_named_call(m); return;
    }
    stop_with_refusal(m, mir_runtime_name(m->inst));
}
