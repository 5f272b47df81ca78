/* Functions as values. Code is numbered: first the program's functions, then those of C as they are met. */
#include "interp/machine.h"

#include <string.h>

Address run_table(Machine *m)
{
    Address *table = map_get(&m->memory.tables, &m->inst, sizeof m->inst);
    if (table)
        return *table;
    const uint32_t count = m->inst->operands.count;
    Address *codes = ARENA_ARRAY(m->arena, Address, count);
    for (uint32_t i = 0; i < count; i++)
        codes[i] = operand(m, i)->address;
    table = ARENA_NEW(m->arena, Address);
    *table = constant_create(m, codes, count * sizeof *codes);
    map_put(&m->memory.tables, &m->inst, sizeof m->inst, table);
    return *table;
}

Address run_symbol(Machine *m)
{
    uint32_t index = 0;
    while (index < m->world.symbols.count && strcmp(m->world.symbols.items[index], m->inst->symbol) != 0)
        index++;
    if (index == m->world.symbols.count)
        LIST_PUSH(m->arena, &m->world.symbols, m->inst->symbol);
    return code_address(m->program->functions.count + index);
}

static bool call_fits(const Machine *m, const MirFunction *callee)
{
    if (m->inst->operands.count != 1 + callee->params.count)
        return false;
    for (uint32_t i = 0; i < callee->params.count; i++)
        if (!mir_types_agree(operand_type(m, 1 + i), callee->params.items[i].type))
            return false;
    return mir_types_agree(m->inst->type, callee->result);
}

void run_indirect_call(Machine *m)
{
    const uint32_t number = code_number(m, operand(m, 0)->address);
    if (number >= m->program->functions.count) {
        run_c_function(m, m->world.symbols.items[number - m->program->functions.count]);
        return;
    }
    const MirFunction *callee = mir_function(m->program, (FunctionId){number});
    if (!callee->has_unknown_callers || !call_fits(m, callee))
        stop_with_fault(m, "indirect call of '%s' with the wrong signature", callee->name);
    frame_enter(m, callee->id);
}
