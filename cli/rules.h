/* Rule tables as files: `--rules DIR` and `nova rules`. */
#pragma once

#include "cli/options.h"
#include "rules/rules.h"

/* The built-in files, each replaced by the folder's own where it has one. */
Status rules_read_folder(Arena *arena, const char *folder, RuleFiles *files);

/* The built-in rules, or the stricter ones of the folder if it is not null. */
Status rules_choose(Arena *arena, const char *folder, const Rules **rules);

/* The folder, whose time tells of a table that comes or goes, and the tables in it. Nothing if it is null. */
Words rules_inputs(Arena *arena, const char *folder);

/* Prints the tables that `rules_choose` gives, or writes them into `destination`. Both paths may be null. */
Status rules_show(Arena *arena, const char *folder, const char *destination);
