#include "cli/verify_smt.h"

#include "cli/files.h"
#include "cli/output.h"
#include "evidence/audit/evidence.h"
#include "evidence/audit/smt.h"

#include <dirent.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define TITLE "nova proof of "
#define SUFFIX ".smt2"

typedef struct {
    Arena *arena;
    const Evidence *evidence;
    uint32_t *proof_counts; /* beside the records */
    Outputs outputs;
} Export;

static void add_script(void *context, Arena *scratch, const SeenProof *proof)
{
    Export *export = context;
    const uint32_t index = proof->line - export->evidence->records.items[0].evidence_line;
    const StoredRecord *record = &export->evidence->records.items[index];
    const char *const *cells = record->cells;
    Text script = {.arena = scratch};
    smt_write(&script, scratch, proof,
              arena_printf(scratch, TITLE "%s:%u:%u: %s %s: %s", cells[COLUMN_FILE], record->line,
                           record->column, cells[COLUMN_KIND], cells[COLUMN_DECISION], cells[COLUMN_REASON]));
    const char *path = arena_printf(export->arena, "%s/%s-%u" SUFFIX, export->outputs.folder,
                                    cells[COLUMN_SITE], export->proof_counts[index]++);
    LIST_PUSH(export->arena, &export->outputs.files,
              (OutputFile){path, arena_string(export->arena, script.bytes, script.size), script.size, false});
}

static bool is_exported_script(const char *path)
{
    static const char start[] = "; " TITLE;
    char bytes[sizeof start - 1];
    FILE *file = path_ends_with(path, SUFFIX) && !output_is_stream(path) ? fopen(path, "rb") : NULL;
    if (!file)
        return false;
    const bool is_ours = fread(bytes, sizeof bytes, 1, file) && memcmp(bytes, start, sizeof bytes) == 0;
    fclose(file);
    return is_ours;
}

/* They would pass for proofs of this build. */
static void remove_earlier_scripts(Arena *arena, const char *folder)
{
    DIR *entries = opendir(folder);
    if (!entries)
        return;
    for (const struct dirent *entry; (entry = readdir(entries));) {
        const char *path = arena_printf(arena, "%s/%s", folder, entry->d_name);
        if (is_exported_script(path))
            unlink(path);
    }
    closedir(entries);
}

Status verify_export_smt(Arena *arena, const Options *options, const Plan *plan, const Text *evidence)
{
    Export export = {.arena = arena, .outputs = {.folder = options->smt_folder}};
    const Status status = outputs_check(arena, &export.outputs, options);
    if (status)
        return status;
    const char *error = NULL;
    export.evidence =
        evidence_parse(arena, options->evidence, arena_string(arena, evidence->bytes, evidence->size),
                       evidence->size, &error);
    if (!export.evidence)
        return complain(STATUS_REFUSED, "%s", error);
    export.proof_counts = ARENA_ARRAY(arena, uint32_t, export.evidence->records.count);

    Arena *scratch = arena_create();
    gate_check_observed(arena, plan_program(plan), plan_subject(plan)->rules, text_string(evidence),
                        evidence->size, proofs_observer(arena, scratch, add_script, &export), &(Refusal){0});
    arena_destroy(scratch);

    remove_earlier_scripts(arena, options->smt_folder);
    if (outputs_write(arena, &export.outputs))
        return STATUS_USAGE;
    fprintf(stderr, "%s: %u proofs as SMT-LIB; a solver must answer 'unsat' to each\n", options->smt_folder,
            export.outputs.files.count);
    return STATUS_DONE;
}
