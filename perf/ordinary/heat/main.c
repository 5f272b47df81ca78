/* heat: diffusion over a plate of `size` cells on a side, with a hot top edge and hot spots, by explicit steps. */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { STEPS = 800 };
static const double rate = 0.2;

static uint64_t random_below(uint64_t *state, uint64_t limit) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return (*state >> 33) % limit;
}

static void *checked(void *block) {
    if (!block) abort();
    return block;
}

static void diffuse(const double *from, double *to, size_t side) {
    for (size_t y = 1; y < side - 1; y++) {
        for (size_t x = 1; x < side - 1; x++) {
            size_t at = y * side + x;
            double around = from[at - side] + from[at + side] + from[at - 1] + from[at + 1];
            to[at] = from[at] + rate * (around - 4.0 * from[at]);
        }
    }
}

int main(int argc, char **argv) {
    size_t size = strtoull(argv[argc - 1], NULL, 10), cells = size * size;
    uint64_t random = 1;
    double *plate = checked(malloc(cells * sizeof *plate)), *next = checked(malloc(cells * sizeof *next));
    for (size_t i = 0; i < cells; i++) plate[i] = 20.0;
    for (size_t n = 0; n < size; n++) plate[random_below(&random, cells)] = 500.0;
    for (size_t x = 0; x < size; x++) plate[x] = 100.0;
    memcpy(next, plate, cells * sizeof *next);
    for (int step = 0; step < STEPS; step++) {
        diffuse(plate, next, size);
        double *old = plate;
        plate = next;
        next = old;
    }
    double total = 0.0;
    for (size_t i = 0; i < cells; i++) total += plate[i];
    printf("%" PRId64 "\n", (int64_t)(total * 1000.0));
    free(plate);
    free(next);
    return 0;
}
