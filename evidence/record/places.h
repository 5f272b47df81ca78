/* What it means that an instruction *leaves a place alone*: the claim on which building in place, and handing
 * over without a copy, both rest. */
#pragma once

#include "mir/calls.h"
#include "mir/graph.h"

/* The guards behind which memory can be reached unseen. */
#define HIDDEN_USES (GUARD_BIT(GUARD_UNKNOWN) | GUARD_BIT(GUARD_DYNAMIC) | GUARD_BIT(GUARD_UNSAFE_POINTER))

/* Remembers what it has found out about types and slots. */
typedef struct Places Places;

typedef struct {
    Places *places;
    const Graph *graph;
    ValueId root;     /* what its address is computed from; none if no instruction names the place */
    bool is_private;  /* only addresses computed from the root can reach it */
    bool may_be_read; /* the claim is only that nothing writes it */
} MemoryPlace;

Places *places_create(Arena *arena, const MirProgram *program, const CallGraph *calls);

/* Whether a callee may be given the address of such a value, and not a copy. */
bool is_handed_over_by_address(const MirType *type);

/* Whether the parameter is a shared reference to one value, which cannot change behind it. */
bool is_shared_value(const MirProgram *program, const MirFunction *function, const MirParam *param);

/* What `address` points to. `first_write` may be none; a slot is private until its first use. */
MemoryPlace place_at(Places *places, const Graph *graph, ValueId address, ValueId first_write);

/* The vector at `address`, with its buffer. */
MemoryPlace place_of_vector(Places *places, const Graph *graph, ValueId address);

/* Where the function's result goes. `home` is the slot that lives there, or none. */
MemoryPlace place_of_result(Places *places, const Graph *graph, ValueId home);

/* Whether the call takes or gives a box, however indirectly. If not, no region is current for its sake. */
bool call_may_handle_boxes(Places *places, const MirFunction *function, const Inst *call);

bool place_is_left_alone(const MemoryPlace *place, ValueId value);

/* `from` dominates `to`. None if each path from `from` ends the process or comes to `to`, and leaves the
 * place alone on the way, and `to` cannot run again until `from` has. Otherwise, or if the way is long, the
 * instruction at which that is no longer known. */
ValueId place_disturbance(const MemoryPlace *place, ValueId from, ValueId to);
