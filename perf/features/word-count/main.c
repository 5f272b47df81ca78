/* word-count: counts the words of standard input on one thread, and prints the commonest first. */
#include <ctype.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct { char *word; uint64_t hash, count; } Entry;
typedef struct { Entry *slots; size_t capacity, used; } Table;

static void *checked(void *block) {
    if (!block) abort();
    return block;
}

static Entry *find(const Table *table, const char *word, uint64_t hash) {
    for (size_t i = hash;; i++) {
        Entry *entry = &table->slots[i & (table->capacity - 1)];
        if (!entry->word || (entry->hash == hash && strcmp(entry->word, word) == 0)) return entry;
    }
}

static void grow(Table *table) {
    Table old = *table;
    table->capacity = old.capacity ? 2 * old.capacity : 64;
    table->slots = checked(calloc(table->capacity, sizeof(Entry)));
    for (Entry *entry = old.slots; entry < old.slots + old.capacity; entry++)
        if (entry->word) *find(table, entry->word, entry->hash) = *entry;
    free(old.slots);
}

static void add(Table *table, const char *word) {
    if (2 * table->used >= table->capacity) grow(table);
    uint64_t hash = 14695981039346656037u;
    for (const char *at = word; *at; at++) hash = (hash ^ (uint8_t)*at) * 1099511628211u;
    Entry *entry = find(table, word, hash);
    if (!entry->word) {
        *entry = (Entry){checked(strdup(word)), hash, 0};
        table->used++;
    }
    entry->count++;
}

static int commoner_first(const void *left, const void *right) {
    const Entry *a = left, *b = right;
    return a->count != b->count ? (a->count > b->count ? -1 : 1) : strcmp(a->word, b->word);
}

int main(void) {
    Table table = {0};
    grow(&table);
    size_t length = 0, capacity = 64;
    char *word = checked(malloc(capacity));
    for (int byte = 0; byte != EOF;) {
        byte = getchar_unlocked();
        if (byte > 127 || isalnum(byte)) {
            if (length + 1 == capacity) word = checked(realloc(word, capacity *= 2));
            word[length++] = tolower(byte);
        } else if (length > 0) {
            word[length] = '\0';
            add(&table, word);
            length = 0;
        }
    }
    size_t count = 0;
    for (size_t i = 0; i < table.capacity; i++)
        if (table.slots[i].word) table.slots[count++] = table.slots[i];
    qsort(table.slots, count, sizeof(Entry), commoner_first);
    for (size_t i = 0; i < count; i++) {
        printf("%" PRIu64 " %s\n", table.slots[i].count, table.slots[i].word);
        free(table.slots[i].word);
    }
    free(table.slots);
    free(word);
    return 0;
}
