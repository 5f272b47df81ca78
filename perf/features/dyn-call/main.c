/* dyn-call: the areas of `size` boxed shapes of three kinds, added up again and again. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { CALLS = 100000000 };

typedef struct { uint64_t (*area)(const void *); } Methods;
typedef struct { void *self; const Methods *methods; } Shape;

static uint64_t square(const void *self) { const uint32_t *s = self; return (uint64_t)s[0] * s[0]; }
static uint64_t oblong(const void *self) { const uint32_t *s = self; return (uint64_t)s[0] * s[1]; }
static uint64_t wedge(const void *self) { const uint32_t *s = self; return (uint64_t)s[0] * s[1] / 2; }

static const Methods kinds[] = { { square }, { oblong }, { wedge } };

int main(int argc, char **argv) {
    uint64_t size = strtoull(argv[argc - 1], NULL, 10);
    Shape *shapes = malloc(size * sizeof *shapes);
    if (!shapes) return 1;
    for (uint64_t n = 0; n < size; n++) {
        uint32_t *sides = malloc(2 * sizeof *sides);
        if (!sides) return 1;
        sides[0] = n % 100;
        sides[1] = n % 3 == 1 ? 7 : 9;
        shapes[n] = (Shape){ sides, &kinds[n % 3] };
    }
    uint64_t total = 0;
    for (uint64_t round = 0; round < CALLS / size; round++)
        for (uint64_t i = 0; i < size; i++) total += shapes[i].methods->area(shapes[i].self);
    printf("%" PRIu64 "\n", total);
    for (uint64_t i = 0; i < size; i++) free(shapes[i].self);
    free(shapes);
    return 0;
}
