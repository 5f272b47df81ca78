/* Families: the sets of integers in memory that an element lemma speaks of. */
#pragma once

#include "mir/calls.h"
#include "mir/graph.h"

enum { FAMILY_MAX_MEMBERS = 4096 };

typedef struct {
    FunctionId function;
    ValueId value;
} Member;

/* The instruction puts the integer into the family's memory. */
typedef struct {
    FunctionId function;
    ValueId point, integer;
} Write;

typedef struct {
    const MirType *integer;
    Map members;
    LIST(Write) writes;
    LIST(const MirStatic *) statics;
    bool is_local; /* all its memory is made and written in one call of the read's function */
} Family;

typedef struct FamilyIndex FamilyIndex;

/* Cheap until a family first needs it. `graphs` is by FunctionId, and its null items are filled in as needed.
 */
FamilyIndex *family_index_create(Arena *arena, const MirProgram *program, const CallGraph *calls,
                                 const Graph **graphs);

/* Whether the instruction takes an integer out of memory or out of an aggregate. */
bool family_can_start_at(const MirFunction *function, ValueId read);

/* All the memory that the read may see, and all that writes it. Null if some of that is out of sight, or if
 * it has too many members. Adds to `visited` how many it looked at. */
const Family *family_of(FamilyIndex *index, Arena *arena, FunctionId function, ValueId read,
                        int64_t *visited);

/* Whether the value is an integer that comes out of the family's memory. */
bool family_gives(const Family *family, const MirFunction *function, ValueId read);
