/* Element lemmas: `(element V [S] ...)` says S of each integer `r` in the family of the read V.
 *
 * S bounds `r` on one side. In a local family it may also name values outside every loop, which never change
 * once they are computed, and the trips of an outermost loop, in the direction that makes it weaker as they
 * grow. */
#pragma once

#include "evidence/record/claims.h"
#include "evidence/record/family.h"

#define ELEMENT_ATOM atom_make(ATOM_ROLE, ROLE_R)

/* Whether the statement is of that form. */
bool element_statement_fits(const Graph *graph, const Family *family, const Statement *statement);

/* One for each write, and one for the extreme element of each static. */
Debts element_debts(Arena *arena, const MirProgram *program, const Graph *graph, const Family *family,
                    const Statement *statement);

/* What the lemma says of a read; invalid if the read is not of its family. */
Statement element_claim(Arena *arena, const Graph *graph, const Family *family, const Statement *statement,
                        ValueId read);
