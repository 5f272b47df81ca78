/* json-tree: generates JSON text of `size` records, and parses it several times into a tree that owns its strings.
 * Numbers are integers, and a backslash makes the next character literal. */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 20 };

static uint64_t random_below(uint64_t *state, uint64_t limit) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return (*state >> 33) % limit;
}

static void *checked(void *block) {
    if (!block) abort();
    return block;
}

typedef struct { char *bytes; size_t length, capacity; } String;
typedef struct Json Json;
typedef struct Member Member;

struct Json {
    enum { NOTHING, BOOL, NUMBER, TEXT, ARRAY, OBJECT } kind;
    union {
        bool truth;
        int64_t number;
        String text;
        struct { union { Json *items; Member *members; }; size_t count, capacity; };
    };
};

struct Member { String name; Json value; };

typedef struct { const char *at; } Parser;

static void *reserve(void *items, size_t *capacity, size_t needed, size_t item_size) {
    if (needed <= *capacity) return items;
    *capacity = *capacity ? 2 * *capacity : 4;
    if (*capacity < needed) *capacity = needed;
    return checked(realloc(items, *capacity * item_size));
}

static void append(String *string, const char *bytes, size_t length) {
    if (length == 0) return;
    string->bytes = reserve(string->bytes, &string->capacity, string->length + length, 1);
    memcpy(string->bytes + string->length, bytes, length);
    string->length += length;
}

static bool accept(Parser *parser, char symbol) {
    while (*parser->at == ' ' || *parser->at == '\n') parser->at++;
    if (*parser->at != symbol) return false;
    parser->at++;
    return true;
}

static void expect(Parser *parser, char symbol) {
    if (!accept(parser, symbol)) abort();
}

static bool accept_word(Parser *parser, const char *word) {
    size_t length = strlen(word);
    if (*parser->at != *word || strncmp(parser->at, word, length) != 0) return false;
    parser->at += length;
    return true;
}

static Json parse_value(Parser *parser);

/* These three start after the opening quote or bracket. */
static String parse_string(Parser *parser) {
    String result = {0};
    const char *start = parser->at, *at = start;
    for (; *at != '"'; at++) {
        if (*at == '\\') {
            append(&result, start, at - start);
            start = ++at;
        }
        if (!*at) abort();
    }
    append(&result, start, at - start);
    parser->at = at + 1;
    return result;
}

static Json parse_array(Parser *parser) {
    Json array = {ARRAY, .items = NULL};
    while (!accept(parser, ']')) {
        if (array.count > 0) expect(parser, ',');
        Json item = parse_value(parser);
        array.items = reserve(array.items, &array.capacity, array.count + 1, sizeof(Json));
        array.items[array.count++] = item;
    }
    return array;
}

static Json parse_object(Parser *parser) {
    Json object = {OBJECT, .members = NULL};
    while (!accept(parser, '}')) {
        if (object.count > 0) expect(parser, ',');
        expect(parser, '"');
        String name = parse_string(parser);
        expect(parser, ':');
        Member member = {name, parse_value(parser)};
        object.members = reserve(object.members, &object.capacity, object.count + 1, sizeof(Member));
        object.members[object.count++] = member;
    }
    return object;
}

static Json parse_value(Parser *parser) {
    if (accept(parser, '"')) return (Json){TEXT, .text = parse_string(parser)};
    if (accept(parser, '[')) return parse_array(parser);
    if (accept(parser, '{')) return parse_object(parser);
    if (accept_word(parser, "null")) return (Json){.kind = NOTHING};
    if (accept_word(parser, "true")) return (Json){BOOL, .truth = true};
    if (accept_word(parser, "false")) return (Json){BOOL, .truth = false};
    int64_t sign = accept(parser, '-') ? -1 : 1, number = 0;
    const char *start = parser->at;
    while (*parser->at >= '0' && *parser->at <= '9') number = number * 10 + (*parser->at++ - '0');
    if (parser->at == start) abort();
    return (Json){NUMBER, .number = sign * number};
}

static int64_t weigh(const Json *json) {
    int64_t sum = 1;
    switch (json->kind) {
    case NOTHING: break;
    case BOOL: sum += json->truth; break;
    case NUMBER: sum += json->number; break;
    case TEXT: sum += json->text.length; break;
    case ARRAY:
        for (size_t i = 0; i < json->count; i++) sum += weigh(&json->items[i]);
        break;
    case OBJECT:
        for (size_t i = 0; i < json->count; i++) sum += json->members[i].name.length + weigh(&json->members[i].value);
        break;
    }
    return sum;
}

static void destroy(Json *json) {
    if (json->kind == TEXT) {
        free(json->text.bytes);
    } else if (json->kind == ARRAY) {
        for (size_t i = 0; i < json->count; i++) destroy(&json->items[i]);
        free(json->items);
    } else if (json->kind == OBJECT) {
        for (size_t i = 0; i < json->count; i++) {
            free(json->members[i].name.bytes);
            destroy(&json->members[i].value);
        }
        free(json->members);
    }
}

static char *generate(size_t records) {
    uint64_t random = 1;
    char *text;
    size_t length;
    FILE *out = checked(open_memstream(&text, &length));
    fputs("[", out);
    for (size_t id = 0; id < records; id++) {
        fprintf(out, "%s{\"id\": %zu, \"name\": \"customer %" PRIu64 "\"", id ? ",\n" : "", id, random_below(&random, 1000000));
        fprintf(out, ", \"active\": %s", random_below(&random, 2) == 0 ? "true" : "false");
        fprintf(out, ", \"note\": %s, \"orders\": [", random_below(&random, 4) == 0 ? "\"said \\\"call back\\\" twice\"" : "null");
        for (int n = 0, orders = random_below(&random, 6); n < orders; n++)
            fprintf(out, "%s{\"balance\": %d, \"tags\": [\"new\", \"paid\"]}", n ? ", " : "", (int)random_below(&random, 10000) - 2000);
        fputs("]}", out);
    }
    fputs("]", out);
    if (fclose(out) != 0) abort();
    return text;
}

int main(int argc, char **argv) {
    char *text = generate(strtoull(argv[argc - 1], NULL, 10));
    int64_t total = 0;
    for (int round = 0; round < ROUNDS; round++) {
        Json json = parse_value(&(Parser){text});
        total += weigh(&json);
        destroy(&json);
    }
    printf("%zu\n%" PRId64 "\n", strlen(text), total);
    free(text);
    return 0;
}
