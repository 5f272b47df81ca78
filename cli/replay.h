/* Finds the sources that stored evidence names, and replays the gate on them. */
#pragma once

#include "cli/options.h"
#include "evidence/audit/report.h"
#include "evidence/check/observer.h"

typedef struct {
    const Evidence *evidence;
    const Text *bytes; /* of the evidence, as they were before it was parsed */
    Words places;      /* the source files and folders that the user gave */
    const Rules *rules;
    const ProofObserver *observer; /* or null */
    bool skips_gate;
} ReplayRequest;

/* Fails, after a complaint, only if one of the places cannot be read. `read` is given each file looked at. */
Status replay_evidence(Arena *arena, const ReplayRequest *request, Replay *replay, Words *read);
