/* What each pass adds to the record format: words for its witnesses, and what its decisions touch.
 * All that a witness cites has been found to exist before either is asked. */
#pragma once

#include "evidence/record/reason.h"

typedef struct {
    Arena *arena;
    const Subject *subject;
    const MirFunction *function;
    const Inst *inst; /* the site; null for a lemma */
} Renderer;

typedef struct {
    FunctionId function;
    ValueId value;
} Touch;

typedef LIST(Touch) Touches;

/* A function's last instruction stands for its result. */
static inline Touch touch_of_result(const MirFunction *function)
{
    return (Touch){function->id, {function->insts.count - 1}};
}

typedef struct {
    /* For the pass's own witnesses and lemmas. An empty reason stands for the rule's text. */
    Reason (*render)(const Renderer *renderer, const Record *record);

    /* Adds the values, beyond the site and a mark's operands, whose meaning the decision changes. May be
     * null. */
    void (*add_touches)(Arena *arena, const Subject *subject, const Record *record, Touches *touches);
} RecordForm;

extern const RecordForm shape_form, checks_form, escape_form, alias_form, strictness_form, growth_form,
    construction_form;

/* Of the record's site, or of the pass that defines its lemma. */
const RecordForm *form_of(const MirProgram *program, const Record *record);

Reason reason_of(const Renderer *renderer, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* ` at 3:5`, with the file if it is not the site's. Empty for generated code. */
const char *reason_at(const Renderer *renderer, Span span);

/* `CODE: text` */
const char *reason_guard(const Renderer *renderer, GuardKind guard);

/* `CLAIM by GROUNDS`, where the grounds are what the proofs in the witness cite. */
const char *reason_with_grounds(const Renderer *renderer, const char *claim, const Step *witness);

/* Of an invariant, entry or exit lemma. */
const char *reason_lemma(const Renderer *renderer, const MirFunction *owner, const Step *lemma);
