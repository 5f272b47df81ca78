/* `nova audit`: the commands that read stored evidence. */
#pragma once

#include "cli/options.h"
#include "evidence/audit/evidence.h"

/* `argv[0]` is `audit`. Each command is in turn given the arguments from its own name on. */
int audit_main(int argc, char **argv);

/* Null, after a complaint, if the file cannot be read or is not evidence. The status is then STATUS_USAGE. */
const Evidence *audit_load(Arena *arena, const char *path);

Words audit_commands(Arena *arena);
OptionNames audit_options(Arena *arena, const char *name);
