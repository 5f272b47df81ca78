/* Adds the marks that carry the sites of parameters, results, fields and calls, once all is lowered. */
#pragma once

#include "mir/build.h"

void add_reference_sites(MirProgram *program, MirFunction *function);
void add_shape_sites(MirProgram *program, MirFunction *function);
void add_construction_sites(MirProgram *program, MirFunction *function);

/* `has_field_sites` is by type number, and lasts from one function to the next. */
void add_strictness_sites(MirProgram *program, MirFunction *function, bool *has_field_sites);

/* Emits a mark about the operand, which may be none. */
ValueId emit_site_mark(MirBuilder *builder, Site site, Span span, ValueId operand);

/* Emits each instruction of the function again, and lets `after` add marks behind it. It is also called with
 * no value, at the function's start. */
typedef void (*MarkSites)(MirBuilder *builder, ValueId value, void *state);
void add_site_marks(MirProgram *program, MirFunction *function, MarkSites after, void *state);
