/* tree-parser: parses `size` lines of arithmetic into trees, and evaluates each for several values of x. */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MODULUS = 1000003, PASSES = 10 };

static uint64_t random_below(uint64_t *state, uint64_t limit) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return (*state >> 33) % limit;
}

static void *checked(void *block) {
    if (!block) abort();
    return block;
}

typedef enum { NUMBER, VARIABLE, ADD, MULTIPLY } Kind;

typedef struct Expr {
    Kind kind;
    union {
        uint64_t value;
        struct { struct Expr *left, *right; };
    };
} Expr;

static Expr *make(Expr value) {
    Expr *expr = checked(malloc(sizeof *expr));
    *expr = value;
    return expr;
}

/* Returns null, which is how the parser reports an error. */
static Expr *destroy(Expr *expr) {
    if (expr->kind == ADD || expr->kind == MULTIPLY) {
        destroy(expr->left);
        destroy(expr->right);
    }
    free(expr);
    return NULL;
}

typedef struct { const char *at; } Parser;

static bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }

static bool accept(Parser *parser, char byte) {
    while (*parser->at == ' ') parser->at++;
    if (*parser->at != byte) return false;
    parser->at++;
    return true;
}

static Expr *sum(Parser *parser);

static Expr *operand(Parser *parser) {
    if (accept(parser, 'x')) return make((Expr){ .kind = VARIABLE });
    if (accept(parser, '(')) {
        Expr *inner = sum(parser);
        return inner && !accept(parser, ')') ? destroy(inner) : inner;
    }
    if (!is_digit(*parser->at)) return NULL;
    uint64_t value = 0;
    while (is_digit(*parser->at)) value = value * 10 + (*parser->at++ - '0');
    return make((Expr){ .kind = NUMBER, .value = value });
}

static Expr *product(Parser *parser) {
    Expr *left = operand(parser);
    while (left && accept(parser, '*')) {
        Expr *right = operand(parser);
        left = right ? make((Expr){ .kind = MULTIPLY, .left = left, .right = right }) : destroy(left);
    }
    return left;
}

static Expr *sum(Parser *parser) {
    Expr *left = product(parser);
    while (left && accept(parser, '+')) {
        Expr *right = product(parser);
        left = right ? make((Expr){ .kind = ADD, .left = left, .right = right }) : destroy(left);
    }
    return left;
}

static Expr *line(Parser *parser) {
    Expr *tree = sum(parser);
    return tree && !accept(parser, '\n') ? destroy(tree) : tree;
}

static uint64_t evaluate(const Expr *expr, uint64_t x) {
    switch (expr->kind) {
    case NUMBER: return expr->value;
    case VARIABLE: return x;
    case ADD: return (evaluate(expr->left, x) + evaluate(expr->right, x)) % MODULUS;
    default: return evaluate(expr->left, x) * evaluate(expr->right, x) % MODULUS;
    }
}

static void write_expr(FILE *text, uint64_t *random, int depth) {
    uint64_t kind = random_below(random, depth == 0 ? 2 : 10);
    if (kind == 0) {
        fputc('x', text);
    } else if (kind == 1) {
        fprintf(text, "%" PRIu64, random_below(random, 10000));
    } else {
        fputc('(', text);
        write_expr(text, random, depth - 1);
        fputs(kind < 7 ? " + " : " * ", text);
        write_expr(text, random, depth - 1);
        fputc(')', text);
    }
}

int main(int argc, char **argv) {
    uint64_t size = strtoull(argv[argc - 1], NULL, 10), random = 1;
    char *text;
    size_t length;
    FILE *stream = checked(open_memstream(&text, &length));
    for (uint64_t n = 0; n < size; n++) {
        write_expr(stream, &random, 8);
        fputc('\n', stream);
    }
    fclose(stream);
    uint64_t checksum = 0;
    for (uint64_t pass = 0; pass < PASSES; pass++) {
        Parser parser = { text };
        while (*parser.at) {
            Expr *tree = checked(line(&parser));
            for (uint64_t x = pass; x < pass + 2; x++) checksum += evaluate(tree, x);
            destroy(tree);
        }
    }
    printf("%" PRIu64 "\n", checksum);
    free(text);
    return 0;
}
