/* What types tell about where owned memory can go. A program has no mutable globals, so safe code hands a
 * box or a buffer on only through operands and results whose types can lead to it. That makes a signature
 * a summary of its function. */
#pragma once

#include "mir/calls.h"

/* The room that placement takes in a frame. The runtime has the same numbers for a small buffer and a region.
 */
enum { VECTOR_FRAME_BYTES = 2048, SMALL_BUFFER_BYTES = 256, REGION_MAX_TYPES = 32, REGION_WORDS = 165 };

/* How many boxes one function may build in its callers' frames, and how many one frame may hold for callees,
 * of what size. */
enum { MAX_BOXES_HANDED_UP = 4, MAX_BOXES_HOSTED = 8, MAX_HANDED_UP_BYTES = 1024 };

typedef struct Holding Holding;

Holding *holding_create(Arena *arena, const MirProgram *program, const CallGraph *calls);

typedef LIST(const MirType *) OwnerTypes;

/* By a type's number: whether it is one of these box or vector types, or holds, owns or points to one. What
 * has lost its type may be any of them, and owners that very many types hold are not told apart. The answer
 * lasts until the next question. */
const bool *holding_carriers(Holding *holding, const MirType *const *owners, uint32_t count);

/* Whether an owner can pass between the instruction and this operand, either way. None can through an empty
 * variant, or through a shared parameter with nothing interior behind it. */
bool holding_binds(const Holding *holding, const bool *carriers, const MirFunction *function,
                   const Inst *user, uint32_t operand);

/* Whether the op is known to take owners only from its operands, and to give them only to those or its
 * result. */
bool holding_is_local(Op op);

/* Whether a value of the type may hold a pointer that owns nothing. */
bool holding_may_point(const Holding *holding, const MirType *type);

/* Whether the instruction may leave such a pointer in memory. */
bool holding_may_keep_pointer(const Holding *holding, const MirFunction *function, const Inst *inst);

/* As `call_graph_guards`, but a call through a table that is at hand raises only what its target does. */
GuardSet holding_guards(const Holding *holding, const MirFunction *function, const Inst *inst);

/* Whether the function may be running twice on one stack, also by way of function values or of C. */
bool holding_may_recurse(const Holding *holding, FunctionId function);
