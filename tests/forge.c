/* Makes and edits evidence for the tests of the gate and the rules. */
#include "tests/forge.h"

#include "frontend/lower/lower.h"
#include "passes/passes.h"

#include <stdlib.h>

Forge forge_open_with(Arena *arena, const char *source, const Rules *rules)
{
    Sources *sources = ARENA_NEW(arena, Sources);
    LIST_PUSH(arena, sources, source_create(arena, "forged.nova", source, (uint32_t)strlen(source)));
    Diagnostics diagnostics = {.arena = arena};
    const CheckedProgram *checked = frontend_check(arena, sources, &diagnostics);
    diagnostics_print(&diagnostics, stderr);
    cr_assert_not_null(checked);

    Forge forge = {.arena = arena, .program = lower_program(arena, sources, checked), .rules = rules};
    Text evidence = {.arena = arena};
    passes_run(&evidence, forge.program, rules, 0);
    forge.lines = split(arena, text_string(&evidence), '\n');
    const Refusal refusal = forge_verdict(&forge);
    cr_assert_null(refusal.code, "line %u: %s", refusal.line, refusal.cause);
    return forge;
}

Forge forge_open(const char *source)
{
    Arena *arena = arena_create();
    return forge_open_with(arena, source, rules_built_in(arena));
}

void forge_close(Forge *forge)
{
    arena_destroy(forge->arena);
}

const char *forge_cell(const Forge *forge, uint32_t record, Column column)
{
    const Strings cells = split(forge->arena, forge->lines.items[record], '\t');
    return column < cells.count ? cells.items[column] : "";
}

uint32_t forge_find(const Forge *forge, uint32_t source_line, const char *kind)
{
    uint32_t record = 0;
    while (record < forge->lines.count &&
           (strtoul(forge_cell(forge, record, COLUMN_LINE), NULL, 10) != source_line ||
            strcmp(forge_cell(forge, record, COLUMN_KIND), kind) != 0))
        record++;
    cr_assert_lt(record, forge->lines.count, "line %u has no %s record", source_line, kind);
    return record;
}

void forge_set_cell(Forge *forge, uint32_t record, Column column, const char *text)
{
    Text line = {.arena = forge->arena};
    for (Column other = 0; other < COLUMN_COUNT; other++)
        text_printf(&line, "%s%s", other ? "\t" : "",
                    other == column ? text : forge_cell(forge, record, other));
    forge->lines.items[record] = text_string(&line);
}

void forge_claim(Forge *forge, uint32_t record, const char *rule, const char *witness, ...)
{
    const Rule *row = map_get(&forge->rules->rules, rule, strlen(rule));
    cr_assert_not_null(row);
    va_list arguments;
    va_start(arguments, witness);
    forge_set_cell(forge, record, COLUMN_WITNESS, arena_vprintf(forge->arena, witness, arguments));
    va_end(arguments);
    forge_set_cell(forge, record, COLUMN_DECISION, decision_texts[row->decision]);
    forge_set_cell(forge, record, COLUMN_RULE, rule);
}

void forge_insert(Forge *forge, uint32_t at, const char *line)
{
    LIST_PUSH(forge->arena, &forge->lines, line);
    for (uint32_t i = forge->lines.count - 1; i > at; i--)
        forge->lines.items[i] = forge->lines.items[i - 1];
    forge->lines.items[at] = line;
}

void forge_remove(Forge *forge, uint32_t at)
{
    forge->lines.count--;
    for (uint32_t i = at; i < forge->lines.count; i++)
        forge->lines.items[i] = forge->lines.items[i + 1];
}

uint32_t forge_lemma(Forge *forge, const char *function, const char *witness, ...)
{
    uint32_t record = 0;
    while (record < forge->lines.count && strcmp(forge_cell(forge, record, COLUMN_FUNCTION), function) != 0)
        record++;
    cr_assert_lt(record, forge->lines.count, "%s has no records", function);
    forge_insert(forge, record, forge->lines.items[record]);
    forge_set_cell(forge, record, COLUMN_KIND, LEMMA_KIND);
    va_list arguments;
    va_start(arguments, witness);
    forge_set_cell(forge, record, COLUMN_WITNESS, arena_vprintf(forge->arena, witness, arguments));
    va_end(arguments);
    return record;
}

const MirFunction *forge_function(const Forge *forge, const char *name)
{
    EACH_FUNCTION (id, forge->program)
        if (strcmp(mir_function(forge->program, id)->name, name) == 0)
            return mir_function(forge->program, id);
    cr_assert_fail("the program has no function %s", name);
    abort();
}

uint32_t forge_value(const Forge *forge, const char *function, Op op)
{
    const MirFunction *code = forge_function(forge, function);
    EACH_VALUE (value, code)
        if (mir_inst(code, value)->op == op)
            return value.n;
    cr_assert_fail("%s has no %s", function, op_infos[op].text);
    abort();
}

Refusal forge_verdict(const Forge *forge)
{
    Text evidence = {.arena = forge->arena};
    LIST_EACH (line, &forge->lines)
        text_printf(&evidence, "%s\n", *line);
    Refusal refusal = {0};
    const Plan *plan = gate_check(forge->arena, forge->program, forge->rules, text_string(&evidence),
                                  evidence.size, &refusal);
    cr_assert_eq(plan == NULL, refusal.code != NULL);
    return refusal;
}

void expect_refusal(const Forge *forge, uint32_t record, const char *code, int test_line)
{
    const Refusal refusal = forge_verdict(forge);
    cr_assert_not_null(refusal.code, "test line %d: the gate accepted the forgery", test_line);
    cr_expect(strcmp(refusal.code, code) == 0 && refusal.line == record + 1,
              "test line %d: wanted %s on line %u, got %s on line %u: %s", test_line, code, record + 1,
              refusal.code, refusal.line, refusal.cause);
}

const char *forge_circle(const Forge *f, const char *name, Op op, Op hidden)
{
    const MirFunction *function = forge_function(f, name);
    bool *is_in = ARENA_ARRAY(f->arena, bool, function->insts.count);
    is_in[forge_value(f, name, op)] = true;
    for (uint32_t round = 0; round < function->insts.count; round++)
        EACH_VALUE (value, function)
            LIST_EACH (operand, &mir_inst(function, value)->operands) {
                const Inst *inst = mir_inst(function, *operand);
                if (!mir_is_integral(inst->type) && (inst->operands.count || inst->op != OP_VARIANT))
                    is_in[value.n] = is_in[operand->n] = is_in[value.n] || is_in[operand->n];
            }
    Text text = {.arena = f->arena};
    text_printf(&text, "(circle v%u", forge_value(f, name, op));
    EACH_VALUE (value, function)
        if (is_in[value.n] && mir_inst(function, value)->op != hidden &&
            mir_inst(function, value)->op != OP_MARK)
            text_printf(&text, " (holder v%u)", value.n);
    text_add(&text, ")");
    return text_string(&text);
}

Forge forge_open_file(const char *path)
{
    Arena *arena = arena_create();
    const Text text = read_text(arena, path);
    return forge_open_with(arena, text_string(&text), rules_built_in(arena));
}

Refusal forge_verdict_mended(Forge *forge)
{
    for (;;) {
        const Refusal refusal = forge_verdict(forge);
        const char *wanted =
            refusal.code && strstr(refusal.code, "BYTES") ? strchr(refusal.cause, '\'') : NULL;
        if (!wanted)
            return refusal;
        Column column = 0;
        while (!starts_with(refusal.cause + strlen("the "), column_names[column]))
            column++;
        forge_set_cell(forge, refusal.line - 1, column,
                       arena_string(forge->arena, wanted + 1, strlen(wanted) - 2));
    }
}
