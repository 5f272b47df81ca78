/* Has Z3 prove each row of a table of facts, at every typing of its instruction that the verifier allows.
 *
 *     prove-facts TABLE            every row must be proved
 *     prove-facts --false TABLE    every row must have a counterexample
 *
 * A query gives the ranges of the operands, what the instruction computes if it does not panic, the row's
 * premises and the denial of its conclusion. Only `unsat` is a proof, so a time-out fails. */
#include "cli/input.h"
#include "evidence/record/claims.h"
#include "tests/typings.h"

#include <stdio.h>
#include <string.h>
#include <z3.h>

enum { TIME_LIMIT_MS = 20000, TABLE_MAX_BYTES = 1 << 20, ANY_AMOUNT = -1 };

typedef enum { ROW_PROVED, ROW_FALSE, ROW_UNDECIDED } Finding;

/* Bitwise instructions are put over bit-vectors and the others over the integers, since Z3 times out on each
 * in the other theory. */
typedef struct {
    const char *sort, *at_most, *plus, *times, *negate;
    unsigned bits; /* 0 for the integers */
} Theory;

static const Theory integers = {"Int", "<=", "+", "*", "-", 0};

typedef struct {
    Arena *arena;
    Z3_context solver;
    Map proved; /* by query: many typings ask the same */
    const FactRow *row;
    Theory theory;
    Text query;
    const char *remark; /* why the row is not proved */
} Session;

#define X(name, text) text,
static const char *const role_names[ROLE_COUNT] = {FACT_ROLES(X)};
#undef X

#define WRAPPED(exact) "(= r (+ $min (mod (- " exact " $min) $values)))"
#define TRUTH(test) "(= r (ite " test " 1 0))"
#define DIVISION(quotient, remainder)                                                                 \
    "(and (distinct b 0) (= a (+ (* b " quotient ") " remainder ")) (< (abs " remainder ") (abs b)) " \
    "(=> (>= a 0) (>= " remainder " 0)) (=> (<= a 0) (<= " remainder " 0)))"

/* As `mir/ops.h` has it. That the result fits its type is said apart. Null for an instruction with no model.
 */
static const char *meaning(Op op)
{
    switch (op) {
    case OP_ADD: return "(= r (+ a b))";
    case OP_SUB: return "(= r (- a b))";
    case OP_MUL: return "(= r (* a b))";
    case OP_DIV: return DIVISION("r", "rest");
    case OP_REM: return DIVISION("$quotient", "r");
    case OP_SHL: return WRAPPED("(* $pow_b a)");
    case OP_SHR: return "(= r (div a $pow_b))";
    case OP_WRAP_ADD: return WRAPPED("(+ a b)");
    case OP_WRAP_SUB: return WRAPPED("(- a b)");
    case OP_WRAP_MUL: return WRAPPED("(* a b)");
    case OP_TRUNCATE: return WRAPPED("a");
    case OP_CONVERT: return "(= r a)";
    case OP_AND: return "(= r (bvand a b))";
    case OP_OR: return "(= r (bvor a b))";
    case OP_XOR: return "(= r (bvxor a b))";
    case OP_NOT: return TRUTH("(= a 0)");
    case OP_EQ: return TRUTH("(= a b)");
    case OP_NE: return TRUTH("(distinct a b)");
    case OP_LT: return TRUTH("(< a b)");
    case OP_LE: return TRUTH("(<= a b)");
    case OP_MIN: return "(= r (ite (< a b) a b))";
    case OP_MAX: return "(= r (ite (> a b) a b))";
    case OP_SELECT: return "(= r (ite (= a 1) b c))";
    default: return NULL;
    }
}

static const char *number(const Session *s, Wide value)
{
    if (value < 0)
        return arena_printf(s->arena, "(%s %s)", s->theory.negate, number(s, -value));
    return s->theory.bits ? arena_printf(s->arena, "(_ bv%s %u)", wide_text(value).digits, s->theory.bits)
                          : arena_printf(s->arena, "%s", wide_text(value).digits);
}

static void declare(Session *s, const char *name, Wide least, Wide most)
{
    text_printf(&s->query, "(declare-const %s %s) (assert (and (%s %s %s) (%s %s %s)))\n", name,
                s->theory.sort, s->theory.at_most, number(s, least), name, s->theory.at_most, name,
                number(s, most));
}

static void define(Session *s, const char *name, const char *value)
{
    text_printf(&s->query, "(define-fun $%s () %s %s)\n", name, s->theory.sort, value);
}

/* The `$` keeps names such as `min` from the solver's own. */
static const char *variable(const Session *s, Atom atom)
{
    if (atom_kind(atom) != ATOM_ROLE)
        return atom.code ? "no-such-variable" : number(s, 1);
    return arena_printf(s->arena, "%s%s", atom_number(atom) > ROLE_C ? "$" : "",
                        role_names[atom_number(atom)]);
}

static const char *relation(const Session *s, Poly e, bool is_equation)
{
    const char *sum = number(s, e.constant);
    for (const Term *term = e.terms; term < e.terms + e.count; term++)
        sum = arena_printf(s->arena, "(%s %s (%s %s %s %s))", s->theory.plus, sum, s->theory.times,
                           number(s, term->times), variable(s, term->of.first), variable(s, term->of.second));
    return arena_printf(s->arena, "(%s %s %s)", is_equation ? "=" : s->theory.at_most, sum, number(s, 0));
}

static unsigned bit_length(Wide value)
{
    return value ? 1 + bit_length(value / 2) : 0;
}

/* Vectors are so wide that no sum in the statement can wrap. */
static Theory choose_theory(const Session *s, const MirType *type)
{
    const Statement *statement = &s->row->statement;
    if (s->row->op != OP_AND && s->row->op != OP_OR && s->row->op != OP_XOR)
        return integers;
    const unsigned atom_bits = bit_length(type->max - type->min);
    unsigned bits = atom_bits;
    for (uint32_t i = 0; i <= statement->premise_count; i++) {
        const Poly e = i < statement->premise_count ? statement->premises[i] : statement->conclusion;
        unsigned needed = bit_length(e.constant);
        for (const Term *term = e.terms; term < e.terms + e.count; term++) {
            const unsigned own = bit_length(term->times) + atom_bits * (term->of.second.code ? 2 : 1);
            needed = 1 + (own > needed ? own : needed);
        }
        bits = needed > bits ? needed : bits;
    }
    bits += 2; /* for the sign, and for the number of values */
    return (Theory){arena_printf(s->arena, "(_ BitVec %u)", bits), "bvsle", "bvadd", "bvmul", "bvneg", bits};
}

static void write_query(Session *s, const Typing *typing, int amount)
{
    const MirType *type = typing->result;
    s->theory = choose_theory(s, type);
    s->query = (Text){.arena = s->arena};
    declare(s, "r", type->min, type->max);
    for (int i = 0; i < op_infos[s->row->op].operands; i++) {
        const bool is_fixed = i == 1 && amount != ANY_AMOUNT;
        declare(s, role_names[ROLE_A + i], is_fixed ? amount : typing->operands[i]->min,
                is_fixed ? amount : typing->operands[i]->max);
    }
    text_printf(&s->query, "(declare-const $quotient %s) (declare-const rest %s)\n", s->theory.sort,
                s->theory.sort);
    define(s, "min", number(s, type->min));
    define(s, "max", number(s, type->max));
    define(s, "values", number(s, type->max - type->min + 1));
    if (op_infos[s->row->op].operands > 1)
        define(s, "const_b", "b");
    if (amount != ANY_AMOUNT)
        define(s, "pow_b", number(s, (Wide)1 << amount));

    const Statement *statement = &s->row->statement;
    text_printf(&s->query, "(assert %s)\n", meaning(s->row->op));
    for (uint32_t i = 0; i < statement->premise_count; i++)
        text_printf(&s->query, "(assert %s)\n", relation(s, statement->premises[i], false));
    text_printf(&s->query, "(assert (not %s))\n", relation(s, statement->conclusion, statement->is_equation));
}

static const char *ask(const Session *s, const char *commands)
{
    char *answer = arena_printf(s->arena, "%s", Z3_eval_smtlib2_string(s->solver, commands));
    for (char *end = answer; (end = strchr(end, '\n'));)
        *end = end[1] ? ' ' : '\0';
    return answer;
}

static Finding decide(Session *s, const Typing *typing, int amount)
{
    write_query(s, typing, amount);
    if (map_get(&s->proved, s->query.bytes, s->query.size))
        return ROW_PROVED;
    const char *answer = ask(s, arena_printf(s->arena, "(push) %s (check-sat)", text_string(&s->query)));
    const Finding finding = strcmp(answer, "unsat") == 0 ? ROW_PROVED
                            : strcmp(answer, "sat") == 0 ? ROW_FALSE
                                                         : ROW_UNDECIDED;
    if (finding == ROW_PROVED)
        map_put(&s->proved, s->query.bytes, s->query.size, s->row);
    else if (finding == ROW_FALSE)
        s->remark = arena_printf(
            s->arena, "is false of %s operands: %s", typing->operands[0]->name,
            ask(s, op_infos[s->row->op].operands > 1 ? "(get-value (a b r))" : "(get-value (a r))"));
    else
        s->remark = arena_printf(s->arena, "is not decided for %s: %s", typing->operands[0]->name, answer);
    ask(s, "(pop)");
    return finding;
}

/* Powers are not polynomial, so each amount of a shift is a query of its own. */
static Finding decide_typing(Session *s, const Typing *typing)
{
    if (s->row->op != OP_SHL && s->row->op != OP_SHR)
        return decide(s, typing, ANY_AMOUNT);
    Finding finding = ROW_PROVED;
    for (int amount = 0; finding == ROW_PROVED && amount < (int)typing->result->bits; amount++)
        finding = decide(s, typing, amount);
    return finding;
}

/* Whether the checker would let the row be cited of this instruction. */
static bool is_covered(const Session *s, const Typing *typing)
{
    const FactRow trivial = {.op = s->row->op, .types = s->row->types};
    const Statement claim = claim_fact(s->arena, typing->function, typing->value, &trivial);
    return statement_is_valid(&claim);
}

static Finding decide_row(Session *s, const FactRow *row)
{
    s->row = row;
    s->remark = "is about an instruction that has no model, or about no type";
    if (!meaning(row->op))
        return ROW_UNDECIDED;

    Finding finding = ROW_UNDECIDED;
    const Typings typings = typings_of(s->arena, row->op);
    LIST_EACH (typing, &typings)
        if (is_covered(s, typing) && (finding = decide_typing(s, typing)) != ROW_PROVED)
            break;
    return finding;
}

static const Rules *load(Arena *arena, const char *path)
{
    Text table = {.arena = arena};
    if (input_read(path, TABLE_MAX_BYTES, &table))
        return NULL;
    const RuleFiles files = rules_built_in_files(arena);
    LIST_EACH (file, &files)
        if (strcmp(file->name, "facts") == 0)
            file->text = text_string(&table);
    const char *error = NULL;
    const Rules *rules = rules_load(arena, files, &error);
    if (!rules)
        fprintf(stderr, "%s\n", error);
    return rules;
}

static bool all_rows_are(Arena *arena, const Rules *rules, const char *path, Finding wanted)
{
    Z3_global_param_set("timeout", arena_printf(arena, "%d", TIME_LIMIT_MS));
    Z3_config configuration = Z3_mk_config();
    Session s = {.arena = arena, .solver = Z3_mk_context(configuration), .proved = {.arena = arena}};
    Z3_del_config(configuration);
    Z3_set_error_handler(s.solver, NULL);

    size_t as_wanted = 0;
    for (Op op = 0; op < op_count; op++)
        LIST_EACH (row, &rules->by_op[op]) {
            const Finding finding = decide_row(&s, *row);
            as_wanted += finding == wanted;
            if (finding != wanted)
                fprintf(stderr, "%s: %s %s\n", path, (*row)->id,
                        finding == ROW_PROVED ? "is true" : s.remark);
        }
    printf("%s: %zu of %zu rows %s\n", path, as_wanted, rules->facts.count,
           wanted == ROW_PROVED ? arena_printf(arena, "proved, in %zu queries", s.proved.count) : "refuted");
    Z3_del_context(s.solver);
    return as_wanted && as_wanted == rules->facts.count;
}

int main(int argc, char **argv)
{
    const bool wants_false = argc == 3 && strcmp(argv[1], "--false") == 0;
    if (argc != 2 && !wants_false)
        return (int)complain(STATUS_USAGE, "usage: prove-facts [--false] TABLE");
    Arena *arena = arena_create();
    const char *path = argv[argc - 1];
    const Rules *rules = load(arena, path);
    const bool holds = rules && all_rows_are(arena, rules, path, wants_false ? ROW_FALSE : ROW_PROVED);
    arena_destroy(arena);
    return holds ? STATUS_DONE : STATUS_REFUSED;
}
