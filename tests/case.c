/* Finds cases, reads their marks, and judges those that must be refused. Finding and reading happen before
 * any test too, so they report faults by ending the process. */
#include "tests/case.h"

#include "base/source.h"
#include "cli/files.h"

#include <err.h>
#include <glob.h>
#include <stdlib.h>

static void add_matches(Arena *arena, const char *pattern, Strings *paths)
{
    glob_t found = {0};
    glob(pattern, 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
        LIST_PUSH(arena, paths, arena_printf(arena, "%s", found.gl_pathv[i]));
    globfree(&found);
}

static void find_cases(Arena *arena, const char *folder, Strings *paths)
{
    Strings entries = {0};
    add_matches(arena, arena_printf(arena, "%s/*", folder), &entries);
    LIST_EACH (entry, &entries) {
        if (path_ends_with(*entry, ".nova") || path_ends_with(*entry, ".d"))
            LIST_PUSH(arena, paths, *entry);
        else
            find_cases(arena, *entry, paths);
    }
}

Strings case_paths(Arena *arena)
{
    Strings all = {0};
    add_matches(arena, "examples/*.nova", &all);
    add_matches(arena, "perf/workloads/*/main.nova", &all);
    find_cases(arena, "tests/cases", &all);

    const char *only = getenv("NOVA_ONLY");
    Strings chosen = {0};
    LIST_EACH (path, &all)
        if (!only || strstr(*path, only))
            LIST_PUSH(arena, &chosen, *path);
    return chosen;
}

/* Reads the words that follow a mark's colon, up to the next comment. */
static void read_words(Arena *arena, Case *test, Mark mark, const char *at)
{
    uint32_t before = test->marks.count;
    while (*(at += strspn(at, " ,")) && strncmp(at, "//", 2) != 0) {
        const char *quote = *at == '"' ? strchr(at + 1, '"') : NULL;
        size_t size = quote ? (size_t)(quote + 1 - at) : strcspn(at, " ,@");
        mark.word = arena_string(arena, at, size);
        at += size;
        char *end = NULL;
        mark.column = *at == '@' ? (uint32_t)strtoul(at + 1, &end, 10) : 0;
        at = end ? end : at;
        LIST_PUSH(arena, &test->marks, mark);
    }
    if (test->marks.count == before)
        errx(EXIT_FAILURE, "%s:%u: the mark is empty", mark.file, mark.line);
}

static Text read_or_exit(Arena *arena, const char *path)
{
    Text text = {.arena = arena};
    if (!file_read(path, SOURCE_MAX_BYTES, &text))
        err(EXIT_FAILURE, "%s", path);
    return text;
}

static void read_marks(Arena *arena, Case *test, const char *file)
{
    static const char *const openers[] = {
        [MARK_ERROR] = "// error:",     [MARK_PANICS] = "// panics:", [MARK_EXITS] = "// exits:",
        [MARK_PROVES] = "// proves:",   [MARK_KEEPS] = "// keeps:",   [MARK_DECIDES] = "// decides:",
        [MARK_OPTIONS] = "// options:",
    };
    Text text = read_or_exit(arena, file);
    test->starts_threads |= strstr(text_string(&text), "Thread.spawn") != NULL;
    test->calls_c |= strstr(text_string(&text), "extern \"C\"") != NULL;
    const SourceFile *source = source_create(arena, file, text_string(&text), text.size);
    for (uint32_t i = 0; i < source->line_starts.count; i++) {
        Span span = span_line((Span){source, source->line_starts.items[i], 0});
        const char *line = arena_string(arena, source->text + span.start, span.end - span.start);
        for (MarkKind kind = 0; kind < COUNT_OF(openers); kind++)
            for (const char *at = line; (at = strstr(at, openers[kind])); at++)
                read_words(arena, test, (Mark){.kind = kind, .file = file, .line = i + 1},
                           at + strlen(openers[kind]));
    }
}

Case case_load(Arena *arena, const char *path)
{
    Case test = {.path = path, .output = {.arena = arena}};
    if (path_ends_with(path, ".d"))
        add_matches(arena, arena_printf(arena, "%s/*.nova", path), &test.files);
    else
        LIST_PUSH(arena, &test.files, path);
    LIST_EACH (file, &test.files)
        read_marks(arena, &test, *file);
    add_matches(arena, arena_printf(arena, "%s/*.c", path), &test.files);

    if (strncmp(path, "perf/", 5) == 0)
        test.output = read_or_exit(arena, arena_printf(arena, "%s/expected.txt", path_folder(arena, path)));
    else /* with no such file, the program prints nothing */
        file_read(arena_printf(arena, "%.*s.out", (int)(strrchr(path, '.') - path), path), SOURCE_MAX_BYTES,
                  &test.output);
    return test;
}

const Mark *case_mark(const Case *test, MarkKind kind)
{
    LIST_EACH (mark, &test->marks)
        if (mark->kind == kind)
            return mark;
    return NULL;
}

Outcome case_compile(Arena *arena, const Case *test, const char *const *words)
{
    Strings command = {0};
    LIST_PUSH(arena, &command, nova_path(arena));
    for (; *words; words++)
        LIST_PUSH(arena, &command, *words);
    LIST_EACH (mark, &test->marks)
        if (mark->kind == MARK_OPTIONS)
            LIST_PUSH(arena, &command, mark->word);
    LIST_EACH (file, &test->files)
        LIST_PUSH(arena, &command, *file);
    LIST_PUSH(arena, &command, NULL);
    return process_finish(arena, process_start(".", command.items));
}

const char *after_position(Arena *arena, const char *text, const Mark *mark)
{
    const char *prefix = arena_printf(arena, "%s:%u:", mark->file, mark->line);
    if (!starts_with(text, prefix))
        return NULL;
    char *rest = NULL;
    unsigned long column = strtoul(text + strlen(prefix), &rest, 10);
    return column > 0 && (mark->column == 0 || mark->column == column) ? rest : NULL;
}

/* Takes from `errors` one that answers the mark. */
static bool take_error(Arena *arena, Strings *errors, const Mark *mark)
{
    const char *code = arena_printf(arena, ": error[%s]: ", mark->word);
    LIST_EACH (error, errors) {
        /* An error about the whole program has no position, so its mark may stand anywhere. */
        const char *rest =
            starts_with(*error, "nova: ") ? strchr(*error, ':') : after_position(arena, *error, mark);
        if (rest && starts_with(rest, code)) {
            *error = LIST_POP(errors);
            return true;
        }
    }
    return false;
}

void case_expect_errors(Arena *arena, const Case *test)
{
    /* Some errors are found only by a build. An option may be one that only a build takes. */
    Outcome outcome = case_compile(arena, test, WORDS("check"));
    if (outcome.status != 1)
        outcome = case_compile(arena, test, WORDS("build", "-o", "/dev/null"));
    cr_expect(outcome.status == 1 && outcome.out_size == 0, "%s: status %d, not 1\n%.2000s", test->path,
              outcome.status, outcome.err);

    Strings lines = split(arena, outcome.err, '\n');
    Strings errors = {0};
    LIST_EACH (line, &lines)
        if (strstr(*line, ": error[N"))
            LIST_PUSH(arena, &errors, *line);
    LIST_EACH (mark, &test->marks)
        if (mark->kind == MARK_ERROR)
            cr_expect(take_error(arena, &errors, mark), "%s:%u: missing %s@%u", mark->file, mark->line,
                      mark->word, mark->column);
    LIST_EACH (error, &errors)
        cr_expect_fail("unexpected %s", *error);
}
