/* The witnesses of the strictness pass. */
#pragma once

/* clang-format off */
#define STRICTNESS_STEPS(X)
/* clang-format on */
