/* n-body: `size` bodies attract each other for a number of steps. Prints their kinetic energy in millionths. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { STEPS = 200 };
static const double TICK = 0.001, SOFTENING = 0.01;

static uint64_t random_below(uint64_t *state, uint64_t limit) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return (*state >> 33) % limit;
}

typedef struct { double x, y, z; } Vec3;

static Vec3 plus(Vec3 a, Vec3 b) { return (Vec3){ a.x + b.x, a.y + b.y, a.z + b.z }; }
static Vec3 minus(Vec3 a, Vec3 b) { return (Vec3){ a.x - b.x, a.y - b.y, a.z - b.z }; }
static Vec3 times(Vec3 a, double factor) { return (Vec3){ a.x * factor, a.y * factor, a.z * factor }; }
static double squared(Vec3 a) { return a.x * a.x + a.y * a.y + a.z * a.z; }

typedef struct { Vec3 position, velocity; double mass; } Body;

static double fraction(uint64_t *random) { return random_below(random, 1000000) / 1000000.0; }

static Body random_body(uint64_t *random) {
    Body body = {0};
    body.position.x = fraction(random);
    body.position.y = fraction(random);
    body.position.z = fraction(random);
    body.mass = fraction(random);
    return body;
}

static void advance(Body *bodies, size_t size) {
    for (size_t i = 0; i < size; i++) {
        for (size_t j = i + 1; j < size; j++) {
            Vec3 apart = minus(bodies[i].position, bodies[j].position);
            double square = squared(apart) + SOFTENING;
            double pull = TICK / (square * sqrt(square));
            bodies[i].velocity = minus(bodies[i].velocity, times(apart, bodies[j].mass * pull));
            bodies[j].velocity = plus(bodies[j].velocity, times(apart, bodies[i].mass * pull));
        }
    }
    for (size_t i = 0; i < size; i++) bodies[i].position = plus(bodies[i].position, times(bodies[i].velocity, TICK));
}

static double kinetic_energy(const Body *bodies, size_t size) {
    double energy = 0;
    for (size_t i = 0; i < size; i++) energy += 0.5 * bodies[i].mass * squared(bodies[i].velocity);
    return energy;
}

int main(int argc, char **argv) {
    size_t size = strtoull(argv[argc - 1], NULL, 10);
    uint64_t random = 1;
    Body *bodies = malloc(size * sizeof *bodies);
    if (!bodies) abort();
    for (size_t i = 0; i < size; i++) bodies[i] = random_body(&random);
    for (int step = 0; step < STEPS; step++) advance(bodies, size);
    printf("%" PRId64 "\n", (int64_t)(kinetic_energy(bodies, size) * 1000000.0));
    free(bodies);
    return 0;
}
