/* Reads the command line of `nova audit`, and runs its commands. */
#include "cli/audit.h"

#include "cli/audit_report.h"
#include "cli/input.h"
#include "evidence/audit/diff.h"
#include "evidence/audit/judge.h"
#include "evidence/audit/quote.h"
#include "evidence/audit/store.h"
#include "evidence/audit/summary.h"

#include <getopt.h>
#include <sha2.h>
#include <string.h>

enum { POLICY_MAX_BYTES = 1 << 24 };

/* What `getopt_long` returns for a word that is no option, and for the first of the flags. */
enum { GETOPT_WORD = 1, GETOPT_FIRST_FLAG = 256 };

typedef enum { FLAG_FORMAT, FLAG_POLICY, FLAG_BASELINE, FLAG_PASS, FLAG_STRICT, FLAG_DB, FLAG_COUNT } Flag;

typedef struct {
    Arena *arena;
    Arena *scratch; /* for one evidence file after another */
    Words words;
    const char *flags[FLAG_COUNT]; /* null if not given */
    int format;                    /* an index of the command's `formats` */
    bool wants_help;
} Request;

typedef struct {
    const char *name;
    Status (*run)(const Request *request);
    const char *operands; /* in words, for a complaint */
    uint32_t least_words, most_words;
    unsigned flags;         /* a bit for each that it takes */
    const char *formats[4]; /* the default first, and null last */
} AuditCommand;

static const char help[] =
    "Usage:\n"
    "  nova audit summary EVIDENCE...   decisions by kind, where checks are left, and what is assumed\n"
    "  nova audit report EVIDENCE [SOURCE...]  each decision in its source, with the gate replayed\n"
    "      --format html|json|sarif|markdown\n"
    "      --output OUT                 or -o OUT; its suffix may choose the format\n"
    "      --rules DIR                  the stricter tables that the build used\n"
    "      --no-replay                  leave the gate out: sooner, but not verified\n"
    "  nova audit diff OLD NEW          what was lost, gained, added and deleted\n"
    "      --format text|markdown|json\n"
    "  nova audit gate EVIDENCE         fail on a breach; it needs a policy, a baseline or both\n"
    "      --policy FILE                a table of what is required, forbidden, budgeted and waived\n"
    "      --baseline OLD               any optimisation that was lost since is a breach\n"
    "      --pass PASS                  judge the sites of this pass alone\n"
    "      --strict                     also fail on a row that matches nothing, or a needless waiver\n"
    "  nova audit query SQL EVIDENCE... the tables decisions, builds, sources, rules and assumptions\n"
    "      --db FILE                    keep the evidence in this SQLite file, with what it has already\n"
    "      --format table|csv|json\n"
    "\nExit status: 0 done; 1 a breach; 2 wrong usage, or a file that cannot be read as what it should be.";

static Status refuse(Arena *arena, const char *message)
{
    return complain(STATUS_USAGE, "%s", quote_plain(arena, message));
}

/* `digest` may be null. */
static const Evidence *load(Arena *arena, const char *path, char digest[SHA256_DIGEST_STRING_LENGTH])
{
    Text text = {.arena = arena};
    text_add(&text, "");
    if (input_read(path, EVIDENCE_MAX_BYTES, &text))
        return NULL;
    if (digest)
        SHA256Data((const uint8_t *)text.bytes, text.size, digest);
    const char *error = NULL;
    const Evidence *evidence = evidence_parse(arena, path, text.bytes, text.size, &error);
    if (!evidence)
        refuse(arena, error);
    return evidence;
}

const Evidence *audit_load(Arena *arena, const char *path)
{
    return load(arena, path, NULL);
}

static const Evidence *load_with_implied(Arena *arena, const char *path)
{
    const Evidence *evidence = audit_load(arena, path);
    return evidence ? evidence_with_implied(arena, evidence) : NULL;
}

static Status run_summary(const Request *request)
{
    LIST_EACH (path, &request->words) {
        arena_clear(request->scratch);
        const Evidence *evidence = audit_load(request->scratch, *path);
        if (!evidence)
            return STATUS_USAGE;
        fputs(path == request->words.items ? "" : "\n", stdout);
        summary_print(evidence, stdout);
    }
    return STATUS_DONE;
}

static Status run_diff(const Request *request)
{
    const Evidence *before = load_with_implied(request->arena, request->words.items[0]);
    const Evidence *after = before ? load_with_implied(request->arena, request->words.items[1]) : NULL;
    if (!after)
        return STATUS_USAGE;
    const Diff diff = diff_create(request->arena, before, after);
    diff_print(&diff, (DiffFormat)request->format, stdout);
    return STATUS_DONE;
}

static Status load_policy(Arena *arena, const char *path, Policy *policy)
{
    Text text = {.arena = arena};
    if (input_read(path, POLICY_MAX_BYTES, &text))
        return STATUS_USAGE;
    if (strlen(text_string(&text)) != text.size)
        return complain(STATUS_USAGE, "%s: the file holds zero bytes, as UTF-16 does; save it as UTF-8",
                        path);
    const char *error = NULL;
    return policy_parse(arena, path, text_string(&text), policy, &error) ? STATUS_DONE : refuse(arena, error);
}

static bool is_pass(const char *text)
{
    for (Pass pass = 0; pass < PASS_COUNT; pass++)
        if (strcmp(pass_infos[pass].text, text) == 0)
            return true;
    return false;
}

static Status run_gate(const Request *request)
{
    Arena *arena = request->arena;
    const char *policy = request->flags[FLAG_POLICY];
    const char *baseline = request->flags[FLAG_BASELINE];
    Trial trial = {.pass = request->flags[FLAG_PASS]};
    if (!policy && !baseline)
        return complain(STATUS_USAGE, "'audit gate' needs '--policy FILE', '--baseline OLD' or both");
    if (trial.pass && !is_pass(trial.pass))
        return complain(STATUS_USAGE, "'--pass' takes a pass such as bounds, not '%s'", trial.pass);
    if (policy && load_policy(arena, policy, &trial.policy))
        return STATUS_USAGE;
    trial.evidence = load_with_implied(arena, request->words.items[0]);
    trial.baseline = trial.evidence && baseline ? load_with_implied(arena, baseline) : NULL;
    if (!trial.evidence || (baseline && !trial.baseline))
        return STATUS_USAGE;

    const Judgement result = judge(arena, &trial, stdout);
    if (result.error)
        return refuse(arena, result.error);
    const bool fails = result.breaches || (request->flags[FLAG_STRICT] && result.idle_rows);
    printf("%s: %s (breaches: %u", quote_plain(arena, trial.evidence->path), fails ? "failed" : "passed",
           result.breaches);
    if (policy)
        printf(", waived: %u, warnings: %u", result.waived, result.idle_rows);
    if (baseline)
        printf(", checks in new code: %u", result.added_checks);
    puts(")");
    return fails ? STATUS_REFUSED : STATUS_DONE;
}

static Status import_and_query(const Request *request, Store *store)
{
    if (!store_open(store, request->words.count > 1) || !query_prepare(store, request->words.items[0]))
        return refuse(request->arena, store->error);
    for (uint32_t i = 1; i < request->words.count; i++) {
        char digest[SHA256_DIGEST_STRING_LENGTH];
        const Evidence *evidence = load(request->scratch, request->words.items[i], digest);
        if (!evidence)
            return STATUS_USAGE;
        if (!store_import(store, evidence, digest))
            return refuse(request->arena, store->error);
        arena_clear(request->scratch);
    }
    return store_commit(store) && query_print(store, (QueryFormat)request->format, stdout)
               ? STATUS_DONE
               : refuse(request->arena, store->error);
}

static Status run_query(const Request *request)
{
    Store store = {.arena = request->arena, .path = request->flags[FLAG_DB]};
    if (!store.path && request->words.count == 1)
        return complain(STATUS_USAGE, "'audit query' needs evidence after the SQL, or '--db FILE'");
    const Status status = import_and_query(request, &store);
    store_close(&store);
    return status;
}

/* clang-format off */
static const AuditCommand commands[] = {
    {"summary", run_summary, "evidence files", 1, UINT32_MAX, 0, {NULL}},
    {"diff", run_diff, "two evidence files, the old and the new", 2, 2, 1 << FLAG_FORMAT,
     {[DIFF_TEXT] = "text", [DIFF_MARKDOWN] = "markdown", [DIFF_JSON] = "json"}},
    {"gate", run_gate, "one evidence file", 1, 1,
     1 << FLAG_POLICY | 1 << FLAG_BASELINE | 1 << FLAG_PASS | 1 << FLAG_STRICT, {NULL}},
    {"query", run_query, "an SQL statement, and then evidence files", 1, UINT32_MAX, 1 << FLAG_FORMAT | 1 << FLAG_DB,
     {[QUERY_TABLE] = "table", [QUERY_CSV] = "csv", [QUERY_JSON] = "json"}},
};

static const struct option options[] = {
    [FLAG_FORMAT]   = {"format",   required_argument, NULL, GETOPT_FIRST_FLAG + FLAG_FORMAT},
    [FLAG_POLICY]   = {"policy",   required_argument, NULL, GETOPT_FIRST_FLAG + FLAG_POLICY},
    [FLAG_BASELINE] = {"baseline", required_argument, NULL, GETOPT_FIRST_FLAG + FLAG_BASELINE},
    [FLAG_PASS]     = {"pass",     required_argument, NULL, GETOPT_FIRST_FLAG + FLAG_PASS},
    [FLAG_STRICT]   = {"strict",   no_argument,       NULL, GETOPT_FIRST_FLAG + FLAG_STRICT},
    [FLAG_DB]       = {"db",       required_argument, NULL, GETOPT_FIRST_FLAG + FLAG_DB},
    {"help", no_argument, NULL, 'h'},
    {0},
};
/* clang-format on */

static const AuditCommand *find_command(const char *name)
{
    for (const AuditCommand *command = commands; command < commands + COUNT_OF(commands); command++)
        if (strcmp(name, command->name) == 0)
            return command;
    return NULL;
}

static const char *format_choices(Arena *arena, const AuditCommand *command)
{
    return arena_printf(arena, "%s|%s|%s", command->formats[0], command->formats[1], command->formats[2]);
}

static Status read_arguments(const AuditCommand *command, int argc, char **argv, Request *request)
{
    opterr = optind = 0;
    for (int at = 1, code; (code = getopt_long(argc, argv, "-:h", options, NULL)) != -1; at = optind) {
        const int flag = code - GETOPT_FIRST_FLAG;
        if (code == GETOPT_WORD)
            LIST_PUSH(request->arena, &request->words, optarg);
        else if (code == 'h')
            request->wants_help = true;
        else if (code == ':')
            return complain(STATUS_USAGE, "'%s' needs a value", argv[at]);
        else if (flag < 0 || !(command->flags & 1U << flag))
            return complain(STATUS_USAGE, "'audit %s' does not take '%s'; see 'nova audit --help'",
                            command->name, argv[at]);
        else if (request->flags[flag])
            return complain(STATUS_USAGE, "'--%s' is given twice", options[flag].name);
        else
            request->flags[flag] = optarg ? optarg : "";
    }
    for (int i = optind; i < argc; i++)
        LIST_PUSH(request->arena, &request->words, argv[i]);
    return STATUS_DONE;
}

static Status run(const AuditCommand *command, Request *request)
{
    if (request->wants_help) {
        puts(help);
        return STATUS_DONE;
    }
    if (request->words.count < command->least_words || request->words.count > command->most_words)
        return complain(STATUS_USAGE, "'audit %s' takes %s", command->name, command->operands);
    const char *format = request->flags[FLAG_FORMAT];
    const char *const *formats = command->formats;
    while (format && formats[request->format] && strcmp(formats[request->format], format) != 0)
        request->format++;
    if (format && !formats[request->format])
        return complain(STATUS_USAGE, "'--format' takes %s, not '%s'",
                        format_choices(request->arena, command), format);
    return command->run(request);
}

int audit_main(int argc, char **argv)
{
    if (argc < 2)
        return (int)complain(STATUS_USAGE, "'audit' needs a command; see 'nova audit --help'");
    if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0) {
        puts(help);
        return STATUS_DONE;
    }
    if (strcmp(argv[1], "report") == 0)
        return audit_report_main(argc - 1, argv + 1);
    const AuditCommand *command = find_command(argv[1]);
    if (!command)
        return (int)complain(STATUS_USAGE, "unknown command 'audit %s'; see 'nova audit --help'", argv[1]);
    Request request = {.arena = arena_create(), .scratch = arena_create()};
    Status status = read_arguments(command, argc - 1, argv + 1, &request);
    status = status ? status : run(command, &request);
    arena_destroy(request.scratch);
    arena_destroy(request.arena);
    return (int)status;
}

Words audit_commands(Arena *arena)
{
    Words names = {0};
    for (const AuditCommand *command = commands; command < commands + COUNT_OF(commands); command++)
        LIST_PUSH(arena, &names, command->name);
    LIST_PUSH(arena, &names, "report");
    return names;
}

OptionNames audit_options(Arena *arena, const char *name)
{
    if (strcmp(name, "report") == 0)
        return audit_report_options(arena);
    OptionNames names = {0};
    const AuditCommand *command = find_command(name);
    for (Flag flag = 0; command && flag < FLAG_COUNT; flag++)
        if (command->flags & 1U << flag) {
            const char *argument = flag == FLAG_FORMAT ? format_choices(arena, command) : "VALUE";
            LIST_PUSH(arena, &names,
                      (OptionName){options[flag].name, options[flag].has_arg ? argument : NULL});
        }
    LIST_PUSH(arena, &names, (OptionName){.name = "help"});
    return names;
}
