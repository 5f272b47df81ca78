/* Diagnostics for editors and scripts. `docs/command-line.md` gives the format. */
#pragma once

#include "base/diagnostics.h"

/* Sorts the errors and prints one document, also if there are none. */
void diagnostics_print_json(Diagnostics *diagnostics, FILE *out);
