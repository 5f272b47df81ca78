/* merge-sort: a stable merge sort orders `size` orders by price, and then by their customers' regions. */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CUSTOMERS = 5000 };

static uint64_t random_below(uint64_t *state, uint64_t limit) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return (*state >> 33) % limit;
}

static void *checked(void *block) {
    if (!block) abort();
    return block;
}

typedef struct { uint32_t id, customer; uint64_t price; } Order;
typedef int Compare(const Order *a, const Order *b, const void *context);

static void merge(const Order *left, size_t left_count, const Order *right, size_t right_count, Order *out,
                  Compare *compare, const void *context) {
    size_t i = 0, j = 0;
    while (i < left_count && j < right_count) *out++ = compare(&left[i], &right[j], context) <= 0 ? left[i++] : right[j++];
    while (i < left_count) *out++ = left[i++];
    while (j < right_count) *out++ = right[j++];
}

static void merge_sort(Order *items, Order *spare, size_t count, Compare *compare, const void *context) {
    if (count < 2) return;
    size_t middle = count / 2;
    merge_sort(items, spare, middle, compare, context);
    merge_sort(items + middle, spare + middle, count - middle, compare, context);
    merge(items, middle, items + middle, count - middle, spare, compare, context);
    memcpy(items, spare, count * sizeof *items);
}

static int by_price(const Order *a, const Order *b, const void *context) {
    (void)context;
    return (a->price > b->price) - (a->price < b->price);
}

static int by_region(const Order *a, const Order *b, const void *context) {
    const int *regions = context;
    return regions[a->customer] - regions[b->customer];
}

static uint64_t checksum(const Order *orders, size_t count) {
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++) sum = sum * 31 + orders[i].id;
    return sum;
}

int main(int argc, char **argv) {
    size_t size = strtoull(argv[argc - 1], NULL, 10);
    uint64_t random = 1;
    int regions[CUSTOMERS];
    for (int i = 0; i < CUSTOMERS; i++) regions[i] = random_below(&random, 200);
    Order *orders = checked(malloc(size * sizeof *orders)), *spare = checked(malloc(size * sizeof *spare));
    for (size_t id = 0; id < size; id++) {
        uint32_t customer = random_below(&random, CUSTOMERS);
        orders[id] = (Order){id, customer, random_below(&random, 1000000)};
    }
    merge_sort(orders, spare, size, by_price, NULL);
    printf("%" PRIu64 "\n", checksum(orders, size));
    merge_sort(orders, spare, size, by_region, regions);
    printf("%" PRIu64 "\n", checksum(orders, size));
    free(orders);
    free(spare);
    return 0;
}
