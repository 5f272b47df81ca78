/* The commands that read the common options. */
#pragma once

#include "cli/options.h"

/* Carries out the command, and returns the exit status. */
int command_execute(Arena *arena, const Options *options);
