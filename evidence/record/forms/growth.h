/* The witnesses of the growth pass. */
#pragma once

/* clang-format off */
#define GROWTH_STEPS(X) \
    X(RESIZABLE, "resizable", "", 0)
/* clang-format on */
