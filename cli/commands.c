/* The commands, each a stretch of the one road: source, MIR, evidence, gate, plan, C. */
#include "cli/commands.h"

#include "backend-c/apply/apply.h"
#include "cli/checkfree.h"
#include "cli/emit.h"
#include "cli/explanations.h"
#include "cli/files.h"
#include "cli/input.h"
#include "cli/json_diagnostics.h"
#include "cli/native.h"
#include "cli/rules.h"
#include "cli/verify_c.h"
#include "cli/verify_smt.h"
#include "evidence/audit/allocations.h"
#include "evidence/audit/explain.h"
#include "evidence/check/gate.h"
#include "evidence/record/header.h"
#include "frontend/codes.h"
#include "frontend/frontend.h"
#include "frontend/lower/lower.h"
#include "frontend/syntax/parse.h"
#include "interp/interp.h"
#include "passes/passes.h"

typedef struct {
    Arena *arena;
    const Options *options;
    Progress *progress;
    Sources sources;
    Diagnostics diagnostics;
    const CheckedProgram *checked;
    const MirProgram *program;
    const Rules *rules;
    Text evidence;
} Compilation;

static const CheckedProgram *check(Compilation *c)
{
    CheckOptions options = {.is_freestanding = c->options->profile == PROFILE_FREESTANDING,
                            .forbids_floats = c->options->forbids_floats};
    progress_enter(c->progress, PHASE_CHECK);
    c->checked = frontend_check_with(c->arena, &c->sources, options, &c->diagnostics);
    return c->checked;
}

/* A C file may supply the `main` of an executable. */
static bool needs_main(const Options *options)
{
    return options->command != COMMAND_VERIFY && options->emit == EMIT_EXE && options->c_files.count == 0;
}

static Status lower(Compilation *c)
{
    const CheckedProgram *checked = check(c);
    if (!checked)
        return STATUS_REFUSED;
    if (!checked->program->main && needs_main(c->options)) {
        diagnose(&c->diagnostics, ERROR_MISSING_MAIN, (Span){0}, "%s",
                 c->options->profile == PROFILE_FREESTANDING
                     ? "a freestanding program has no 'main': build it with '--emit obj', or add a C file "
                       "that has one"
                     : "an executable needs a function 'main'");
        return STATUS_REFUSED;
    }
    progress_enter(c->progress, PHASE_LOWER);
    c->program = c->options->backend.debug == DEBUG_FULL
                     ? lower_program_for_debugging(c->arena, &c->sources, checked)
                     : lower_program(c->arena, &c->sources, checked);
    frontend_free_bodies(checked);
    return STATUS_DONE;
}

/* The only way to a plan. `origin` names the evidence in a refusal. */
static const Plan *pass_gate(Compilation *c, const char *origin)
{
    progress_enter(c->progress, PHASE_GATE);
    Refusal refusal = {0};
    const Plan *plan =
        gate_check(c->arena, c->program, c->rules, text_string(&c->evidence), c->evidence.size, &refusal);
    progress_hide(c->progress);
    if (!plan) {
        fprintf(stderr, "%s:%u: refused[%s]: %s\n", origin, refusal.line, refusal.code, refusal.cause);
        return NULL;
    }
    for (Report report = 0; c->options->reports >> report; report++)
        if (c->options->reports >> report & 1)
            explain_print(plan, report, stdout, stderr);
    fflush(stdout);
    return plan;
}

/* Whether the plan achieves what `--profile no-heap` and `@checkfree` ask of it. */
static bool meets_demands(Compilation *c, const Plan *plan)
{
    if (c->options->profile == PROFILE_NO_HEAP)
        allocations_refuse_heap(plan, &c->diagnostics, ERROR_HEAP_LEFT);
    return checkfree_judge(c->checked->program, plan, &c->diagnostics) && c->diagnostics.errors.count == 0;
}

static const Plan *optimise(Compilation *c)
{
    progress_enter(c->progress, PHASE_PASSES);
    passes_run(&c->evidence, c->program, c->rules, c->options->passes_off);
    const Plan *plan = pass_gate(c, "evidence");
    if (!plan)
        complain(STATUS_REFUSED,
                 "the gate refused what a pass proposed. This is a bug in nova; --no-opt may avoid it");
    return plan && meets_demands(c, plan) ? plan : NULL;
}

static Emission emission(const Compilation *c)
{
    return (Emission){c->arena, c->options, c->progress, &c->evidence,
                      rules_inputs(c->arena, c->options->rules)};
}

static CProgram generate(const Compilation *c, const Plan *plan)
{
    progress_enter(c->progress, PHASE_BACKEND);
    return backend_generate(c->arena, plan, c->options->backend);
}

static int run(Compilation *c, const Plan *plan)
{
    const Status status = write_evidence(emission(c));
    if (status)
        return (int)status;
    if (c->options->engine != ENGINE_NATIVE)
        progress_finish(c->progress);
    const Words *arguments = &c->options->program_arguments;
    if (c->options->engine == ENGINE_FROZEN_MIR)
        interp_run(c->program, plan, arguments->items, arguments->count);
    if (c->options->engine == ENGINE_APPLIED_MIR)
        interp_run(plan_apply(c->arena, plan).program, NULL, arguments->items, arguments->count);
    const CProgram program = generate(c, plan);
    return native_run(c->arena, &program, c->options, c->progress);
}

static int build_or_run(Compilation *c)
{
    if (lower(c))
        return STATUS_REFUSED;
    if (c->options->emit == EMIT_MIR) {
        const bool needs_plan = c->options->evidence || c->options->reports;
        return (int)(needs_plan && !optimise(c) ? STATUS_REFUSED : write_mir(emission(c), c->program));
    }
    const Plan *plan = optimise(c);
    if (!plan)
        return STATUS_REFUSED;
    if (c->options->command == COMMAND_RUN)
        return run(c, plan);
    const CProgram program = generate(c, plan);
    return (int)(c->options->emit == EMIT_C ? write_c : write_binary)(emission(c), &program);
}

/* The gate has shown that the stored decisions are sound. This shows that they are the passes' own. */
static Status reproduce(Compilation *c, const Plan *plan)
{
    Text fresh = {.arena = c->arena};
    progress_enter(c->progress, PHASE_PASSES);
    passes_run(&fresh, c->program, c->rules, plan_passes_off(plan));
    progress_hide(c->progress);
    const uint32_t line = first_differing_line(fresh.bytes, fresh.size, c->evidence.bytes, c->evidence.size);
    if (!line)
        return STATUS_DONE;
    fprintf(stderr,
            "%s:%u: refused[NATIVE_ANALYSIS_REPRODUCE]: the record is sound, but the passes write another\n",
            c->options->evidence, line);
    return STATUS_REFUSED;
}

static int verify(Compilation *c)
{
    const char *path = c->options->evidence;
    Status status = input_read(path, EVIDENCE_MAX_BYTES, &c->evidence);
    if (status)
        return (int)status;
    header_adopt_names(c->arena, &c->sources, text_string(&c->evidence));
    if (lower(c))
        return STATUS_REFUSED;
    const Plan *plan = pass_gate(c, path);
    if (!plan || !meets_demands(c, plan) || (c->options->reproduce && reproduce(c, plan)))
        return STATUS_REFUSED;
    if (c->options->c_folder && (status = verify_shipped_c(c->arena, c->options, plan)))
        return (int)status;
    if (c->options->smt_folder && (status = verify_export_smt(c->arena, c->options, plan, &c->evidence)))
        return (int)status;
    /* Scripts read the reports and the JSON, so then nothing else goes to standard output. */
    fprintf(c->options->reports || c->options->format == FORMAT_JSON ? stderr : stdout, "%s: verified%s%s\n",
            path, c->options->reproduce ? " and reproduced" : "",
            c->options->c_folder ? ", and it yields that C" : "");
    return STATUS_DONE;
}

static int check_only(Compilation *c)
{
    if (!check(c))
        return STATUS_REFUSED;
    /* Without a `main` or an export, a function has no instance to judge. */
    if (!checkfree_is_used(c->checked->program) && c->options->profile != PROFILE_NO_HEAP)
        return STATUS_DONE;
    progress_enter(c->progress, PHASE_LOWER);
    c->program = lower_program(c->arena, &c->sources, c->checked);
    return optimise(c) ? STATUS_DONE : STATUS_REFUSED;
}

static int parse(Compilation *c)
{
    progress_enter(c->progress, PHASE_CHECK);
    Map names = {.arena = c->arena};
    LIST_EACH (source, &c->sources)
        parse_file(c->arena, &names, *source, &c->diagnostics);
    return c->diagnostics.errors.count ? STATUS_REFUSED : STATUS_DONE;
}

/* Reads the sources, takes them through `stretch`, and reports their errors. */
static int compile(Arena *arena, const Options *options, int (*stretch)(Compilation *))
{
    Compilation c = {
        .arena = arena, .options = options, .diagnostics = {.arena = arena}, .evidence = {.arena = arena}};
    c.progress = progress_start(arena, options->prints_timings);
    int status = (int)input_read_sources(arena, options, &c.sources);
    if (!status)
        status = (int)rules_choose(arena, options->rules, &c.rules);
    const bool was_read = !status;
    if (was_read)
        status = stretch(&c);
    progress_finish(c.progress);
    if (!was_read)
        return status;
    if (options->format == FORMAT_TEXT)
        diagnostics_print(&c.diagnostics, stderr);
    else if (c.diagnostics.errors.count ||
             options->command != COMMAND_RUN) /* else the output is the program's */
        diagnostics_print_json(&c.diagnostics, stdout);
    return status;
}

int command_execute(Arena *arena, const Options *options)
{
    switch (options->command) {
    case COMMAND_BUILD:
    case COMMAND_RUN: return compile(arena, options, build_or_run);
    case COMMAND_CHECK: return compile(arena, options, check_only);
    case COMMAND_PARSE: return compile(arena, options, parse);
    case COMMAND_VERIFY: return compile(arena, options, verify);
    case COMMAND_EXPLAIN: return (int)explanation_print(arena, options->code);
    case COMMAND_RULES: return (int)rules_show(arena, options->rules, options->export_folder);
    case COMMAND_HELP: options_print_help(); break;
    case COMMAND_VERSION: puts("nova " NOVA_VERSION); break;
    }
    return STATUS_DONE;
}
