#include "evidence/audit/json_text.h"

#include "base/diagnostics.h"

#include <assert.h>
#include <string.h>

json_t *json_of_text(Arena *scratch, const char *text)
{
    json_t *string = json_string(text);
    return string ? string : json_string(printable_text(scratch, text, strlen(text)));
}

static int append_bytes(const char *bytes, size_t size, void *out)
{
    text_append(out, bytes, size);
    return 0;
}

void json_append(Text *out, json_t *value, size_t flags)
{
    const int failure = json_dump_callback(value, append_bytes, out, flags | JSON_ENCODE_ANY);
    assert(!failure && "every value is whole");
    json_decref(value);
}
