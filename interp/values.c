/* Builds values, takes them apart, and moves them between cells and memory. The host is little-endian, as
 * the target is, so the first bytes of a cell are the value as memory holds it. */
#include "interp/machine.h"

#include <string.h>

static void give_from_bytes(const Machine *m, const void *bytes)
{
    const MirType *type = m->inst->type;
    Cell *cell = result(m);
    memcpy(cell, bytes, type->size);
    if (mir_is_integral(type))
        give_integer(m, integer_wrap(type, cell->integer));
}

void value_copy(Cell *to, const Cell *from, const MirType *type)
{
    if (type->size <= sizeof(Cell))
        *to = *from;
    else
        memcpy(to, from, type->size);
}

void give_value(const Machine *m, const Cell *value)
{
    if (mir_is_integral(m->inst->type))
        give_integer(m, value->integer);
    else
        value_copy(result(m), value, m->inst->type);
}

static void put_part(const Machine *m, uint64_t offset, uint32_t index)
{
    memcpy((uint8_t *)result(m) + offset, operand(m, index), operand_type(m, index)->size);
}

static void put_fields(const Machine *m, const MirFields *fields)
{
    memset(result(m), 0, m->inst->type->size);
    for (uint32_t i = 0; i < fields->count; i++)
        put_part(m, fields->items[i].offset, i);
}

void run_aggregate(const Machine *m)
{
    const MirType *type = m->inst->type;
    if (type->kind != MIR_ARRAY)
        put_fields(m, &type->fields);
    else
        for (uint32_t i = 0; i < type->count; i++)
            put_part(m, i * type->element->size, i);
}

void run_repeat(const Machine *m)
{
    const MirType *type = m->inst->type;
    for (uint64_t offset = 0; offset < type->size; offset += type->element->size)
        put_part(m, offset, 0);
}

void run_variant(const Machine *m)
{
    const MirType *type = m->inst->type;
    const uint64_t tag = m->inst->variant;
    put_fields(m, &type->variants.items[m->inst->variant].fields);
    if (!type->null_niche)
        memcpy(result(m), &tag, type->tag->size);
}

void run_extract(const Machine *m)
{
    const MirField *field = &operand_type(m, 0)->fields.items[m->inst->field];
    give_from_bytes(m, (const uint8_t *)operand(m, 0) + field->offset);
}

/* How many of an enum's first bytes tell its variant. */
static uint64_t tag_size(const MirType *type)
{
    return type->null_niche ? type->size : type->tag->size;
}

static uint32_t variant_in(const Machine *m, const MirType *type, const void *bytes)
{
    uint64_t tag = 0;
    memcpy(&tag, bytes, tag_size(type));
    if (type->null_niche)
        return tag != 0;
    if (tag >= type->variants.count)
        stop_with_fault(m, "'%s' has no variant with the tag %u", type->name, (uint32_t)tag);
    return (uint32_t)tag;
}

static uint32_t variant_at(const Machine *m, const MirType *type, Address address)
{
    return variant_in(m, type, memory_read(m, address, tag_size(type)));
}

static uint64_t payload_offset(const Machine *m, const MirType *type, uint32_t actual)
{
    const MirVariant *wanted = &type->variants.items[m->inst->variant];
    if (actual != m->inst->variant)
        stop_with_fault(m, "payload of the wrong variant: the '%s' is '%s', not '%s'", type->name,
                        type->variants.items[actual].name, wanted->name);
    return wanted->fields.items[m->inst->field].offset;
}

void run_tag(const Machine *m)
{
    give_integer(m, variant_in(m, operand_type(m, 0), operand(m, 0)));
}

void run_from_tag(const Machine *m)
{
    variant_in(m, m->inst->type, operand(m, 0));
    *result(m) = *operand(m, 0);
}

void run_payload(const Machine *m)
{
    const MirType *type = operand_type(m, 0);
    const uint8_t *bytes = (const uint8_t *)operand(m, 0);
    give_from_bytes(m, bytes + payload_offset(m, type, variant_in(m, type, bytes)));
}

/* An enum that has no variant yet is being built. */
void run_payload_at(const Machine *m)
{
    const MirType *type = operand_type(m, 0)->element;
    const Address address = operand(m, 0)->address;
    const bool has_variant = *memory_reach(m, address, type->size).initialised;
    const uint32_t variant = has_variant ? variant_at(m, type, address) : m->inst->variant;
    result(m)->address = address + payload_offset(m, type, variant);
}

void run_load_tag(const Machine *m)
{
    give_integer(m, variant_at(m, operand_type(m, 0)->element, operand(m, 0)->address));
}

/* The old variant's fields are gone, and the new one's are yet to come. */
void run_store_tag(const Machine *m)
{
    const MirType *type = operand_type(m, 0)->element;
    const Address address = operand(m, 0)->address;
    const uint64_t tag = m->inst->variant;
    memory_forget(m, address, type->size);
    if (!type->null_niche || tag == 0)
        memory_write(m, address, &tag, tag_size(type));
}

/* Faults unless all of the value but its padding is initialised. */
static void require_initialised(const Machine *m, Address address, const MirType *type)
{
    if (!memchr(memory_reach(m, address, type->size).initialised, false, type->size))
        return;
    if (type->kind == MIR_ARRAY) {
        for (uint64_t i = 0; i < type->count; i++)
            require_initialised(m, address + i * type->element->size, type->element);
    } else if (type->kind == MIR_ENUM) {
        const MirVariant *variant = &type->variants.items[variant_at(m, type, address)];
        LIST_EACH (field, &variant->fields)
            require_initialised(m, address + field->offset, field->type);
    } else if (type->kind == MIR_STRUCT || type->fields.count) {
        LIST_EACH (field, &type->fields)
            require_initialised(m, address + field->offset, field->type);
    } else {
        memory_read(m, address, type->size);
    }
}

void run_load(const Machine *m)
{
    const MirType *type = m->inst->type;
    const Address address = operand(m, 0)->address;
    const Bytes source = memory_reach(m, address, type->size);
    require_aligned(m, address, type);
    if (memchr(source.initialised, false, type->size))
        require_initialised(m, address, type);
    give_from_bytes(m, source.bytes);
}

void run_store(const Machine *m)
{
    const MirType *type = operand_type(m, 1);
    memory_write(m, operand(m, 0)->address, operand(m, 1), type->size);
    require_aligned(m, operand(m, 0)->address, type);
}

/* There is one thread, so a load and then a store is atomic. */
void run_atomic_update(const Machine *m)
{
    run_load(m);
    const Wide old = result(m)->integer;
    Wide next = operand(m, 1)->integer;
    if (m->inst->op == OP_ATOMIC_ADD)
        next += old;
    else if (m->inst->op == OP_ATOMIC_COMPARE_EXCHANGE)
        next = old == next ? operand(m, 2)->integer : old;
    memory_write(m, operand(m, 0)->address, &next, m->inst->type->size);
}

void run_zero(const Machine *m)
{
    for (uint64_t i = 0; i < operand_type(m, 0)->element->size; i++)
        memory_write(m, operand(m, 0)->address + i, "", 1);
}

void run_fill(const Machine *m)
{
    const MirType *element = operand_type(m, 1);
    const uint64_t size = size_of_elements(m, unsigned_operand(m, 2), element);
    for (uint64_t offset = 0; offset < size; offset += element->size)
        memory_write(m, operand(m, 0)->address + offset, operand(m, 1), element->size);
}
