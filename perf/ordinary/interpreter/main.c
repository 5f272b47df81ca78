/* interpreter: a stack machine runs a program that adds up the Collatz steps of the numbers up to `size`. */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef enum {
    PUSH, LOAD, STORE,
    ADD, SUBTRACT, MULTIPLY, DIVIDE, REMAINDER, LESS,
    JUMP, JUMP_IF_ZERO, HALT,
} Kind;

typedef struct {
    Kind kind;
    int64_t operand;
} Op;

typedef struct {
    int64_t stack[64];
    size_t depth;
    int64_t variables[8];
} Machine;

static void push(Machine *machine, int64_t value) { machine->stack[machine->depth++] = value; }

static int64_t pop(Machine *machine) { return machine->stack[--machine->depth]; }

static int64_t run(Machine *machine, const Op *code) {
    for (size_t next = 0;;) {
        Op op = code[next++];
        int64_t right;
        switch (op.kind) {
        case PUSH: push(machine, op.operand); break;
        case LOAD: push(machine, machine->variables[op.operand]); break;
        case STORE: machine->variables[op.operand] = pop(machine); break;
        case ADD: right = pop(machine); push(machine, pop(machine) + right); break;
        case SUBTRACT: right = pop(machine); push(machine, pop(machine) - right); break;
        case MULTIPLY: right = pop(machine); push(machine, pop(machine) * right); break;
        case DIVIDE: right = pop(machine); push(machine, pop(machine) / right); break;
        case REMAINDER: right = pop(machine); push(machine, pop(machine) % right); break;
        case LESS: right = pop(machine); push(machine, pop(machine) < right); break;
        case JUMP: next = op.operand; break;
        case JUMP_IF_ZERO: if (pop(machine) == 0) next = op.operand; break;
        case HALT: return pop(machine);
        }
    }
}

enum { START, VALUE, STEPS };

int main(int argc, char **argv) {
    int64_t size = strtoll(argv[argc - 1], NULL, 10);
    const Op code[] = {
        /*  0 */ {PUSH, size}, {STORE, START},
        /*  2 */ {LOAD, START}, {JUMP_IF_ZERO, 34},
        /*  4 */ {LOAD, START}, {STORE, VALUE},
        /*  6 */ {PUSH, 1}, {LOAD, VALUE}, {LESS}, {JUMP_IF_ZERO, 29},
        /* 10 */ {LOAD, STEPS}, {PUSH, 1}, {ADD}, {STORE, STEPS},
        /* 14 */ {LOAD, VALUE}, {LOAD, VALUE}, {PUSH, 2}, {REMAINDER}, {JUMP_IF_ZERO, 25},
        /* 19 */ {PUSH, 3}, {MULTIPLY}, {PUSH, 1}, {ADD}, {STORE, VALUE}, {JUMP, 6},
        /* 25 */ {PUSH, 2}, {DIVIDE}, {STORE, VALUE}, {JUMP, 6},
        /* 29 */ {LOAD, START}, {PUSH, 1}, {SUBTRACT}, {STORE, START}, {JUMP, 2},
        /* 34 */ {LOAD, STEPS}, {HALT},
    };
    Machine machine = {0};
    printf("%" PRId64 "\n", run(&machine, code));
    return 0;
}
