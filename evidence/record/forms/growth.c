/* The reasons of the growth pass. */
#include "evidence/record/form.h"

static Reason render(const Renderer *r, const Record *record)
{
    (void)r, (void)record;
    return (Reason){0};
}

const RecordForm growth_form = {.render = render};
