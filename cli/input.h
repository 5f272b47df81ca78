/* Reads the files that the command line names. */
#pragma once

#include "base/text.h"
#include "cli/options.h"

enum { EVIDENCE_MAX_BYTES = 1 << 30 };

Status input_read(const char *path, uint32_t limit, Text *text);

/* Reads the Nova files, and makes sure that the C files can be read. */
Status input_read_sources(Arena *arena, const Options *options, Sources *sources);
