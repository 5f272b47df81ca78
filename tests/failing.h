/* Runs a program again and again, with one of its allocations failing each time. */
#pragma once

#include "tests/support.h"

/* A number of the allocation report, such as that after `live=`; 0 if the program ended without a report. */
unsigned long allocation_count(const Outcome *outcome, const char *label);

/* The program may then do anything but leak, crash, hang or offend a sanitizer. `name` is for messages. */
void fail_allocations(Sandbox *box, const char *folder, const char *name, const char *const *words,
                      unsigned long attempts);

/* The same, after a run that counts the attempts. There must be some. */
void fail_each_allocation(Sandbox *box, const char *folder, const char *name, const char *const *words);
