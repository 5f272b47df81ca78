/* Writes a pattern as a function, and calls it on two buffers. Its order may be an operator, a closure, a
 * function or a `dyn`, and may differ from call to call. */
#include "tests/fuzz/generator/patterns.h"

#include <limits.h>
#include <string.h>

typedef enum { BY_OPERATOR, BY_CLOSURE, BY_MUTABLE_CLOSURE, BY_FUNCTION, BY_DYN, ORDER_COUNT } Order;

typedef struct {
    const char *holes[SCHAR_MAX]; /* by the character after `$` */
    Order order;
    Place target, source;
} Routine;

static const char *choose_between(Generator *g, const char *choices)
{
    const char *slipped = strchr(choices, '~');
    if (!slipped)
        return one_between(g, choices, '|');
    return slip(g) ? slipped + 1 : arena_string(g->arena, choices, (size_t)(slipped - choices));
}

static const char *filled(Generator *g, const Routine *routine, const char *pattern)
{
    Text text = {.arena = g->arena};
    for (const char *at = pattern; *at; at++) {
        if (*at == '$') {
            text_add(&text, filled(g, routine, routine->holes[(int)*++at]));
        } else if (*at == '`') {
            const size_t size = strcspn(at + 1, "`");
            text_add(&text, filled(g, routine, choose_between(g, arena_string(g->arena, at + 1, size))));
            at += size + 1;
        } else {
            text_printf(&text, "%c", *at);
        }
    }
    return text_string(&text);
}

static void add_items(Generator *g, const Routine *routine, const char *pattern)
{
    text_add(&g->items, filled(g, routine, pattern));
}

static void describe_order(Generator *g, Routine *routine)
{
    static const char *const parameters[ORDER_COUNT] = {
        [BY_OPERATOR] = "",
        [BY_CLOSURE] = ", order: borrow fn($T, $T) -> i32",
        [BY_MUTABLE_CLOSURE] = ", order: borrow mut fn($T, $T) -> i32",
        [BY_FUNCTION] = ", order: fn($T, $T) -> i32",
        [BY_DYN] = ", order: borrow dyn $FOrder",
    };
    const bool is_call = routine->order != BY_OPERATOR;
    const char *symbol = one_of(g, "< < <= > >=");
    routine->holes[':'] = parameters[routine->order];
    routine->holes['+'] = is_call ? ", order" : "";
    routine->holes['('] = !is_call ? "(" : routine->order == BY_DYN ? "(order.of(" : "(order(";
    routine->holes['<'] = is_call ? "," : symbol;
    routine->holes[')'] = is_call ? TEXT(g, ") %s 0)", symbol) : ")";
    if (routine->order == BY_DYN)
        add_items(g, routine, "interface $FOrder {\nfn of(borrow this, x: $T, y: $T) -> i32;\n}\n");
}

/* The last argument of one call, after the lines that it needs. It may read `bias`, or count in `calls`. */
static const char *order_argument(Generator *g, Routine *routine)
{
    routine->holes['N'] = fresh_name(g, "Way");
    routine->holes['='] = filled(g, routine,
                                 "`((x > y) as i32) - ((x < y) as i32)|if (y < x) -1 else 1"
                                 "|truncate<i32>(truncate<i8>(x)) - truncate<i32>(truncate<i8>(y))`"
                                 "`~ + 2147483600`");
    switch (routine->order) {
    case BY_CLOSURE: return ", (x, y) => `$=|($=) + bias`";
    case BY_MUTABLE_CLOSURE: return ", (x, y) => { calls += 1; return $=; }";
    case BY_FUNCTION:
        add_items(g, routine,
                  "fn by$N(x: $T, y: $T) -> i32 => $=;\nfn not$N(x: $T, y: $T) -> i32 => -($=);\n");
        return ", `by$N|by$N|if (bias > 0) by$N else not$N`";
    case BY_DYN:
        add_items(g, routine,
                  "struct $N { bias: i32; }\nimpl $FOrder for $N {\n"
                  "fn of(borrow this, x: $T, y: $T) -> i32 => ($=)`| + this.bias`;\n}\n");
        line(g, "%s", filled(g, routine, "let by$N = $N { bias: bias };"));
        return ", borrow by$N";
    default: return "";
    }
}

static void call_routine(Generator *g, Routine *routine)
{
    const uint32_t length = routine->source.type->count;
    line(g, "{\nlet bias = %s;", pure_value(g, ranged(g, integer_type(g, "i32"), -1, 1)).text);
    line(g, "let key = %s;",
         chance(g, 60) ? TEXT(g, "%s[%u]", routine->source.text, below(g, length))
                       : pure_value(g, routine->source.type->inner).text);
    line(g, "let n = %s;",
         chance(g, 60) ? hidden(g, TEXT(g, "%uusize", below(g, length + 2)))
                       : pure_value(g, index_type(g, length)).text);
    line(g, "var calls: u32 = 0;");
    const char *call = TEXT(g, "Console.writeLine($F(borrow mut %s[`|||1`..], %s[`|||1`..], key, n%s));",
                            routine->target.text, routine->source.text, order_argument(g, routine));
    line(g, "%s\n%s}", filled(g, routine, call),
         routine->order == BY_MUTABLE_CLOSURE ? "Console.writeLine(calls);\n" : "");
}

bool routine_on_buffers(Generator *g)
{
    if (g->context.repeats > 2 || g->context.block_depth > 2 || g->body.function->generic)
        return false;
    const bool is_simulation = chance(g, 30), is_on_bytes = is_simulation || chance(g, 25);
    const Pattern *pattern = is_simulation ? simulation_pattern(g)
                             : is_on_bytes ? byte_pattern(g)
                                           : ordering_pattern(g);
    const Type *element = is_on_bytes && chance(g, 70) ? integer_type(g, "u8") : any_integer(g);
    if (!is_on_bytes && chance(g, 70))
        element = ranged(g, element, 1, type_maximum(element) / 4);
    const uint32_t length = is_simulation ? 44 + below(g, chance(g, 90) ? 50 : 120)
                                          : 5 + below(g, is_on_bytes && chance(g, 50) ? 150 : 40);
    const Scope scope = scope_open(g);
    Routine routine = {
        .holes =
            {['F'] = fresh_name(g, "Task"), ['T'] = element->name, ['@'] = pattern->part, ['!'] = "`~ + 1`"},
        .order = is_on_bytes || chance(g, 55) ? BY_OPERATOR : 1 + below(g, ORDER_COUNT - 1)};
    const Noise noise = any_noise(g);
    routine.target = declare_buffer(g, element, length - 1 + below(g, 3), noise);
    routine.source = declare_buffer(g, element, length, is_on_bytes && chance(g, 70) ? noise : any_noise(g));
    describe_order(g, &routine);
    add_items(g, &routine,
              TEXT(g, "%sfn $F(a: SliceMut<$T>, b: Slice<$T>, key: $T, n: usize$:) -> usize {\n%s}\n",
                   pattern->items ? pattern->items : "", pattern->body));
    for (uint32_t calls = 1 + chance(g, routine.order == BY_OPERATOR ? 25 : 60); calls; calls--)
        call_routine(g, &routine);
    observe(g, routine.target);
    scope_close(g, scope);
    g->fuel -= 25;
    g->body.cost += (uint64_t)g->context.repeats * length * 10;
    return true;
}
