/* The reasons of the construction pass. */
#include "evidence/record/form.h"

static Reason render(const Renderer *r, const Record *record)
{
    if (record->witness->kind == STEP_OPAQUE)
        return reason_of(r, "the value of %s is not built from parts here", r->inst->site->expression);
    return (Reason){0};
}

const RecordForm construction_form = {.render = render};
