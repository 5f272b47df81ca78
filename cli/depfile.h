/* Lists of what an output was made from, in the syntax that Make and Ninja both read. */
#pragma once

#include "base/text.h"
#include "cli/options.h"

/* Those of the one rule in a C compiler's list. Its target has no colon. */
Words depfile_prerequisites(Arena *arena, const char *rule);

/* Lists each input once. Refuses a name that Make would read as something else. */
Status depfile_print(Text *out, const char *target, const Words *inputs);
