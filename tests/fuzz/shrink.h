/* Makes a program that shows a fault smaller, for as long as it still shows it. */
#pragma once

#include "tests/fuzz/trial.h"

const char *shrink(Arena *arena, const Method *method, const char *source, const Trial *fault);
