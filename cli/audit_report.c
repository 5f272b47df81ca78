#include "cli/audit_report.h"

#include "cli/files.h"
#include "cli/input.h"
#include "cli/output.h"
#include "cli/replay.h"
#include "cli/rules.h"
#include "evidence/audit/html.h"
#include "evidence/audit/quote.h"

#include <getopt.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    const char *name, *suffix;
    void (*write)(Text *out, const AuditReport *report); /* null for HTML, which also needs the proofs */
} Format;

static const Format formats[] = {
    {"html", ".html", NULL},
    {"json", ".json", report_write_json},
    {"sarif", ".sarif", report_write_sarif},
    {"markdown", ".md", report_write_markdown},
};

#define FORMAT_CHOICES "html|json|sarif|markdown"

typedef struct {
    const char *evidence, *output, *rules;
    Words places;
    const Format *format;
    bool skips_gate, wants_help;
} Arguments;

static const struct option table[] = {
    {"format", required_argument, NULL, 'f'}, {"output", required_argument, NULL, 'o'},
    {"rules", required_argument, NULL, 'r'},  {"no-replay", no_argument, NULL, 'n'},
    {"help", no_argument, NULL, 'h'},         {0}};

static const char help[] =
    "Usage: nova audit report EVIDENCE [SOURCE...] [--format html|json|sarif|markdown] [-o OUT] [--rules "
    "DIR]\n"
    "                         [--no-replay]\n"
    "\n"
    "Writes a report to OUT, or to standard output. Without --format, the suffix of OUT chooses one.\n"
    "Sources are found by digest: among the files and folders given, beside the evidence, and in the\n"
    "current folder. If all match, the gate is replayed, with the tables in DIR if the build used them.\n"
    "--no-replay leaves that out, and so gives an unverified report of a large program sooner.\n"
    "\n"
    "Exit status: 0 written; 1 written, but the gate refused the evidence; 2 wrong usage or an unreadable "
    "file.";

static Status choose_format(Arguments *arguments, const char *name)
{
    for (const Format *format = formats; format < formats + COUNT_OF(formats); format++)
        if (name ? strcmp(name, format->name) == 0
                 : arguments->output && path_ends_with(arguments->output, format->suffix)) {
            arguments->format = format;
            return STATUS_DONE;
        }
    return name ? complain(STATUS_USAGE, "'--format' takes " FORMAT_CHOICES ", not '%s'", name)
                : complain(STATUS_USAGE, "'audit report' needs '--format " FORMAT_CHOICES "'");
}

static Status read_arguments(Arena *arena, int argc, char **argv, Arguments *arguments)
{
    const char *format = NULL;
    for (int code; (code = getopt_long(argc, argv, ":o:h", table, NULL)) != -1;) {
        switch (code) {
        case 'f': format = optarg; break;
        case 'o': arguments->output = optarg; break;
        case 'r': arguments->rules = optarg; break;
        case 'n': arguments->skips_gate = true; break;
        case 'h': arguments->wants_help = true; return STATUS_DONE;
        case ':': return complain(STATUS_USAGE, "'%s' needs a value", argv[optind - 1]);
        default:
            return complain(STATUS_USAGE, "unknown option '%s'; see 'nova audit report --help'",
                            optopt ? arena_printf(arena, "-%c", optopt) : argv[optind - 1]);
        }
    }
    if (optind == argc)
        return complain(STATUS_USAGE, "'audit report' needs an evidence file");
    arguments->evidence = argv[optind];
    for (int i = optind + 1; i < argc; i++)
        LIST_PUSH(arena, &arguments->places, argv[i]);
    return choose_format(arguments, format);
}

/* Never over one of the inputs. */
static Status deliver(Arena *arena, const char *path, const Text *text, Words inputs)
{
    if (!path || strcmp(path, "-") == 0) {
        fwrite(text_string(text), 1, text->size, stdout);
        return STATUS_DONE;
    }
    Outputs outputs = {0};
    LIST_PUSH(arena, &outputs.files, (OutputFile){path, text_string(text), text->size, false});
    const Status status = outputs_check(arena, &outputs, &(Options){.nova_files = inputs});
    return status ? status : outputs_write(arena, &outputs);
}

static Status write_report(Arena *arena, Arena *scratch, const Arguments *arguments)
{
    Text bytes = {.arena = arena_create_within(arena)};
    ReplayRequest request = {
        .bytes = &bytes, .places = arguments->places, .skips_gate = arguments->skips_gate};
    Status status = input_read(arguments->evidence, EVIDENCE_MAX_BYTES, &bytes);
    if (status || (status = rules_choose(arena, arguments->rules, &request.rules)))
        return status;
    const char *error = NULL;
    request.evidence = evidence_parse(
        arena, arguments->evidence, arena_string(arena, text_string(&bytes), bytes.size), bytes.size, &error);
    if (!request.evidence)
        return complain(STATUS_USAGE, "%s", error);

    const Format format = *arguments->format;
    Page *page = format.write ? NULL : page_create(arena, request.evidence);
    request.observer = page ? proofs_observer(arena, scratch, page_add_proof, page) : NULL;
    Replay replay;
    Words inputs = {0};
    LIST_PUSH(arena, &inputs, arguments->evidence);
    if (replay_evidence(arena, &request, &replay, &inputs))
        return STATUS_USAGE;
    arena_clear(bytes.arena);

    const AuditReport report =
        report_create(arena, request.evidence, replay, path_file_name(arguments->evidence));
    Text text = {.arena = arena};
    if (format.write)
        format.write(&text, &report);
    else
        page_write(&text, page, &report);
    if ((status = deliver(arena, arguments->output, &text, inputs)))
        return status;
    fprintf(stderr, "%s: %s. %s\n", arguments->evidence, replay_standing(&replay),
            quote_plain(arena, replay.verdict));
    return replay.was_refused ? STATUS_REFUSED : STATUS_DONE;
}

int audit_report_main(int argc, char **argv)
{
    Arena *arena = arena_create();
    Arena *scratch = arena_create();
    Arguments arguments = {0};
    Status status = read_arguments(arena, argc, argv, &arguments);
    if (arguments.wants_help)
        puts(help);
    else if (arguments.format)
        status = write_report(arena, scratch, &arguments);
    arena_destroy(scratch);
    arena_destroy(arena);
    return (int)status;
}

OptionNames audit_report_options(Arena *arena)
{
    OptionNames names = {0};
    for (const struct option *option = table; option->name; option++) {
        const char *argument = option->val == 'f' ? FORMAT_CHOICES : "VALUE";
        LIST_PUSH(arena, &names, (OptionName){option->name, option->has_arg ? argument : NULL});
    }
    return names;
}
