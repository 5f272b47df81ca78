/* Small enums of integers, as whole words.
 *
 * gcc cannot keep a union in registers when its members overlap unevenly. It stores the parts and loads the
 * whole, and each such load stalls. So these enums have a second view, an array of words as wide as their
 * alignment, and values are built and taken apart through that alone. The layout is the same. */
#include "backend-c/print/printer.h"

enum { MAX_WORDS = 4 };

static bool is_only_a_tag(const MirType *type)
{
    return type->kind == MIR_ENUM && !type->null_niche && type->size == type->tag->size;
}

static bool can_pack(const bool *packed, const MirType *type)
{
    if (type->kind != MIR_ENUM || type->null_niche || is_only_a_tag(type) || type->size > MAX_PACKED_SIZE ||
        type->size > MAX_WORDS * type->align)
        return false;
    LIST_EACH (variant, &type->variants)
        LIST_EACH (field, &variant->fields)
            if (!mir_is_integral(field->type) && !is_only_a_tag(field->type) && !packed[field->type->number])
                return false;
    return true;
}

const bool *find_packed_types(Arena *arena, const MirTypes *types)
{
    bool *packed = ARENA_ARRAY(arena, bool, types->count);
    LIST_EACH (type, &types->defined)
        packed[(*type)->number] = can_pack(packed, *type);
    return packed;
}

/* A part of an enum is cut into pieces as wide as its own alignment, each of which lies in one word. */
static unsigned piece_count(const MirType *type)
{
    return (unsigned)(type->size / type->align);
}

static unsigned piece_bits(const MirType *type)
{
    return 8 * (unsigned)type->align;
}

Code pack_variant(Printer *printer, const Inst *inst)
{
    Arena *arena = printer->scratch;
    const MirType *type = inst->type;
    const char *words[MAX_WORDS] = {arena_printf(arena, "%u", inst->variant)};
    for (uint32_t i = 0; i < inst->operands.count; i++) {
        const MirField *field = &type->variants.items[inst->variant].fields.items[i];
        const char *part = bound(printer, value_code(printer, inst->operands.items[i]), BINDS_AS_POSTFIX);
        for (unsigned k = 0; k < piece_count(field->type); k++) {
            const unsigned at = 8 * (unsigned)field->offset + k * piece_bits(field->type);
            const char *piece = mir_is_integral(field->type)
                                    ? arena_printf(arena, "(u%u)%s", piece_bits(field->type), part)
                                : is_only_a_tag(field->type) ? arena_printf(arena, "%s.tag", part)
                                                             : arena_printf(arena, "%s.word[%u]", part, k);
            if (at % piece_bits(type))
                piece = arena_printf(arena, "(u%u)%s << %u", piece_bits(type), piece, at % piece_bits(type));
            const char **word = &words[at / piece_bits(type)];
            *word = *word ? arena_printf(arena, "%s | %s", *word, piece) : piece;
        }
    }

    Text text = {.arena = arena};
    text_printf(&text, "(%s){.word = {%s", type_name(printer->unit, type), words[0]);
    for (unsigned k = 1; k < piece_count(type); k++)
        text_printf(&text, ", %s", words[k] ? words[k] : "0");
    text_add(&text, "}}");
    return (Code){text_string(&text), BINDS_AS_PREFIX};
}

Code unpack_part(Printer *printer, const Inst *inst)
{
    Arena *arena = printer->scratch;
    const MirType *type = mir_operand(printer->function, inst, 0)->type;
    const MirType *part = inst->type;
    const char *whole = bound(printer, value_code(printer, inst->operands.items[0]), BINDS_AS_POSTFIX);
    const uint64_t offset =
        inst->op == OP_TAG ? 0 : type->variants.items[inst->variant].fields.items[inst->field].offset;

    Text pieces = {.arena = arena};
    for (unsigned k = 0; k < piece_count(part); k++) {
        const unsigned at = 8 * (unsigned)offset + k * piece_bits(part);
        const char *word = arena_printf(arena, "%s.word[%u]", whole, at / piece_bits(type));
        if (at % piece_bits(type))
            word = arena_printf(arena, "(%s >> %u)", word, at % piece_bits(type));
        text_printf(&pieces, "%s(u%u)%s", k ? ", " : "", piece_bits(part), word);
    }
    const char *form = mir_is_integral(part) ? "(%s)%s"
                       : is_only_a_tag(part) ? "(%s){.tag = %s}"
                                             : "(%s){.word = {%s}}";
    return (Code){arena_printf(arena, form, type_name(printer->unit, part), text_string(&pieces)),
                  BINDS_AS_PREFIX};
}
