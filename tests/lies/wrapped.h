/* The linker's `--wrap` sends the product's calls of a function to the tests. `lies.mk` lists those
 * functions. */
#pragma once

#define WRAPPED(name) __typeof__(name) __real_##name, __wrap_##name
