/* Lists the program's calls that take memory which no pass may place, for `--explain-allocations`. */
#include "frontend/lower/lowering.h"

#include <string.h>

static void note(Lowering *l, MirFixedAllocation allocation)
{
    if (!allocation.span.file->is_library)
        LIST_PUSH(l->program->arena, &l->program->fixed_allocations, allocation);
}

void note_library_allocation(Lowering *l, const Function *callee, Span call)
{
    static const struct {
        const char *function, *subject, *reason;
    } allocators[] = {
        {"HashMap.put", "vector storage", "it holds the entries of a map"},
        {"Pool.take", "pool slot", "it lies in its pool's block"},
        {"SlotMap.insert", "slot-map storage", "its size is known only at run time"},
        {"StableVector.push", "stable-vector chunk", "its elements never move"},
    };
    if (!callee->span.file->is_library)
        return;
    for (size_t i = 0; i < COUNT_OF(allocators); i++)
        if (strcmp(callee->full_name, allocators[i].function) == 0)
            note(l, (MirFixedAllocation){call, allocators[i].subject, allocators[i].reason, false});
}

void note_user_allocation(Lowering *l, const Type *box, Span call)
{
    note(l, (MirFixedAllocation){call, type_text(l->program->arena, box),
                                 "each call of its allocator is observable", true});
}
