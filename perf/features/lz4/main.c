/* lz4: liblz4 compresses and restores text of made-up words, `size` bytes at a time. */
#include <inttypes.h>
#include <lz4.h>
#include <stdio.h>
#include <stdlib.h>

enum { TOTAL = 80000000, LONGEST_WORD = 16 };

int main(int argc, char **argv) {
    int size = atoi(argv[argc - 1]), room = LZ4_compressBound(size);
    char *text = malloc(size + LONGEST_WORD), *block = malloc(room), *restored = malloc(size);
    if (!text || !block || !restored) return 1;
    uint64_t state = 1, checksum = 0;
    for (int length = 0; length < size;) {
        state = state * 6364136223846793005u + 1442695040888963407u;
        for (uint64_t word = (state >> 56) * (state >> 56) * 7919 + 26; word > 0; word /= 26)
            text[length++] = (char)('a' + word % 26);
        text[length++] = ' ';
    }
    for (int round = 0; round < TOTAL / size; round++) {
        int packed = LZ4_compress_default(text, block, size, room);
        checksum += LZ4_decompress_safe(block, restored, packed, size);
        checksum += restored[round % size];
    }
    printf("%" PRIu64 "\n", checksum);
    return 0;
}
