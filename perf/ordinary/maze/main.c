/* maze: breadth-first searches from several cells of a grid, `size` cells on a side, with walls at random. */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SEARCHES = 12, UNSEEN = -1 };
static const int step_x[4] = {1, 0, -1, 0}, step_y[4] = {0, 1, 0, -1};

static uint64_t random_below(uint64_t *state, uint64_t limit) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return (*state >> 33) % limit;
}

static void *checked(void *block) {
    if (!block) abort();
    return block;
}

typedef struct { int x, y; } Cell;
typedef struct { int side; bool *walls; } Maze;

static int index_of(const Maze *maze, Cell cell) { return cell.y * maze->side + cell.x; }

static bool is_open(const Maze *maze, Cell cell) {
    return cell.x >= 0 && cell.x < maze->side && cell.y >= 0 && cell.y < maze->side && !maze->walls[index_of(maze, cell)];
}

/* Returns the sum of the distances to all the cells that can be reached. */
static int64_t search(const Maze *maze, Cell start, int *distances, Cell *queue) {
    for (int i = 0, cells = maze->side * maze->side; i < cells; i++) distances[i] = UNSEEN;
    distances[index_of(maze, start)] = 0;
    size_t head = 0, tail = 0;
    queue[tail++] = start;
    int64_t total = 0;
    while (head < tail) {
        Cell cell = queue[head++];
        int distance = distances[index_of(maze, cell)];
        total += distance;
        for (int way = 0; way < 4; way++) {
            Cell next = {cell.x + step_x[way], cell.y + step_y[way]};
            if (is_open(maze, next) && distances[index_of(maze, next)] == UNSEEN) {
                distances[index_of(maze, next)] = distance + 1;
                queue[tail++] = next;
            }
        }
    }
    return total;
}

int main(int argc, char **argv) {
    size_t size = strtoull(argv[argc - 1], NULL, 10);
    uint64_t random = 1;
    Maze maze = {size, checked(malloc(size * size * sizeof(bool)))};
    for (size_t i = 0; i < size * size; i++) maze.walls[i] = random_below(&random, 100) < 30;
    int *distances = checked(malloc(size * size * sizeof *distances));
    Cell *queue = checked(malloc(size * size * sizeof *queue));
    for (int n = 0; n < SEARCHES; n++) {
        int x = random_below(&random, size), y = random_below(&random, size);
        printf("%" PRId64 "\n", search(&maze, (Cell){x, y}, distances, queue));
    }
    free(maze.walls);
    free(distances);
    free(queue);
    return 0;
}
