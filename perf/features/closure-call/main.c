/* closure-call: a walk of `size` steps calls one of two functions with a context pointer. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { CALLS = 150000000 };

typedef struct { void (*call)(void *, uint64_t); void *context; } Visitor;
typedef struct { uint64_t *sum; const uint64_t *round; } Adding;

static void add(void *context, uint64_t step) { Adding *a = context; *a->sum += step ^ *a->round; }
static void stir(void *context, uint64_t step) { uint64_t *mix = context; *mix = (*mix ^ step) >> 1; }

static void walk(uint64_t steps, Visitor visit) {
    for (uint64_t step = 0; step < steps; step++) visit.call(visit.context, step);
}

static void either(int first, uint64_t steps, Visitor a, Visitor b) {
    if (first) walk(steps, a); else walk(steps, b);
}

int main(int argc, char **argv) {
    uint64_t size = strtoull(argv[argc - 1], NULL, 10);
    uint64_t sum = 0, mix = 0;
    for (uint64_t round = 0; round < CALLS / size; round++)
        either(round % 4 != 0, size, (Visitor){ add, &(Adding){ &sum, &round } }, (Visitor){ stir, &mix });
    printf("%" PRIu64 "\n", sum + mix);
    return 0;
}
