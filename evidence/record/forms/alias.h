/* The witnesses of the alias pass. */
#pragma once

/* clang-format off */
#define ALIAS_STEPS(X) \
    X(DISTINCT, "distinct", "",   0) \
    X(UNTRACED, "untraced", "n",  ANY_PARTS) /* a lemma: 1 if the function has a source; its untraced values */ \
    X(LENT_BY,  "lent-by",  "fv", 0)         /* a call that passes an untraced value */ \
    X(FETCHED,  "fetched",  "v",  0)         /* a source in the function */ \
    X(OPEN,     "open",     "",   0)         /* not every caller is known */ \
    X(INTERIOR, "interior", "",   0)         /* the target can change behind a shared reference */ \
    X(SHARED,   "shared",   "",   0)         /* so it is not the only way to its target */
/* clang-format on */
