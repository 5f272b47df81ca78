/* record-sort: sorts a table of `size` orders by each of its columns in turn, through a closure. */
#define _GNU_SOURCE
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CUSTOMERS = 5000, DAYS = 365 };

static uint64_t random_below(uint64_t *state, uint64_t limit) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return (*state >> 33) % limit;
}

typedef struct {
    uint64_t id, cents;
    uint32_t customer, day;
} Order;

typedef enum { CENTS, CUSTOMER, DAY } Column;

typedef struct { Column column; bool descending; } Ordering;

static uint64_t cell(const Order *order, Column column) {
    switch (column) {
    case CENTS: return order->cents;
    case CUSTOMER: return order->customer;
    default: return order->day;
    }
}

static int compare(uint64_t a, uint64_t b) { return (a > b) - (a < b); }

/* Ties go by id, so that every sorting algorithm gives the same order. */
static int compare_orders(const void *left, const void *right, void *context) {
    const Order *a = left, *b = right;
    const Ordering *ordering = context;
    int sign = compare(cell(a, ordering->column), cell(b, ordering->column));
    if (sign == 0) return compare(a->id, b->id);
    return ordering->descending ? -sign : sign;
}

static Order *random_orders(size_t size) {
    uint64_t random = 1;
    Order *orders = malloc(size * sizeof *orders);
    if (!orders) abort();
    for (size_t id = 0; id < size; id++) {
        uint64_t cents = random_below(&random, 1000000);
        uint32_t customer = random_below(&random, CUSTOMERS);
        uint32_t day = random_below(&random, DAYS);
        orders[id] = (Order){ id, cents, customer, day };
    }
    return orders;
}

static uint64_t fingerprint(const Order *orders, size_t size) {
    uint64_t hash = 0;
    for (size_t i = 0; i < size; i++) hash = hash * 31 + orders[i].id;
    return hash;
}

int main(int argc, char **argv) {
    size_t size = strtoull(argv[argc - 1], NULL, 10);
    Order *orders = random_orders(size);
    for (int round = 0; round < 2; round++) {
        for (Column column = CENTS; column <= DAY; column++) {
            qsort_r(orders, size, sizeof *orders, compare_orders, &(Ordering){ column, round == 1 });
            printf("%" PRIu64 "\n", fingerprint(orders, size));
        }
    }
    free(orders);
    return 0;
}
