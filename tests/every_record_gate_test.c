/* Forgeries that must fail for any kind of record. They are tried on one true record of each kind, so a new
 * witness is tested as soon as a program here has it. */
#include "tests/forge.h"

#include <glob.h>

typedef void (*Trial)(Forge *f, uint32_t record, Step *witness, Map *tried);

static bool is_first(Map *tried, const char *key)
{
    const bool is_new = !map_get(tried, key, strlen(key));
    map_put(tried, key, strlen(key), tried);
    return is_new;
}

static void try_each_record(Trial trial)
{
    glob_t found = {0};
    glob("evidence/fixtures/*.nova", 0, NULL, &found);
    glob("tests/lies/programs/*.nova", GLOB_APPEND, NULL, &found);
    glob("tests/cases/checks/text-boundaries.nova", GLOB_APPEND, NULL, &found);
    glob("tests/cases/passes/alias/*.nova", GLOB_APPEND, NULL, &found);
    Map tried = {.arena = arena_create()};
    for (size_t i = 0; i < found.gl_pathc; i++) {
        Forge f = forge_open_file(found.gl_pathv[i]);
        for (uint32_t record = 0; record < f.lines.count; record++) {
            const char *line = f.lines.items[record];
            Step *witness = witness_parse(f.arena, forge_cell(&f, record, COLUMN_WITNESS));
            if (witness)
                trial(&f, record, witness, &tried);
            f.lines.items[record] = line;
        }
        forge_close(&f);
    }
    cr_expect_gt(tried.count, 15);
    arena_destroy(tried.arena);
    globfree(&found);
}

static const char *text_of(const Forge *f, const Step *witness)
{
    Text text = {.arena = f->arena};
    witness_print(&text, witness);
    return text_string(&text);
}

/* By the analysis: the bytes would differ whatever it had let through. */
static Refusal expect_analysis_refuses(const Forge *f, uint32_t record)
{
    const Refusal refusal = forge_verdict(f);
    cr_expect(refusal.code && !strstr(refusal.code, "BYTES") && !strstr(refusal.code, "FORMAT"), "%s\n%s",
              f->lines.items[record], refusal.code ? refusal.cause : "accepted");
    return refusal;
}

/* The witness keeps its immediates and parts, under the name of a step that means something else. */
static void rename_witness(Forge *f, uint32_t record, Step *witness, Map *tried)
{
    if (!is_first(tried, arena_printf(f->arena, "%s %s", forge_cell(f, record, COLUMN_RULE),
                                      step_text(witness->kind))))
        return;
    const char *rest = text_of(f, witness) + strlen(step_text(witness->kind)) + 1;
    for (StepKind kind = 0; kind < STEP_KIND_COUNT; kind++) {
        const char *renamed = arena_printf(f->arena, "(%s%s", step_text(kind), rest);
        const bool is_foreign =
            kind < STEP_INVARIANT || kind == STEP_USE || step_pass(kind) != step_pass(witness->kind);
        if (is_foreign && (kind < STEP_OFF || kind >= STEP_USE) && witness_parse(f->arena, renamed)) {
            forge_set_cell(f, record, COLUMN_WITNESS, renamed);
            cr_expect_eq(expect_analysis_refuses(f, record).line, record + 1, "%s", renamed);
            return;
        }
    }
}

Test(every_record_gate, refuses_a_witness_under_another_name)
{
    try_each_record(rename_witness);
}

/* Tables only restrict: no row can give a site another pass's decision. */
static void change_the_rule(Forge *f, uint32_t record, Step *witness, Map *tried)
{
    Rule *rule = (Rule *)rules_find(f->rules, forge_cell(f, record, COLUMN_RULE));
    if (!rule || !is_first(tried, rule->id))
        return;
    const Decision decision = rule->decision;
    rule->decision =
        site_kind_infos[rule->kind].pass == PASS_ALIAS ? DECISION_REALLOC : DECISION_MARK_NOALIAS;
    if (rule->kind == SITE_RESULT) /* nor that of another kind */
        rule->decision = DECISION_PASS_BY_VALUE;
    forge_claim(f, record, rule->id, "%s", text_of(f, witness));
    const Refusal refusal = expect_analysis_refuses(f, record);
    cr_expect(refusal.line == record + 1 && !strstr(refusal.cause, "needs a"), "%s: %s", rule->id,
              refusal.cause);
    rule->decision = decision;
}

Test(every_record_gate, refuses_a_rule_with_the_decision_of_another_pass)
{
    try_each_record(change_the_rule);
}

static void name_nothing(Forge *f, uint32_t record, const Step *witness, Step *step, const char *path,
                         Map *tried)
{
    uint32_t *const numbers[] = {&step->value.n, &step->block.n, &step->function.n};
    path = arena_printf(f->arena, "%s %s", path, step_text(step->kind));
    for (size_t i = is_first(tried, path) ? 0 : COUNT_OF(numbers); i < COUNT_OF(numbers); i++) {
        const uint32_t number = *numbers[i];
        if (!step_has_immediate(step, "vbf"[i]))
            continue;
        *numbers[i] = ATOM_MAX_NUMBER;
        forge_set_cell(f, record, COLUMN_WITNESS, text_of(f, witness));
        expect_analysis_refuses(f, record);
        *numbers[i] = number;
    }
    LIST_EACH (part, &step->parts)
        name_nothing(f, record, witness, *part, step_text(step->kind), tried);
}

static void name_nothing_in_turn(Forge *f, uint32_t record, Step *witness, Map *tried)
{
    name_nothing(f, record, witness, witness, forge_cell(f, record, COLUMN_RULE), tried);
}

Test(every_record_gate, refuses_a_value_block_or_function_that_does_not_exist)
{
    try_each_record(name_nothing_in_turn);
}
