/* Applies a plan, and watches the interpreter run the result in a child process. */
#include "tests/gates/measure.h"

#include "backend-c/apply/apply.h"
#include "backend-c/backend.h"
#include "interp/machine.h"
#include "tests/gates/gates.h"

#include <string.h>
#include <sys/mman.h>

typedef struct {
    const MirProgram *program;
    uint64_t *frame_bytes; /* by FunctionId */
    uint64_t *figures;     /* shared with the child */
} Run;

static bool is_check(const Inst *inst)
{
    const Pass pass = inst->site ? site_kind_infos[inst->site->kind].pass : PASS_COUNT;
    return pass == PASS_BOUNDS || pass == PASS_OVERFLOW;
}

static uint64_t aggregate_bytes(const MirType *type)
{
    return type->kind == MIR_STRUCT || type->kind == MIR_ARRAY || type->kind == MIR_ENUM ? type->size : 0;
}

/* The interpreter moves every buffer that grows, but a reallocation is the allocator's affair. */
static uint64_t growth_bytes(const Machine *m)
{
    uint64_t vector[3]; /* data, length, capacity */
    memcpy(vector, memory_read(m, operand(m, 0)->address, sizeof vector), sizeof vector);
    const bool copies = !m->inst->reallocates && vector[1] + operand(m, 2)->integer > vector[2];
    return copies ? vector[1] * operand_type(m, 0)->element->element->size : 0;
}

static uint64_t copied_bytes(const Machine *m)
{
    switch (m->inst->op) {
    case OP_LOAD: return aggregate_bytes(m->inst->type);
    case OP_STORE: return aggregate_bytes(operand_type(m, 1));
    case OP_PARAM: return aggregate_bytes(m->inst->type);
    case OP_RETURN: return aggregate_bytes(m->frame->function->result);
    case OP_COPY: return unsigned_operand(m, 2) * operand_type(m, 0)->element->size;
    case OP_RESERVE: return growth_bytes(m);
    default: return 0;
    }
}

static void count_instruction(const Machine *m, void *context)
{
    const Run *run = context;
    const Inst *inst = m->inst;
    uint64_t *figures = run->figures;
    figures[FIGURE_CHECKS_RUN] += is_check(inst);
    figures[FIGURE_LOADS] += inst->op == OP_LOAD;
    figures[FIGURE_BRANCHES] += inst->op == OP_BRANCH;
    figures[FIGURE_INDIRECT_CALLS] += inst->op == OP_CALL_INDIRECT;
    figures[FIGURE_WIDE_DIVISIONS] += (inst->op == OP_DIV || inst->op == OP_REM) && inst->type->bits == 64;
    figures[FIGURE_ALLOCATIONS] = m->heap.attempts;
    figures[FIGURE_ARENA_CALLS] += inst->op == OP_ARENA_ALLOCATE && inst->site;
    figures[FIGURE_BOX_BYTES] += inst->op == OP_BOX_NEW ? inst->type->element->size : 0;
    figures[FIGURE_BYTES_COPIED] += copied_bytes(m);
    if (inst->op == OP_PARAM)
        figures[FIGURE_BYTES_PASSED] += inst->type->size;
    if (inst->op != OP_RETURN)
        return;
    figures[FIGURE_BYTES_PASSED] += m->frame->function->result->size;
    uint64_t stack = 0;
    for (const Frame *frame = m->frame; frame; frame = frame->caller)
        stack += run->frame_bytes[frame->function->id.n];
    if (stack > figures[FIGURE_STACK_BYTES])
        figures[FIGURE_STACK_BYTES] = stack;
}

static void run_program(void *run)
{
    interp_watch(((Run *)run)->program, count_instruction, run);
}

static uint64_t count_words(const char *text, const char *word)
{
    uint64_t count = 0;
    for (; (text = strstr(text, word)); text++)
        count++;
    return count;
}

Measurement measure(Arena *arena, const Plan *plan)
{
    Measurement result = {0};
    Run run = {.program = plan_apply(arena, plan).program,
               .figures = mmap(NULL, sizeof result.figures, PROT_READ | PROT_WRITE,
                               MAP_SHARED | MAP_ANONYMOUS, -1, 0)};
    if (run.figures == MAP_FAILED)
        return result;
    run.frame_bytes = ARENA_ARRAY(arena, uint64_t, run.program->functions.count);
    EACH_FUNCTION (id, run.program)
        EACH_VALUE (value, mir_function(run.program, id)) {
            const Inst *inst = mir_inst(mir_function(run.program, id), value);
            run.figures[FIGURE_INSTRUCTIONS]++;
            run.figures[FIGURE_POINTERS] += inst->op == OP_PARAM && inst->type->kind == MIR_POINTER;
            run.figures[FIGURE_CHECKS_LEFT] += is_check(inst);
            run.frame_bytes[id.n] +=
                inst->op == OP_SLOT ? inst->type->element->size : aggregate_bytes(inst->type);
        }
    const char *c_text = backend_generate(arena, plan, (BackendOptions){0}).files.items->text;
    run.figures[FIGURE_RESTRICTS] = count_words(c_text, "restrict ");
    run.figures[FIGURE_CLONES] = count_words(c_text, "NOVA_CLONED ");
    run.figures[FIGURE_CONSTS] = count_words(c_text, "const ");

    result.output = capture(arena, run_program, &run);
    memcpy(result.figures, run.figures, sizeof result.figures);
    munmap(run.figures, sizeof result.figures);
    return result;
}
