/* The witnesses of the construction pass. */
#pragma once

/* clang-format off */
#define CONSTRUCTION_STEPS(X) \
    X(CONSTRUCTOR, "constructor", "", 0) \
    X(OPAQUE,      "opaque",      "", 0) /* the value is not built from parts here */
/* clang-format on */
