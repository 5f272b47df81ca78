/* Floats as the language prints them. */
#pragma once

#include "mir/ops.h"

#include <stdbool.h>

typedef struct {
    char bytes[MIR_NUMBER_ROOM];
} NumberText;

NumberText float_text(double value, bool is_f32);
