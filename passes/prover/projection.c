/* Projects the denial of a goal onto fewer atoms. The denial of any residue is enough to prove the goal. */
#include "passes/prover/query.h"

/* The stronger the residue, the weaker and the likelier the guess that it gives. */
static Facts strongest_residues(Arena *arena, const Facts *residues)
{
    Facts strongest = {0};
    LIST_EACH (residue, residues) {
        const Fact **same = NULL;
        LIST_EACH (kept, &strongest)
            if (same_terms((*kept)->form, (*residue)->form, 1))
                same = kept;
        if (!same)
            LIST_PUSH(arena, &strongest, *residue);
        else if ((*residue)->form.constant > (*same)->form.constant)
            *same = *residue;
    }
    return strongest;
}

Facts project(Query *query, Ranking ranking, const void *context)
{
    /* An equation only gives a name to something. */
    FrameSet watched = 0;
    for (uint32_t i = query->premise_count; i < query->frame_count; i++)
        if (query->frames[i].assumption && !query->frames[i].assumption->is_equation)
            watched |= query->frames[i].rests_on;

    Gathered gathered = gather(query, watched);
    add_products(&gathered.system);
    system_eliminate(&gathered.system, ranking, context);
    return strongest_residues(query->arena, &gathered.system.residues);
}
