/* The arithmetic that the checker trusts, held against plain evaluation: each row of facts.tsv, what each
 * check demands, and the operations on polynomials. */
#include "evidence/record/claims.h"
#include "mir/typing.h"
#include "tests/support.h"
#include "tests/typings.h"

enum { A = 1, B, C, RESULT, VALUE_COUNT };

/* One instruction on constants, so that whatever is claimed of it reduces to numbers. */
typedef struct {
    Arena *arena;
    MirFunction *function;
    Wide result, quotient;
} Bench;

static Wide wrapped(const MirType *type, Wide n)
{
    const Wide values = type->max - type->min + 1;
    return ((n - type->min) % values + values) % values + type->min;
}

static Wide shifted(const MirType *type, Op op, Wide a, Wide b)
{
    return op == OP_SHR ? a >> b : wrapped(type, a << b);
}

/* False if the instruction panics, or may not be reached with these operands. */
static bool evaluate(const MirType *type, Op op, Wide a, Wide b, Wide c, Wide *r)
{
    if (((op == OP_DIV || op == OP_REM) && b == 0) ||
        ((op == OP_SHL || op == OP_SHR) && (b < 0 || b >= type->bits)))
        return false;
    switch (op) {
    case OP_ADD: *r = a + b; break;
    case OP_SUB: *r = a - b; break;
    case OP_MUL: return !__builtin_mul_overflow(a, b, r) && type->min <= *r && *r <= type->max;
    case OP_DIV: *r = a / b; break;
    case OP_REM: *r = a % b; break;
    case OP_SHL:
    case OP_SHR: *r = shifted(type, op, a, b); break;
    case OP_WRAP_ADD: *r = wrapped(type, a + b); break;
    case OP_WRAP_SUB: *r = wrapped(type, a - b); break;
    case OP_AND: *r = a & b; break;
    case OP_OR: *r = a | b; break;
    case OP_XOR: *r = a ^ b; break;
    case OP_NOT: *r = !a; break;
    case OP_MIN: *r = a < b ? a : b; break;
    case OP_MAX: *r = a > b ? a : b; break;
    case OP_EQ: *r = a == b; break;
    case OP_NE: *r = a != b; break;
    case OP_LT: *r = a < b; break;
    case OP_LE: *r = a <= b; break;
    case OP_SELECT: *r = a ? b : c; break;
    case OP_CONVERT: *r = a; break;
    case OP_TRUNCATE: *r = wrapped(type, a); break;
    default: cr_assert_fail("the test cannot evaluate %s", op_infos[op].text);
    }
    return type->min <= *r && *r <= type->max;
}

static Poly bind_outcome(Arena *arena, const void *context, Atom atom)
{
    const Bench *bench = context;
    (void)arena;
    return poly_constant(atom_kind(atom) == ATOM_QUOTIENT ? bench->quotient : bench->result);
}

static bool is_true(const Bench *bench, Statement claim)
{
    claim = statement_substitute(bench->arena, &claim, bind_outcome, bench);
    for (uint32_t i = 0; i < claim.premise_count; i++)
        if (claim.premises[i].constant > 0)
            return true;
    /* The checker refuses a claim whose numbers overflow, so it cannot mislead. */
    return !statement_is_valid(&claim) ||
           (claim.is_equation ? claim.conclusion.constant == 0 : claim.conclusion.constant <= 0);
}

/* Both ends of the type, the middle, and small numbers. */
static Wide sample(const MirType *type, uint32_t index)
{
    static const int small[] = {0, 1, 2, 3, 7, 8, 31, 63, 64, -1, -2, -7};
    const Wide ends[] = {type->min,     type->min + 1, type->max,
                         type->max - 1, type->max / 2, type->max / 2 + 1};
    return wrapped(type, index < COUNT_OF(ends) ? ends[index] : small[index - COUNT_OF(ends)]);
}

enum { SAMPLE_COUNT = 18 };

static bool demands_hold(const Bench *bench, const Inst *inst)
{
    const Demands demands = claim_demands(bench->arena, bench->function, inst);
    bool all_hold = true;
    for (uint32_t i = 0; i < demands.count; i++) {
        const Statement claim = claim_of(bench->arena, bench->function, (ValueId){RESULT}, &demands.items[i]);
        all_hold = all_hold && statement_is_valid(&claim) && is_true(bench, claim);
    }
    return all_hold;
}

/* Returns how many rows of the instruction are false for some sample. */
static uint32_t count_false_rows(Bench *bench, const FactRows *rows)
{
    Inst *insts = bench->function->insts.items;
    Inst *inst = &insts[RESULT];
    uint32_t false_rows = 0;
    for (uint32_t i = 0; i < SAMPLE_COUNT * SAMPLE_COUNT; i++) {
        const Wide a = insts[A].integer = sample(insts[A].type, i / SAMPLE_COUNT);
        const Wide b = insts[B].integer = sample(insts[B].type, i % SAMPLE_COUNT);
        const Wide c = insts[C].integer = sample(insts[C].type, i / 2 % SAMPLE_COUNT);
        const bool runs = evaluate(inst->type, inst->op, a, b, c, &bench->result);
        bench->quotient = b ? a / b : 0;
        arena_clear(bench->arena);

        for (SiteKind kind = SITE_OVERFLOW; kind <= SITE_SHIFT; kind++) {
            Inst check = *inst;
            check.site = &(Site){.kind = kind, .expression = ""};
            check.span.file = &(SourceFile){0};
            if (mir_site_fits(&check) && demands_hold(bench, &check) != runs)
                cr_assert_fail("the demands of %s are wrong for %s and %s", op_infos[inst->op].text,
                               wide_text(a).digits, wide_text(b).digits);
        }
        for (uint32_t row = 0; runs && row < rows->count; row++)
            if (!is_true(bench,
                         claim_fact(bench->arena, bench->function, (ValueId){RESULT}, rows->items[row])))
                false_rows |= 1U << row;
    }
    return false_rows;
}

/* Tries the instruction at every typing that the verifier allows. Returns a bit for each false row. */
static uint32_t find_false_rows(Arena *arena, Op op, const FactRows *rows)
{
    Bench bench = {.arena = arena_create()};
    const Typings typings = typings_of(arena, op);
    cr_assert_gt(typings.count, 0);
    uint32_t false_rows = 0;
    LIST_EACH (typing, &typings) {
        bench.function = typing->function;
        false_rows |= count_false_rows(&bench, rows);
    }
    arena_destroy(bench.arena);
    return false_rows;
}

Test(facts, rows_and_demands_agree_with_evaluation)
{
    Arena *arena = arena_create();
    const Rules *rules = rules_built_in(arena);
    for (Op op = 0; op < op_count; op++) {
        const FactRows *rows = &rules->by_op[op];
        const uint32_t false_rows = rows->count ? find_false_rows(arena, op, rows) : 0;
        for (uint32_t row = 0; row < rows->count; row++)
            cr_expect_not(false_rows >> row & 1, "%s is false", rows->items[row]->id);
    }
    arena_destroy(arena);
}

static Statement parsed(Arena *arena, const char *text)
{
    Statement statement;
    cr_assert(statement_parse(arena, &text, &statement) && !*text, "%s", text);
    return statement;
}

Test(facts, a_false_row_is_found)
{
    Arena *arena = arena_create();
    const FactRow row = {"rem-not-negative", OP_REM, TYPES_ANY, parsed(arena, "r >= 0")};
    cr_expect_eq(find_false_rows(arena, OP_REM, &(FactRows){(const FactRow *[]){&row}, 1, 1}), 1);
    arena_destroy(arena);
}

static const char *printed(Arena *arena, Poly e)
{
    Text text = {.arena = arena};
    statement_print(&text, &(Statement){.conclusion = e}, NULL, NULL);
    return text_string(&text);
}

Test(facts, tightening_rounds_toward_the_integers)
{
    static const char *const pairs[][2] = {{"2*v1 <= 5", "v1 <= 2"},
                                           {"2*v1 <= -5", "v1 <= -3"},
                                           {"2*v1 >= 5", "v1 >= 3"},
                                           {"4*v1 < 4*v2", "v1 < v2"},
                                           {"6*v1 <= 4*v2 + 3", "3*v1 <= 2*v2 + 1"},
                                           {"2*v1 <= v2", "2*v1 <= v2"}};
    Arena *arena = arena_create();
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        EXPECT_TEXT(printed(arena, poly_tighten(arena, parsed(arena, pairs[i][0]).conclusion)), pairs[i][1]);
    arena_destroy(arena);
}

Test(facts, products_are_exact_or_invalid)
{
    Arena *arena = arena_create();
    const Poly sum = parsed(arena, "v1 + v2 + 1 <= 0").conclusion;
    const Poly product = poly_multiply(arena, sum, parsed(arena, "v1 <= v2").conclusion);
    EXPECT_TEXT(printed(arena, product), "v1 + v1*v1 <= v2 + v2*v2");
    cr_expect(poly_multiply(arena, product, sum).is_invalid);

    const Poly huge = poly_combine(arena, (Wide)1 << 64, sum, 0, sum);
    cr_expect_not(huge.is_invalid);
    cr_expect(poly_multiply(arena, huge, huge).is_invalid);
    cr_expect(poly_combine(arena, 0, poly_multiply(arena, huge, huge), 1, sum).is_invalid);
    arena_destroy(arena);
}
