/* json: Jansson parses standard input and prints it indented. */
#include <jansson.h>
#include <stdio.h>

int main(void) {
    json_t *json = json_loadf(stdin, 0, NULL);
    if (!json || json_dumpf(json, stdout, JSON_INDENT(2)) != 0) return 1;
    putchar('\n');
    json_decref(json);
    return 0;
}
