/* compressor: packs `size` bytes of text by LZ77 with hash chains, and unpacks them again.
 * A token below 128 is a literal. Any other holds a match's length, and two bytes of distance follow it. */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WINDOW = 32768, HEADS = 16384, SHORTEST = 4, LONGEST = 131, TRIES = 8 };

static uint64_t random_below(uint64_t *state, uint64_t limit) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return (*state >> 33) % limit;
}

static void *checked(void *block) {
    if (!block) abort();
    return block;
}

static size_t min(size_t a, size_t b) { return a < b ? a : b; }

static void write_text(uint8_t *text, size_t size) {
    uint64_t random = 1;
    for (size_t at = 0; at < size;) {
        uint64_t word = random_below(&random, random_below(&random, 2000) + 1);
        size_t end = min(size, at + 3 + random_below(&word, 8));
        for (size_t i = at; i < end - 1; i++) text[i] = 'a' + random_below(&word, 26);
        text[end - 1] = ' ';
        at = end;
    }
}

static size_t hash_at(const uint8_t *text, size_t at) {
    uint32_t word = text[at] | text[at + 1] << 8 | text[at + 2] << 16 | (uint32_t)text[at + 3] << 24;
    return word * 2654435761u >> 18;
}

static size_t common_length(const uint8_t *text, size_t text_size, size_t earlier, size_t at) {
    size_t limit = min(LONGEST, text_size - at), length = 0;
    while (length < limit && text[earlier + length] == text[at + length]) length++;
    return length;
}

static size_t pack(const uint8_t *text, size_t text_size, uint8_t *packed) {
    /* Position 0 ends a chain. */
    uint32_t *heads = checked(calloc(HEADS, sizeof *heads));
    uint32_t *previous = checked(calloc(WINDOW, sizeof *previous));
    size_t size = 0;
    for (size_t at = 0; at < text_size;) {
        size_t best = 0, distance = 0;
        size_t candidate = at + SHORTEST <= text_size ? heads[hash_at(text, at)] : 0;
        for (int attempt = 0; attempt < TRIES && candidate != 0 && at - candidate < WINDOW; attempt++) {
            size_t length = common_length(text, text_size, candidate, at);
            if (length > best) {
                best = length;
                distance = at - candidate;
            }
            candidate = previous[candidate % WINDOW];
        }
        if (best >= SHORTEST) {
            packed[size++] = 128 + best - SHORTEST;
            packed[size++] = distance;
            packed[size++] = distance >> 8;
        } else {
            packed[size++] = text[at];
            best = 1;
        }
        for (size_t i = at; i < at + best && i + SHORTEST <= text_size; i++) {
            size_t hash = hash_at(text, i);
            previous[i % WINDOW] = heads[hash];
            heads[hash] = i;
        }
        at += best;
    }
    free(heads);
    free(previous);
    return size;
}

static void unpack(const uint8_t *packed, size_t packed_size, uint8_t *text) {
    size_t size = 0;
    for (size_t at = 0; at < packed_size;) {
        uint8_t token = packed[at];
        if (token < 128) {
            text[size++] = token;
            at += 1;
        } else {
            size_t length = token - 128 + SHORTEST, distance = packed[at + 1] | packed[at + 2] << 8;
            for (size_t i = size; i < size + length; i++) text[i] = text[i - distance];
            size += length;
            at += 3;
        }
    }
}

int main(int argc, char **argv) {
    size_t size = strtoull(argv[argc - 1], NULL, 10);
    uint8_t *text = checked(malloc(size)), *packed = checked(malloc(size)), *restored = checked(malloc(size));
    write_text(text, size);
    size_t packed_size = pack(text, size, packed);
    unpack(packed, packed_size, restored);
    if (memcmp(restored, text, size) != 0) abort();
    printf("%zu\n", packed_size);
    free(text);
    free(packed);
    free(restored);
    return 0;
}
