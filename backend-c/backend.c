/* Applies the plan, prints the result, and adds the runtime. */
#include "backend-c/backend.h"

#include "backend-c/print/print.h"
#include "backend-c/runtime_files.h"

#include <string.h>

typedef LIST(const char *) Words;

/* `docs/runtime.md` says what each flag is for. */
static const char common_flags[] =
    "-std=c11 -ffp-contract=off -fno-math-errno -fno-trapping-math -fno-strict-aliasing -Wno-psabi";
static const char hosted_flags[] = "-fstack-clash-protection";
static const char freestanding_flags[] =
    "-ffreestanding -fno-stack-protector -fno-asynchronous-unwind-tables -fno-unwind-tables";

/* Ends with null. */
static const char *const *split_words(Arena *arena, const char *text)
{
    Words words = {0};
    char *rest = arena_string(arena, text, strlen(text));
    do
        LIST_PUSH(arena, &words, strtok_r(rest, " ", &rest));
    while (LIST_LAST(&words));
    return words.items;
}

static void add_file(CProgram *program, const char *name, const Text *text)
{
    LIST_PUSH(text->arena, &program->files, (CFile){name, text_string(text), text->size});
}

CProgram backend_generate(Arena *arena, const Plan *plan, BackendOptions options)
{
    const char *flags =
        arena_printf(arena, "%s %s %s", options.debug == DEBUG_FULL ? "-g -O0 -fno-builtin" : "-O3",
                     common_flags, options.is_freestanding ? freestanding_flags : hosted_flags);
    CProgram program = {.flags = split_words(arena, flags), .libraries = split_words(arena, "")};
    const AppliedPlan applied = plan_apply(arena, plan);

    Text text = {.arena = arena};
    text_printf(&text, GENERATED_MARK " Compile it with\n * %s */\n", flags);
    if (options.is_freestanding)
        text_add(&text, "#define NOVA_FREESTANDING\n");
    else if (options.allocator == ALLOCATOR_MALLOC)
        text_add(&text, "#define NOVA_USE_MALLOC\n");
    print_program(arena, &program, text_string(&text), &applied, options);

    if (options.is_freestanding) {
        text = (Text){.arena = arena};
        print_panic_header(&text);
        add_file(&program, "nova_panic.h", &text);
    }
    const MirInterface *interface = &applied.program->interface;
    if (interface->declarations || options.is_freestanding) {
        text = (Text){.arena = arena};
        print_exports_header(&text, interface, options);
        add_file(&program, "nova_exports.h", &text);
    }
    add_runtime_files(arena, &program);
    return program;
}
