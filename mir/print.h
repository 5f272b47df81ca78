/* MIR as text, for `--emit mir` and for its digest. The text names no file, so it is the same in any folder.
 */
#pragma once

#include "base/text.h"
#include "mir/mir.h"

/* The types and statics, and then each function. */
void mir_print(Text *out, const MirProgram *program);
void mir_print_data(Text *out, const MirProgram *program);
void mir_print_function(Text *out, const MirProgram *program, const MirFunction *function);
