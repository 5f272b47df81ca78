/* Writes the input of json: an array of records, in forms that Jansson prints as they were written. */
#include <stdio.h>

enum { RECORDS = 60000 };

int main(void) {
    putchar('[');
    for (long id = 0; id < RECORDS; id++) {
        printf("%s{\"id\":%ld,\"name\":\"customer %ld\",\"active\":%s,\"note\":%s,\"orders\":[", id ? ",\n" : "", id,
               id * 7919 % 1000003, id % 3 ? "true" : "false", id % 4 ? "null" : "\"said \\\"call back\\\"\\nat the café\"");
        for (long n = 0; n < id % 5; n++)
            printf("%s{\"price\":%ld.5,\"tags\":[\"new\",\"paid\"]}", n ? "," : "", (id + n) * 31 % 1000);
        fputs("]}", stdout);
    }
    puts("]");
    return 0;
}
