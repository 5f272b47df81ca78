/* Reads the command line. One table gives each option's name, the commands that take it, and its help. */
#include "cli/options.h"

#include "cli/files.h"
#include "evidence/audit/explain.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

enum {
    FOR_BUILD = 1 << COMMAND_BUILD,
    FOR_VERIFY = 1 << COMMAND_VERIFY,
    FOR_RUN = 1 << COMMAND_RUN,
    FOR_RULES = 1 << COMMAND_RULES,
    FOR_COMPILING = FOR_BUILD | FOR_RUN,
    FOR_GATE = FOR_COMPILING | FOR_VERIFY,
    FOR_CHECKING = FOR_GATE | 1 << COMMAND_CHECK,
    FOR_SOURCES = FOR_CHECKING | 1 << COMMAND_PARSE,
    FOR_ALL = -1,
};

/* After these comes an option for each pass. */
typedef enum {
    OPTION_OUTPUT,
    OPTION_EMIT,
    OPTION_INTERP,
    OPTION_CC,
    OPTION_CFLAG,
    OPTION_NATIVE,
    OPTION_LD,
    OPTION_JOBS,
    OPTION_PART_SIZE,
    OPTION_DEPFILE,
    OPTION_TIMINGS,
    OPTION_PROFILE,
    OPTION_NO_FLOAT,
    OPTION_DIAGNOSTICS_FORMAT,
    OPTION_ALLOCATOR,
    OPTION_DEBUG,
    OPTION_LINE_DIRECTIVES,
    OPTION_EVIDENCE,
    OPTION_REPRODUCE,
    OPTION_SHIPPED_C,
    OPTION_SMT,
    OPTION_RULES,
    OPTION_EXPORT,
    OPTION_EXPLAIN_BOUNDS,
    OPTION_EXPLAIN_OVERFLOW,
    OPTION_EXPLAIN_ALLOCATIONS,
    OPTION_HELP,
    OPTION_VERSION,
    OPTION_NO_OPT,
    OPTION_FIRST_PASS,
} OptionId;

typedef uint64_t OptionSet;
#define OPTION_BIT(id) ((OptionSet)1 << (id))

/* What `getopt_long` returns for a file, and for the first row of the table. */
enum { GETOPT_FILE = 1, GETOPT_FIRST_OPTION = 256 };

typedef struct {
    const char *name;
    const char *argument; /* null if it takes none; in brackets if it may be left out */
    int commands;
    const char *help;
} OptionInfo;

/* clang-format off */
static const OptionInfo option_infos[] = {
    [OPTION_OUTPUT] = {"output", "PATH", FOR_BUILD, "or -o PATH: what to write (default: the first file's stem)"},
    [OPTION_EMIT] = {"emit", "exe|c|obj|mir", FOR_BUILD, "an executable (default), a folder of C, an object, or the MIR"},
    [OPTION_INTERP] = {"interp", "[=applied]", FOR_RUN, "run: interpret the MIR, or the MIR with the plan applied"},
    [OPTION_CC] = {"cc", "CC", FOR_COMPILING, "the C compiler (default: $CC, then cc)"},
    [OPTION_CFLAG] = {"cflag", "FLAG", FOR_COMPILING, "one more flag for the C compiler; repeatable"},
    [OPTION_NATIVE] = {"native", NULL, FOR_COMPILING, "use all that this machine's processor has; the result may not run on another"},
    [OPTION_LD] = {"ld", "LINKER", FOR_BUILD, "joins the parts of an object (default: $LD, then the C compiler)"},
    [OPTION_JOBS] = {"jobs", "N", FOR_COMPILING, "or -j N: compile N C files at once (default: one for each processor)"},
    [OPTION_PART_SIZE] = {"part-size", "N", FOR_GATE, "the MIR instructions in each C file of a large program; 0 keeps one file"},
    [OPTION_DEPFILE] = {"depfile", "FILE", FOR_BUILD, "list the files that were read, for Make or Ninja"},
    [OPTION_TIMINGS] = {"timings", NULL, FOR_SOURCES, "print the time that each phase took"},
    [OPTION_PROFILE] = {"profile", "hosted|freestanding|no-heap", FOR_CHECKING, "the default; no C library; nothing on the heap"},
    [OPTION_NO_FLOAT] = {"no-float", NULL, FOR_CHECKING, "refuse float types and literals"},
    [OPTION_DIAGNOSTICS_FORMAT] = {"diagnostics-format", "text|json", FOR_SOURCES, "json goes to standard output"},
    [OPTION_ALLOCATOR] = {"allocator", "tuned|malloc", FOR_GATE, "malloc lets ASan and Valgrind see every block"},
    [OPTION_DEBUG] = {"debug", NULL, FOR_GATE, "or -g: build for a debugger, with Nova's lines and names"},
    [OPTION_LINE_DIRECTIVES] = {"line-directives", NULL, FOR_GATE, "put #line in the C, and change nothing else"},
    [OPTION_EVIDENCE] = {"evidence", "FILE", FOR_GATE, "the evidence to write (default: OUT.evidence.tsv) or verify"},
    [OPTION_REPRODUCE] = {"reproduce", NULL, FOR_VERIFY, "verify: also run the passes again, and compare"},
    [OPTION_SHIPPED_C] = {"c", "DIR", FOR_VERIFY, "verify: the C in DIR is what the evidence yields"},
    [OPTION_SMT] = {"smt", "DIR", FOR_VERIFY, "verify: write each proof to DIR as SMT-LIB"},
    [OPTION_RULES] = {"rules", "DIR", FOR_GATE | FOR_RULES, "use the stricter rule tables in this folder"},
    [OPTION_EXPORT] = {"export", "DIR", FOR_RULES, "rules: write the tables into this folder, to edit"},
    [OPTION_EXPLAIN_BOUNDS] = {"explain-bounds-checks", NULL, FOR_GATE, "say why each bounds check is removed or kept"},
    [OPTION_EXPLAIN_OVERFLOW] = {"explain-overflow-checks", NULL, FOR_GATE, "the same for overflow, division and shift checks"},
    [OPTION_EXPLAIN_ALLOCATIONS] = {"explain-allocations", NULL, FOR_GATE, "say where each allocation is placed, and why"},
    [OPTION_HELP] = {"help", NULL, FOR_ALL, "or -h: print this help"},
    [OPTION_VERSION] = {"version", NULL, FOR_ALL, "print the version"},
    [OPTION_NO_OPT] = {"no-opt", NULL, FOR_COMPILING, "switch off every pass"},
#define X(name, text, option) {option, NULL, FOR_COMPILING, "switch off the " text " pass"},
    MIR_PASSES(X)
#undef X
};
/* clang-format on */

static const char *const command_names[] = {
    [COMMAND_BUILD] = "build", [COMMAND_RUN] = "run",       [COMMAND_CHECK] = "check",
    [COMMAND_PARSE] = "parse", [COMMAND_VERIFY] = "verify", [COMMAND_EXPLAIN] = "explain",
    [COMMAND_RULES] = "rules", [COMMAND_HELP] = "help",     NULL};

static int argument_rule(const OptionInfo *info)
{
    return !info->argument ? no_argument : info->argument[0] == '[' ? optional_argument : required_argument;
}

void options_print_help(void)
{
    puts("Usage:\n"
         "  nova build FILE...                   compile a program; .c files are linked in\n"
         "  nova run FILE... [-- ARGS]           compile a program and run it\n"
         "  nova check FILE...                   report errors, and write nothing\n"
         "  nova parse FILE...                   report syntax errors alone\n"
         "  nova verify FILE... --evidence FILE  replay the gate on stored evidence\n"
         "  nova audit COMMAND ...               read stored evidence; see 'nova audit --help'\n"
         "  nova explain CODE                    describe an error such as N0205, or a refusal\n"
         "  nova rules [--export DIR]            print the rule tables, or write them out to edit\n"
         "\nOptions, before or after the files:");
    for (const OptionInfo *info = option_infos; info < option_infos + COUNT_OF(option_infos); info++)
        printf("  --%s%s%-*s %s\n", info->name, argument_rule(info) == optional_argument ? "" : " ",
               35 + (argument_rule(info) == optional_argument) - (int)strlen(info->name),
               info->argument ? info->argument : "", info->help);
    puts("\nExit status: 0 done; 1 the program or the evidence is refused, or the C compiler failed;\n"
         "2 wrong usage, or a file cannot be read or written. 'run' passes on the program's status.");
}

/* The index of `word` in a list that ends with null, or -1. */
static int find_word(const char *const *words, const char *word)
{
    for (int i = 0; words[i]; i++)
        if (strcmp(words[i], word) == 0)
            return i;
    return -1;
}

Words options_commands(Arena *arena)
{
    Words names = {0};
    for (const char *const *name = command_names; *name; name++)
        LIST_PUSH(arena, &names, *name);
    return names;
}

OptionNames options_of(Arena *arena, const char *command)
{
    const int index = command ? find_word(command_names, command) : -1;
    OptionNames names = {0};
    for (const OptionInfo *info = option_infos; info < option_infos + COUNT_OF(option_infos); info++)
        if (index < 0 || info->commands & 1 << index)
            LIST_PUSH(arena, &names, (OptionName){info->name, info->argument});
    return names;
}

static bool read_count(const char *text, uint32_t *count)
{
    const unsigned long value = strtoul(text, NULL, 10);
    *count = (uint32_t)value;
    return !text[strspn(text, "0123456789")] && value <= UINT32_MAX;
}

/* False if the option does not take that value. */
static bool apply_option(Arena *arena, Options *options, OptionId id, const char *value)
{
    static const char *const emits[] = {
        [EMIT_EXE] = "exe", [EMIT_C] = "c", [EMIT_OBJECT] = "obj", [EMIT_MIR] = "mir", NULL};
    static const char *const allocators[] = {
        [ALLOCATOR_TUNED] = "tuned", [ALLOCATOR_MALLOC] = "malloc", NULL};
    static const char *const profiles[] = {[PROFILE_HOSTED] = "hosted",
                                           [PROFILE_FREESTANDING] = "freestanding",
                                           [PROFILE_NO_HEAP] = "no-heap",
                                           NULL};
    static const char *const formats[] = {[FORMAT_TEXT] = "text", [FORMAT_JSON] = "json", NULL};
    int choice = 0;
    switch (id) {
    case OPTION_OUTPUT: options->output = value; break;
    case OPTION_EMIT: options->emit = (Emit)(choice = find_word(emits, value)); break;
    case OPTION_INTERP:
        options->engine = value ? ENGINE_APPLIED_MIR : ENGINE_FROZEN_MIR;
        return !value || strcmp(value, "applied") == 0;
    case OPTION_CC: options->cc = value; break;
    case OPTION_CFLAG: LIST_PUSH(arena, &options->cflags, value); break;
    case OPTION_NATIVE: LIST_PUSH(arena, &options->cflags, "-march=native"); break;
    case OPTION_LD: options->ld = value; break;
    case OPTION_JOBS: return read_count(value, &options->jobs) && options->jobs;
    case OPTION_PART_SIZE:
        if (!read_count(value, &options->backend.part_size))
            return false;
        if (!options->backend.part_size)
            options->backend.part_size = UINT32_MAX;
        break;
    case OPTION_DEPFILE: options->depfile = value; break;
    case OPTION_TIMINGS: options->prints_timings = true; break;
    case OPTION_PROFILE:
        options->profile = (Profile)(choice = find_word(profiles, value));
        options->backend.is_freestanding = options->profile == PROFILE_FREESTANDING;
        break;
    case OPTION_NO_FLOAT: options->forbids_floats = true; break;
    case OPTION_DIAGNOSTICS_FORMAT:
        options->format = (DiagnosticsFormat)(choice = find_word(formats, value));
        break;
    case OPTION_ALLOCATOR:
        options->backend.allocator = (Allocator)(choice = find_word(allocators, value));
        break;
    case OPTION_DEBUG: options->backend.debug = DEBUG_FULL; break;
    case OPTION_LINE_DIRECTIVES:
        if (options->backend.debug == DEBUG_NONE)
            options->backend.debug = DEBUG_LINES;
        break;
    case OPTION_EVIDENCE: options->evidence = value; break;
    case OPTION_REPRODUCE: options->reproduce = true; break;
    case OPTION_SHIPPED_C: options->c_folder = value; break;
    case OPTION_SMT: options->smt_folder = value; break;
    case OPTION_RULES: options->rules = value; break;
    case OPTION_EXPORT: options->export_folder = value; break;
    case OPTION_EXPLAIN_BOUNDS: options->reports |= 1U << REPORT_BOUNDS_CHECKS; break;
    case OPTION_EXPLAIN_OVERFLOW: options->reports |= 1U << REPORT_OVERFLOW_CHECKS; break;
    case OPTION_EXPLAIN_ALLOCATIONS: options->reports |= 1U << REPORT_ALLOCATIONS; break;
    case OPTION_HELP: options->command = COMMAND_HELP; break;
    case OPTION_VERSION: options->command = COMMAND_VERSION; break;
    case OPTION_NO_OPT: options->passes_off = ALL_PASSES; break;
    default: options->passes_off |= PASS_BIT(id - OPTION_FIRST_PASS);
    }
    return choice >= 0 && (!option_infos[id].argument || value[0]);
}

/* Applies the options, with a bit in `given` for each, and gathers the other words before any `--`. */
static Status read_options(Arena *arena, int argc, char **argv, Options *options, Words *words,
                           OptionSet *given)
{
    struct option table[COUNT_OF(option_infos) + 1] = {0};
    for (size_t i = 0; i < COUNT_OF(option_infos); i++)
        table[i] = (struct option){option_infos[i].name, argument_rule(&option_infos[i]), NULL,
                                   GETOPT_FIRST_OPTION + (int)i};

    for (int code, at = optind; (code = getopt_long(argc, argv, "-:o:j:gh", table, NULL)) != -1;
         at = optind) {
        if (code == '?')
            return complain(STATUS_USAGE, "unknown option '%s'; see 'nova --help'", argv[at]);
        if (code == ':')
            return complain(STATUS_USAGE, "'%s' needs a value", argv[at]);
        if (code == GETOPT_FILE) {
            LIST_PUSH(arena, words, optarg);
            continue;
        }
        OptionId id = code == 'o'   ? OPTION_OUTPUT
                      : code == 'j' ? OPTION_JOBS
                      : code == 'g' ? OPTION_DEBUG
                      : code == 'h' ? OPTION_HELP
                                    : (OptionId)(code - GETOPT_FIRST_OPTION);
        *given |= OPTION_BIT(id);
        if (!apply_option(arena, options, id, optarg))
            return complain(STATUS_USAGE, "'--%s' takes %s, not '%s'", option_infos[id].name,
                            option_infos[id].argument, optarg);
    }
    return STATUS_DONE;
}

static Status check_options(const Options *options, OptionSet given)
{
    const char *command = command_names[options->command];
    for (size_t id = 0; id < COUNT_OF(option_infos); id++)
        if (given & OPTION_BIT(id) && !(option_infos[id].commands & 1 << options->command))
            return complain(STATUS_USAGE, "'%s' does not take '--%s'", command, option_infos[id].name);
    if (options->command == COMMAND_EXPLAIN)
        return options->code ? STATUS_DONE
                             : complain(STATUS_USAGE, "'explain' needs one code, such as N0205");
    if (options->command == COMMAND_RULES)
        return options->nova_files.count + options->c_files.count == 0
                   ? STATUS_DONE
                   : complain(STATUS_USAGE,
                              "'rules' takes no file; name a folder with '--rules' or '--export'");
    if (options->nova_files.count == 0)
        return complain(STATUS_USAGE, "'%s' needs a Nova source file; see 'nova --help'", command);
    if (options->engine != ENGINE_NATIVE && options->c_files.count)
        return complain(STATUS_USAGE, "the interpreter cannot run the C file '%s'",
                        options->c_files.items[0]);
    if (options->ld && options->emit != EMIT_OBJECT)
        return complain(
            STATUS_USAGE,
            "'--ld' is for '--emit obj'; choose an executable's linker with '--cflag -fuse-ld=NAME'");
    if (options->depfile && options->emit == EMIT_MIR && !options->output)
        return complain(STATUS_USAGE, "'--depfile' needs a target; name the MIR's file with '-o'");
    if (options->format == FORMAT_JSON &&
        (options->reports || (options->emit == EMIT_MIR && !options->output)))
        return complain(STATUS_USAGE, "JSON diagnostics cannot share standard output with %s",
                        options->reports ? "a report" : "the MIR");
    if (options->command == COMMAND_VERIFY && !options->evidence)
        return complain(STATUS_USAGE, "'verify' needs '--evidence FILE'");
    return STATUS_DONE;
}

Status options_parse(Arena *arena, int argc, char **argv, Options *options)
{
    *options = (Options){0};
    Words words = {0};
    OptionSet given = 0;
    Status status = read_options(arena, argc, argv, options, &words, &given);
    if (status || given & (OPTION_BIT(OPTION_HELP) | OPTION_BIT(OPTION_VERSION)))
        return status;

    if (words.count == 0)
        return complain(STATUS_USAGE, "a command is missing; see 'nova --help'");
    int command = find_word(command_names, words.items[0]);
    if (command < 0)
        return complain(STATUS_USAGE, "unknown command '%s'; see 'nova --help'", words.items[0]);
    options->command = (Command)command;
    if (command == COMMAND_HELP)
        return STATUS_DONE;

    for (int i = optind; i < argc; i++)
        LIST_PUSH(arena, command == COMMAND_RUN ? &options->program_arguments : &words, argv[i]);
    if (command == COMMAND_EXPLAIN && words.count == 2)
        options->code = LIST_POP(&words);
    for (uint32_t i = 1; i < words.count; i++)
        LIST_PUSH(arena, path_ends_with(words.items[i], ".c") ? &options->c_files : &options->nova_files,
                  words.items[i]);
    return check_options(options, given);
}
