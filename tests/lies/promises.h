/* Watches the interpreter for what C leaves undefined and a run would not show. A broken promise is a fault.
 */
#pragma once

#include "interp/machine.h"

/* Before each instruction of an applied program: `restrict` and `const`, and that no function with placed
 * memory is entered twice. */
void watch_applied(const Machine *m);

/* Before each instruction of the plan's own program: a box that the plan puts in its function's frame is dead
 * when its site runs again. */
void watch_lifetimes(const Machine *m, const Plan *plan);
