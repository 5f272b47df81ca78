/* Carries out the decisions of the alias pass. */
#include "backend-c/apply/editor.h"

void apply_alias(Application *application)
{
    (void)application;
}
