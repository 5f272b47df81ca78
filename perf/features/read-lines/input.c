/* Writes the input of read-lines: 100 MB of lines that have `size` letters on average. */
#include <stdio.h>
#include <stdlib.h>

enum { BYTES = 100000000 };

int main(int argc, char **argv) {
    unsigned long size = strtoul(argv[argc - 1], NULL, 10);
    for (unsigned long line = 0, written = 0; written < BYTES; line++) {
        unsigned long length = 1 + line * 7919 % (2 * size - 1);
        for (unsigned long i = 0; i < length; i++) putchar_unlocked('a' + (line + i) % 26);
        putchar_unlocked('\n');
        written += length + 1;
    }
    return 0;
}
