/* `nova audit report`. */
#pragma once

#include "cli/options.h"

/* `argv[0]` is `report`. Returns the exit status. */
int audit_report_main(int argc, char **argv);

OptionNames audit_report_options(Arena *arena);
