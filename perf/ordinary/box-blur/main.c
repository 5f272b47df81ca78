/* box-blur: blurs, brightens and thresholds an RGB image of `size` pixels on a side, with several radii. */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CHANNELS = 3, LARGEST_RADIUS = 6 };

static uint64_t random_below(uint64_t *state, uint64_t limit) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return (*state >> 33) % limit;
}

static void *checked(void *block) {
    if (!block) abort();
    return block;
}

static size_t min(size_t a, size_t b) { return a < b ? a : b; }

/* Averages a sliding window over `count` samples that lie `stride` apart. The end samples repeat beyond the ends. */
static void blur_line(const uint8_t *from, uint8_t *to, size_t stride, size_t count, size_t radius) {
    uint32_t window = 2 * radius + 1, sum = from[0] * (radius + 1);
    for (size_t i = 1; i <= radius; i++) sum += from[min(i, count - 1) * stride];
    for (size_t i = 0; i < count; i++) {
        to[i * stride] = sum / window;
        sum += from[min(i + radius + 1, count - 1) * stride];
        sum -= from[(i > radius ? i - radius : 0) * stride];
    }
}

static void blur(uint8_t *image, uint8_t *spare, size_t side, size_t radius) {
    size_t row = side * CHANNELS;
    for (size_t y = 0; y < side; y++)
        for (size_t channel = 0; channel < CHANNELS; channel++)
            blur_line(image + y * row + channel, spare + y * row + channel, CHANNELS, side, radius);
    for (size_t column = 0; column < row; column++) blur_line(spare + column, image + column, row, side, radius);
}

static void brighten(uint8_t *image, size_t bytes, uint32_t percent) {
    for (size_t i = 0; i < bytes; i++) image[i] = min(image[i] * percent / 100, 255);
}

static void threshold(const uint8_t *image, uint8_t *mask, size_t pixels, int level) {
    for (size_t i = 0; i < pixels; i++) {
        const uint8_t *pixel = image + i * CHANNELS;
        mask[i] = (77 * pixel[0] + 150 * pixel[1] + 29 * pixel[2]) >> 8 >= level ? 255 : 0;
    }
}

int main(int argc, char **argv) {
    size_t size = strtoull(argv[argc - 1], NULL, 10), pixels = size * size, bytes = pixels * CHANNELS;
    uint64_t random = 1;
    uint8_t *image = checked(malloc(bytes)), *spare = checked(malloc(bytes)), *mask = checked(malloc(pixels));
    for (size_t i = 0; i < bytes; i++) image[i] = i / CHANNELS % size % 128 + random_below(&random, 128);
    for (size_t radius = 1; radius <= LARGEST_RADIUS; radius++) {
        blur(image, spare, size, radius);
        brighten(image, bytes, 106);
        threshold(image, mask, pixels, 140);
        size_t lit = 0;
        for (size_t i = 0; i < pixels; i++) lit += mask[i] != 0;
        printf("%zu\n", lit);
    }
    free(image);
    free(spare);
    free(mask);
    return 0;
}
