/* Step 2: finds the accepted and blocked decisions that the fixture states, for every rule and every guard.
 */
#include "tests/gates/gates.h"

#include <string.h>

typedef struct {
    const char *rule, *at;
    const char *decision; /* what a blocked site gets instead */
    const char *reason;   /* a part of it */
} Expectation;

typedef struct {
    Lines accepted, blocked; /* rules' ids */
    GuardSet guards;         /* whose codes stood in a reason */
} Coverage;

static void check_site(Gate *gate, const Fixture *fixture, const SiteRecord *site, const Expectation *wanted)
{
    Text line = {.arena = gate->arena};
    record_write(&line, gate->arena, plan_subject(fixture->plan), &site->record);
    const Lines cells = split_at(gate->arena, text_string(&line), "\t");
    const char *const *cell = cells.items;
    const bool applies = strcmp(cell[COLUMN_RULE], wanted->rule) == 0;
    if (wanted->decision ? !applies && strcmp(cell[COLUMN_DECISION], wanted->decision) == 0 &&
                               strstr(cell[COLUMN_REASON], wanted->reason)
                         : applies)
        return;
    gate_fail(
        gate,
        arena_printf(gate->arena, "%s:%s:%s", fixture->source->path, cell[COLUMN_LINE], cell[COLUMN_COLUMN]),
        "wanted %s, but found %s by rule %s (%s)",
        wanted->decision ? arena_printf(gate->arena, "%s (%s) and not rule %s", wanted->decision,
                                        wanted->reason, wanted->rule)
                         : arena_printf(gate->arena, "rule %s", wanted->rule),
        cell[COLUMN_DECISION], cell[COLUMN_RULE], cell[COLUMN_REASON]);
}

static void check_list(Gate *gate, const Fixture *fixture, bool is_blocked, Coverage *coverage)
{
    const char *key = is_blocked ? "blocked" : "accepted";
    const json_t *list = json_object_get(fixture->entry, key);
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *place = arena_printf(gate->arena, FIXTURE_PATH ": %s, %s %zu", fixture->name, key, i + 1);
        Expectation wanted = {0};
        json_error_t error;
        if (json_unpack_ex(json_array_get(list, i), &error, JSON_STRICT,
                           is_blocked ? "{s:s, s:s, s:s, s:s}" : "{s:s, s:s}", "rule", &wanted.rule, "at",
                           &wanted.at, "decision", &wanted.decision, "reason", &wanted.reason) != 0) {
            gate_fail(gate, place, "%s", error.text);
            continue;
        }
        const Rule *rule = find_rule(gate, place, wanted.rule);
        if (!rule || !gate_covers(gate, rule))
            continue;
        const SiteRecords sites = find_sites(gate, place, fixture, rule->kind, wanted.at);
        LIST_EACH (site, &sites)
            check_site(gate, fixture, site, &wanted);
        LIST_PUSH(gate->arena, is_blocked ? &coverage->blocked : &coverage->accepted, rule->id);
        coverage->guards |= is_blocked ? guards_named(gate, wanted.reason) : 0;
        gate->expectations++;
    }
}

void check_expectations(Gate *gate)
{
    Coverage coverage = {0};
    LIST_EACH (fixture, &gate->fixtures) {
        check_list(gate, fixture, false, &coverage);
        check_list(gate, fixture, true, &coverage);
    }
    require_every_rule(gate, FIXTURE_PATH, &coverage.accepted, "accepted decision");
    require_every_rule(gate, FIXTURE_PATH, &coverage.blocked, "near miss");
    require_every_guard(gate, FIXTURE_PATH, coverage.guards, "blocked decision");
}
