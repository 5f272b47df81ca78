/* Reads the command line of `nova audit`, and runs its commands. */
#include "cli/audit.h"

#include "cli/input.h"

#include <string.h>

#if __has_include("cli/audit_report.h")
#include "cli/audit_report.h"
#else
#define audit_report_main(argc, argv) STATUS_USAGE
#endif

enum { EVIDENCE_MAX_BYTES = 1 << 30 };

const Evidence *audit_load(Arena *arena, const char *path)
{
    Text text = {.arena = arena};
    text_add(&text, "");
    if (input_read(path, EVIDENCE_MAX_BYTES, &text))
        return NULL;
    const char *error = NULL;
    const Evidence *evidence = evidence_parse(arena, path, text.bytes, text.size, &error);
    if (!evidence)
        complain(STATUS_USAGE, "%s", error);
    return evidence;
}

int audit_main(int argc, char **argv)
{
    if (argc > 1 && strcmp(argv[1], "report") == 0)
        return audit_report_main(argc - 1, argv + 1);
    return (int)complain(STATUS_USAGE, "'nova audit' takes the command report");
}
