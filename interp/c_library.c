/* Models of the few C functions that programs declare for themselves. Any other is refused. */
#include "interp/machine.h"

#include <stdio.h>
#include <string.h>

static const Cell *argument(const Machine *m, uint32_t index)
{
    return operand(m, first_argument(m->inst) + index);
}

static uint64_t size_argument(const Machine *m, uint32_t index)
{
    return (uint64_t)argument(m, index)->integer;
}

static Wide c_strlen(Machine *m)
{
    return strlen(memory_string(m, argument(m, 0)->address));
}

static Wide c_puts(Machine *m)
{
    return puts(memory_string(m, argument(m, 0)->address));
}

static Wide c_abs(Machine *m)
{
    const Wide value = argument(m, 0)->integer;
    return value < 0 ? -value : value;
}

static Wide c_memcpy(Machine *m)
{
    const Address to = argument(m, 0)->address;
    const Address from = argument(m, 1)->address;
    const uint64_t size = size_argument(m, 2);
    memory_copy(m, to, from, size);
    if ((to < from ? from - to : to - from) < size)
        stop_with_fault(m, "the two sides of 'memcpy' overlap");
    return to;
}

static Wide c_memset(Machine *m)
{
    const Address to = argument(m, 0)->address;
    for (uint64_t i = 0; i < size_argument(m, 2); i++)
        memory_write(m, to + i, argument(m, 1), 1);
    return to;
}

static Wide c_memcmp(Machine *m)
{
    const uint64_t size = size_argument(m, 2);
    const uint8_t *first = memory_read(m, argument(m, 0)->address, size);
    return memcmp(first, memory_read(m, argument(m, 1)->address, size), size);
}

static Wide c_malloc(Machine *m)
{
    return heap_allocate_for_c(m, size_argument(m, 0));
}

static Wide c_free(Machine *m)
{
    heap_free_for_c(m, argument(m, 0)->address);
    return 0;
}

static const struct {
    const char *name;
    const char *parameters; /* `p` for a pointer, `i` for an integer */
    Wide (*run)(Machine *);
} models[] = {
    {"strlen", "p", c_strlen},   {"puts", "p", c_puts},       {"abs", "i", c_abs},
    {"memcpy", "ppi", c_memcpy}, {"memset", "pii", c_memset}, {"memcmp", "ppi", c_memcmp},
    {"malloc", "i", c_malloc},   {"free", "p", c_free},
};

static bool is_declared_with(const Machine *m, const char *parameters)
{
    const uint32_t first = first_argument(m->inst);
    if (m->inst->operands.count != first + strlen(parameters))
        return false;
    for (uint32_t i = 0; parameters[i]; i++)
        if (operand_type(m, first + i)->kind != (parameters[i] == 'p' ? MIR_RAW : MIR_INT))
            return false;
    return true;
}

void run_c_function(Machine *m, const char *name)
{
    for (size_t i = 0; i < COUNT_OF(models); i++)
        if (strcmp(name, models[i].name) == 0 && is_declared_with(m, models[i].parameters)) {
            give_scalar(m, models[i].run(m));
            return;
        }
    stop_with_refusal(m, name);
}
