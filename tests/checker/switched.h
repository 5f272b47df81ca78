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
