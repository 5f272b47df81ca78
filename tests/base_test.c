/* The containers, arithmetic and positions that everything else rests on. */
#include "base/diagnostics.h"
#include "base/map.h"
#include "base/wide.h"
#include "tests/support.h"

#include <stdalign.h>

Test(base, arena_memory_is_zeroed_and_aligned_even_when_reused)
{
    Arena *arena = arena_create();
    for (int round = 0; round < 2; round++) {
        for (size_t size = 1; size < 1 << 23; size = size * 3 + 1) {
            char *bytes = ARENA_ARRAY(arena, char, size);
            cr_assert_eq((uintptr_t)ARENA_NEW(arena, max_align_t) % alignof(max_align_t), 0);
            cr_assert(bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0);
            memset(bytes, 0xFF, size);
        }
        arena_clear(arena);
    }
    arena_destroy(arena);
}

Test(base, a_list_may_push_its_own_item_while_it_grows)
{
    Arena *arena = arena_create();
    LIST(uint64_t) list = {0};
    LIST_PUSH(arena, &list, 1);
    while (list.count < 1000)
        LIST_PUSH(arena, &list, LIST_LAST(&list) + 1);
    uint64_t sum = 0;
    LIST_EACH (item, &list)
        sum += *item;
    cr_expect_eq(sum, 500500);
    arena_destroy(arena);
}

Test(base, a_map_keeps_every_key_while_it_grows)
{
    enum { KEYS = 5000 };
    Arena *arena = arena_create();
    Map map = {.arena = arena};
    char *values = ARENA_ARRAY(arena, char, KEYS);
    cr_expect_null(map_get(&map, "", 0));
    for (uint32_t key = 0; key < 2 * KEYS; key++)
        map_put(&map, &(uint32_t){key % KEYS}, sizeof key, key < KEYS ? values : values + key % KEYS);
    uint32_t found = 0;
    for (uint32_t key = 0; key < KEYS; key++)
        found += map_get(&map, &key, sizeof key) == values + key;
    cr_expect(found == KEYS && map.count == KEYS);
    cr_expect_null(map_get(&map, &(uint32_t){KEYS}, sizeof(uint32_t)));
    arena_destroy(arena);
}

Test(base, equal_strings_intern_to_one_pointer)
{
    Arena *arena = arena_create();
    Map map = {.arena = arena};
    const char *name = map_intern(&map, "names", 4);
    EXPECT_TEXT(name, "name");
    cr_expect_eq(map_intern(&map, "name", 4), name);
    cr_expect_neq(map_intern(&map, "names", 5), name);
    arena_destroy(arena);
}

Test(base, text_stays_terminated_while_it_grows)
{
    Arena *arena = arena_create();
    Text text = {.arena = arena};
    EXPECT_TEXT(text_string(&text), "");
    for (int i = 1; i <= 300; i++) {
        text_printf(&text, "%*d", i, 7);
        cr_assert_eq(strlen(text_string(&text)), (size_t)(i * (i + 1) / 2));
    }
    arena_destroy(arena);
}

Test(base, wide_integers_read_back_and_refuse_overflow)
{
    static const char *const numbers[] = {"0", "-1", "18446744073709551616",
                                          "170141183460469231731687303715884105727",
                                          "-170141183460469231731687303715884105727"};
    Wide value = 0;
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        cr_assert_eq(wide_parse(numbers[i], &value), strlen(numbers[i]));
        EXPECT_TEXT(wide_text(value).digits, numbers[i]);
    }
    EXPECT_TEXT(wide_text(value - 1).digits, "-170141183460469231731687303715884105728");
    cr_expect_eq(wide_parse("12x", &value), 2);
    cr_expect_eq(wide_parse("-", &value), 0);
    cr_expect_eq(wide_parse("170141183460469231731687303715884105728", &value), 0);
}

static Span span_of(Arena *arena, const char *text, const char *part)
{
    uint32_t start = (uint32_t)(strstr(text, part) - text);
    return (Span){source_create(arena, "a.nova", text, (uint32_t)strlen(text)), start,
                  start + (uint32_t)strlen(part)};
}

Test(base, columns_count_utf16_units)
{
    Arena *arena = arena_create();
    cr_expect_eq(span_position(span_of(arena, "\xEF\xBB\xBFx", "x")).column, 1);
    Position position = span_position(span_of(arena, arena_printf(arena, "a\r\nb\rc\né😀%200sx", ""), "x"));
    cr_expect(position.line == 4 && position.column == 204);
    arena_destroy(arena);
}

Test(base, an_excerpt_is_one_line_without_comments)
{
    Arena *arena = arena_create();
    const char *text = "a /* b */ + // c\n\t\"d  // e\"";
    EXPECT_TEXT(span_excerpt(arena, span_of(arena, text, text)), "a + \"d  // e\"");
    arena_destroy(arena);
}

Test(base, diagnostics_print_in_source_order_and_once)
{
    Arena *arena = arena_create();
    Diagnostics diagnostics = {.arena = arena};
    const char *text = "one\n\té two\n";
    diagnose(&diagnostics, 205, span_of(arena, text, "two"), "late");
    diagnose(&diagnostics, 205, span_of(arena, text, "two"), "late");
    diagnose(&diagnostics, 1, span_of(arena, text, "one"), "early");
    diagnose_note(&diagnostics, span_of(arena, text, "two"), "see");

    char printed[256] = {0};
    FILE *out = fmemopen(printed, sizeof printed - 1, "w");
    diagnostics_print(&diagnostics, out);
    fclose(out);
    EXPECT_TEXT(printed, "a.nova:1:1: error[N0001]: early\n  |\n1 | one\n  | ^\na.nova:2:4: note: see\n"
                         "a.nova:2:4: error[N0205]: late\n  |\n2 | \té two\n  | \t  ^\n");
    arena_destroy(arena);
}
