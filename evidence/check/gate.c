/* Reads evidence against the program. Trusted.
 *
 * The program, not the evidence, says which records there must be and in what order. Of
 * each line the gate believes nothing: it takes the rule and the witness, verifies them,
 * writes the line again from them, and compares the bytes. The plan is filled in only by
 * records that have passed, and is returned only when all have. */
#include "evidence/check/checker.h"
#include "evidence/record/header.h"
#include "evidence/record/site_ids.h"

#include <assert.h>
#include <string.h>

typedef struct {
    const char *start;
    size_t size; /* with its line feed */
} Line;

struct Plan {
    Subject subject;
    PassSet off;
    Verdict **verdicts; /* by FunctionId, then ValueId */
};

typedef struct {
    Checker checker;
    Arena *own;       /* for what the plan does not need */
    LIST(Line) lines; /* by line number */
    SiteIds *site_ids;
    uint32_t promised;               /* how many records the header says there are */
    uint32_t first_record;           /* its line */
    const char *cells[COLUMN_COUNT]; /* of the current line */
} Gate;

const Graph *checker_graph(Checker *checker, FunctionId function)
{
    if (!checker->graphs[function.n])
        checker->graphs[function.n] =
            graph_create(checker->arena, mir_function(checker->subject.program, function));
    return checker->graphs[function.n];
}

const Step *checker_cite_lemma(Checker *checker, FunctionId owner, uint32_t index)
{
    if (index >= checker->lemma_uses[owner.n].count)
        return NULL;
    LemmaUse *use = &checker->lemma_uses[owner.n].items[index];
    use->is_cited |= use->line != checker->line;
    return checker->subject.lemmas[owner.n].items[index];
}

static bool split_lines(Gate *g, const char *bytes, size_t size)
{
    Checker *c = &g->checker;
    if (strncmp(bytes, EVIDENCE_MAGIC, strlen(EVIDENCE_MAGIC)) != 0)
        return checker_refuse(c, REFUSE_FORMAT,
                              "this does not start as evidence does, with '" EVIDENCE_MAGIC "'");
    LIST_PUSH(g->own, &g->lines, (Line){0});
    for (const char *start = bytes; start < bytes + size; c->line++) {
        const size_t length = strcspn(start, "\r\n");
        if (start[length] == '\r')
            return checker_refuse(c, REFUSE_FORMAT,
                                  "the line ends were changed to CRLF, as a checkout may do");
        if (start[length] != '\n')
            return checker_refuse(c, REFUSE_FORMAT, "the evidence is cut short, or holds a zero byte");
        LIST_PUSH(g->own, &g->lines, (Line){start, length + 1});
        start += length + 1;
    }
    return true;
}

static bool line_is(const Gate *g, const char *text, size_t size)
{
    const uint32_t number = g->checker.line;
    return number < g->lines.count && g->lines.items[number].size == size &&
           memcmp(g->lines.items[number].start, text, size) == 0;
}

static bool refuse_header_line(Checker *c, const char *wanted)
{
    static const struct {
        const char *key, *code, *cause;
    } causes[] = {
        {EVIDENCE_MAGIC, REFUSE_FORMAT, "this compiler reads only format " EVIDENCE_FORMAT " of evidence"},
        {"# compiler", REFUSE_STALE, "the evidence is from another version of the compiler"},
        {"# options", REFUSE_FORMAT, "the options are not as the compiler writes them"},
        {"# source", REFUSE_STALE, "the evidence is about other sources, or one was edited since"},
        {"# rules", REFUSE_STALE, "the evidence is about other rules, or more sources"},
        {"# mir", REFUSE_STALE, "the evidence is about another program"},
        {"# ", REFUSE_BYTES, "the header does not say here what the program gives"},
    };
    for (size_t i = 0; i < COUNT_OF(causes); i++)
        if (strncmp(wanted, causes[i].key, strlen(causes[i].key)) == 0)
            return checker_refuse(c, causes[i].code, "%s", causes[i].cause);
    return checker_refuse(c, REFUSE_FORMAT, "the row of column names is missing");
}

static bool check_header(Gate *g)
{
    Checker *c = &g->checker;
    Text header = {.arena = c->scratch};
    header_write(&header, c->subject.program, c->subject.rules, c->off, g->promised);
    c->line = 1;
    for (const char *wanted = text_string(&header); *wanted; c->line++) {
        const size_t size = strcspn(wanted, "\n") + 1;
        if (!line_is(g, wanted, size))
            return refuse_header_line(c, wanted);
        wanted += size;
    }
    g->first_record = c->line;
    return true;
}

static bool read_cells(Gate *g)
{
    Checker *c = &g->checker;
    arena_clear(c->scratch);
    char *rest = arena_string(c->scratch, g->lines.items[c->line].start, g->lines.items[c->line].size - 1);
    for (Column column = 0; column < COLUMN_COUNT; column++)
        g->cells[column] = text_cut(&rest, '\t');
    return (g->cells[COLUMN_WITNESS] && !rest) ||
           checker_refuse(c, REFUSE_FORMAT, "a record has %d cells", COLUMN_COUNT);
}

static Step *read_witness(Gate *g, Arena *arena)
{
    Step *witness = witness_parse(arena, g->cells[COLUMN_WITNESS]);
    if (!witness)
        checker_refuse(&g->checker, REFUSE_FORMAT, "the witness cannot be read");
    return witness;
}

static Map functions_by_cell(Checker *c)
{
    Map functions = {.arena = c->arena};
    EACH_FUNCTION (id, c->subject.program) {
        Text cell = {.arena = c->scratch};
        record_write_cell(&cell, mir_function(c->subject.program, id)->name);
        map_put(&functions, cell.bytes, cell.size, mir_function(c->subject.program, id));
    }
    return functions;
}

/* A step that is no lemma at all goes to the checker of proofs, which refuses it. */
static const PassChecker *lemma_checker(const Step *lemma)
{
    const PassChecker *owner = checker_of(step_pass(lemma->kind));
    return owner->check_lemma_statement ? owner : &checks_checker;
}

/* Lemmas may cite each other in any order, so all are read before anything is proved. */
static bool read_lemmas(Gate *g)
{
    Checker *c = &g->checker;
    const Map functions = functions_by_cell(c);
    const uint32_t first = c->line;
    for (; c->line < g->lines.count; c->line++) {
        if (!read_cells(g))
            return false;
        if (strcmp(g->cells[COLUMN_KIND], LEMMA_KIND) != 0)
            continue;
        const char *name = g->cells[COLUMN_FUNCTION];
        const MirFunction *function = map_get(&functions, name, strlen(name));
        if (!function)
            return checker_refuse(c, REFUSE_ORDER, "the lemma is about no function of the program");
        Step *lemma = read_witness(g, c->arena);
        if (!lemma)
            return false;
        LIST_PUSH(c->arena, &c->subject.lemmas[function->id.n], lemma);
        LIST_PUSH(c->arena, &c->lemma_uses[function->id.n], (LemmaUse){.line = c->line});
        if (!lemma_checker(lemma)->check_lemma_statement(c, function->id, lemma))
            return false;
    }
    c->line = first;
    return true;
}

/* The last test of each record, after which the gate moves to the next line. */
static bool check_bytes(Gate *g, const Record *record)
{
    Checker *c = &g->checker;
    Text line = {.arena = c->scratch};
    record_write(&line, c->scratch, &c->subject, record);
    if (line_is(g, line.bytes, line.size)) {
        c->line++;
        return true;
    }
    char *rest = arena_string(c->scratch, line.bytes, line.size - 1);
    Column column = 0;
    const char *wanted = strsep(&rest, "\t");
    for (; rest && strcmp(wanted, g->cells[column]) == 0; column++)
        wanted = strsep(&rest, "\t");
    return checker_refuse(c, REFUSE_BYTES, "the %s should read '%s'", column_names[column], wanted);
}

static bool check_lemmas(Gate *g, FunctionId function)
{
    Checker *c = &g->checker;
    for (uint32_t i = 0; i < c->lemma_uses[function.n].count; i++) {
        Record record = {.function = function, .witness = c->subject.lemmas[function.n].items[i]};
        record.site = site_ids_next(g->site_ids, &record);
        if (c->lemma_uses[function.n].items[i].line != c->line)
            return checker_refuse(c, REFUSE_ORDER, "the lemma on line %u belongs here",
                                  c->lemma_uses[function.n].items[i].line);
        if (!read_cells(g) ||
            !lemma_checker(record.witness)->check_lemma_proofs(c, function, record.witness) ||
            !check_bytes(g, &record))
            return false;
    }
    return true;
}

static bool refuse_missing_record(Checker *c, const Inst *inst)
{
    const Position at = span_position(inst->span);
    return checker_refuse(c, REFUSE_ORDER, "the record of the %s site at %u:%u belongs here",
                          site_kind_infos[inst->site->kind].text, at.line, at.column);
}

static bool read_record(Gate *g, Record *record, const Inst *inst)
{
    Checker *c = &g->checker;
    if (c->line == g->lines.count && c->line - g->first_record < g->promised)
        return checker_refuse(c, REFUSE_ORDER, "the evidence is cut short: more records belong here");
    if (c->line == g->lines.count || !read_cells(g) || strcmp(g->cells[COLUMN_SITE], record->site) != 0)
        return refuse_missing_record(c, inst);

    const char *rule = g->cells[COLUMN_RULE];
    record->rule = rules_find(c->subject.rules, rule);
    if (!record->rule && strcmp(rule, NO_RULE) != 0)
        return checker_refuse(c, REFUSE_RULE, "the tables have no such rule");
    const char *decision = decision_texts[record_decision(c->subject.program, record)];
    if (strcmp(g->cells[COLUMN_DECISION], decision) != 0)
        return checker_refuse(c, REFUSE_RULE, "with %s rule, the decision is '%s'",
                              record->rule ? "this" : "no", decision);
    record->witness = read_witness(g, c->scratch);
    return record->witness != NULL;
}

/* The shape pass has a record only where it does something. */
static bool line_starts_with(const Gate *g, const char *site)
{
    return g->checker.line < g->lines.count &&
           strncmp(g->lines.items[g->checker.line].start, site, strlen(site)) == 0;
}

static bool check_sites(Gate *g, const MirFunction *function)
{
    Checker *c = &g->checker;
    SiteContext site = {.function = function, .is_recursive = c->calls->nodes[function->id.n].is_recursive};
    EACH_VALUE (value, function) {
        site.inst = mir_inst(function, value);
        if (!site.inst->site)
            continue;
        Record record = {.function = function->id, .value = value};
        Verdict verdict = {.line = c->line};
        record.site = site_ids_next(g->site_ids, &record);
        if (site_kind_infos[site.inst->site->kind].pass == PASS_SHAPE && !line_starts_with(g, record.site)) {
            c->verdicts[function->id.n][value.n] =
                (Verdict){.witness = "(no-rule)", .order.decision = DECISION_KEPT};
            continue;
        }
        if (!read_record(g, &record, site.inst) || !check_site_record(c, &record, &site, &verdict.order) ||
            !check_bytes(g, &record))
            return false;
        site_context_advance(&site, record.rule);
        verdict.rule = record.rule;
        verdict.witness = arena_string(c->arena, g->cells[COLUMN_WITNESS], strlen(g->cells[COLUMN_WITNESS]));
        c->verdicts[function->id.n][value.n] = verdict;
    }
    return true;
}

static bool check_no_record_is_left(Gate *g)
{
    return g->checker.line == g->lines.count ||
           checker_refuse(&g->checker, REFUSE_ORDER, "the program has no site for this record");
}

static bool check_count(Gate *g)
{
    const uint32_t count = g->lines.count - g->first_record;
    g->checker.line = g->first_record - 2;
    return count == g->promised ||
           checker_refuse(&g->checker, REFUSE_BYTES, "the count should read %u", count);
}

static bool check_together(Checker *c)
{
    for (Pass pass = 0; pass < PASS_COUNT; pass++) {
        const PassChecker *owner = checker_of(pass);
        if (owner && owner->check_together && !owner->check_together(c))
            return false;
    }
    return true;
}

static bool check_lemmas_are_cited(Checker *c)
{
    EACH_FUNCTION (id, c->subject.program)
        LIST_EACH (use, &c->lemma_uses[id.n]) {
            c->line = use->line;
            if (!use->is_cited)
                return checker_refuse(c, REFUSE_ORDER, "no other record cites this lemma");
        }
    return true;
}

const Plan *gate_check_observed(Arena *arena, const MirProgram *program, const Rules *rules,
                                const char *bytes, size_t size, const ProofObserver *observer,
                                Refusal *refusal)
{
    const uint32_t count = program->functions.count;
    const Plan plan = {.subject = {program, rules, ARENA_ARRAY(arena, Steps, count)},
                       .off = header_passes_off(bytes),
                       .verdicts = ARENA_ARRAY(arena, Verdict *, count)};
    Arena *own = arena_create();
    Gate g = {.checker = {.arena = arena,
                          .scratch = arena_create_within(own),
                          .subject = plan.subject,
                          .off = plan.off,
                          .calls = call_graph_create(arena, program),
                          .graphs = ARENA_ARRAY(arena, const Graph *, count),
                          .lemma_uses = ARENA_ARRAY(arena, LemmaUses, count),
                          .verdicts = plan.verdicts,
                          .conflicts = {.arena = arena},
                          .traced_loops = {.arena = arena},
                          .line = 1,
                          .refusal = refusal,
                          .observer = observer},
              .own = own,
              .site_ids = site_ids_create(own, program),
              .promised = header_record_count(bytes)};

    EACH_FUNCTION (id, program)
        plan.verdicts[id.n] = ARENA_ARRAY(arena, Verdict, mir_function(program, id)->insts.count);

    g.checker.families = family_index_create(arena, program, g.checker.calls, g.checker.graphs);

    bool holds = split_lines(&g, bytes, size) && check_header(&g) && read_lemmas(&g);
    EACH_FUNCTION (id, program)
        holds = holds && check_lemmas(&g, id) && check_sites(&g, mir_function(program, id));
    holds = holds && check_no_record_is_left(&g) && check_together(&g.checker) &&
            check_lemmas_are_cited(&g.checker) && check_count(&g);
    arena_destroy(own);
    return holds ? ARENA_COPY(arena, Plan, &plan, 1) : NULL;
}

const Plan *gate_check(Arena *arena, const MirProgram *program, const Rules *rules, const char *bytes,
                       size_t size, Refusal *refusal)
{
    return gate_check_observed(arena, program, rules, bytes, size, NULL, refusal);
}

const MirProgram *plan_program(const Plan *plan)
{
    return plan->subject.program;
}

PassSet plan_passes_off(const Plan *plan)
{
    return plan->off;
}

Order plan_order(const Plan *plan, FunctionId function, ValueId value)
{
    const Verdict *verdict = &plan->verdicts[function.n][value.n];
    assert(verdict->witness && "only sites have decisions");
    return verdict->order;
}

Decision plan_decision(const Plan *plan, FunctionId function, ValueId value)
{
    return plan_order(plan, function, value).decision;
}

bool plan_has_record(const Plan *plan, FunctionId function, ValueId value)
{
    return plan->verdicts[function.n][value.n].line != 0;
}

const Subject *plan_subject(const Plan *plan)
{
    return &plan->subject;
}

Record plan_record(Arena *arena, const Plan *plan, FunctionId function, ValueId value)
{
    const Verdict *verdict = &plan->verdicts[function.n][value.n];
    return (Record){.function = function,
                    .value = value,
                    .rule = verdict->rule,
                    .witness = witness_parse(arena, verdict->witness)};
}
