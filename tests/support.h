/* What tests share: a scratch folder, files in it, and running programs. Tests start in the root of the tree.
 *
 *     Sandbox box = sandbox_open();
 *     sandbox_write(&box, "a.nova", "fn main() {}");
 *     EXPECT_STATUS(NOVA(&box, "build", "a.nova"), 0);
 *     sandbox_close(&box);
 */
#pragma once

#include "base/text.h"

#include <criterion/criterion.h>
#include <string.h>
#include <sys/types.h>

typedef struct {
    Arena *arena; /* holds all that the functions below return */
    const char *folder;
} Sandbox;

typedef struct {
    int status; /* as a shell gives it: 128 + the signal, if one ended the process */
    const char *out, *err;
    size_t out_size;
} Outcome;

/* A process that has been started, and the files that gather its output. */
typedef struct {
    pid_t id;
    int out, err;
} Process;

typedef LIST(const char *) Strings;

Sandbox sandbox_open(void);
void sandbox_close(Sandbox *box);

/* A name is relative to the sandbox. Writing makes the folders on the way. */
const char *sandbox_path(Sandbox *box, const char *name);
void sandbox_write(Sandbox *box, const char *name, const char *text);
void sandbox_write_bytes(Sandbox *box, const char *name, const char *bytes, size_t size);
const char *sandbox_read(Sandbox *box, const char *name);

/* The names in a folder of the sandbox, hidden ones too: sorted, with a space between them. */
const char *sandbox_list(Sandbox *box, const char *folder);

/* Fails the test if the file cannot be read. */
Text read_text(Arena *arena, const char *path);

bool starts_with(const char *text, const char *prefix);

/* The parts between separators. One at the very end starts no further part. */
Strings split(Arena *arena, const char *text, char separator);

/* Fails the test if the text lacks the part. */
const char *replace_first(Arena *arena, const char *text, const char *part, const char *replacement);

/* The absolute path of the compiler under test: $NOVA, or else build/nova. */
const char *nova_path(Arena *arena);

/* `words` ends with null. The process starts in `folder`, with no input. */
Process process_start(const char *folder, const char *const *words);
Outcome process_finish(Arena *arena, Process process);

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define RUN_IN(box, folder, ...) process_finish((box)->arena, process_start(folder, WORDS(__VA_ARGS__)))
#define RUN(box, ...) RUN_IN(box, (box)->folder, __VA_ARGS__)
#define NOVA_IN(box, folder, ...) RUN_IN(box, folder, nova_path((box)->arena), __VA_ARGS__)
#define NOVA(box, ...) NOVA_IN(box, (box)->folder, __VA_ARGS__)

/* Ends the test unless the outcome has the status, and gives the outcome back. */
#define EXPECT_STATUS(outcome, status) expect_status(outcome, status, __FILE__, __LINE__)
Outcome expect_status(Outcome outcome, int status, const char *file, int line);

#define EXPECT_CONTAINS(text, part) expect_contains(text, part, __FILE__, __LINE__)
void expect_contains(const char *text, const char *part, const char *file, int line);

#define EXPECT_TEXT(text, expected) expect_text(text, expected, __FILE__, __LINE__)
void expect_text(const char *text, const char *expected, const char *file, int line);
