/* Writes the input of word-count: sentences of made-up words, a few of them common and most of them rare. */
#include <stdint.h>
#include <stdio.h>

enum { WORDS = 6000000, SENTENCE = 12 };

int main(void) {
    uint64_t state = 1;
    for (int n = 0; n < WORDS; n++) {
        state = state * 6364136223846793005u + 1442695040888963407u;
        uint64_t rank = (state >> 48) >> (state >> 44 & 15), word = rank * rank * 7 + 26;
        for (int first = n % SENTENCE ? 'a' : 'A'; word > 0; word /= 26, first = 'a') putchar_unlocked(first + word % 26);
        fputs(n % SENTENCE == SENTENCE - 1 ? ".\n" : " ", stdout);
    }
    return 0;
}
