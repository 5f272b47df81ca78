/* A team's own tables, which may allow less than the built-in ones and never more. */
#pragma once

#include "rules/rules.h"

/* As `rules_load`, and also refuses what is weaker. `files` are the built-in files with some texts replaced.
 */
const Rules *rules_load_stricter(Arena *arena, RuleFiles files, const char **error);
