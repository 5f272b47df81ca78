/* phases: `size` rounds, each of which fills about 100 MiB with blocks of one size after another, and frees
 * them. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static size_t phase(size_t bytes, size_t count)
{
    void *volatile *blocks = malloc(count * sizeof *blocks);
    if (!blocks)
        abort();
    for (size_t i = 0; i < count; i++) {
        void *block = malloc(bytes);
        if (!block)
            abort();
        blocks[i] = memset(block, 1, bytes);
    }
    for (size_t i = 0; i < count; i++)
        free(blocks[i]);
    free((void *)blocks);
    return count;
}

int main(int argc, char **argv)
{
    size_t blocks = 0, rounds = strtoull(argv[argc - 1], NULL, 10);
    for (size_t round = 0; round < rounds; round++) {
        blocks += phase(24, 2500000);
        blocks += phase(200, 500000);
        blocks += phase(4000, 25000);
        blocks += phase(100000 + round % 7 * 1000, 1000);
        blocks += phase(10000000, 10);
    }
    printf("%zu\n", blocks);
    return 0;
}
