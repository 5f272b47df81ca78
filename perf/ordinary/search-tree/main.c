/* search-tree: a treap over `size` keys lives through many rounds of look-ups, insertions and removals. */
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

typedef struct Node {
    uint64_t key, priority;
    struct Node *left, *right;
} Node;

static bool contains(const Node *node, uint64_t key) {
    while (node && node->key != key) node = key < node->key ? node->left : node->right;
    return node != NULL;
}

static Node *insert(Node *node, uint64_t key, uint64_t priority) {
    if (!node) {
        node = malloc(sizeof *node);
        if (!node) abort();
        *node = (Node){ key, priority, NULL, NULL };
    } else if (key < node->key) {
        Node *child = node->left = insert(node->left, key, priority);
        if (child->priority > node->priority) {
            node->left = child->right;
            child->right = node;
            return child;
        }
    } else {
        Node *child = node->right = insert(node->right, key, priority);
        if (child->priority > node->priority) {
            node->right = child->left;
            child->left = node;
            return child;
        }
    }
    return node;
}

/* Every key of `low` is below every key of `high`. */
static Node *join(Node *low, Node *high) {
    if (!low) return high;
    if (!high) return low;
    if (low->priority > high->priority) {
        low->right = join(low->right, high);
        return low;
    }
    high->left = join(low, high->left);
    return high;
}

static Node *remove_key(Node *node, uint64_t key) {
    if (!node) return NULL;
    if (key == node->key) {
        Node *rest = join(node->left, node->right);
        free(node);
        return rest;
    }
    if (key < node->key) node->left = remove_key(node->left, key);
    else node->right = remove_key(node->right, key);
    return node;
}

static uint64_t total_depth(const Node *node, uint64_t depth) {
    return node ? depth + total_depth(node->left, depth + 1) + total_depth(node->right, depth + 1) : 0;
}

static void destroy(Node *node) {
    if (!node) return;
    destroy(node->left);
    destroy(node->right);
    free(node);
}

int main(int argc, char **argv) {
    uint64_t size = strtoull(argv[argc - 1], NULL, 10), random = 1;
    Node *tree = NULL;
    for (uint64_t step = 0; step < ROUNDS * size; step++) {
        uint64_t key = random_below(&random, size);
        tree = contains(tree, key) ? remove_key(tree, key) : insert(tree, key, random_below(&random, 1 << 30));
    }
    printf("%" PRIu64 "\n", total_depth(tree, 1));
    destroy(tree);
    return 0;
}
