/* `nova build` among other tools: jobs, ccache, distcc, Make and Ninja, and a terminal. */
#include "tests/parts.h"

#include <arpa/inet.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

enum { POLL_MICROSECONDS = 10000, POLLS = 6000 };

/* Its `tmp` shows what a build leaves in $TMPDIR. No setting of ccache or distcc comes from outside. */
static Sandbox open_with_program(void)
{
    Sandbox box = sandbox_open();
    sandbox_write(&box, "a.nova", parts_program(box.arena));
    sandbox_write(&box, "small.nova", "fn main() -> i32 => 7;\n");
    EXPECT_STATUS(RUN(&box, "mkdir", "tmp"), 0);
    const char *nova = nova_path(box.arena);
    clearenv();
    setenv("NOVA", nova, 1);
    setenv("PATH", "/usr/local/bin:/usr/bin:/bin", 1);
    setenv("HOME", box.folder, 1);
    setenv("TMPDIR", sandbox_path(&box, "tmp"), 1);
    return box;
}

static uint32_t count_of(const char *text, const char *part)
{
    uint32_t count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

static void await_file(Sandbox *box, const char *name)
{
    for (int polls = 0; access(sandbox_path(box, name), F_OK) != 0; polls++) {
        cr_assert(polls < POLLS, "'%s' never came", name);
        usleep(POLL_MICROSECONDS);
    }
}

/* It stands in for a compiler, and makes an empty output after running the commands. */
static void write_compiler(Sandbox *box, const char *commands)
{
    sandbox_write(box, "fake-cc",
                  arena_printf(box->arena,
                               "#!/bin/sh\n%s\nwhile [ \"$1\" != -o ]; do shift; done\n: >\"$2\"\n",
                               commands));
}

Test(building, jobs_run_together_up_to_the_limit)
{
    Sandbox box = open_with_program();
    write_compiler(&box, "mkdir alone || exit 1; sleep 0.01; rmdir alone");
    EXPECT_STATUS(NOVA(&box, "build", "a.nova", SMALL_PARTS, "--cc=./fake-cc", "-j1"), 0);
    write_compiler(&box, "echo >>started; until [ $(wc -l <started) -ge 3 ]; do sleep 0.01; done");
    EXPECT_STATUS(NOVA(&box, "build", "a.nova", SMALL_PARTS, "--cc=./fake-cc", "--jobs=3"), 0);
    EXPECT_CONTAINS(EXPECT_STATUS(NOVA(&box, "build", "a.nova", "-j0"), 2).err, "'--jobs' takes N, not '0'");
    EXPECT_CONTAINS(EXPECT_STATUS(NOVA(&box, "build", "a.nova", "--part-size=-1"), 2).err, "takes N");
    sandbox_close(&box);
}

Test(building, the_first_failure_stops_the_build)
{
    Sandbox box = open_with_program();
    write_compiler(&box, "echo >>started; echo broken >&2; touch \"$TMPDIR/litter\"; exit 1");
    EXPECT_TEXT(EXPECT_STATUS(NOVA(&box, "build", "a.nova", SMALL_PARTS, "--cc=./fake-cc", "-j2"), 1).err,
                "broken\nnova: the C compiler './fake-cc' failed\n");
    EXPECT_TEXT(sandbox_read(&box, "started"), "\n\n");
    write_compiler(&box, "kill -KILL $$");
    EXPECT_CONTAINS(EXPECT_STATUS(NOVA(&box, "build", "a.nova", "--cc=./fake-cc"), 1).err,
                    "ended by a signal: Killed");
    EXPECT_TEXT(sandbox_list(&box, "."), "a.nova fake-cc small.nova started tmp");
    EXPECT_TEXT(sandbox_list(&box, "tmp"), "");
    sandbox_close(&box);
}

static Process start_slow_build(Sandbox *box)
{
    write_compiler(box, "touch \"$TMPDIR/litter\"; echo $$ >>started\n"
                        "[ $(wc -l <started) -lt 2 ] || touch both; exec sleep 200");
    const Process build = process_start(
        box->folder, WORDS(nova_path(box->arena), "build", "a.nova", SMALL_PARTS, "--cc=./fake-cc", "-j2"));
    await_file(box, "both");
    return build;
}

Test(building, an_interruption_ends_every_compiler_and_leaves_nothing, .timeout = 150)
{
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    Sandbox box = open_with_program();
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        signal(signals[i], SIG_DFL);
        const Process build = start_slow_build(&box);
        kill(build.id, signals[i]);
        EXPECT_TEXT(EXPECT_STATUS(process_finish(box.arena, build), 128 + signals[i]).err, "");
        EXPECT_STATUS(RUN(&box, "sh", "-c",
                          "for id in $(cat started); do [ ! -e /proc/$id ] || exit 1; done; rm both started"),
                      0);
        EXPECT_TEXT(sandbox_list(&box, "."), "a.nova fake-cc small.nova tmp");
        EXPECT_TEXT(sandbox_list(&box, "tmp"), "");
    }
    sandbox_close(&box);
}

Test(building, the_next_build_clears_up_after_a_killed_one, .timeout = 150)
{
    Sandbox box = open_with_program();
    const Process build = start_slow_build(&box);
    kill(build.id, SIGKILL);
    process_finish(box.arena, build);
    const char *left = sandbox_list(&box, "tmp");
    cr_assert(starts_with(left, "nova-"));

    /* Its compilers are still at work there. */
    write_compiler(&box, "");
    EXPECT_STATUS(NOVA(&box, "build", "a.nova", "--cc=./fake-cc"), 0);
    EXPECT_TEXT(sandbox_list(&box, "tmp"), left);

    EXPECT_STATUS(RUN(&box, "sh", "-c", "kill $(cat started) && flock tmp/nova-* true"), 0);
    EXPECT_STATUS(NOVA(&box, "build", "a.nova", "--cc=./fake-cc"), 0);
    EXPECT_TEXT(sandbox_list(&box, "tmp"), "");

    /* A link at that path is not followed. */
    sandbox_write(&box, "mine/keep", "");
    EXPECT_STATUS(RUN(&box, "ln", "-s", "../mine", arena_printf(box.arena, "tmp/%s", left)), 0);
    EXPECT_STATUS(NOVA(&box, "build", "a.nova", "--cc=./fake-cc"), 0);
    EXPECT_TEXT(sandbox_list(&box, "mine"), "keep");
    sandbox_close(&box);
}

static uint32_t ccache_misses(Sandbox *box, const char *source)
{
    sandbox_write(box, "ccache.log", "");
    setenv("CCACHE_STATSLOG", sandbox_path(box, "ccache.log"), 1);
    EXPECT_STATUS(NOVA(box, "build", source, "-o", "a", SMALL_PARTS, "--cc", "ccache gcc", "--cflag=-O0"), 0);
    return count_of(sandbox_read(box, "ccache.log"), "\ncache_miss\n");
}

Test(building, ccache_compiles_again_only_what_an_edit_touches)
{
    Sandbox box = open_with_program();
    setenv("CCACHE_DIR", sandbox_path(&box, "cache"), 1);
    setenv("CCACHE_TEMPDIR", sandbox_path(&box, "cache"), 1);
    cr_expect_eq(ccache_misses(&box, "small.nova"), 1);
    cr_expect_eq(ccache_misses(&box, "small.nova"), 0);
    cr_expect_geq(ccache_misses(&box, "a.nova"), 6);
    sandbox_write(&box, "a.nova",
                  replace_first(box.arena, parts_program(box.arena), "halve(2 + i", "\nhalve(3 + i"));
    cr_expect_eq(ccache_misses(&box, "a.nova"), 2);
    EXPECT_TEXT(EXPECT_STATUS(RUN(&box, "./a"), 0).out, "110\n");
    sandbox_close(&box);
}

static unsigned free_loopback_port(void)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    const int probe = socket(AF_INET, SOCK_STREAM, 0);
    cr_assert(probe >= 0 && bind(probe, (struct sockaddr *)&address, size) == 0 &&
              getsockname(probe, (struct sockaddr *)&address, &size) == 0);
    close(probe);
    return ntohs(address.sin_port);
}

Test(building, distcc_sends_each_file_to_a_server_on_loopback, .timeout = 200)
{
    Sandbox box = open_with_program();
    const char *port = arena_printf(box.arena, "%u", free_loopback_port());

    /* Started as root, the server becomes another user. It writes its id once it is listening. */
    EXPECT_STATUS(RUN(&box, "sh", "-c", "chmod 711 . && mkdir -m 777 server"), 0);
    const char *folder = sandbox_path(&box, "server");
    const Process server = process_start(
        folder,
        WORDS("env", arena_printf(box.arena, "TMPDIR=%s", folder), "distccd", "--daemon", "--no-detach",
              "--listen", "127.0.0.1", "--allow", "127.0.0.1", "--port", port, "--jobs", "2", "--lifetime",
              "180", "--log-stderr", "--log-level", "info", "--pid-file", sandbox_path(&box, "server/id")));
    await_file(&box, "server/id");

    setenv("DISTCC_HOSTS", arena_printf(box.arena, "127.0.0.1:%s/2", port), 1);
    setenv("DISTCC_FALLBACK", "0", 1);
    setenv("DISTCC_SKIP_LOCAL_RETRY", "1", 1);
    setenv("DISTCC_DIR", box.folder, 1);
    const Outcome built = NOVA(&box, "build", "a.nova", SMALL_PARTS, "--cc", "distcc gcc", "--cflag=-O0",
                               "-j2", "--depfile=a.d");
    kill(server.id, SIGTERM);
    const char *log = process_finish(box.arena, server).err;

    EXPECT_STATUS(built, 0);
    EXPECT_TEXT(EXPECT_STATUS(RUN(&box, "./a"), 0).out, PARTS_OUTPUT);
    EXPECT_CONTAINS(sandbox_read(&box, "a.d"), "/stdio.h");
    EXPECT_STATUS(NOVA(&box, "build", "a.nova", SMALL_PARTS, "--emit=c"), 0);
    cr_expect_eq(count_of(log, "COMPILE_OK"), c_files_in(&box, "a-c").count, "%.3000s", log);
    EXPECT_TEXT(sandbox_list(&box, "tmp"), "");
    sandbox_close(&box);
}

Test(building, flags_for_the_linker_reach_only_the_linker)
{
    Sandbox box = open_with_program();
    sandbox_write(&box, "seven.c", "int seven(void) { return 7; }\n");
    sandbox_write(&box, "b.nova",
                  "extern \"C\" { fn seven() -> i32; }\n"
                  "/// Safety: it takes nothing.\nfn main() -> i32 {\n    unsafe { return seven(); }\n}\n");
    EXPECT_STATUS(RUN(&box, "cc", "-c", "seven.c"), 0);
    static const char *const compilers[] = {"gcc -Werror", "clang -Werror"};
    for (size_t i = 0; i < COUNT_OF(compilers); i++)
        EXPECT_TEXT(
            EXPECT_STATUS(NOVA(&box, "run", "b.nova", "--cc", compilers[i], "--cflag=seven.o", "--cflag=-l",
                               "--cflag=m", "--cflag=-L.", "--cflag=-Wl,-s", "--cflag=-DUNUSED"),
                          7)
                .err,
            "");
    EXPECT_STATUS(NOVA(&box, "run", "small.nova", "--cc", "clang -Werror -fuse-ld=lld -L."), 7);
    sandbox_close(&box);
}

static const char *const odd_inputs[] = {"a b#$c:é.nova", "k=v%\\ (1).nova", "in c/x y$.c", "in c/h #$.h",
                                         "rules/bounds-rules.tsv"};

/* `build` is a command that must run `script` only when one of the inputs has changed. */
static void expect_rebuilds(Sandbox *box, const char *const *build, size_t input_count)
{
    sandbox_write(box, odd_inputs[0], "fn main() {}\n");
    sandbox_write(box, odd_inputs[1], "fn other() {}\n");
    sandbox_write(box, odd_inputs[2], "#include \"h #$.h\"\n");
    sandbox_write(box, odd_inputs[3], "int shared;\n");
    EXPECT_STATUS(NOVA(box, "rules", "--export=rules"), 0);
    sandbox_write(box, "script",
                  "echo ran\nexec \"$NOVA\" build a\\ b* k=v* in\\ c/*.c --rules rules -o 'o u$t' --depfile "
                  "out.d --cflag=-O0\n");
    const Process first = process_start(box->folder, build);
    EXPECT_CONTAINS(EXPECT_STATUS(process_finish(box->arena, first), 0).out, "ran\n");
    for (size_t i = 0; i < input_count; i++) {
        const Outcome idle = EXPECT_STATUS(process_finish(box->arena, process_start(box->folder, build)), 0);
        cr_expect(!strstr(idle.out, "ran\n"), "it ran again with no cause:\n%s", sandbox_read(box, "out.d"));
        EXPECT_STATUS(
            RUN(box, "sh", "-c", "until [ \"$0\" -nt 'o u$t' ]; do touch \"$0\"; done", odd_inputs[i]), 0);
        const Outcome again = EXPECT_STATUS(process_finish(box->arena, process_start(box->folder, build)), 0);
        cr_expect(strstr(again.out, "ran\n"), "%s", odd_inputs[i]);
    }

    sandbox_write(box, odd_inputs[2], "int shared;\n");
    EXPECT_STATUS(RUN(box, "rm", odd_inputs[3]), 0);
    EXPECT_CONTAINS(EXPECT_STATUS(process_finish(box->arena, process_start(box->folder, build)), 0).out,
                    "ran\n");
}

Test(building, the_depfile_serves_make)
{
    Sandbox box = open_with_program();
    sandbox_write(&box, "Makefile", "o\\ u$$t:\n\t@sh script\n-include out.d\n");
    expect_rebuilds(&box, WORDS("make"), COUNT_OF(odd_inputs));
    sandbox_close(&box);
}

Test(building, the_depfile_serves_ninja)
{
    Sandbox box = open_with_program();
    sandbox_write(&box, "build.ninja",
                  "rule nova\n  command = sh script\n  depfile = out.d\nbuild o$ u$$t: nova\n");
    expect_rebuilds(&box, WORDS("ninja"), COUNT_OF(odd_inputs));
    sandbox_close(&box);
}

Test(building, a_name_that_make_would_misread_is_refused)
{
    Sandbox box = open_with_program();
    sandbox_write(&box, "a;b.nova", "fn main() {}\n");
    EXPECT_CONTAINS(
        EXPECT_STATUS(NOVA(&box, "build", "a;b.nova", "--emit=c", "-o", "c", "--depfile=d"), 2).err,
        "spell 'a;b.nova'");
    EXPECT_CONTAINS(EXPECT_STATUS(NOVA(&box, "build", "a.nova", "--emit=mir", "--depfile=d"), 2).err,
                    "needs a target");
    EXPECT_CONTAINS(EXPECT_STATUS(NOVA(&box, "build", "a.nova", "--depfile=a.nova"), 2).err, "a source file");
    EXPECT_TEXT(sandbox_list(&box, "."), "a.nova a;b.nova small.nova tmp");
    EXPECT_STATUS(NOVA(&box, "build", "small.nova", "--emit=c", "--depfile=d"), 0);
    cr_expect(starts_with(sandbox_read(&box, "d"), "small-c/main.c: \\\n"));
    sandbox_close(&box);
}

Test(building, timings_name_the_phases_that_ran)
{
    Sandbox box = open_with_program();
    const Strings lines =
        split(box.arena, EXPECT_STATUS(NOVA(&box, "build", "small.nova", "--timings"), 0).err, '\n');
    Text phases = {.arena = box.arena};
    LIST_EACH (line, &lines)
        text_append(&phases, *line, strcspn(*line, " ") + 1);
    EXPECT_TEXT(text_string(&phases), "read check lower passes gate backend cc link write total ");
    cr_expect_eq(count_of(EXPECT_STATUS(NOVA(&box, "check", "small.nova", "--timings"), 0).err, " s\n"), 3);
    sandbox_close(&box);
}

/* The compiler waits until the line has reached the terminal. */
Test(building, a_slow_build_shows_progress_on_a_terminal_and_erases_it, .timeout = 150)
{
    Sandbox box = open_with_program();
    setenv("TERM", "vt100", 1);
    write_compiler(&box, "until grep -q 'compiling C' screen; do sleep 0.05; done");
    const char *command = "\"$NOVA\" build a.nova --cc ./fake-cc " SMALL_PARTS;
    const char *screen = EXPECT_STATUS(RUN(&box, "script", "-qefc", command, "screen"), 0).out;
    EXPECT_CONTAINS(screen, "nova: compiling C, 0 of ");
    EXPECT_CONTAINS(screen, "nova: compiling C, 3 of ");
    EXPECT_TEXT(strrchr(screen, '\r'), "\r\033[K");

    write_compiler(&box, "[ -e slept ] || sleep 1.2; touch slept");
    EXPECT_TEXT(EXPECT_STATUS(NOVA(&box, "build", "small.nova", "--cc=./fake-cc"), 0).err, "");
    sandbox_close(&box);
}
