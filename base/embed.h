/* Puts a file of the source tree into the binary, so that the compiler works from any folder. */
#pragma once

/* Defines `name` as the file's bytes and a zero. The path is from the root of the tree. The compiler does not
 * see the dependency, so the Makefile states it. */
#define EMBED(name, path)                                                                      \
    __asm__(".pushsection .rodata\n" #name ":\n.incbin \"" path "\"\n.byte 0\n.popsection\n"); \
    extern const char name[] __attribute__((visibility("hidden")))
