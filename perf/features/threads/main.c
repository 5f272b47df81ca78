/* threads: `size` threads share a fixed amount of work, and add to one total under a mutex. */
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { SEEDS = 1500000, BATCH = 100 };

typedef struct { pthread_t id; uint64_t first, stride; } Worker;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static uint64_t total;

static uint64_t flight(uint64_t n) {
    uint64_t steps = 0;
    for (; n > 1; steps++) n = n % 2 == 0 ? n / 2 : 3 * n + 1;
    return steps;
}

static void *work(void *argument) {
    const Worker *worker = argument;
    for (uint64_t batch = worker->first; batch < SEEDS / BATCH; batch += worker->stride) {
        uint64_t steps = 0;
        for (uint64_t seed = batch * BATCH; seed < (batch + 1) * BATCH; seed++) steps += flight(seed);
        pthread_mutex_lock(&lock);
        total += steps;
        pthread_mutex_unlock(&lock);
    }
    return NULL;
}

int main(int argc, char **argv) {
    uint64_t size = strtoull(argv[argc - 1], NULL, 10);
    Worker *workers = malloc(size * sizeof *workers);
    if (!workers) return 1;
    for (uint64_t i = 0; i < size; i++) {
        workers[i] = (Worker){ .first = i, .stride = size };
        if (pthread_create(&workers[i].id, NULL, work, &workers[i]) != 0) return 1;
    }
    for (uint64_t i = 0; i < size; i++) pthread_join(workers[i].id, NULL);
    printf("%" PRIu64 "\n", total);
    free(workers);
    return 0;
}
