/* Lets a large value stay in the memory that holds it: each use reads what it needs from there. */
#pragma once

#include "backend-c/apply/editor.h"

/* Bytes. A larger part of a value is read from the home at each of its own uses. */
enum { MAX_READ_AT_ONCE = 16 };

typedef struct {
    Application *application;
    Editor editor;
    Map homes; /* from a value to a pointer to memory that holds it, unchanged, at each of its uses */
} Residence;

/* For any function of the copy. `editor.original` is null if an edit added the function. */
Residence residence_open(Application *application, FunctionId function);

void residence_set(Residence *residence, ValueId value, ValueId home);

/* The same, for a parameter or a call that another instruction replaces. It only stands for the value now. */
void residence_take_over(Residence *residence, ValueId value, ValueId home);

ValueId residence_of(const Residence *residence, ValueId value);

/* Rewrites each use of a value that has a home, and puts all insertions in place. */
void residence_close(Residence *residence);

/* If the operand was loaded from a home for the sake of its user: that home. Otherwise none. */
ValueId residence_behind(const Residence *residence, ValueId operand);

/* The editor's builder, set to emit before all that the function has. */
MirBuilder *editor_at_start(Editor *editor);

/* Puts the parameter last. */
ValueId add_last_parameter(Editor *editor, MirParam param);

ValueId add_slot(Editor *editor, const MirType *type, const char *name);
