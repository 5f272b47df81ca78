/* A source is known by its digest alone. Its name only says where to look. */
#include "cli/replay.h"

#include "cli/files.h"
#include "cli/input.h"
#include "evidence/record/header.h"
#include "frontend/lower/lower.h"

#include <sha2.h>
#include <string.h>
#include <sys/stat.h>

/* The format, the compiler, the options and the rules come before it. */
enum { MIR_LINE_WITHOUT_SOURCES = 5 };

typedef struct {
    Arena *arena;
    Map texts;     /* by digest */
    Map names;     /* the file names of what the user gave */
    Words folders; /* in which to look */
    Words *read;
} Search;

static void remember(Search *s, const char *path, const Text *text)
{
    char digest[SHA256_DIGEST_STRING_LENGTH];
    SHA256Data((const uint8_t *)text_string(text), text->size, digest);
    map_put(&s->texts, digest, strlen(digest), ARENA_COPY(s->arena, Text, text, 1));
    LIST_PUSH(s->arena, s->read, path);
}

static Status add_place(Search *s, const char *path)
{
    struct stat status;
    if (stat(path, &status) == 0 && S_ISDIR(status.st_mode)) {
        LIST_PUSH(s->arena, &s->folders, path);
        return STATUS_DONE;
    }
    Text text = {.arena = s->arena};
    if (input_read(path, SOURCE_MAX_BYTES, &text))
        return STATUS_USAGE;
    remember(s, path, &text);
    map_put(&s->names, path_file_name(path), strlen(path_file_name(path)), path);
    return STATUS_DONE;
}

/* The name comes from the evidence, so it may be that of a pipe or a device, which must not be opened. */
static bool look_at(Search *s, const char *folder, const char *name)
{
    const char *path = arena_printf(s->arena, "%s/%s", folder, name);
    struct stat status;
    Text text = {.arena = s->arena};
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || !file_read(path, SOURCE_MAX_BYTES, &text))
        return false;
    remember(s, path, &text);
    return true;
}

static FoundSource find_source(Search *s, const StoredSource *stored)
{
    const char *file_name = path_file_name(stored->name);
    bool has_namesake = map_get(&s->names, file_name, strlen(file_name));
    const Text *text = map_get(&s->texts, stored->digest, strlen(stored->digest));
    for (uint32_t i = 0; !text && i < s->folders.count; i++) {
        has_namesake |=
            look_at(s, s->folders.items[i], stored->name) || look_at(s, s->folders.items[i], file_name);
        text = map_get(&s->texts, stored->digest, strlen(stored->digest));
    }
    if (!text)
        return (FoundSource){stored, has_namesake ? SOURCE_DIFFERS : SOURCE_MISSING, NULL};
    return (FoundSource){stored, SOURCE_MATCHES,
                         source_create(s->arena, stored->name, text_string(text), text->size)};
}

/* Null if every source matches. */
static const char *what_is_lacking(Arena *arena, const Replay *replay)
{
    const FoundSource *worst = NULL;
    uint32_t count = 0;
    LIST_EACH (source, &replay->sources) {
        count += !source->file;
        if (!source->file && (!worst || source->state > worst->state))
            worst = source;
    }
    if (!worst)
        return replay->sources.count ? NULL : "The evidence names no source.";
    return arena_printf(arena, "The source %s %s%s, so the gate was not replayed.", worst->stored->name,
                        worst->state == SOURCE_DIFFERS ? "does not match its digest" : "was not found",
                        count > 1 ? arena_printf(arena, " (%u of the %u sources are missing or differ)",
                                                 count, replay->sources.count)
                                  : "");
}

/* Null unless the gate would refuse the evidence as stale, which says nothing against it. */
static const char *what_else_made_it(Arena *arena, const ReplayRequest *request)
{
    if (strcmp(request->evidence->compiler, NOVA_VERSION) != 0)
        return arena_printf(arena,
                            "The evidence is from nova %s, and this is " NOVA_VERSION
                            ", so the gate was not replayed.",
                            request->evidence->compiler);
    if (strcmp(request->evidence->rules_digest, header_rules_digest(arena, request->rules)) != 0)
        return "The build had other rule tables than these (see --rules), so the gate was not replayed.";
    return NULL;
}

/* Evidence does not say whether its build was freestanding or for a debugger. Its digest of the MIR tells,
 * and the gate compares that before any record. */
static void pass_gate(Arena *arena, const ReplayRequest *request, const Sources *sources, Replay *replay)
{
    static const struct {
        bool is_freestanding, is_for_debugging;
    } builds[] = {{false, false}, {false, true}, {true, false}, {true, true}};

    const uint32_t mir_line = request->evidence->sources.count + MIR_LINE_WITHOUT_SOURCES;
    Refusal refusal = {0};
    for (size_t i = 0; i < COUNT_OF(builds) && (!refusal.line || refusal.line == mir_line); i++) {
        const CheckedProgram *checked =
            frontend_check_with(arena, sources, (CheckOptions){.is_freestanding = builds[i].is_freestanding},
                                &(Diagnostics){.arena = arena});
        if (!checked)
            continue;
        const MirProgram *program = builds[i].is_for_debugging
                                        ? lower_program_for_debugging(arena, sources, checked)
                                        : lower_program(arena, sources, checked);
        frontend_free_bodies(checked);
        replay->plan = gate_check_observed(arena, program, request->rules, text_string(request->bytes),
                                           request->bytes->size, request->observer, &refusal);
        if (replay->plan) {
            replay->verdict = "Every source matches its digest, and the gate has checked every record again.";
            return;
        }
    }
    replay->was_refused = true;
    replay->verdict =
        refusal.line ? arena_printf(arena, "The sources match, but the gate refused line %u with %s: %s.",
                                    refusal.line, refusal.code, refusal.cause)
                     : "The sources match, but this compiler refuses the program.";
}

Status replay_evidence(Arena *arena, const ReplayRequest *request, Replay *replay, Words *read)
{
    Search search = {.arena = arena, .texts = {.arena = arena}, .names = {.arena = arena}, .read = read};
    LIST_EACH (place, &request->places)
        if (add_place(&search, *place))
            return STATUS_USAGE;
    LIST_PUSH(arena, &search.folders, path_folder(arena, request->evidence->path));
    LIST_PUSH(arena, &search.folders, ".");

    *replay = (Replay){0};
    Sources *sources = ARENA_NEW(arena, Sources);
    LIST_EACH (stored, &request->evidence->sources) {
        LIST_PUSH(arena, &replay->sources, find_source(&search, stored));
        LIST_PUSH(arena, sources, LIST_LAST(&replay->sources).file);
    }
    replay->verdict = what_is_lacking(arena, replay);
    if (!replay->verdict)
        replay->verdict = what_else_made_it(arena, request);
    if (!replay->verdict && request->skips_gate)
        replay->verdict = "Every source matches its digest, but with --no-replay the gate was not replayed.";
    if (!replay->verdict)
        pass_gate(arena, request, sources, replay);
    return STATUS_DONE;
}
