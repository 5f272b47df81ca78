/* Prints MIR. Evidence names a program by the digest of this text, so all that has meaning is in it. */
#include "mir/print.h"

static void print_fields(Text *out, const MirFields *fields)
{
    LIST_EACH (field, fields)
        text_printf(out, "%s%s%s%s", field == fields->items ? "" : ", ", field->name ? field->name : "",
                    field->name ? ": " : "", field->type->name);
}

static void print_type(Text *out, const MirType *type)
{
    if (type->kind == MIR_STRUCT) {
        text_printf(out, "%s%sstruct %s ", type->is_interior ? "interior " : "",
                    type->origin == ORIGIN_FOR_C ? "repr-c " : "", type->name);
        if (type->c_type)
            text_printf(out, "= \"%s\" ", type->c_type);
        text_printf(out, "align %u { ", (unsigned)type->align);
        print_fields(out, &type->fields);
        text_add(out, " }\n");
    } else if (type->kind == MIR_ENUM) {
        text_printf(out, "enum %s: %s {", type->name, type->tag->name);
        LIST_EACH (variant, &type->variants) {
            text_printf(out, " %s(", variant->name);
            print_fields(out, &variant->fields);
            text_add(out, ")");
        }
        text_add(out, " }\n");
    }
}

static void print_static(Text *out, const MirStatic *data)
{
    const unsigned char *bytes = data->bytes;
    text_printf(out, "static s%u: %s = \"", data->number, data->element->name);
    for (uint64_t i = 0; i < data->count * data->element->size; i++) {
        if (bytes[i] >= ' ' && bytes[i] <= '~' && bytes[i] != '"' && bytes[i] != '\\')
            text_append(out, (const char *)&bytes[i], 1);
        else
            text_printf(out, "\\%02x", bytes[i]);
    }
    text_add(out, "\"\n");
}

static void print_immediate(Text *out, const MirProgram *program, const Inst *inst)
{
    const Op op = inst->op;
    if (op == OP_CONST)
        text_printf(out, " %s", wide_text(inst->integer).digits);
    else if (op == OP_FLOAT)
        text_printf(out, " %a", inst->real);
    else if (op == OP_STATIC)
        text_printf(out, " s%u", inst->data->number);
    else if (op == OP_PARAM || op == OP_INPUT || op == OP_OUTPUT)
        text_printf(out, " #%u", inst->index);
    else if (op == OP_CALL || op == OP_FUNCTION)
        text_printf(out, " %s", mir_function(program, inst->callee)->name);
    else if (op == OP_RUNTIME)
        text_printf(out, " %s", mir_runtime_name(inst));
    else if (op == OP_FOREIGN || op == OP_SYMBOL)
        text_printf(out, " %s", inst->symbol);
    else if (op == OP_SIZE_OF || op == OP_ALIGN_OF)
        text_printf(out, " %s", inst->measured->name);
    else if (op == OP_PANIC)
        text_printf(out, " \"%s\"", panic_texts[inst->reason]);
    else if (op == OP_RESERVE && inst->reallocates)
        text_add(out, " reallocating");
    else if (op == OP_EXTRACT || op == OP_FIELD)
        text_printf(out, " .%u", inst->field);
    else if (op == OP_VARIANT || op == OP_STORE_TAG)
        text_printf(out, " #%u", inst->variant);
    else if (op == OP_PAYLOAD || op == OP_PAYLOAD_AT)
        text_printf(out, " #%u.%u", inst->variant, inst->field);
}

static void print_inst(Text *out, const MirProgram *program, const MirFunction *function, ValueId id)
{
    const Inst *inst = mir_inst(function, id);
    const Block *block = mir_block(function, inst->block);
    text_printf(out, "    v%u", id.n);
    if (inst->type->kind != MIR_VOID)
        text_printf(out, ": %s", inst->type->name);
    text_printf(out, " = %s", op_infos[inst->op].text);
    print_immediate(out, program, inst);
    if (inst->is_failing)
        text_add(out, " failing");
    for (uint32_t i = 0; i < inst->operands.count; i++) {
        text_printf(out, "%s v%u", i ? "," : "", inst->operands.items[i].n);
        if (inst->op == OP_PHI && i < block->predecessors.count)
            text_printf(out, " from b%u", block->predecessors.items[i].n);
    }
    if (op_infos[inst->op].class == OP_IS_END)
        LIST_EACH (successor, &block->successors)
            text_printf(out, " b%u", successor->n);

    if (inst->site)
        text_printf(out, " [%s]", site_kind_infos[inst->site->kind].text);
    if ((inst->site || inst->op == OP_PANIC) && inst->span.file) {
        const Position at = span_position(inst->span);
        text_printf(out, " at %u:%u", at.line, at.column);
    }
    if (inst->name)
        text_printf(out, "  ; %s", inst->name);
    text_add(out, "\n");
}

void mir_print_function(Text *out, const MirProgram *program, const MirFunction *function)
{
    static const char *const accesses[] = {[ACCESS_OWNED] = "",
                                           [ACCESS_SHARED] = "shared ",
                                           [ACCESS_EXCLUSIVE] = "exclusive ",
                                           [ACCESS_READ_ONLY] = "readonly ",
                                           [ACCESS_NO_ALIAS] = "noalias "};

    text_printf(out, "\n%sfn %s(", function->has_unknown_callers ? "open " : "", function->name);
    LIST_EACH (param, &function->params)
        text_printf(out, "%s%s: %s%s", param == function->params.items ? "" : ", ", param->name,
                    accesses[param->access], param->type->name);
    text_printf(out, ") -> %s", function->result->name);
    if (function->symbol)
        text_printf(out, " exported as %s", function->symbol);
    text_add(out, "\n");
    EACH_BLOCK (id, function) {
        text_printf(out, "b%u:\n", id.n);
        LIST_EACH (value, &mir_block(function, id)->insts)
            print_inst(out, program, function, *value);
    }
}

void mir_print_data(Text *out, const MirProgram *program)
{
    LIST_EACH (type, &program->types->defined)
        print_type(out, *type);
    LIST_EACH (data, &program->statics)
        print_static(out, *data);
    LIST_EACH (constant, &program->interface.constants)
        text_printf(out, "s%u exported as %s\n", constant->data->number, constant->symbol);
}

void mir_print(Text *out, const MirProgram *program)
{
    mir_print_data(out, program);
    EACH_FUNCTION (id, program)
        mir_print_function(out, program, mir_function(program, id));
}
