/* Included before each file of the checker but `refusal.c`, in the test build only. It gives each refusal a
 * switch, and adds no branch to what gcov counts. */
#pragma once

#include "tests/checker/switch.h"

#define QUOTED(number) #number
#define POSITION(line, ordinal) __FILE__ ":" QUOTED(line) ":" QUOTED(ordinal)
#define SWITCHED(refuse, checker, ...) \
    refusal_answer(POSITION(__LINE__, __COUNTER__), checker, (refuse)(checker, __VA_ARGS__))

#define checker_refuse(...) SWITCHED(checker_refuse, __VA_ARGS__)
#define checker_refuse_guard(...) SWITCHED(checker_refuse_guard, __VA_ARGS__)
#define check_unguarded(...) SWITCHED(check_unguarded, __VA_ARGS__)
#define check_witness_kind(...) SWITCHED(check_witness_kind, __VA_ARGS__)
#define check_fits(...) SWITCHED(check_fits, __VA_ARGS__)

/* Whether a list has ever had room is a branch of `base/list.h`, not of the checker. These do the same
 * without it, so that a loop counts as two branches and a push as none. */
#undef LIST_EACH
#define LIST_EACH(item, list)                              \
    for (__typeof__(*(list)->items) *item = (list)->items; \
         (uintptr_t)item < (uintptr_t)(list)->items + (list)->count * sizeof *item; item++)

#undef LIST_PUSH
#define LIST_PUSH(arena, list, ...)                                                                          \
    do {                                                                                                     \
        __typeof__(*(list)->items) pushed_ = (__VA_ARGS__);                                                  \
        __auto_type list_ = (list);                                                                          \
        list_->items = list_reserve(arena, (void *)list_->items, &list_->capacity, (size_t)list_->count + 1, \
                                    sizeof(__typeof__(pushed_)));                                            \
        list_->items[list_->count++] = pushed_;                                                              \
    } while (0)
