/* across-threads: in each of `size` rounds a new thread makes about 50 MiB of blocks, and the main thread
 * frees them. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    size_t bytes, count;
} Order;

static void *make(void *argument)
{
    const Order *order = argument;
    void **blocks = malloc(order->count * sizeof *blocks);
    if (!blocks)
        abort();
    for (size_t i = 0; i < order->count; i++) {
        if (!(blocks[i] = malloc(order->bytes)))
            abort();
        memset(blocks[i], 1, order->bytes);
    }
    return blocks;
}

int main(int argc, char **argv)
{
    size_t total = 0, rounds = strtoull(argv[argc - 1], NULL, 10);
    for (size_t round = 0; round < rounds; round++) {
        Order order = round % 2 == 0 ? (Order){40, 1000000} : (Order){480, 100000};
        pthread_t thread;
        void *result;
        if (pthread_create(&thread, NULL, make, &order) != 0 || pthread_join(thread, &result) != 0)
            return 1;
        void **blocks = result;
        for (size_t i = 0; i < order.count; i++)
            free(blocks[i]);
        free(blocks);
        total += order.count;
    }
    printf("%zu\n", total);
    return 0;
}
