/* image-filter: blurs and sharpens a grey image of `size` by `size` pixels, then counts its edges. */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PASSES = 8 };

static uint64_t random_below(uint64_t *state, uint64_t limit) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return (*state >> 33) % limit;
}

typedef struct { size_t width, height; uint8_t *pixels; } Image;

static Image black(size_t width, size_t height) {
    Image image = { width, height, calloc(width, height) };
    if (!image.pixels) abort();
    return image;
}

static int at(const Image *image, size_t x, size_t y) { return image->pixels[y * image->width + x]; }

static void set(Image *image, size_t x, size_t y, int value) {
    image->pixels[y * image->width + x] = value < 0 ? 0 : value > 255 ? 255 : value;
}

typedef struct { int weights[9], divisor; } Kernel;

static void convolve(const Image *source, Image *target, const Kernel *kernel) {
    for (size_t y = 1; y < source->height - 1; y++) {
        for (size_t x = 1; x < source->width - 1; x++) {
            int sum = 0;
            for (size_t row = 0; row < 3; row++)
                for (size_t column = 0; column < 3; column++)
                    sum += kernel->weights[3 * row + column] * at(source, x + column - 1, y + row - 1);
            set(target, x, y, sum / kernel->divisor);
        }
    }
}

/* By Sobel's operator. */
static uint64_t count_edges(const Image *image, int threshold) {
    uint64_t edges = 0;
    for (size_t y = 1; y < image->height - 1; y++) {
        for (size_t x = 1; x < image->width - 1; x++) {
            int across = at(image, x + 1, y - 1) + 2 * at(image, x + 1, y) + at(image, x + 1, y + 1)
                - at(image, x - 1, y - 1) - 2 * at(image, x - 1, y) - at(image, x - 1, y + 1);
            int down = at(image, x - 1, y + 1) + 2 * at(image, x, y + 1) + at(image, x + 1, y + 1)
                - at(image, x - 1, y - 1) - 2 * at(image, x, y - 1) - at(image, x + 1, y - 1);
            if (abs(across) + abs(down) > threshold) edges++;
        }
    }
    return edges;
}

int main(int argc, char **argv) {
    size_t size = strtoull(argv[argc - 1], NULL, 10);
    uint64_t random = 1;
    Image image = black(size, size), blurred = black(size, size);
    for (size_t y = 0; y < size; y++)
        for (size_t x = 0; x < size; x++) set(&image, x, y, ((x ^ y) & 128) + random_below(&random, 128));
    const Kernel blur = { { 1, 2, 1, 2, 4, 2, 1, 2, 1 }, 16 };
    const Kernel sharpen = { { 0, -1, 0, -1, 7, -1, 0, -1, 0 }, 3 };
    for (int pass = 0; pass < PASSES; pass++) {
        convolve(&image, &blurred, &blur);
        convolve(&blurred, &image, &sharpen);
        printf("%" PRIu64 "\n", count_edges(&image, 100));
    }
    free(image.pixels);
    free(blurred.pixels);
    return 0;
}
