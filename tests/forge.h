/* Compiles a program in the test's own process, and edits its evidence before the gate sees it. */
#pragma once

#include "evidence/check/gate.h"
#include "tests/support.h"

typedef struct {
    Arena *arena;
    const MirProgram *program;
    const Rules *rules;
    Strings lines; /* of the evidence, from 0 */
} Forge;

/* Runs the passes under the built-in rules, or these. The gate must accept what they write. */
Forge forge_open(const char *source);
Forge forge_open_with(Arena *arena, const char *source, const Rules *rules);
Forge forge_open_file(const char *path);
void forge_close(Forge *forge);

/* The first record of this kind on the source line. */
uint32_t forge_find(const Forge *forge, uint32_t source_line, const char *kind);

const char *forge_cell(const Forge *forge, uint32_t record, Column column);
void forge_set_cell(Forge *forge, uint32_t record, Column column, const char *text);

/* Makes the record claim the rule's decision, with this witness. */
void forge_claim(Forge *forge, uint32_t record, const char *rule, const char *witness, ...)
    __attribute__((format(printf, 4, 5)));

void forge_insert(Forge *forge, uint32_t at, const char *line);
void forge_remove(Forge *forge, uint32_t at);

/* Adds a lemma as the first of its function. Returns its line. */
uint32_t forge_lemma(Forge *forge, const char *function, const char *witness, ...)
    __attribute__((format(printf, 3, 4)));

const MirFunction *forge_function(const Forge *forge, const char *name);

/* The number of the function's first instruction of this kind. */
uint32_t forge_value(const Forge *forge, const char *function, Op op);

/* A circle of all that is joined to the function's first `op` by values that are not numbers. It leaves out
 * the instructions of the kind `hidden`. */
const char *forge_circle(const Forge *f, const char *name, Op op, Op hidden);

/* A null code if the gate accepts. */
Refusal forge_verdict(const Forge *forge);

/* The same, once each cell whose bytes alone are wrong reads as the gate says that it should. */
Refusal forge_verdict_mended(Forge *forge);

/* The gate refuses the record with NATIVE_ANALYSIS_ and the code. */
#define EXPECT_REFUSAL(forge, record, code) expect_refusal(forge, record, "NATIVE_ANALYSIS_" code, __LINE__)
void expect_refusal(const Forge *forge, uint32_t record, const char *code, int test_line);
