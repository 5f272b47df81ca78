/* What a program can ask of the processor. */
#pragma once

#include "base.h"

#ifdef __x86_64__
#define NOVA_IS_X86_64 true
#define NOVA_SPIN_HINT "pause"
#else
#define NOVA_IS_X86_64 false
#endif

#ifdef __aarch64__
#define NOVA_IS_AARCH64 true
#define NOVA_SPIN_HINT "yield"
#else
#define NOVA_IS_AARCH64 false
#endif

NOVA_INLINE void nova_spin_hint(void)
{
#ifdef NOVA_SPIN_HINT
    __asm__ volatile(NOVA_SPIN_HINT);
#endif
}

NOVA_INLINE bool nova_target_is_x86_64(void)
{
    return NOVA_IS_X86_64;
}

NOVA_INLINE bool nova_target_is_aarch64(void)
{
    return NOVA_IS_AARCH64;
}
