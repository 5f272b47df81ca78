/* A program of many functions, for the tests of several C files and of build tools. */
#pragma once

#include "tests/support.h"

/* With it, the program makes several C files. */
#define SMALL_PARTS "--part-size=600"

/* Prints PARTS_OUTPUT. Given an argument, it panics in its middle. */
const char *parts_program(Arena *arena);

#define PARTS_OUTPUT "108\n"

/* The paths of the C files in a folder of the sandbox. */
Strings c_files_in(Sandbox *box, const char *folder);
