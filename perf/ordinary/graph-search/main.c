/* graph-search: Dijkstra's shortest paths with a binary heap, from several starts in a graph of `size` nodes. */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { STARTS = 12 };
static const uint64_t FAR = (uint64_t)1 << 62;

static uint64_t random_below(uint64_t *state, uint64_t limit) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return (*state >> 33) % limit;
}

static void *checked(void *block) {
    if (!block) abort();
    return block;
}

typedef struct { uint32_t to, weight; } Edge;

/* The edges of node n are those from firsts[n] up to firsts[n + 1]. */
typedef struct { size_t size, *firsts; Edge *edges; } Graph;

typedef struct { uint64_t distance; size_t node; } Visit;

typedef struct { Visit *items; size_t count; } Heap;

static void push(Heap *heap, Visit visit) {
    size_t at = heap->count++;
    while (at > 0) {
        size_t parent = (at - 1) / 2;
        if (heap->items[parent].distance <= visit.distance) break;
        heap->items[at] = heap->items[parent];
        at = parent;
    }
    heap->items[at] = visit;
}

static Visit pop(Heap *heap) {
    size_t count = --heap->count, at = 0;
    Visit nearest = heap->items[0], last = heap->items[count];
    while (2 * at + 1 < count) {
        size_t child = 2 * at + 1;
        if (child + 1 < count && heap->items[child + 1].distance < heap->items[child].distance) child++;
        if (last.distance <= heap->items[child].distance) break;
        heap->items[at] = heap->items[child];
        at = child;
    }
    heap->items[at] = last;
    return nearest;
}

static Graph random_graph(size_t size) {
    uint64_t random = 1;
    Graph graph = { size, checked(malloc((size + 1) * sizeof(size_t))), checked(malloc(8 * size * sizeof(Edge))) };
    size_t count = 0;
    for (size_t node = 0; node < size; node++) {
        graph.firsts[node] = count;
        for (uint64_t n = 2 + random_below(&random, 7); n > 0; n--) {
            uint32_t to = random_below(&random, size);
            graph.edges[count++] = (Edge){ to, 1 + random_below(&random, 1000) };
        }
    }
    graph.firsts[size] = count;
    return graph;
}

static void search(const Graph *graph, size_t start, uint64_t *distances, Heap *heap) {
    for (size_t node = 0; node < graph->size; node++) distances[node] = FAR;
    distances[start] = 0;
    push(heap, (Visit){ 0, start });
    while (heap->count > 0) {
        Visit visit = pop(heap);
        if (visit.distance > distances[visit.node]) continue;
        for (size_t i = graph->firsts[visit.node]; i < graph->firsts[visit.node + 1]; i++) {
            Edge edge = graph->edges[i];
            uint64_t distance = visit.distance + edge.weight;
            if (distance < distances[edge.to]) {
                distances[edge.to] = distance;
                push(heap, (Visit){ distance, edge.to });
            }
        }
    }
}

int main(int argc, char **argv) {
    size_t size = strtoull(argv[argc - 1], NULL, 10);
    Graph graph = random_graph(size);
    uint64_t *distances = checked(malloc(size * sizeof *distances));
    Heap heap = { checked(malloc((graph.firsts[size] + 1) * sizeof(Visit))), 0 };
    uint64_t total = 0;
    for (size_t start = 0; start < STARTS; start++) {
        search(&graph, start % size, distances, &heap);
        for (size_t node = 0; node < size; node++)
            if (distances[node] != FAR) total += distances[node];
    }
    printf("%" PRIu64 "\n", total);
    free(heap.items);
    free(distances);
    free(graph.edges);
    free(graph.firsts);
    return 0;
}
