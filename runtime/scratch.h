/* Whether this thread has a live scratch frame. The frames themselves hold the rest of the stack. */
#pragma once

#include "base.h"

NOVA_THREAD_STATE(nova_scratch_is_active, bool);

/* Gives the state as it was. */
NOVA_INLINE bool nova_scratch_set_active(bool is_active)
{
    bool was_active = nova_scratch_is_active;
    nova_scratch_is_active = is_active;
    return was_active;
}
