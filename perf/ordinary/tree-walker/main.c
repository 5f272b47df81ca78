/* tree-walker: interprets a syntax tree with variables, loops and calls. The script sums gcd(i, 5040) + fib(i % 8) below `size`. */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FRAME = 4, STACK = 1024 };
enum { GCD, FIB, MAIN };

typedef enum { ADD, SUBTRACT, REMAINDER, LESS } Operator;
typedef struct Node Node;
typedef struct { Node **items; size_t count; } List;

struct Node {
    enum { NUMBER, VARIABLE, ASSIGN, BINARY, IF, WHILE, BLOCK, CALL } kind;
    union {
        int64_t number;
        size_t variable;
        struct { size_t slot; Node *source; } assign;
        struct { Operator operator; Node *left, *right; } binary;
        struct { Node *condition, *yes, *no; } choice;
        struct { Node *condition, *body; } loop;
        List block;
        struct { size_t function; List arguments; } call;
    };
};

typedef struct { Node **functions; int64_t *stack; size_t top; } Machine;

static void *checked(void *block) {
    if (!block) abort();
    return block;
}

static int64_t apply(Operator operator, int64_t a, int64_t b) {
    switch (operator) {
    case ADD: return a + b;
    case SUBTRACT: return a - b;
    case REMAINDER: return a % b;
    case LESS: return a < b;
    }
    abort();
}

static int64_t evaluate(Machine *machine, const Node *node, size_t frame) {
    switch (node->kind) {
    case NUMBER: return node->number;
    case VARIABLE: return machine->stack[frame + node->variable];
    case ASSIGN: {
        int64_t value = evaluate(machine, node->assign.source, frame);
        return machine->stack[frame + node->assign.slot] = value;
    }
    case BINARY: {
        int64_t left = evaluate(machine, node->binary.left, frame);
        return apply(node->binary.operator, left, evaluate(machine, node->binary.right, frame));
    }
    case IF:
        return evaluate(machine, evaluate(machine, node->choice.condition, frame) ? node->choice.yes : node->choice.no, frame);
    case WHILE:
        while (evaluate(machine, node->loop.condition, frame)) evaluate(machine, node->loop.body, frame);
        return 0;
    case BLOCK: {
        int64_t last = 0;
        for (size_t i = 0; i < node->block.count; i++) last = evaluate(machine, node->block.items[i], frame);
        return last;
    }
    case CALL: {
        size_t callee = machine->top;
        machine->top += FRAME;
        for (size_t i = 0; i < node->call.arguments.count; i++) {
            int64_t value = evaluate(machine, node->call.arguments.items[i], frame);
            machine->stack[callee + i] = value;
        }
        int64_t result = evaluate(machine, machine->functions[node->call.function], callee);
        machine->top = callee;
        return result;
    }
    }
    abort();
}

/* The script lives as long as the process. */
static void *copy(const void *value, size_t size) { return memcpy(checked(malloc(size)), value, size); }

#define NODE(...) copy(&(Node){__VA_ARGS__}, sizeof(Node))
#define LIST(...) \
    (List){copy((Node *[]){__VA_ARGS__}, sizeof((Node *[]){__VA_ARGS__})), sizeof((Node *[]){__VA_ARGS__}) / sizeof(Node *)}

static Node *number(int64_t value) { return NODE(NUMBER, .number = value); }
static Node *variable(size_t slot) { return NODE(VARIABLE, .variable = slot); }
static Node *assign(size_t slot, Node *source) { return NODE(ASSIGN, .assign = {slot, source}); }
static Node *binary(Operator operator, Node *a, Node *b) { return NODE(BINARY, .binary = {operator, a, b}); }
static Node *choose(Node *condition, Node *yes, Node *no) { return NODE(IF, .choice = {condition, yes, no}); }
static Node *repeat(Node *condition, Node *body) { return NODE(WHILE, .loop = {condition, body}); }
static Node *block(List steps) { return NODE(BLOCK, .block = steps); }
static Node *call(size_t function, List arguments) { return NODE(CALL, .call = {function, arguments}); }

/* gcd(a, b) = { while b { rest = a % b; a = b; b = rest }; a } */
static Node *gcd_body(void) {
    Node *rest = assign(2, binary(REMAINDER, variable(0), variable(1)));
    Node *step = block(LIST(rest, assign(0, variable(1)), assign(1, variable(2))));
    return block(LIST(repeat(variable(1), step), variable(0)));
}

static Node *fib_back(int64_t distance) { return call(FIB, LIST(binary(SUBTRACT, variable(0), number(distance)))); }

/* fib(n) = if n < 2 then n else fib(n - 1) + fib(n - 2) */
static Node *fib_body(void) {
    return choose(binary(LESS, variable(0), number(2)), variable(0), binary(ADD, fib_back(1), fib_back(2)));
}

/* main(size) = { i = 0; sum = 0; while i < size { sum = sum + (gcd(i, 5040) + fib(i % 8)); i = i + 1 }; sum } */
static Node *main_body(void) {
    Node *gcd = call(GCD, LIST(variable(1), number(5040)));
    Node *fib = call(FIB, LIST(binary(REMAINDER, variable(1), number(8))));
    Node *add = assign(2, binary(ADD, variable(2), binary(ADD, gcd, fib)));
    Node *next = assign(1, binary(ADD, variable(1), number(1)));
    Node *summing = repeat(binary(LESS, variable(1), variable(0)), block(LIST(add, next)));
    return block(LIST(assign(1, number(0)), assign(2, number(0)), summing, variable(2)));
}

int main(int argc, char **argv) {
    int64_t size = strtoll(argv[argc - 1], NULL, 10), stack[STACK] = {0};
    Node *functions[] = {gcd_body(), fib_body(), main_body()};
    Machine machine = {functions, stack, 0};
    printf("%" PRId64 "\n", evaluate(&machine, call(MAIN, LIST(number(size))), 0));
    return 0;
}
