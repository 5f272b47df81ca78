/* The lines that open an evidence file: versions, options and digests. */
#pragma once

#include "base/text.h"
#include "rules/rules.h"

#define NOVA_VERSION "0.1.0"
#define EVIDENCE_MAGIC "# nova-evidence"
#define EVIDENCE_FORMAT "1"

/* Ends with the row of column names. */
void header_write(Text *out, const MirProgram *program, const Rules *rules, PassSet off,
                  uint32_t record_count);

/* As the header has it. */
const char *header_rules_digest(Arena *arena, const Rules *rules);

/* What the evidence says that it is; 0 if it does not say. */
uint32_t header_record_count(const char *evidence);

/* The passes that the evidence's options line names. */
PassSet header_passes_off(const char *evidence);

/* Gives each source the name that the evidence has for the same bytes, so that stored evidence can be
 * verified from any folder. */
void header_adopt_names(Arena *arena, const Sources *sources, const char *evidence);
