/* A story is evidence as trees, which can be changed at will and then put to the gate. */
#pragma once

#include "evidence/check/gate.h"

/* A lemma, or a site. A site of the shape pass has no witness while it has no rule. */
typedef struct {
    Record record;
    bool is_forged;
} Entry;

typedef struct {
    const MirProgram *program;
    const Rules *rules;
    const char *header;  /* up to the count of records */
    LIST(Entry) entries; /* in the order of the evidence */
} Story;

/* The built-in rules, under which `(no-rule)` is true of any site, so that any record can be taken back. */
const Rules *story_rules(Arena *arena);

/* What the passes write, with drafts for lines. */
Text story_run_passes(Arena *arena, const MirProgram *program, const Rules *rules, PassSet off);

/* Leaves out the lines that mean nothing. */
Story story_read(Arena *arena, const MirProgram *program, const Rules *rules, const char *evidence);

/* Shares the witnesses, which must not be changed in place. */
Story story_copy(Arena *arena, const Story *story);

/* Null for a lemma. */
const Inst *story_site(const Story *story, const Entry *entry);

/* Adds a forged lemma as the last of its function, and gives its number there. */
uint32_t story_add_lemma(Arena *arena, Story *story, FunctionId function, const Step *lemma);

/* A site loses its rule. A lemma goes, and those after it are renumbered. */
void story_retract(Arena *arena, Story *story, Entry *entry);

/* A draft is a line with no position and no reason. It can be written whatever the witness cites. */
void story_write_draft(Text *out, const MirProgram *program, const Record *record);
Text story_draft(Arena *arena, const Story *story);

/* The gate's answer to the story's draft, as if each line had the very bytes that its witness gives. */
const Plan *story_submit_draft(Arena *arena, const Story *story, const Text *draft, Refusal *refusal);

/* The true bytes of a story whose draft has passed. */
Text story_render(Arena *arena, const Story *story, const Plan *plan);

/* The entry on this line of the draft, or null. */
Entry *story_entry_on(const Story *story, uint32_t line);

Step *step_copy(Arena *arena, const Step *step);

/* The step and all beneath it. */
void step_flatten(Arena *arena, Step *step, Steps *all);

/* Marks as forged just what the honest story does not say. */
void story_mark_changes(Arena *arena, Story *story, const Story *honest);
