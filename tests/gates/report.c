/* Reads the gates' files, and reports what is wrong with them. */
#include "cli/files.h"
#include "cli/process.h"
#include "tests/forked.h"
#include "tests/gates/gates.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { FILE_MAX_BYTES = 1 << 26 };

bool gate_fail(Gate *gate, const char *place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s: %s\n", place, arena_vprintf(gate->arena, format, arguments));
    va_end(arguments);
    gate->failures++;
    return false;
}

const char *row_place(const Gate *gate, const Row *row)
{
    return arena_printf(gate->arena, "%s.tsv:%u", row->file, row->line);
}

Text read_file(Gate *gate, const char *path)
{
    Text text = {.arena = gate->arena};
    if (!file_read(path, FILE_MAX_BYTES, &text))
        gate_fail(gate, path, "%s", strerror(errno));
    return text;
}

static RuleFile read_table_file(Gate *gate, const char *stem)
{
    const Text text = read_file(gate, arena_printf(gate->arena, "%s.tsv", stem));
    return (RuleFile){stem, text_string(&text)};
}

Rows read_table(Gate *gate, const char *stem)
{
    const RuleFile schema = read_table_file(gate, "tests/gates/schema");
    const RuleFile file = read_table_file(gate, stem);
    TableReader reader;
    Rows rows = {0};
    if (table_reader_init(&reader, gate->arena, &schema) &&
        table_read(&reader, &file, path_file_name(stem), &rows))
        return rows;
    gate_fail(gate, gate->name, "%s", reader.error);
    return (Rows){0};
}

static bool write_file(Gate *gate, const char *path, const Text *text)
{
    return file_fill(open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666), text->bytes, text->size) ||
           gate_fail(gate, path, "%s", strerror(errno));
}

static void show_difference(Gate *gate, const char *path, const Text *wanted)
{
    const char *folder = scratch_create(gate->arena, "nova-gate");
    if (!folder)
        return;
    const char *fresh = arena_printf(gate->arena, "%s/fresh", folder);
    const char *words[] = {"diff", "--text", "-U0", "--label", path, "--label", "now", path, fresh};
    Interrupts interrupts = interrupts_hold();
    Child diff = {.command = {words, COUNT_OF(words), COUNT_OF(words)}, .environment = environ};
    if (write_file(gate, fresh, wanted) && child_start(gate->arena, &diff, &interrupts))
        child_await(&diff, 1, &interrupts);
    scratch_remove(folder);
    interrupts_release(&interrupts);
}

void hold_file(Gate *gate, const char *path, const Text *wanted)
{
    if (gate->updates) {
        write_file(gate, path, wanted);
        return;
    }
    const Text committed = read_file(gate, path);
    if (committed.size == wanted->size &&
        memcmp(text_string(&committed), text_string(wanted), wanted->size) == 0)
        return;
    gate_fail(gate, path,
              "the compiler now gives other bytes. If that is meant, run 'make update-decisions'");
    show_difference(gate, path, wanted);
}

Lines split_at(Arena *arena, const char *text, const char *separators)
{
    Lines parts = {0};
    for (char *rest = arena_string(arena, text, strlen(text)); rest && *rest;)
        LIST_PUSH(arena, &parts, strsep(&rest, separators));
    return parts;
}

Text join_lines(Arena *arena, const Lines *lines)
{
    Text text = {.arena = arena};
    LIST_EACH (line, lines)
        text_printf(&text, "%s\n", *line);
    return text;
}

bool lines_have(const Lines *lines, const char *line)
{
    LIST_EACH (other, lines)
        if (strcmp(*other, line) == 0)
            return true;
    return false;
}

const char *capture(Arena *arena, void (*body)(void *), void *argument)
{
    const int output = memfd_create("output", 0);
    fflush(stdout);
    const pid_t child = output < 0 ? -1 : fork();
    if (child == 0) {
        dup2(output, STDOUT_FILENO);
        skip_parents_exit_handlers();
        body(argument);
        exit(EXIT_SUCCESS);
    }
    int status = 0;
    Text text = {.arena = arena};
    const bool succeeded = child > 0 && waitpid(child, &status, 0) == child && status == 0 &&
                           file_read(arena_printf(arena, "/dev/fd/%d", output), FILE_MAX_BYTES, &text);
    if (output >= 0)
        close(output);
    return succeeded ? text_string(&text) : NULL;
}
