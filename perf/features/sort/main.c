/* sort: random words, sorted `size` at a time. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { WORDS = 3000000 };

static int compare(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

int main(int argc, char **argv) {
    uint64_t size = strtoull(argv[argc - 1], NULL, 10);
    uint64_t *words = malloc(size * sizeof *words);
    if (!words) return 1;
    uint64_t state = 1, checksum = 0;
    for (uint64_t round = 0; round < WORDS / size; round++) {
        for (uint64_t n = 0; n < size; n++) {
            state = state * 6364136223846793005u + 1442695040888963407u;
            words[n] = state >> 32;
        }
        qsort(words, size, sizeof *words, compare);
        for (uint64_t n = 0; n < size; n++) checksum = checksum * 31 + words[n];
    }
    printf("%" PRIu64 "\n", checksum);
    free(words);
    return 0;
}
