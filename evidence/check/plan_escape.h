/* What the backend needs to place memory. */
#pragma once

#include "evidence/check/plan.h"
#include "mir/holding.h"

/* What becomes of an instruction, wherever in the program it stands. */
typedef struct {
    bool is_skipped;      /* a free, or a call of a destructor, that has nothing left to do */
    bool tests_frame;     /* a box-new whose slot, or a box-free whose box, must be looked for in the stack */
    bool is_bounded;      /* a growth or free of a promoted vector */
    bool asks_for_region; /* a box-new or box-free that uses its type's current region, if there is one */
} Change;

typedef struct {
    FunctionId function;
    LIST(uint32_t) types; /* their places in `Placement.region_types` */
    ValueId anchor;       /* it opens just before this */
    Values ends;          /* and closes just before each of these */
    Values users;         /* the calls, box-news and box-frees for which it is the current one */
} RegionOrder;

typedef LIST(CallSite) Calls;

/* Of the whole program. */
typedef struct {
    Change **changes; /* by FunctionId, then ValueId */
    LIST(RegionOrder) regions;
    LIST(const MirType *) region_types;
} Placement;

typedef struct EscapeOrder {
    const Placement *placement;
    ValueId store;  /* scalar-replace: what fills the box */
    uint32_t most;  /* a promoted vector: its greatest length */
    Values uses;    /* a promoted vector: its growths and frees */
    Calls hosts;    /* a box that is returned: each call of its function, whose frame has the room */
    uint32_t offer; /* and its number among such boxes of the function */
} EscapeOrder;
