/* huffman: builds a code for `size` bytes of skewed data, encodes them, and decodes them again. */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SYMBOLS = 256, ROOT = 2 * SYMBOLS - 2 };

static uint64_t random_below(uint64_t *state, uint64_t limit) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return (*state >> 33) % limit;
}

static void *checked(void *block) {
    if (!block) abort();
    return block;
}

/* The first SYMBOLS nodes are the leaves, and the last is the root. */
typedef struct { uint64_t weight; uint16_t children[2]; bool has_parent; } Node;
typedef struct { uint64_t bits; unsigned length; } Code;
typedef struct { uint8_t *next; uint64_t pending; unsigned count; } BitWriter;
typedef struct { const uint8_t *bytes; size_t position; } BitReader;

static void write_code(BitWriter *writer, Code code) {
    writer->pending = writer->pending << code.length | code.bits;
    writer->count += code.length;
    while (writer->count >= 8) {
        writer->count -= 8;
        *writer->next++ = writer->pending >> writer->count;
    }
}

static unsigned read_bit(BitReader *reader) {
    unsigned bit = reader->bytes[reader->position / 8] >> (7 - reader->position % 8) & 1;
    reader->position++;
    return bit;
}

static size_t take_lightest(Node *nodes, size_t count) {
    size_t lightest = count;
    for (size_t i = 0; i < count; i++)
        if (!nodes[i].has_parent && (lightest == count || nodes[i].weight < nodes[lightest].weight)) lightest = i;
    nodes[lightest].has_parent = true;
    return lightest;
}

static void build_tree(const uint8_t *data, size_t size, Node *nodes) {
    for (size_t i = 0; i < SYMBOLS; i++) nodes[i] = (Node){.weight = 1};
    for (size_t i = 0; i < size; i++) nodes[data[i]].weight++;
    for (size_t count = SYMBOLS; count <= ROOT; count++) {
        size_t a = take_lightest(nodes, count), b = take_lightest(nodes, count);
        nodes[count] = (Node){nodes[a].weight + nodes[b].weight, {a, b}, false};
    }
}

static void assign_codes(const Node *nodes, size_t at, Code code, Code *codes) {
    if (at < SYMBOLS) {
        codes[at] = code;
        return;
    }
    for (unsigned bit = 0; bit < 2; bit++)
        assign_codes(nodes, nodes[at].children[bit], (Code){code.bits << 1 | bit, code.length + 1}, codes);
}

static size_t encode(const uint8_t *data, size_t size, const Node *nodes, uint8_t *packed) {
    Code codes[SYMBOLS];
    assign_codes(nodes, ROOT, (Code){0, 0}, codes);
    BitWriter writer = {packed, 0, 0};
    for (size_t i = 0; i < size; i++) write_code(&writer, codes[data[i]]);
    write_code(&writer, (Code){0, 7});
    return writer.next - packed;
}

static void decode(const uint8_t *packed, const Node *nodes, uint8_t *data, size_t size) {
    BitReader reader = {packed, 0};
    for (size_t i = 0; i < size; i++) {
        size_t at = ROOT;
        while (at >= SYMBOLS) at = nodes[at].children[read_bit(&reader)];
        data[i] = at;
    }
}

int main(int argc, char **argv) {
    size_t size = strtoull(argv[argc - 1], NULL, 10);
    uint64_t random = 1;
    uint8_t *data = checked(malloc(size)), *packed = checked(malloc(size + SYMBOLS)), *restored = checked(malloc(size));
    for (size_t i = 0; i < size; i++) data[i] = random_below(&random, 2 << random_below(&random, 8));
    Node nodes[ROOT + 1];
    build_tree(data, size, nodes);
    size_t packed_size = encode(data, size, nodes, packed);
    decode(packed, nodes, restored, size);
    if (memcmp(restored, data, size) != 0) abort();
    printf("%zu\n", packed_size);
    free(data);
    free(packed);
    free(restored);
    return 0;
}
