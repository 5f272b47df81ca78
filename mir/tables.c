/* The tables behind `ops.h` and `site.h`. */
#include "mir/ops.h"
#include "mir/site.h"

#define X(name, text, operands, class) {text, operands, OP_IS_##class},
const OpInfo op_infos[] = {MIR_OPS(X)};
#undef X

const unsigned op_count = COUNT_OF(op_infos);

#define X(name, text, operands) {text, operands, OP_IS_EFFECT},
const OpInfo runtime_infos[] = {MIR_RUNTIME_CALLS(X)};
#undef X

#define X(name, text) text,
const char *const panic_texts[] = {MIR_PANICS(X)};
const char *const decision_texts[DECISION_COUNT] = {MIR_DECISIONS(X)};
#undef X

#define X(name, text, option) {text, option},
const PassInfo pass_infos[PASS_COUNT] = {MIR_PASSES(X)};
#undef X

#define X(name, text, pass, fallback) {text, PASS_##pass, DECISION_##fallback},
const SiteKindInfo site_kind_infos[SITE_KIND_COUNT] = {MIR_SITE_KINDS(X)};
#undef X
