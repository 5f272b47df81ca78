/* Lets a test run switch off one of the checker's refusals. */
#pragma once

#include "evidence/check/checker.h"

/* What the refusal at this position answers: `holds`, unless $NOVA_REFUSAL_OFF names it. Each time that it
 * refuses, a line with the position and the running test is added to the file $NOVA_REFUSALS_DRAWN. */
bool refusal_answer(const char *position, Checker *checker, bool holds);
