/* alignment: aligns a strand of `size` bases with mutants of it, by Needleman and Wunsch's table of scores. */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MUTANTS = 40, MATCH = 2, MISMATCH = -1, GAP = -2 };

static uint64_t random_below(uint64_t *state, uint64_t limit) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return (*state >> 33) % limit;
}

static void *checked(void *block) {
    if (!block) abort();
    return block;
}

static char random_base(uint64_t *random) { return "ACGT"[random_below(random, 4)]; }

/* Of twenty bases, one is lost and two are drawn again. */
static size_t mutate(const char *strand, size_t size, char *mutant, uint64_t *random) {
    size_t length = 0;
    for (size_t i = 0; i < size; i++) {
        uint64_t fate = random_below(random, 20);
        if (fate > 0) mutant[length++] = fate < 3 ? random_base(random) : strand[i];
    }
    return length;
}

static int pair_score(char a, char b) { return a == b ? MATCH : MISMATCH; }

static int max(int a, int b) { return a > b ? a : b; }

/* The cell in row i and column j gets the best score of the first i of a against the first j of b. */
static int fill_table(const char *a, size_t a_length, const char *b, size_t b_length, int *table) {
    size_t width = b_length + 1;
    for (size_t j = 0; j < width; j++) table[j] = GAP * (int)j;
    for (size_t i = 1; i <= a_length; i++) {
        table[i * width] = GAP * (int)i;
        for (size_t j = 1; j < width; j++) {
            int paired = table[(i - 1) * width + j - 1] + pair_score(a[i - 1], b[j - 1]);
            int above = table[(i - 1) * width + j] + GAP;
            int left = table[i * width + j - 1] + GAP;
            table[i * width + j] = max(max(paired, above), left);
        }
    }
    return table[a_length * width + b_length];
}

static size_t count_gaps(const char *a, size_t a_length, const char *b, size_t b_length, const int *table) {
    size_t width = b_length + 1, gaps = 0, i = a_length, j = b_length;
    while (i > 0 && j > 0) {
        int score = table[i * width + j];
        if (score == table[(i - 1) * width + j - 1] + pair_score(a[i - 1], b[j - 1])) {
            i--;
            j--;
        } else {
            if (score == table[(i - 1) * width + j] + GAP) i--; else j--;
            gaps++;
        }
    }
    return gaps + i + j;
}

int main(int argc, char **argv) {
    size_t size = strtoull(argv[argc - 1], NULL, 10), gaps = 0;
    uint64_t random = 1;
    char *strand = checked(malloc(size)), *mutant = checked(malloc(size));
    for (size_t i = 0; i < size; i++) strand[i] = random_base(&random);
    int *table = checked(malloc((size + 1) * (size + 1) * sizeof *table));
    int64_t scores = 0;
    for (int n = 0; n < MUTANTS; n++) {
        size_t length = mutate(strand, size, mutant, &random);
        scores += fill_table(strand, size, mutant, length, table);
        gaps += count_gaps(strand, size, mutant, length, table);
    }
    printf("%" PRId64 "\n%zu\n", scores, gaps);
    free(strand);
    free(mutant);
    free(table);
    return 0;
}
