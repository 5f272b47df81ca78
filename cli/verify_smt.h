/* `nova verify --smt DIR`: a script for each proof. */
#pragma once

#include "base/text.h"
#include "cli/options.h"

/* `plan` is what the gate made of `evidence`. Scripts of an earlier export to the folder are removed. */
Status verify_export_smt(Arena *arena, const Options *options, const Plan *plan, const Text *evidence);
