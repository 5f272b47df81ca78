/* string-table: counts `size` words in an open-addressed table that owns its keys, anew for each document. */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DOCUMENT = 100000, VOCABULARY = 60000 };

static uint64_t random_below(uint64_t *state, uint64_t limit) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return (*state >> 33) % limit;
}

static void *checked(void *block) {
    if (!block) abort();
    return block;
}

typedef struct { char *word; uint64_t hash, count; } Entry;

static uint64_t hash_of(const char *word) {
    uint64_t hash = 14695981039346656037u;
    for (; *word; word++) hash = (hash ^ (uint8_t)*word) * 1099511628211u;
    return hash;
}

/* A slot holds the index of an entry plus one, or 0. The number of slots is a power of two. */
typedef struct {
    uint32_t *slots;
    Entry *entries;
    size_t slot_count, entry_count;
} Table;

static void grow(Table *table) {
    size_t count = table->slot_count = table->slot_count ? 2 * table->slot_count : 16;
    free(table->slots);
    table->slots = checked(calloc(count, sizeof *table->slots));
    table->entries = checked(realloc(table->entries, count / 2 * sizeof(Entry)));
    for (size_t i = 0; i < table->entry_count; i++) {
        size_t at = table->entries[i].hash & (count - 1);
        while (table->slots[at] != 0) at = (at + 1) & (count - 1);
        table->slots[at] = i + 1;
    }
}

static void add(Table *table, const char *word) {
    if (2 * table->entry_count >= table->slot_count) grow(table);
    uint64_t hash = hash_of(word);
    size_t mask = table->slot_count - 1, at = hash & mask;
    for (; table->slots[at] != 0; at = (at + 1) & mask) {
        Entry *entry = &table->entries[table->slots[at] - 1];
        if (entry->hash == hash && strcmp(entry->word, word) == 0) {
            entry->count++;
            return;
        }
    }
    table->entries[table->entry_count++] = (Entry){ checked(strdup(word)), hash, 1 };
    table->slots[at] = table->entry_count;
}

static void spell(uint64_t number, char *word) {
    const char *syllables = "kalominetusarevopidubagezofiwahy";
    do {
        memcpy(word, syllables + 2 * (number % 16), 2);
        word += 2;
        number /= 16;
    } while (number != 0);
    *word = '\0';
}

int main(int argc, char **argv) {
    uint64_t size = strtoull(argv[argc - 1], NULL, 10), random = 1, checksum = 0;
    char word[33];
    for (uint64_t document = 0; document < size / DOCUMENT; document++) {
        Table table = {0};
        for (int n = 0; n < DOCUMENT; n++) {
            spell(random_below(&random, random_below(&random, VOCABULARY) + 1), word);
            add(&table, word);
        }
        for (Entry *entry = table.entries; entry < table.entries + table.entry_count; entry++) {
            checksum += entry->count * entry->count * strlen(entry->word);
            free(entry->word);
        }
        free(table.slots);
        free(table.entries);
    }
    printf("%" PRIu64 "\n", checksum);
    return 0;
}
