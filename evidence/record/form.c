/* Finds the pass that a record or a step belongs to. */
#include "evidence/record/form.h"

const RecordForm *form_of(const MirProgram *program, const Record *record)
{
    static const RecordForm *const forms[PASS_COUNT] = {[PASS_BOUNDS] = &checks_form,
                                                        [PASS_OVERFLOW] = &checks_form,
                                                        [PASS_ESCAPE] = &escape_form,
                                                        [PASS_ALIAS] = &alias_form,
                                                        [PASS_STRICTNESS] = &strictness_form,
                                                        [PASS_GROWTH] = &growth_form,
                                                        [PASS_CONSTRUCTION] = &construction_form,
                                                        [PASS_SHAPE] = &shape_form};
    return forms[record_pass(program, record)];
}
