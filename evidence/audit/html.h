/* The HTML report: one file, which holds its data, its style and its script. */
#pragma once

#include "evidence/audit/proofs.h"
#include "evidence/audit/report.h"

typedef struct Page Page;

Page *page_create(Arena *arena, const Evidence *evidence);

/* A ProofReader, whose context is a page. Its proofs are shown only if the report has a plan. */
void page_add_proof(void *context, Arena *scratch, const SeenProof *proof);

void page_write(Text *out, Page *page, const AuditReport *report);
