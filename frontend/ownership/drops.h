/* Makes every drop destroy exactly what its place still holds. */
#pragma once

#include "frontend/ownership/moves.h"

/* Rewrites the function that `moves` describes, after which `moves` is stale. */
void drops_elaborate(Moves *moves);
