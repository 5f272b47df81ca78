/* Carries out the decisions of the strictness pass. */
#include "backend-c/apply/editor.h"

void apply_strictness(Application *application)
{
    (void)application;
}
