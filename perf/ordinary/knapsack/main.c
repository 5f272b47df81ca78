/* knapsack: chooses the most valuable of some items that fit a capacity of `size`, by dynamic programming. */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ITEMS = 200, PROBLEMS = 30 };

static uint64_t random_below(uint64_t *state, uint64_t limit) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return (*state >> 33) % limit;
}

static void *checked(void *block) {
    if (!block) abort();
    return block;
}

typedef struct { size_t weight; uint32_t value; } Item;

/* best[w] becomes the greatest value within weight w. `taken` has a row for each item, and says where it helped. */
static void solve(const Item *items, size_t count, size_t capacity, uint32_t *best, bool *taken) {
    memset(best, 0, (capacity + 1) * sizeof *best);
    memset(taken, 0, count * (capacity + 1) * sizeof *taken);
    for (size_t i = 0; i < count; i++) {
        Item item = items[i];
        for (size_t room = capacity; room >= item.weight; room--) {
            uint32_t with = best[room - item.weight] + item.value;
            if (with > best[room]) {
                best[room] = with;
                taken[i * (capacity + 1) + room] = true;
            }
        }
    }
}

static size_t count_chosen(const Item *items, size_t count, const bool *taken, size_t capacity) {
    size_t chosen = 0, room = capacity;
    for (size_t i = count; i-- > 0;) {
        if (taken[i * (capacity + 1) + room]) {
            room -= items[i].weight;
            chosen++;
        }
    }
    return chosen;
}

int main(int argc, char **argv) {
    size_t size = strtoull(argv[argc - 1], NULL, 10), chosen = 0;
    uint64_t random = 1, values = 0;
    Item items[ITEMS];
    uint32_t *best = checked(malloc((size + 1) * sizeof *best));
    bool *taken = checked(malloc(ITEMS * (size + 1) * sizeof *taken));
    for (int problem = 0; problem < PROBLEMS; problem++) {
        for (int i = 0; i < ITEMS; i++) {
            size_t weight = 1 + random_below(&random, size / 25 + 1);
            items[i] = (Item){weight, weight + random_below(&random, 1000)};
        }
        solve(items, ITEMS, size, best, taken);
        values += best[size];
        chosen += count_chosen(items, ITEMS, taken, size);
    }
    printf("%" PRIu64 "\n%zu\n", values, chosen);
    free(best);
    free(taken);
    return 0;
}
