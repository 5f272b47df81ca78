/* print: lines of a word and two numbers below `size`. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { LINES = 3000000 };

int main(int argc, char **argv) {
    uint64_t size = strtoull(argv[argc - 1], NULL, 10);
    for (uint64_t n = 0; n < LINES; n++)
        printf("row %" PRIu64 " %" PRIu64 "\n", n % size, n * 6364136223846793005u % size);
    return 0;
}
