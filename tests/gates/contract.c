/* Step 6: holds what users rely on to the contract, and the pass's page to its table. */
#include "cli/explanations.h"
#include "cli/options.h"
#include "rules/preconditions.h"
#include "tests/gates/gates.h"

#include <string.h>

#define CONTRACT_STEM "compat/native-analysis-contract"
#define CODE_PREFIX "NATIVE_ANALYSIS_"
#define SMALL_WORD "abcdefghijklmnopqrstuvwxyz0123456789-"

static void print_help(void *unused)
{
    (void)unused;
    options_print_help();
}

static void explain(void *code)
{
    explanation_print(arena_create(), code);
}

static void add_term(Gate *gate, Lines *terms, const char *what, const char *name)
{
    const char *term = arena_printf(gate->arena, "%s %s", what, name);
    if (!lines_have(terms, term))
        LIST_PUSH(gate->arena, terms, term);
}

static void add_words(Gate *gate, Lines *terms, const char *what, const char *text, const char *prefix)
{
    const Lines words = split_at(gate->arena, text ? text : "", " \n\":[");
    LIST_EACH (word, &words)
        if (strncmp(*word, prefix, strlen(prefix)) == 0 && (*word)[strlen(prefix)])
            add_term(gate, terms, what, *word);
}

/* All that the contract must list. It may list more flags and codes, if they exist. */
static Lines required_terms(Gate *gate, const char *help)
{
    Lines terms = {0};
    for (Pass pass = 0; pass < PASS_COUNT; pass++)
        add_term(gate, &terms, "flag", arena_printf(gate->arena, "--%s", pass_infos[pass].option));
    add_words(gate, &terms, "flag", help, "--explain-");

    const Text checker = read_file(gate, "evidence/check/checker.h");
    add_words(gate, &terms, "code", text_string(&checker), CODE_PREFIX);
    for (GuardKind guard = 0; guard < GUARD_COUNT; guard++)
        add_term(gate, &terms, "code", gate->rules->guards[guard].code);
    for (Column column = 0; column < COLUMN_COUNT; column++)
        add_term(gate, &terms, "column",
                 arena_printf(gate->arena, "%u %s", column + 1, column_names[column]));

    LIST_EACH (file, &gate->rules->files) {
        const Rows rows = strcmp(file->name, "kinds") == 0 ? table_split(gate->arena, file) : (Rows){0};
        for (uint32_t i = 1; i < rows.count; i++) {
            const char *const *cells = rows.items[i].cells.items;
            add_term(gate, &terms, "decision",
                     arena_printf(gate->arena, "%s %s %s", cells[0], cells[1], cells[2]));
        }
    }
    return terms;
}

void check_contract(Gate *gate)
{
    const char *help = capture(gate->arena, print_help, NULL);
    const Lines required = required_terms(gate, help);
    Lines flags = {0};
    add_words(gate, &flags, "flag", help, "--");

    Lines promised = {0};
    const Rows rows = read_table(gate, CONTRACT_STEM);
    LIST_EACH (row, &rows) {
        const char *what = row->cells.items[0];
        const char *name = row->cells.items[1];
        const char *term = arena_printf(gate->arena, "%s %s", what, name);
        LIST_PUSH(gate->arena, &promised, term);
        if (strcmp(what, "code") == 0) {
            const char *explanation = capture(gate->arena, explain, (void *)name);
            if (!explanation || !strstr(explanation, name))
                gate_fail(gate, row_place(gate, row), "'nova explain' does not know %s", name);
        } else if (!lines_have(strcmp(what, "flag") == 0 ? &flags : &required, term)) {
            gate_fail(gate, row_place(gate, row), "the compiler no longer has the %s", term);
        }
    }
    LIST_EACH (term, &required)
        if (!lines_have(&promised, *term))
            gate_fail(gate, CONTRACT_STEM ".tsv", "the compiler has the %s, which the contract lacks", *term);
}

/* The names other than rules' that a page may put in backticks. */
static Lines vocabulary(Gate *gate)
{
    Text words = {.arena = gate->arena};
    for (Decision decision = 0; decision < DECISION_COUNT; decision++)
        text_printf(&words, "%s ", decision_texts[decision]);
    for (PreconditionKind kind = 0; kind < PRECONDITION_COUNT; kind++)
        text_printf(&words, "%s ", precondition_infos[kind].text);
    for (GuardKind guard = 0; guard < GUARD_COUNT; guard++)
        text_printf(&words, "%s ", guard_ids[guard]);
    for (StepKind kind = 0; kind < STEP_KIND_COUNT; kind++)
        text_printf(&words, "%s ", step_text(kind));
    for (Op op = 0; op < op_count; op++) {
        text_printf(&words, "%s ", op_infos[op].text);
        LIST_EACH (fact, &gate->rules->by_op[op])
            text_printf(&words, "%s ", (*fact)->id);
    }
    const char *help = capture(gate->arena, print_help, NULL);
    text_add(&words, help ? help : "");
    return split_at(gate->arena, text_string(&words), " |\n");
}

/* A hyphenated word in backticks that names nothing else is taken for a rule. */
static void check_page_of(Gate *gate, Pass pass, const Lines *known, Lines *named)
{
    const char *path = arena_printf(gate->arena, "docs/passes/%s.md", pass_infos[pass].text);
    const Text page = read_file(gate, path);
    const Lines spans = split_at(gate->arena, text_string(&page), "`");
    for (uint32_t i = 1; i < spans.count; i += 2) {
        const char *word = spans.items[i];
        const Rule *rule = rules_find(gate->rules, word);
        if (rule && site_kind_infos[rule->kind].pass == pass)
            LIST_PUSH(gate->arena, named, word);
        else if (*word >= 'a' && !word[strspn(word, SMALL_WORD)] && (rule || strchr(word, '-')) &&
                 !lines_have(known, word))
            gate_fail(gate, path, "`%s` is no rule of this pass's table", word);
    }
}

void check_page(Gate *gate)
{
    const Lines known = vocabulary(gate);
    Lines named = {0};
    for (Pass pass = 0; pass < PASS_COUNT; pass++) {
        bool has_rules = false;
        for (SiteKind kind = 0; kind < SITE_KIND_COUNT; kind++)
            has_rules |= site_kind_infos[kind].pass == pass && gate->rules->by_kind[kind].count;
        if (gate->updates ? has_rules : pass == gate->pass)
            check_page_of(gate, pass, &known, &named);
    }
    require_every_rule(gate, "docs/passes", &named, "place on its pass's page");
}
