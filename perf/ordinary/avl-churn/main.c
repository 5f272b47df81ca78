/* avl-churn: an AVL tree maps some of `size` keys to values, through many rounds of stores, removals and look-ups. */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 6 };

static uint64_t random_below(uint64_t *state, uint64_t limit) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return (*state >> 33) % limit;
}

static void *checked(void *block) {
    if (!block) abort();
    return block;
}

typedef struct Node { uint64_t key, value; int height; struct Node *left, *right; } Node;

static int height(const Node *node) { return node ? node->height : 0; }

static int tilt(const Node *node) { return height(node->left) - height(node->right); }

static void measure(Node *node) {
    int left = height(node->left), right = height(node->right);
    node->height = 1 + (left > right ? left : right);
}

static Node *rotate_right(Node *node) {
    Node *top = node->left;
    node->left = top->right;
    measure(node);
    top->right = node;
    measure(top);
    return top;
}

static Node *rotate_left(Node *node) {
    Node *top = node->right;
    node->right = top->left;
    measure(node);
    top->left = node;
    measure(top);
    return top;
}

static Node *rebalance(Node *node) {
    int lean = tilt(node);
    if (lean > 1) {
        if (tilt(node->left) < 0) node->left = rotate_left(node->left);
        return rotate_right(node);
    }
    if (lean < -1) {
        if (tilt(node->right) > 0) node->right = rotate_right(node->right);
        return rotate_left(node);
    }
    measure(node);
    return node;
}

static Node *put(Node *node, uint64_t key, uint64_t value) {
    if (!node) {
        node = checked(malloc(sizeof *node));
        *node = (Node){key, value, 1, NULL, NULL};
        return node;
    }
    if (key < node->key) node->left = put(node->left, key, value);
    else if (key > node->key) node->right = put(node->right, key, value);
    else node->value = value;
    return rebalance(node);
}

static Node *replace(Node *node, Node *child) {
    free(node);
    return child;
}

/* Removes the least entry below `node`, and hands it to `heir`. */
static Node *take_least(Node *node, Node *heir) {
    if (!node->left) {
        heir->key = node->key;
        heir->value = node->value;
        return replace(node, node->right);
    }
    node->left = take_least(node->left, heir);
    return rebalance(node);
}

static Node *remove_key(Node *node, uint64_t key) {
    if (!node) return NULL;
    if (key < node->key) node->left = remove_key(node->left, key);
    else if (key > node->key) node->right = remove_key(node->right, key);
    else if (!node->right) return replace(node, node->left);
    else node->right = take_least(node->right, node);
    return rebalance(node);
}

static const Node *get(const Node *node, uint64_t key) {
    while (node && key != node->key) node = key < node->key ? node->left : node->right;
    return node;
}

static void destroy(Node *node) {
    if (!node) return;
    destroy(node->left);
    destroy(node->right);
    free(node);
}

int main(int argc, char **argv) {
    uint64_t size = strtoull(argv[argc - 1], NULL, 10), random = 1, found = 0;
    Node *tree = NULL;
    for (uint64_t step = 0; step < ROUNDS * size; step++) {
        tree = put(tree, random_below(&random, size), step);
        tree = remove_key(tree, random_below(&random, size));
        const Node *node = get(tree, random_below(&random, size));
        if (node) found += node->value;
    }
    printf("%" PRIu64 "\n%d\n", found, height(tree));
    destroy(tree);
    return 0;
}
