/* What a build writes for each `--emit`, with its evidence and its depfile. */
#pragma once

#include "base/text.h"
#include "cli/options.h"
#include "cli/progress.h"

typedef struct {
    Arena *arena;
    const Options *options;
    Progress *progress;
    const Text *evidence;
    Words inputs; /* the rule tables that were read */
} Emission;

Status write_mir(Emission emission, const MirProgram *program);
Status write_c(Emission emission, const CProgram *program);
Status write_binary(Emission emission, const CProgram *program);

/* If `--evidence` asks for it. */
Status write_evidence(Emission emission);
