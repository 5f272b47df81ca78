/* The reasons of the alias pass. */
#include "evidence/record/form.h"

static Reason render(const Renderer *r, const Record *record)
{
    (void)r, (void)record;
    return (Reason){0};
}

const RecordForm alias_form = {.render = render};
