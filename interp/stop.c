/* Ends the program with a panic, a fault or a refusal. */
#include "interp/machine.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sysexits.h>
#include <unistd.h>

enum { FRAMES_SHOWN = 8 };

const char *position_text(const Machine *m, const Inst *inst)
{
    if (!inst || !inst->span.file)
        return "<generated>:0:0";
    const Position position = span_position(inst->span);
    return arena_printf(m->arena, "%s:%u:%u", inst->span.file->path, position.line, position.column);
}

/* Generated code has no position, so it borrows its caller's. */
static const char *nearest_position(const Machine *m)
{
    const Frame *frame = m->frame;
    while (frame->caller && !mir_inst(frame->function, frame->at)->span.file)
        frame = frame->caller;
    return position_text(m, mir_inst(frame->function, frame->at));
}

static void print_frames(const Machine *m)
{
    const Frame *frame = m->frame;
    for (uint32_t shown = 0; frame && shown < FRAMES_SHOWN; shown++, frame = frame->caller) {
        const Inst *inst = mir_inst(frame->function, frame->at);
        fprintf(stderr, "  in %s: %s v%u at %s\n", frame->function->name, op_infos[inst->op].text,
                frame->at.n, position_text(m, inst));
    }
    if (frame)
        fprintf(stderr, "  and %u more calls\n", m->depth - FRAMES_SHOWN);
}

void stop_with_fault(const Machine *m, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *cause = arena_vprintf(m->arena, format, arguments);
    va_end(arguments);
    fflush(stdout);
    if (m->frame)
        fprintf(stderr, "nova fault at %s: %s\n", nearest_position(m), cause);
    else
        fprintf(stderr, "nova fault: %s\n", cause);
    print_frames(m);
    exit(INTERP_FAULT_STATUS);
}

void stop_with_panic(const Machine *m, const void *reason, size_t size)
{
    fflush(stdout);
    fputs("nova panic: ", stderr);
    fwrite(reason, 1, size, stderr);
    fprintf(stderr, " at %s\n", position_text(m, m->inst));
    fflush(stderr);
    abort();
}

void stop_at_failed_check(const Machine *m, PanicReason reason)
{
    const char *text = panic_texts[reason];
    if (!m->inst->site)
        stop_with_fault(m, "an operation that has no check failed: %s", text);
    if (m->plan && plan_decision(m->plan, m->frame->function->id, m->frame->at) == DECISION_REMOVED)
        stop_with_fault(m, "a check that the plan calls removed failed: %s", text);
    stop_with_panic(m, text, strlen(text));
}

void stop_with_refusal(const Machine *m, const char *name)
{
    fflush(stdout);
    fprintf(stderr, "nova: the interpreter cannot run '%s' at %s\n", name, nearest_position(m));
    exit(INTERP_REFUSAL_STATUS);
}

void stop_with_status(int status)
{
    const bool is_lost = (fflush(stdout) != 0 || ferror(stdout)) && fcntl(STDOUT_FILENO, F_GETFD) >= 0;
    if (is_lost)
        fputs("nova: cannot write to standard output\n", stderr);
    exit(is_lost ? EX_IOERR : status);
}
