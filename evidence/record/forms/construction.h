/* The witnesses of the construction pass. A *route* is a list of uses: the constructors that hold a call's
 * result, innermost first, and last the store or return. */
#pragma once

/* clang-format off */
#define CONSTRUCTION_STEPS(X) \
    X(CONSTRUCTOR,  "constructor",  "",  0) \
    X(DESTINATION,  "destination",  "v", ANY_PARTS) /* the slot that lives there or v0, and its returns */ \
    X(BUILT,        "built",        "",  ANY_PARTS) /* a route */ \
    X(BUILT_AFTER,  "built-after",  "v", ANY_PARTS) /* the allocation that now comes first, and a route */ \
    X(OPAQUE,       "opaque",       "",  0) /* the value is not built from parts here */ \
    X(BY_VALUE,     "by-value",     "f", 0) /* an open function that calls the one that returns it */ \
    X(UNSTORED,     "unstored",     "",  0) /* the result has no single destination */ \
    X(DISTURBED,    "disturbed",    "v", 0) /* it may reach the destination, or leave it unwritten */ \
    X(PLACED_LATER, "placed-later", "v", 0) /* it must come after the call, and before the destination */
/* clang-format on */
