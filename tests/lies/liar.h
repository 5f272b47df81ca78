/* The ways to lie. Each changes a copy of an honest story, and marks what it has forged. */
#pragma once

#include "tests/fuzz/random.h"
#include "tests/lies/story.h"

typedef struct {
    Arena *arena; /* lasts for one lie */
    Random random;
} Liar;

/* A number below `count`; 0 if that is 0. */
static inline uint32_t draw(Liar *liar, uint64_t count)
{
    return random_below(&liar->random, (uint32_t)count);
}

static inline bool one_in(Liar *liar, uint32_t count)
{
    return draw(liar, count) == 0;
}

/* Of a list, or an array, that is not empty. */
#define PICK(liar, list) ((list)->items[draw(liar, (list)->count)])
#define PICK_OF(liar, array) ((array)[draw(liar, COUNT_OF(array))])

/* mutate.c */

/* An entry that passes the test, or null. Each pass is as likely as another, however many records it has. */
Entry *pick_entry(Liar *liar, const Story *story, bool (*test)(const Entry *));

/* Nearly always one that the pass defines. */
StepKind step_kind_of(Liar *liar, Pass pass);

/* A step of the kind, whose immediates are drawn from around the record. */
Step *any_step(Liar *liar, const Story *story, const Record *record, StepKind kind);

void lie_in_witness(Liar *liar, Story *story);
void lie_in_lemma(Liar *liar, Story *story);
void lie_in_advice(Liar *liar, Story *story);
void lie_by_omission(Liar *liar, Story *story);
void lie_by_transplant(Liar *liar, Story *story);

/* promote.c: gives a site a rule that it did not get, with as good a witness as can be made up. */
void lie_by_promotion(Liar *liar, Story *story);

/* twins.c */

/* The source with one small edit. It may not compile. */
const char *twin_source(Liar *liar, const char *source);

/* Tells of one program what is true of its twin. */
void lie_from_twin(Liar *liar, Story *story, const Story *twin);

/* faults.c */

/* Runs the passes as they are, and notes where a fault could take effect. */
Story honest_story(Arena *arena, const MirProgram *program, const Rules *rules);

/* Runs the passes with one fault, and says where it is; null if they fail. The story must be the newest
 * honest one. */
const char *lie_by_fault(Liar *liar, Story *story);
