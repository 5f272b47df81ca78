/* Grows a shape, which is a template in `perf/shapes`, into a program of any size.
 *
 * The lines between `//{` and `//}` are repeated, all such parts equally often. After `//{ file`, each round
 * goes to a file of its own. In them `$` is the round, from 1; outside them it is the last round. `#` is one
 * less than that, and `~` a small number that varies with it. */
#pragma once

#include "cli/options.h"

/* Writes a program of about that many lines into the folder, and returns the paths of its files. */
Words shape_write(Arena *arena, const char *template_path, uint32_t lines, const char *folder);
