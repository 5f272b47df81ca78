/* The command line, read and checked. */
#pragma once

#include "backend-c/backend.h"
#include "cli/status.h"

typedef enum {
    COMMAND_BUILD,
    COMMAND_RUN,
    COMMAND_CHECK,
    COMMAND_PARSE,
    COMMAND_VERIFY,
    COMMAND_EXPLAIN,
    COMMAND_RULES,
    COMMAND_HELP,
    COMMAND_VERSION,
} Command;

typedef enum { EMIT_EXE, EMIT_C, EMIT_OBJECT, EMIT_MIR } Emit;

typedef enum { PROFILE_HOSTED, PROFILE_FREESTANDING, PROFILE_NO_HEAP } Profile;

typedef enum { FORMAT_TEXT, FORMAT_JSON } DiagnosticsFormat;

/* What `run` runs: an executable, or the MIR before or after the plan is applied. */
typedef enum { ENGINE_NATIVE, ENGINE_FROZEN_MIR, ENGINE_APPLIED_MIR } Engine;

typedef LIST(const char *) Words;

typedef struct {
    Command command;
    Words nova_files, c_files;
    Words program_arguments; /* after `--` */
    const char *code;        /* to explain; null if not given, as are the next five */
    const char *output;
    const char *evidence;
    const char *depfile;
    const char *cc, *ld;
    const char *rules, *export_folder; /* folders of rule tables; null if not given */
    Words cflags;
    uint32_t jobs; /* 0 for one on each processor */
    bool prints_timings;
    Emit emit;
    Profile profile;
    bool forbids_floats;
    DiagnosticsFormat format;
    Engine engine;
    BackendOptions backend;
    PassSet passes_off;
    uint32_t reports; /* a bit for each Report */
    bool reproduce;
    const char *c_folder, *smt_folder; /* of `verify`; null if not given */
} Options;

Status options_parse(Arena *arena, int argc, char **argv, Options *options);
void options_print_help(void);

typedef struct {
    const char *name;
    const char *argument; /* null if it takes none; in brackets if it may be left out; choices have `|`
                             between them */
} OptionName;

typedef LIST(OptionName) OptionNames;

Words options_commands(Arena *arena);

/* Those that the command takes. If it is null, those that any does. */
OptionNames options_of(Arena *arena, const char *command);
