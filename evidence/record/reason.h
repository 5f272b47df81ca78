/* The one renderer of reasons: from a witness to words. */
#pragma once

#include "evidence/record/record.h"

/* The first part answers the question; the others go on from it. */
typedef LIST(const char *) Reason;

/* All that the witness cites must exist. */
Reason reason_render(Arena *arena, const Subject *subject, const Record *record);
