/* quick-sort: a quicksort orders `size` points by their distance from a centre, and then by their coordinates. */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SHORT_RUN = 12 };

static uint64_t random_below(uint64_t *state, uint64_t limit) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return (*state >> 33) % limit;
}

static void *checked(void *block) {
    if (!block) abort();
    return block;
}

typedef struct { int x, y; } Point;
typedef bool Less(const Point *a, const Point *b, const void *context);

static void swap(Point *a, Point *b) {
    Point held = *a;
    *a = *b;
    *b = held;
}

static void insertion_sort(Point *items, size_t count, Less *less, const void *context) {
    for (size_t i = 1; i < count; i++)
        for (size_t j = i; j > 0 && less(&items[j], &items[j - 1], context); j--) swap(&items[j], &items[j - 1]);
}

/* Hoare's scheme. Nothing before the position returned is greater than anything from it on. */
static size_t partition(Point *items, size_t count, Less *less, const void *context) {
    Point pivot = items[(count - 1) / 2];
    for (size_t i = 0, j = count - 1;; i++, j--) {
        while (less(&items[i], &pivot, context)) i++;
        while (less(&pivot, &items[j], context)) j--;
        if (i >= j) return j + 1;
        swap(&items[i], &items[j]);
    }
}

static void quick_sort(Point *items, size_t count, Less *less, const void *context) {
    if (count <= SHORT_RUN) {
        insertion_sort(items, count, less, context);
        return;
    }
    size_t split = partition(items, count, less, context);
    quick_sort(items, split, less, context);
    quick_sort(items + split, count - split, less, context);
}

static Point random_point(uint64_t *random) {
    int x = random_below(random, 20000);
    return (Point){x, random_below(random, 20000)};
}

static int squared_distance(Point a, Point b) { return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y); }

static bool is_nearer(const Point *a, const Point *b, const void *context) {
    const Point *centre = context;
    return squared_distance(*a, *centre) < squared_distance(*b, *centre);
}

static bool is_before(const Point *a, const Point *b, const void *context) {
    (void)context;
    return a->x < b->x || (a->x == b->x && a->y < b->y);
}

static uint64_t checksum(const Point *points, size_t count) {
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++) sum = sum * 31 + points[i].x + points[i].y;
    return sum;
}

int main(int argc, char **argv) {
    size_t size = strtoull(argv[argc - 1], NULL, 10);
    uint64_t random = 1;
    Point *points = checked(malloc(size * sizeof *points));
    for (size_t i = 0; i < size; i++) points[i] = random_point(&random);
    Point centre = random_point(&random);
    quick_sort(points, size, is_nearer, &centre);
    printf("%" PRIu64 "\n", checksum(points, size));
    quick_sort(points, size, is_before, NULL);
    printf("%" PRIu64 "\n", checksum(points, size));
    free(points);
    return 0;
}
