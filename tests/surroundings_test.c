/* Compiled programs where the system is awkward: full disks, closed pipes and streams, signals, short reads
 * and writes, and a limit on addresses. */
#include "tests/support.h"

#include <stdlib.h>

/* What the program inherits or meets if $AWKWARD names it. */
static const char awkward[] =
    "#define _GNU_SOURCE\n"
    "#include <errno.h>\n#include <fcntl.h>\n#include <signal.h>\n#include <stdlib.h>\n#include <string.h>\n"
    "#include <sys/syscall.h>\n#include <sys/time.h>\n#include <unistd.h>\n"
    "static int is(const char *name) { return getenv(\"AWKWARD\") && !strcmp(getenv(\"AWKWARD\"), name); }\n"
    "static void nothing(int number) { (void)number; }\n"
    "__attribute__((constructor)) static void arrange(void) {\n"
    "    if (is(\"non-blocking\")) { fcntl(0, F_SETFL, O_NONBLOCK); fcntl(1, F_SETFL, O_NONBLOCK); }\n"
    "    if (is(\"no-children\")) signal(SIGCHLD, SIG_IGN);\n"
    "    if (is(\"signals\")) {\n"
    "        sigaction(SIGALRM, &(struct sigaction){.sa_handler = nothing}, NULL);\n"
    "        setitimer(ITIMER_REAL, &(struct itimerval){{0, 2000}, {0, 2000}}, NULL);\n"
    "    }\n"
    "}\n"
    "ssize_t write(int to, const void *bytes, size_t size) {\n"
    "    return syscall(SYS_write, to, bytes, is(\"short\") && size > 5 ? 5 : size);\n"
    "}\n"
    "int accept4(int from, void *address, void *size, int flags) {\n"
    "    static int calls;\n"
    "    if (!calls++) { errno = ECONNABORTED; return -1; }\n"
    "    return (int)syscall(SYS_accept4, from, address, size, flags);\n"
    "}\n";

#define LOST_OUTPUT "nova: cannot write to standard output: "

static Sandbox open_with_program(void)
{
    Sandbox box = sandbox_open();
    sandbox_write(&box, "awkward.c", awkward);
    EXPECT_STATUS(NOVA_IN(&box, ".", "build", "tests/library/surroundings.nova",
                          sandbox_path(&box, "awkward.c"), "--cflag=-O0", "-o", sandbox_path(&box, "p")),
                  0);
    return box;
}

#define SHELL(box, script, status) EXPECT_STATUS(RUN(box, "bash", "-o", "pipefail", "-c", script), status)

Test(surroundings, output_is_never_lost_in_silence, .timeout = 100)
{
    Sandbox box = open_with_program();
    EXPECT_TEXT(SHELL(&box, "./p line >/dev/full", 74).err, LOST_OUTPUT "No space left on device\n");
    EXPECT_CONTAINS(SHELL(&box, "./p exit >/dev/full", 74).err, LOST_OUTPUT);
    EXPECT_TEXT(SHELL(&box, "./p write /dev/full", 0).err, "Input/output error");
    EXPECT_TEXT(SHELL(&box, "./p endless | head -1", 141).err, "");
    EXPECT_TEXT(SHELL(&box, "trap '' PIPE; ./p endless | head -1", 74).err, LOST_OUTPUT "Broken pipe\n");
    EXPECT_CONTAINS(SHELL(&box, "exec ./p panic >/dev/full", 134).err, "nova panic: on purpose at ");
    EXPECT_CONTAINS(SHELL(&box, "exec > >(:); wait $!; exec ./p panic", 134).err,
                    "nova panic: on purpose at ");

    sandbox_write(&box, "a.nova", "fn main() { Console.write(1); }\n");
    const Outcome interpreted =
        RUN(&box, "sh", "-c", "\"$0\" run --interp a.nova >/dev/full", nova_path(box.arena));
    EXPECT_CONTAINS(EXPECT_STATUS(interpreted, 74).err, "cannot write to standard output");
    sandbox_close(&box);
}

Test(surroundings, input_and_output_come_whole, .timeout = 100)
{
    static const char *const ways[] = {"non-blocking", "signals", "short"};
    Sandbox box = open_with_program();
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        setenv("AWKWARD", ways[i], 1);
        SHELL(&box, "./p count | { sleep 0.1; cmp - <(seq 0 199999); }", 0);
        EXPECT_TEXT(
            SHELL(&box,
                  "{ printf 'a\\303'; sleep 0.1; printf '\\251\\r'; sleep 0.1; printf '\\nb'; } | ./p echo",
                  0)
                .out,
            "aé\nb\n");
        EXPECT_TEXT(SHELL(&box, "./p write file >/dev/null && cat file", 0).out, "for the file");
    }
    sandbox_close(&box);
}

Test(surroundings, what_a_parent_leaves_behind_does_no_harm, .timeout = 100)
{
    Sandbox box = open_with_program();
    EXPECT_TEXT(SHELL(&box, "./p write file >&- && cat file", 0).out, "for the file");
    EXPECT_TEXT(SHELL(&box, "AWKWARD=no-children ./p run", 0).out, "1\n");
    EXPECT_TEXT(SHELL(&box, "./p accept", 0).err, "written");

    /* One thread waits for input that never comes, and another ends the process. */
    EXPECT_TEXT(SHELL(&box, "mkfifo idle; ./p threads <>idle", 3).out, "0\n1\n2\n");

    /* The heap gives up what it keeps for a thread's stack, and the thread costs little more than that. */
    EXPECT_TEXT(SHELL(&box, "ulimit -s 8192 -v 120000; ./p fill", 0).out, "true\n");
    EXPECT_TEXT(SHELL(&box, "ulimit -s 8192 -v 600000; ./p fill", 0).out, "true\n");
    sandbox_close(&box);
}
