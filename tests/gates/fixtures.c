/* Compiles the fixture's programs, and finds rules and sites by the names that the gates' files give them. */
#include "evidence/record/site_ids.h"
#include "frontend/frontend.h"
#include "frontend/lower/lower.h"
#include "passes/passes.h"
#include "tests/gates/gates.h"

#include <string.h>

#define EXPRESSION_MARK " @ "

bool gate_covers(const Gate *gate, const Rule *rule)
{
    const bool is_region = rule->decision == DECISION_REGION_PLACE || rule->decision == DECISION_ARENA_PLACE;
    return gate->updates ||
           (site_kind_infos[rule->kind].pass == gate->pass && is_region == gate->is_for_regions);
}

const Rule *find_rule(Gate *gate, const char *place, const char *id)
{
    const Rule *rule = rules_find(gate->rules, id);
    if (!rule)
        gate_fail(gate, place, "the tables have no rule '%s'", id);
    return rule;
}

const Fixture *find_fixture(Gate *gate, const char *place, const char *name)
{
    LIST_EACH (fixture, &gate->fixtures)
        if (strcmp(fixture->name, name) == 0)
            return fixture;
    gate_fail(gate, place, "the fixture has no program '%s'", name);
    return NULL;
}

SiteRecords find_sites(Gate *gate, const char *place, const Fixture *fixture, SiteKind kind, const char *text)
{
    SiteRecords found = {0};
    const SourceFile *source = fixture->source;
    const char *mark = strstr(text, EXPRESSION_MARK);
    const char *expression = mark ? mark + strlen(EXPRESSION_MARK) : NULL;
    text = mark ? arena_string(gate->arena, text, (size_t)(mark - text)) : text;
    const char *at = *text ? strstr(source->text, text) : NULL;
    if (!at || strstr(at + 1, text)) {
        gate_fail(gate, place, "%s must hold `%s` exactly once", source->path, text);
        return found;
    }
    const size_t start = (size_t)(at - source->text);
    LIST_EACH (site, &fixture->sites) {
        const Span span = site->inst->span;
        if (site->inst->site->kind == kind && span.file == source && span.start >= start &&
            span.start < start + strlen(text) &&
            (!expression || strcmp(expression, site->inst->site->expression) == 0))
            LIST_PUSH(gate->arena, &found, *site);
    }
    if (!found.count)
        gate_fail(gate, place, "%s has no %s site in `%s`", source->path, site_kind_infos[kind].text, text);
    return found;
}

const Plan *make_plan(Gate *gate, const Fixture *fixture, const Rules *rules, PassSet off, Lines *evidence)
{
    Text text = {.arena = gate->arena};
    passes_run(&text, fixture->program, rules, off);
    Refusal refusal = {0};
    const Plan *plan =
        gate_check(gate->arena, fixture->program, rules, text_string(&text), text.size, &refusal);
    if (!plan)
        gate_fail(gate, fixture->source->path, "the passes' own evidence is refused[%s]: %s", refusal.code,
                  refusal.cause);
    if (evidence)
        *evidence = split_at(gate->arena, text_string(&text), "\n");
    return plan;
}

void require_every_rule(Gate *gate, const char *place, const Lines *ids, const char *what)
{
    for (SiteKind kind = 0; kind < SITE_KIND_COUNT; kind++)
        LIST_EACH (rule, &gate->rules->by_kind[kind])
            if (gate_covers(gate, *rule) && !lines_have(ids, (*rule)->id))
                gate_fail(gate, place, "rule %s has no %s", (*rule)->id, what);
}

GuardSet guards_named(const Gate *gate, const char *code)
{
    GuardSet guards = 0;
    for (GuardKind guard = 0; guard < GUARD_COUNT; guard++)
        if (strcmp(code, gate->rules->guards[guard].code) == 0)
            guards |= GUARD_BIT(guard);
    return guards;
}

void require_every_guard(Gate *gate, const char *place, GuardSet shown, const char *what)
{
    GuardSet listed = 0;
    for (SiteKind kind = 0; kind < SITE_KIND_COUNT; kind++)
        LIST_EACH (rule, &gate->rules->by_kind[kind])
            listed |= gate_covers(gate, *rule) && !gate->is_for_regions ? (*rule)->guards : 0;
    for (GuardKind guard = 0; guard < GUARD_COUNT; guard++)
        if (listed & ~shown & GUARD_BIT(guard))
            gate_fail(gate, place, "no %s of this gate has the code %s", what,
                      gate->rules->guards[guard].code);
}

/* The checker has accepted the evidence, so its records are in the order of the program. */
static void list_sites(Arena *arena, Fixture *fixture)
{
    const Lines *lines = &fixture->evidence;
    SiteIds *ids = site_ids_create(arena, fixture->program);
    uint32_t line = 1;
    while (lines->items[line - 1][0] == '#')
        line++;
    fixture->first_record = line;
    EACH_FUNCTION (id, fixture->program) {
        line += plan_subject(fixture->plan)->lemmas[id.n].count;
        EACH_VALUE (value, mir_function(fixture->program, id)) {
            SiteRecord site = {.inst = mir_inst(mir_function(fixture->program, id), value), .line = line};
            if (!site.inst->site)
                continue;
            site.record = plan_record(arena, fixture->plan, id, value);
            const char *name = site.record.site = arena_printf(arena, "%s", site_ids_next(ids, &site.record));
            site.is_written = line < lines->count && strncmp(lines->items[line], name, strlen(name)) == 0;
            line += site.is_written;
            LIST_PUSH(arena, &fixture->sites, site);
        }
    }
}

static bool compile(Gate *gate, Fixture *fixture)
{
    Arena *arena = gate->arena;
    const char *path = arena_printf(arena, "evidence/fixtures/%s.nova", fixture->name);
    const Text text = read_file(gate, path);
    SourceFile *source = source_create(arena, path, text_string(&text), text.size);
    source->name = strrchr(path, '/') + 1;
    fixture->source = source;

    Sources *sources = ARENA_NEW(arena, Sources);
    LIST_PUSH(arena, sources, source);
    Diagnostics diagnostics = {.arena = arena};
    const CheckedProgram *checked = frontend_check(arena, sources, &diagnostics);
    diagnostics_print(&diagnostics, stderr);
    if (!checked || !checked->program->main)
        return gate_fail(gate, path, "it is not a program");
    fixture->program = lower_program(arena, sources, checked);
    fixture->plan = make_plan(gate, fixture, gate->rules, 0, &fixture->evidence);
    if (fixture->plan)
        list_sites(arena, fixture);
    return fixture->plan != NULL;
}

bool compile_fixtures(Gate *gate, json_t *root)
{
    const json_t *programs = json_object_get(root, "programs");
    for (size_t i = 0; i < json_array_size(programs); i++) {
        Fixture fixture = {.entry = json_array_get(programs, i)};
        const char *pass = NULL;
        json_t *lists[2];
        json_error_t error;
        if (json_unpack_ex(fixture.entry, &error, JSON_STRICT, "{s:s, s:s, s:o, s:o}", "name", &fixture.name,
                           "pass", &pass, "accepted", &lists[0], "blocked", &lists[1]) != 0)
            return gate_fail(gate, FIXTURE_PATH, "program %zu: %s", i + 1, error.text);
        while (fixture.pass < PASS_COUNT && strcmp(pass_infos[fixture.pass].text, pass) != 0)
            fixture.pass++;
        if (fixture.pass == PASS_COUNT)
            return gate_fail(gate, FIXTURE_PATH, "'%s' is no pass", pass);
        if (!compile(gate, &fixture))
            return false;
        LIST_PUSH(gate->arena, &gate->fixtures, fixture);
    }
    return gate->fixtures.count || gate_fail(gate, FIXTURE_PATH, "it names no programs");
}
