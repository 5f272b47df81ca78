/* The witnesses of the escape pass. */
#pragma once

/* clang-format off */
#define ESCAPE_STEPS(X) \
    X(CONFINED, "confined", "",  0) \
    X(ESCAPES,  "escapes",  "",  ANY_PARTS) /* a chain of uses */
/* clang-format on */
