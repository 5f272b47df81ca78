/* The witnesses of the alias pass. */
#pragma once

/* clang-format off */
#define ALIAS_STEPS(X)
/* clang-format on */
