/* One page about one build. */
#pragma once

#include "evidence/audit/evidence.h"

#include <stdio.h>

void summary_print(const Evidence *evidence, FILE *out);
