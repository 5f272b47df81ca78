/* Hands each site of the copy to the edit that its decision names, and has the result verified. */
#include "backend-c/apply/apply.h"

#include "backend-c/apply/decisions.h"
#include "mir/verify.h"

static void apply_decision(Editor *editor, ValueId value, Decision decision)
{
    switch (decision) {
    case DECISION_REMOVED: apply_removed(editor, value); break;
    case DECISION_STACK_PROMOTE: apply_stack_promote(editor, value); break;
    case DECISION_REALLOC: apply_realloc(editor, value); break;
    case DECISION_IN_PLACE: apply_in_place(editor, value); break;
    case DECISION_KEPT:
    case DECISION_HEAP:
    case DECISION_COPY:
    case DECISION_TEMPORARY:
    case DECISION_COUNT: break;
    }
}

/* Returns whether a box was promoted. */
static bool apply_to_function(Editor *editor, const Plan *plan)
{
    const MirFunction *original = editor->original->function;
    bool has_promoted_box = false;
    EACH_BLOCK (block, original) {
        editor->builder.block = block;
        mir_edit_block(&editor->builder, block)->insts.count = 0;
        LIST_EACH (value, &mir_block(original, block)->insts) {
            if (mir_inst(original, *value)->site) {
                const Decision decision = plan_decision(plan, original->id, *value);
                has_promoted_box |= decision == DECISION_STACK_PROMOTE;
                apply_decision(editor, *value, decision);
            }
            mir_place(&editor->builder, *value);
        }
    }
    return has_promoted_box;
}

AppliedPlan plan_apply(Arena *arena, const Plan *plan)
{
    const MirProgram *original = plan_program(plan);
    MirProgram *program = mir_program_copy(arena, original);
    bool *has_promoted_box = ARENA_ARRAY(arena, bool, program->functions.count);
    Arena *scratch = arena_create();
    EACH_FUNCTION (id, program) {
        Editor editor = {.builder = {.program = program, .function = program->functions.items[id.n]},
                         .original = graph_create(scratch, mir_function(original, id))};
        has_promoted_box[id.n] = apply_to_function(&editor, plan);
        strip_ghosts(&editor);
        mir_compact(program, editor.builder.function);
        arena_clear(scratch);
    }
    arena_destroy(scratch);
    mir_verify(program, "applying the plan");
    return (AppliedPlan){program, has_promoted_box};
}
