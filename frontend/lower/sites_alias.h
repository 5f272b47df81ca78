/* The sites of the alias pass. */
#pragma once

#include "mir/mir.h"

/* The functions are compact, and stay so. */
void add_reference_sites(MirProgram *program);
