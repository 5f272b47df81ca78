/* The commands, each a stretch of the one road: source, MIR, evidence, gate, plan, C. */
#include "cli/commands.h"

#include "backend-c/apply/apply.h"
#include "cli/checkfree.h"
#include "cli/explanations.h"
#include "cli/files.h"
#include "cli/input.h"
#include "cli/json_diagnostics.h"
#include "cli/native.h"
#include "cli/output.h"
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
#include "mir/print.h"
#include "passes/passes.h"

#include <string.h>

enum { EVIDENCE_MAX_BYTES = 1 << 30 };

typedef struct {
    Arena *arena;
    const Options *options;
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
    if (!c->checked)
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
    c->program = c->options->backend.debug == DEBUG_FULL
                     ? lower_program_for_debugging(c->arena, &c->sources, checked)
                     : lower_program(c->arena, &c->sources, checked);
    return STATUS_DONE;
}

/* The only way to a plan. `origin` names the evidence in a refusal. */
static const Plan *pass_gate(Compilation *c, const char *origin)
{
    Refusal refusal = {0};
    const Plan *plan =
        gate_check(c->arena, c->program, c->rules, text_string(&c->evidence), c->evidence.size, &refusal);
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
    passes_run(&c->evidence, c->program, c->rules, c->options->passes_off);
    const Plan *plan = pass_gate(c, "evidence");
    if (!plan)
        complain(STATUS_REFUSED,
                 "the gate refused what a pass proposed. This is a bug in nova; --no-opt may avoid it");
    return plan && meets_demands(c, plan) ? plan : NULL;
}

static const char *output_path(const Compilation *c)
{
    const char *given = c->options->output;
    if (given) {
        size_t size = strlen(given);
        while (c->options->emit == EMIT_C && size > 1 && given[size - 1] == '/')
            size--;
        return arena_string(c->arena, given, size);
    }
    const char *name = path_file_name(c->options->nova_files.items[0]);
    const char *dot = strrchr(name, '.');
    int stem = (int)(dot && dot > name ? (size_t)(dot - name) : strlen(name));
    static const char *const suffixes[] = {[EMIT_EXE] = "", [EMIT_C] = "-c", [EMIT_OBJECT] = ".o"};
    return arena_printf(c->arena, "%.*s%s", stem, name, suffixes[c->options->emit]);
}

/* `beside` is the output whose name gives the evidence its default one, or null for no default. */
static void add_evidence(Compilation *c, Outputs *outputs, const char *beside)
{
    const char *path = c->options->evidence;
    if (!path && beside && !output_is_stream(beside))
        path = arena_printf(c->arena, "%s.evidence.tsv", beside);
    if (path)
        LIST_PUSH(c->arena, &outputs->files,
                  (OutputFile){path, text_string(&c->evidence), c->evidence.size, false});
}

static Status check_and_write(Compilation *c, const Outputs *outputs)
{
    Status status = outputs_check(c->arena, outputs, c->options);
    return status ? status : outputs_write(c->arena, outputs);
}

static Status emit_mir(Compilation *c)
{
    if ((c->options->evidence || c->options->reports) && !optimise(c))
        return STATUS_REFUSED;
    Text mir = {.arena = c->arena};
    mir_print(&mir, c->program);
    Outputs outputs = {0};
    if (c->options->output)
        LIST_PUSH(c->arena, &outputs.files,
                  (OutputFile){c->options->output, text_string(&mir), mir.size, false});
    else
        fwrite(text_string(&mir), 1, mir.size, stdout);
    add_evidence(c, &outputs, NULL);
    return check_and_write(c, &outputs);
}

static Status emit_c(Compilation *c, const CProgram *program)
{
    Outputs outputs = {.folder = output_path(c)};
    LIST_EACH (file, &program->files) {
        const char *path = arena_printf(c->arena, "%s/%s", outputs.folder, file->name);
        LIST_PUSH(c->arena, &outputs.files, (OutputFile){path, file->text, file->size, false});
    }
    add_evidence(c, &outputs, outputs.folder);
    return check_and_write(c, &outputs);
}

/* Whoever links an object needs its headers. */
static void add_public_headers(Compilation *c, Outputs *outputs, const CProgram *program, const char *object)
{
    LIST_EACH (file, &program->files)
        if (is_public_header(file) && !output_is_stream(object)) {
            const char *path = arena_printf(c->arena, "%s/%s", path_folder(c->arena, object), file->name);
            LIST_PUSH(c->arena, &outputs->files, (OutputFile){path, file->text, file->size, false});
        }
}

static Status emit_binary(Compilation *c, const CProgram *program)
{
    const char *path = output_path(c);
    Outputs outputs = {0};
    LIST_PUSH(c->arena, &outputs.files,
              (OutputFile){.path = path, .is_executable = c->options->emit == EMIT_EXE});
    add_evidence(c, &outputs, path);
    if (c->options->emit == EMIT_OBJECT)
        add_public_headers(c, &outputs, program, path);

    Text binary = {.arena = c->arena};
    Status status = outputs_check(c->arena, &outputs, c->options);
    if (status || (status = native_compile(c->arena, program, c->options, &binary)))
        return status;
    outputs.files.items[0].bytes = binary.bytes;
    outputs.files.items[0].size = binary.size;
    return outputs_write(c->arena, &outputs);
}

static int run(Compilation *c, const Plan *plan)
{
    Outputs outputs = {0};
    add_evidence(c, &outputs, NULL);
    Status status = check_and_write(c, &outputs);
    if (status)
        return (int)status;
    const Words *arguments = &c->options->program_arguments;
    if (c->options->engine == ENGINE_FROZEN_MIR)
        interp_run(c->program, plan, arguments->items, arguments->count);
    if (c->options->engine == ENGINE_APPLIED_MIR)
        interp_run(plan_apply(c->arena, plan).program, NULL, arguments->items, arguments->count);
    const CProgram program = backend_generate(c->arena, plan, c->options->backend);
    return native_run(c->arena, &program, c->options);
}

static int build_or_run(Compilation *c)
{
    if (lower(c))
        return STATUS_REFUSED;
    if (c->options->emit == EMIT_MIR)
        return (int)emit_mir(c);
    const Plan *plan = optimise(c);
    if (!plan)
        return STATUS_REFUSED;
    if (c->options->command == COMMAND_RUN)
        return run(c, plan);
    CProgram program = backend_generate(c->arena, plan, c->options->backend);
    return (int)(c->options->emit == EMIT_C ? emit_c(c, &program) : emit_binary(c, &program));
}

/* The gate has shown that the stored decisions are sound. This shows that they are the passes' own. */
static Status reproduce(Compilation *c, const Plan *plan)
{
    Text fresh = {.arena = c->arena};
    passes_run(&fresh, c->program, c->rules, plan_passes_off(plan));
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
    c->program = lower_program(c->arena, &c->sources, c->checked);
    return optimise(c) ? STATUS_DONE : STATUS_REFUSED;
}

static int parse(Compilation *c)
{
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
    if (input_read_sources(arena, options, &c.sources))
        return STATUS_USAGE;
    int status = (int)rules_choose(arena, options->rules, &c.rules);
    if (status)
        return status;
    status = stretch(&c);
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
