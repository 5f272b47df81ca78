/* Included before each file of the passes, in the test build only. It makes each condition, each walk over a
 * list and each question to a shared analysis a place where one run can go wrong. */
#pragma once

#include "evidence/record/claims.h"
#include "evidence/record/origins.h"
#include "evidence/record/places.h"
#include "mir/holding.h"
#include "tests/lies/faults.h"

#define ANSWER(fault_, one_sided, truth)                                                    \
    ({                                                                                      \
        static FaultSite site_ = {__FILE__, __LINE__, fault_, .is_one_sided = (one_sided)}; \
        fault_answer(&site_, truth);                                                        \
    })

#define STRIKES(fault) ANSWER(fault, true, false)

/* clang-format off */
#define if(...) if (ANSWER("a wrong turn", false, (__VA_ARGS__)))
/* clang-format on */

#undef LIST_EACH
#define LIST_EACH(item, list)                                                                  \
    for (__typeof__(*(list)->items) *item = (list)->items + STRIKES("a forgotten first item"); \
         item && item < (list)->items + (list)->count; item += 1 + STRIKES("a forgotten later item"))

#define poly_offset(e, constant) poly_offset(e, (constant)-STRIKES("an off-by-one"))
#define poly_deny(arena, e) (poly_offset)(poly_deny(arena, e), STRIKES("an off-by-one"))
#define poly_constant(constant) poly_constant((constant) + STRIKES("an off-by-one"))
#define bounded_goal(arena, function, growth, most) \
    bounded_goal(arena, function, growth, (most) + STRIKES("an off-by-one"))

#define graph_dominates(...) ANSWER("a missed path", true, graph_dominates(__VA_ARGS__))
#define graph_precedes(...) ANSWER("a missed path", true, graph_precedes(__VA_ARGS__))
#define graph_loop_holds(...) ANSWER("a missed trip", true, graph_loop_holds(__VA_ARGS__))
#define holding_binds(...) !ANSWER("a missed escape", true, !holding_binds(__VA_ARGS__))
#define holding_is_local(...) ANSWER("a missed escape", true, holding_is_local(__VA_ARGS__))
#define holding_may_point(...) !ANSWER("a missed escape", true, !holding_may_point(__VA_ARGS__))
#define holding_may_recurse(...) !ANSWER("a missed recursion", true, !holding_may_recurse(__VA_ARGS__))
#define origins_is_source(...) !ANSWER("a missed raw pointer", true, !origins_is_source(__VA_ARGS__))
#define origins_result_follows(...) \
    !ANSWER("a missed raw pointer", true, !origins_result_follows(__VA_ARGS__))
#define place_is_left_alone(...) ANSWER("a missed write", true, place_is_left_alone(__VA_ARGS__))
#define place_disturbance(...) (STRIKES("a missed write") ? (ValueId){0} : place_disturbance(__VA_ARGS__))
#define call_graph_guards(...) (STRIKES("a missed guard") ? 0 : call_graph_guards(__VA_ARGS__))
#define holding_guards(...) (STRIKES("a missed guard") ? 0 : holding_guards(__VA_ARGS__))
#define claim_debts(...)                                                       \
    ({                                                                         \
        Debts debts_ = claim_debts(__VA_ARGS__);                               \
        debts_.count -= debts_.count && STRIKES("a forgotten caller or edge"); \
        debts_;                                                                \
    })
