/* Runs each example as its users would, and compares it with a peer: liblz4, Jansson, coreutils or a C host.
 */
#include "tests/failing.h"

#include <jansson.h>
#include <lz4.h>
#include <lz4hc.h>
#include <stdlib.h>

/* A sandbox that holds the example twice: as `fast`, built as usual, and as `checked`, under the sanitizers.
 */
static Sandbox open_example(const char *name, const char *sanitizers)
{
    Sandbox box = sandbox_open();
    const char *script = "\"$0\" build examples/$1/*.nova -o \"$2/fast\" --cc 'gcc -Wall -Wextra -Werror' &&"
                         "\"$0\" build examples/$1/*.nova -o \"$2/checked\" --cc 'clang -Wall -Wextra "
                         "-Werror' --allocator malloc"
                         "    --cflag -O0 --cflag -fsanitize=$3 --cflag -fno-sanitize-recover=all";
    EXPECT_STATUS(RUN_IN(&box, ".", "sh", "-c", script, nova_path(box.arena), name, box.folder, sanitizers),
                  0);
    return box;
}

static uint32_t random_below(unsigned *seed, uint32_t limit)
{
    return (uint32_t)rand_r(seed) % limit;
}

static bool are_same(const Text *a, const Text *b)
{
    return a->size == b->size && memcmp(text_string(a), text_string(b), a->size) == 0;
}

enum { LZ4_HEADER_SIZE = 4 };

/* Runs of noise, and of copies from up to `reach` bytes back, each at most `longest` long. */
static Text repetitive_bytes(Arena *arena, uint32_t size, uint32_t reach, uint32_t longest)
{
    unsigned seed = size;
    Text text = {.arena = arena};
    while (text.size < size) {
        uint32_t back = reach && random_below(&seed, 3) ? 1 + random_below(&seed, reach) : UINT32_MAX;
        for (uint32_t left = 1 + random_below(&seed, longest); left > 0 && text.size < size; left--) {
            char byte = (char)(back <= text.size ? text_string(&text)[text.size - back] : rand_r(&seed));
            text_append(&text, &byte, 1);
        }
    }
    return text;
}

static Text packed_by_liblz4(Arena *arena, const Text *plain, bool tries_hard)
{
    int room = LZ4_compressBound((int)plain->size);
    char *block = ARENA_ARRAY(arena, char, (size_t)room);
    int size = tries_hard
                   ? LZ4_compress_HC(text_string(plain), block, (int)plain->size, room, LZ4HC_CLEVEL_DEFAULT)
                   : LZ4_compress_default(text_string(plain), block, (int)plain->size, room);
    Text packed = {.arena = arena};
    text_append(&packed, (const char *)&plain->size, LZ4_HEADER_SIZE);
    text_append(&packed, block, (size_t)size);
    return packed;
}

static bool liblz4_restores(const Text *packed, const Text *plain)
{
    Text restored = {.bytes = ARENA_ARRAY(plain->arena, char, plain->size + 1), .size = plain->size};
    int size = LZ4_decompress_safe(packed->bytes + LZ4_HEADER_SIZE, restored.bytes,
                                   (int)packed->size - LZ4_HEADER_SIZE, (int)plain->size);
    return size == (int)plain->size && memcmp(packed->bytes, &plain->size, LZ4_HEADER_SIZE) == 0 &&
           are_same(&restored, plain);
}

static Outcome run_lz4(Sandbox *box, const char *program, const char *mode, const Text *input)
{
    sandbox_write_bytes(box, "in", text_string(input), input->size);
    return RUN(box, program, mode, "in", "out");
}

static Text converted(Sandbox *box, const char *program, const char *mode, const Text *input)
{
    EXPECT_STATUS(run_lz4(box, program, mode, input), 0);
    return read_text(box->arena, sandbox_path(box, "out"));
}

/* Returns the compressed size, as a percentage of liblz4's. */
static uint32_t expect_round_trips(Sandbox *box, const char *program, Text plain)
{
    Text ours = converted(box, program, "-c", &plain);
    cr_expect(liblz4_restores(&ours, &plain), "liblz4 does not restore %u bytes", plain.size);
    Text theirs[] = {packed_by_liblz4(box->arena, &plain, false), packed_by_liblz4(box->arena, &plain, true)};
    for (size_t i = 0; i < COUNT_OF(theirs); i++) {
        Text restored = converted(box, program, "-d", &theirs[i]);
        cr_expect(are_same(&restored, &plain), "liblz4's block of %u bytes is not restored", plain.size);
    }
    return 100 * ours.size / theirs[0].size;
}

static void expect_damage_is_survived(Sandbox *box)
{
    Text plain = repetitive_bytes(box->arena, 900, 40, 300);
    Text packed = packed_by_liblz4(box->arena, &plain, false);
    for (uint32_t at = 0; at < packed.size; at++) {
        Text damaged = {.arena = box->arena};
        text_append(&damaged, packed.bytes, at);
        cr_expect(at < LZ4_HEADER_SIZE || !liblz4_restores(&damaged, &plain));
        EXPECT_TEXT(EXPECT_STATUS(run_lz4(box, "./fast", "-d", &damaged), 1).err,
                    "in: the data is cut short\n");

        /* A changed byte gives an error, or else what liblz4 makes of it. */
        text_append(&damaged, packed.bytes + at, packed.size - at);
        damaged.bytes[at] = (char)(damaged.bytes[at] ^ 1 << at % 8);
        Outcome outcome = run_lz4(box, at % 16 ? "./fast" : "./checked", "-d", &damaged);
        Text restored = outcome.status == 0 ? read_text(box->arena, sandbox_path(box, "out")) : plain;
        cr_expect(outcome.status == 0 ? liblz4_restores(&damaged, &restored)
                                      : outcome.status == 1 && starts_with(outcome.err, "in: "),
                  "byte %u changed: status %d\n%.2000s", at, outcome.status, outcome.err);
    }
}

Test(examples, lz4_agrees_with_liblz4)
{
    Sandbox box = open_example("lz4", "address,undefined");
    Arena *arena = box.arena;
    for (uint32_t size = 0; size < 40; size++)
        expect_round_trips(&box, "./fast", repetitive_bytes(arena, size, 2, 30));
    for (uint32_t size = 265; size < 285; size++) { /* where a length takes a second extra byte */
        expect_round_trips(&box, "./fast", repetitive_bytes(arena, size, 0, 1));
        expect_round_trips(&box, "./fast", (Text){arena, ARENA_ARRAY(arena, char, size + 1), size, size + 1});
    }
    expect_round_trips(&box, "./checked", repetitive_bytes(arena, 200000, 0, 1));
    expect_round_trips(&box, "./checked", repetitive_bytes(arena, 300000, 70000, 2000));
    cr_expect(expect_round_trips(&box, "./checked", read_text(arena, "docs/language.md")) <= 115);
    expect_damage_is_survived(&box);

    static const char far_match[] = "\x09\0\0\0\x10"
                                    "a\x02\0\x40"
                                    "bcde";
    sandbox_write_bytes(&box, "far", far_match, sizeof far_match - 1);
    EXPECT_TEXT(EXPECT_STATUS(RUN(&box, "./checked", "-d", "far", "out"), 1).err,
                "far: a match starts outside the data\n");
    EXPECT_TEXT(EXPECT_STATUS(RUN(&box, "./fast", "-c", "none", "out"), 1).err,
                "none: No such file or directory\n");
    EXPECT_CONTAINS(EXPECT_STATUS(RUN(&box, "./fast", "-x", "in", "out"), 2).err, "usage");
    fail_each_allocation(&box, box.folder, "lz4", WORDS("./checked", "-c", "far", "out"));
    sandbox_close(&box);
}

enum { JANSSON_FLAGS = JSON_DECODE_ANY | JSON_ALLOW_NUL };

/* The example and Jansson must accept or refuse the text alike, and find the same value in it. */
static void expect_same_verdict(Sandbox *box, const char *program, const char *text)
{
    json_error_t error;
    json_t *theirs = json_loads(text, JANSSON_FLAGS, &error);
    if (!theirs && json_error_code(&error) == json_error_numeric_overflow) /* a limit of Jansson's alone */
        return;
    sandbox_write(box, "in", text);
    Outcome outcome = RUN(box, program, "in");
    json_t *ours = json_loadb(outcome.out, outcome.out_size, JANSSON_FLAGS, NULL);
    cr_expect(theirs ? outcome.status == 0 && json_equal(ours, theirs)
                     : outcome.status == 1 && outcome.out_size == 0 && starts_with(outcome.err, "in:"),
              "%.300s\nstatus %d: %.2000s\nJansson: %s", text, outcome.status, outcome.err,
              theirs ? "fine" : error.text);
    json_decref(ours);
    json_decref(theirs);
}

static const char *nested_arrays(Arena *arena, size_t depth)
{
    char *text = ARENA_ARRAY(arena, char, 2 * depth + 1);
    memset(text, '[', depth);
    memset(text + depth, ']', depth);
    return text;
}

Test(examples, json_agrees_with_jansson)
{
    static const char plain[] =
        "{\"name\":\"café \\\"Z\\\"\\n\",\"sizes\":[1,-20,0.5,[],{}],\"deep\":{\"a\":[[true]],\"b\":null}}";
    static const char dense[] =
        " {\"a\\u00e9\":[-0.1e+2,10,0E5,false,\"\\ud83D\\uDe00\\/€\"],\t\"\":{\"b\":null}}\r\n";
    static const char replacements[] = "\"\\,:]}0-.e \x01\xC3";
    Sandbox box = open_example("json", "address,undefined");

    sandbox_write(&box, "plain", plain);
    json_t *value = json_loads(plain, 0, NULL);
    char *indented = json_dumps(value, JSON_INDENT(2));
    EXPECT_TEXT(EXPECT_STATUS(RUN(&box, "sh", "-c", "./checked < plain"), 0).out,
                arena_printf(box.arena, "%s\n", indented));
    free(indented);
    json_decref(value);

    expect_same_verdict(&box, "./checked", dense);
    for (int at = 0; dense[at]; at++) {
        expect_same_verdict(&box, at % 8 ? "./fast" : "./checked",
                            arena_printf(box.arena, "%.*s", at, dense));
        expect_same_verdict(&box, "./fast", arena_printf(box.arena, "%.*s%s", at, dense, dense + at + 1));
        for (const char *other = replacements; *other; other++)
            expect_same_verdict(&box, "./fast",
                                arena_printf(box.arena, "%.*s%c%s", at, dense, *other, dense + at + 1));
    }
    expect_same_verdict(&box, "./fast", nested_arrays(box.arena, JSON_PARSER_MAX_DEPTH));
    expect_same_verdict(&box, "./fast", nested_arrays(box.arena, JSON_PARSER_MAX_DEPTH + 1));

    sandbox_write(&box, "in", "[1,\n \"é\" 2]");
    EXPECT_TEXT(EXPECT_STATUS(RUN(&box, "./fast", "-q", "in"), 1).err, "in:2:6: expected ',' or ']'\n");
    EXPECT_TEXT(EXPECT_STATUS(RUN(&box, "./fast", "-q", "plain"), 0).out, "");
    fail_each_allocation(&box, box.folder, "json", WORDS("./checked", "plain"));
    sandbox_close(&box);
}

Test(examples, word_count_agrees_with_coreutils)
{
    static const char peer[] =
        "export LC_ALL=C; for file in one two one; do cat $file; echo; done |"
        "tr -cs 'A-Za-z0-9\\200-\\377' '\\n' | tr A-Z a-z | grep -a . | sort | uniq -c |"
        "sort -k1,1nr -k2 | sed 's/^ *//'";
    Sandbox box = open_example("word-count", "thread");
    Text one = read_text(box.arena, "docs/language.md");
    Text two = repetitive_bytes(box.arena, 300000, 500, 40);
    text_printf(&two, "%0200000d", 0); /* one word of several batches, with no line end */
    sandbox_write_bytes(&box, "one", one.bytes, one.size);
    sandbox_write_bytes(&box, "two", two.bytes, two.size);
    const char *expected = EXPECT_STATUS(RUN(&box, "sh", "-c", peer), 0).out;
    cr_assert(strlen(expected) > 200000);
    EXPECT_TEXT(EXPECT_STATUS(RUN(&box, "./checked", "one", "two", "one"), 0).out, expected);
    EXPECT_TEXT(EXPECT_STATUS(RUN(&box, "./fast", "-j", "1", "one", "two", "one"), 0).out, expected);
    EXPECT_TEXT(EXPECT_STATUS(RUN(&box, "sh", "-c", "cat two | ./fast -j 9 one - one"), 0).out, expected);
    EXPECT_TEXT(EXPECT_STATUS(RUN(&box, "./fast"), 0).out, "");

    sandbox_write(&box, "few", "To be, or not to be");
    Outcome partly = EXPECT_STATUS(RUN(&box, "./fast", "-n", "3", "none", "few"), 1);
    EXPECT_TEXT(partly.out, "2 be\n2 to\n1 not\n");
    EXPECT_TEXT(partly.err, "none: No such file or directory\n");
    EXPECT_CONTAINS(EXPECT_STATUS(RUN(&box, "./fast", "-j", "many"), 2).err, "usage");
    fail_each_allocation(&box, box.folder, "word-count", WORDS("./fast", "-j", "2", "few"));
    sandbox_close(&box);
}

/* The symbols that a freestanding object may leave to its environment, and the sections that it may not have.
 */
static void expect_freestanding(Sandbox *box, const char *object)
{
    Strings undefined = split(box->arena, EXPECT_STATUS(RUN(box, "nm", "-u", "-j", object), 0).out, '\n');
    cr_expect(undefined.count > 0);
    LIST_EACH (symbol, &undefined)
        EXPECT_CONTAINS(" nova_panic memcpy memmove memset memcmp ",
                        arena_printf(box->arena, " %s ", *symbol));

    Strings sections = split(box->arena, EXPECT_STATUS(RUN(box, "size", "-A", object), 0).out, '\n');
    LIST_EACH (section, &sections) {
        static const char *const allowed[] = {".text",    ".rodata", ".data.rel.ro",
                                              ".comment", ".note",   ".llvm_addrsig"};
        bool is_fine = **section != '.' || strtoul(strchr(*section, ' '), NULL, 10) == 0;
        for (size_t i = 0; i < COUNT_OF(allowed); i++)
            is_fine |= starts_with(*section, allowed[i]);
        cr_expect(is_fine, "a freestanding object has the section %s", *section);
    }
}

Test(examples, ring_driver_is_freestanding_and_serves_a_c_host)
{
    static const char *const compilers[] = {"gcc -Wall -Wextra -Werror", "clang -Wall -Wextra -Werror"};
    Sandbox box = sandbox_open();
    const char *object = sandbox_path(&box, "driver.o");
    Text line = repetitive_bytes(box.arena, 20000, 50, 20);
    sandbox_write_bytes(&box, "line", line.bytes, line.size);
    sandbox_write(&box, "burst", "abcdefgh");
    for (size_t i = 0; i < COUNT_OF(compilers); i++) {
        EXPECT_STATUS(NOVA_IN(&box, ".", "build", "examples/ring-driver/driver.nova",
                              "--profile=freestanding", "--no-float", "--emit=obj", "--cc", compilers[i],
                              "-o", object),
                      0);
        expect_freestanding(&box, object);
        EXPECT_STATUS(RUN_IN(&box, ".", "cc", "-Wall", "-Wextra", "-Werror", "-I", box.folder,
                             "examples/ring-driver/host.c", object, "-o", sandbox_path(&box, "board")),
                      0);

        EXPECT_STATUS(
            RUN(&box, "sh", "-c", "./board < line > echo && LC_ALL=C tr a-z A-Z < line | cmp - echo"), 0);
        Outcome overrun = EXPECT_STATUS(RUN(&box, "sh", "-c", "./board 8 100 < burst"), 0);
        EXPECT_TEXT(overrun.out, "ABCD");
        EXPECT_TEXT(overrun.err, "4 bytes dropped\n");
        EXPECT_CONTAINS(EXPECT_STATUS(RUN(&box, "./board", "12"), 3).err,
                        "board halted: assertion failed at examples/ring-driver/driver.nova:");
    }
    sandbox_close(&box);
}

Test(examples, ordinary_programs_pass_check)
{
    Sandbox box = sandbox_open();
    const char *script =
        "for program in perf/ordinary/*/main.nova; do \"$0\" check \"$program\" || exit; done";
    EXPECT_STATUS(RUN_IN(&box, ".", "sh", "-c", script, nova_path(box.arena)), 0);
    sandbox_close(&box);
}
