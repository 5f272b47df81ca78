/* The first cell of a record, `STEM-N-COPY`, which survives unrelated edits. STEM stands for the kind, the
 * expression and the function in which it is written, and N tells the like expressions there apart. COPY
 * stands for the instance and the inline path. */
#pragma once

#include "evidence/record/record.h"

typedef struct SiteIds SiteIds;

SiteIds *site_ids_create(Arena *arena, const MirProgram *program);

/* It must be given each record once and in order. The id lasts until the next is asked for. */
const char *site_ids_next(SiteIds *ids, const Record *record);

/* The size of an id without its last part. */
size_t site_id_parent(const char *id);
