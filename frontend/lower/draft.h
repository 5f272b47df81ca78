/* A function on its way to SSA form. Its locals are still in memory, and beside its loads and stores lie
 * notes that say which *path* each one touches. `draft_finish` turns those paths into SSA values.
 *
 * A path starts at a root and steps through fields, references and boxes, never through elements. A
 * *variable* is a path whose value is followed: a number, a pointer, a box or a small enum. Stores always
 * reach memory, so a variable whose value is not known is simply loaded.
 *
 * What is known of a path stays true because of the borrow check. Memory changes only through the path
 * itself, or through a mutable reference. Whoever lets such a reference go its own way forgets the path; and
 * the program does not read the path again until that reference is dead. The borrow check says nothing of two
 * things, so they are never followed: the inside of a cell, and an object that a raw pointer may reach. */
#pragma once

#include "mir/build.h"

typedef struct Path Path;

enum { STEP_TARGET = UINT32_MAX };

struct Path {
    const MirType *type;
    const char *name; /* null below a temporary */
    uint32_t step;    /* from its parent: a field, or STEP_TARGET through a pointer or a box */
    Path *root, *parent, *first_child, *next_sibling;
    uint32_t descendants;  /* of a root */
    uint32_t variable;     /* counts from 1; 0 if it is none */
    bool can_be_repointed; /* it lies beyond a reference that an assignment may change */
    bool is_exposed;       /* it, and all that lies beneath it, is followed nowhere in the function */
};

typedef struct {
    ValueId address;
    Path *path;       /* null if it is not followed */
    uint32_t in_enum; /* how many steps it lies inside the payload of the enum `path` */
} Place;

typedef enum {
    NOTE_READ,   /* `value` loads the variable */
    NOTE_PEEK,   /* `value` loads the tag, or a part of the payload, of the enum */
    NOTE_DEFINE, /* the place now holds `value`; or, with none, something new that may be loaded at once */
    NOTE_FORGET, /* the place may change from now on */
} NoteKind;

typedef struct {
    NoteKind kind;
    uint32_t position; /* how many of its block's instructions come before it */
    Place place;
    ValueId value;
} PathNote;

typedef LIST(PathNote) PathNotes;

/* Blocks are made after the blocks that lead to them, so that only an edge that closes a loop goes back. */
typedef struct {
    MirBuilder builder; /* its block is none where control cannot arrive */
    Arena *arena;
    MirTypes *types;
    LIST(PathNotes) notes; /* by BlockId */
    uint32_t variable_count;
    LIST(Place) objects; /* each root, and each target of a pointer or box, as often as it is named */
    Values exposed;      /* addresses */
} Draft;

/* `scratch` is a program that shares the real one's types, and whose arena is thrown away. */
void draft_start(Draft *draft, MirProgram *scratch, MirFunction *function);

/* Leaves the function compact and in SSA form. */
void draft_finish(Draft *draft, bool keeps_named_slots);

/* Values. */

#define EMIT(draft, op, type, ...) MIR_OP(&(draft)->builder, op, type, __VA_ARGS__)
#define EMIT_INST(draft, inst, ...) MIR_EMIT(&(draft)->builder, inst, __VA_ARGS__)
#define TEST(draft, op, ...) EMIT(draft, op, (draft)->types->boolean, __VA_ARGS__)

static inline const Inst *draft_inst(const Draft *draft, ValueId value)
{
    return mir_inst(draft->builder.function, value);
}

static inline const MirType *type_of(const Draft *draft, ValueId value)
{
    return draft_inst(draft, value)->type;
}

ValueId emit_leaf(Draft *draft, Inst inst);
ValueId emit_length(Draft *draft, Wide length);
ValueId emit_extract(Draft *draft, ValueId aggregate, uint32_t field);
ValueId emit_variant(Draft *draft, const MirType *type, uint32_t variant, ValueId payload_or_none);
ValueId emit_element(Draft *draft, ValueId data, ValueId index);
ValueId emit_slice(Draft *draft, ValueId data, ValueId length);

/* Unless the value has a name already, or is a constant. */
void name_value(Draft *draft, ValueId value, const char *name);

/* Places. */

/* Starts to follow what `address` points to. Nothing else may be followed there. */
Place place_at_root(Draft *draft, ValueId address, const char *name);
Place place_slot(Draft *draft, const MirType *type, const char *name);
Place place_field(Draft *draft, Place whole, uint32_t field);
Place place_payload(Draft *draft, Place whole, uint32_t variant, uint32_t field);

/* What the pointer or box in `holder` points to. */
Place place_target(Draft *draft, Place holder);

/* The same for a pointer or box that is only a value. */
Place place_behind(Draft *draft, ValueId pointer);

/* A pointer to the first element of an array. */
ValueId emit_first(Draft *draft, Place array);

static inline const MirType *place_type(const Draft *draft, Place place)
{
    return type_of(draft, place.address)->element;
}

ValueId place_read(Draft *draft, Place place);
ValueId place_read_field(Draft *draft, Place whole, uint32_t field);
ValueId place_read_tag(Draft *draft, Place place);

/* Returns the store. */
ValueId place_write(Draft *draft, Place place, ValueId value);

/* A fresh slot that holds the value. */
Place place_spill(Draft *draft, ValueId value);

/* `value` equals what the place holds. */
void place_learn(Draft *draft, Place place, ValueId value);

/* The place has changed, is whole, and has no mutable reference to it left. */
void place_reload(Draft *draft, Place place);

void place_forget(Draft *draft, Place place);

/* A raw pointer may reach the whole of the object that the address lies in. */
void place_expose(Draft *draft, ValueId address);

/* Control. */

/* A point that code goes to. A zeroed one has not been reached. */
typedef struct {
    Blocks waiting; /* unfinished blocks that go here */
    BlockId header; /* once it is placed as the top of a loop */
} Label;

static inline bool is_reachable(const Draft *draft)
{
    return draft->builder.block.n != 0;
}

/* These end the current block. Going to a label from nowhere does nothing. */
void go_to(Draft *draft, Label *label);
void branch_to(Draft *draft, ValueId condition, Label *if_true, Label *if_false);
void end_with(Draft *draft, Inst inst, const ValueId *operands, uint32_t count);

/* Goes on where the condition holds. */
void branch_unless(Draft *draft, ValueId condition, Label *otherwise);

/* Goes on where it does not. */
void branch_if(Draft *draft, ValueId condition, Label *target);

void panic_unless(Draft *draft, ValueId condition, PanicReason reason);

/* Whether a tag or a flag is `constant`. The source states no such test, so its branch may be folded away. */
ValueId emit_foldable_test(Draft *draft, ValueId value, Wide constant);

/* Goes on at the label, from the current block too. */
void place_label(Draft *draft, Label *label);

/* The same for a label that later code goes back to. */
void place_loop_label(Draft *draft, Label *label);

/* `for (index in start..end)`, with the body emitted between the two calls. */
typedef struct {
    Place counter;
    ValueId index;
    Label top, exit;
} CountedLoop;

CountedLoop loop_open(Draft *draft, ValueId start, ValueId end);
void loop_close(Draft *draft, CountedLoop *loop);
