/* read-lines: adds up the length and the first byte of each line of standard input. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    char *line = NULL;
    size_t room = 0;
    uint64_t checksum = 0;
    for (ssize_t size; (size = getline(&line, &room, stdin)) > 0;) checksum += size - 1 + (unsigned char)line[0];
    printf("%" PRIu64 "\n", checksum);
    free(line);
    return 0;
}
