#include "cli/tools.h"

#include "cli/files.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LOG_MAX_BYTES = 1 << 26 };

/* `ccache gcc -m64` is three words, but the path of an executable is one even if it has spaces. */
Words tool_words(Arena *arena, const char *chosen, const char *variable)
{
    const char *text = chosen ? chosen : getenv(variable);
    Words words = {0};
    if (text && strchr(text, '/') && access(text, X_OK) == 0) {
        LIST_PUSH(arena, &words, text);
    } else if (text) {
        char *rest = arena_string(arena, text, strlen(text));
        for (const char *word; (word = strtok_r(rest, " \t", &rest));)
            LIST_PUSH(arena, &words, word);
    }
    return words;
}

/* A tool that is interrupted may leave its temporary files, so they go where ours are. */
static char *const *tool_environment(const Workshop *shop)
{
    LIST(char *) settings = {0};
    for (char **setting = environ; *setting; setting++)
        if (strncmp(*setting, "TMPDIR=", strlen("TMPDIR=")) != 0)
            LIST_PUSH(shop->arena, &settings, *setting);
    LIST_PUSH(shop->arena, &settings, arena_printf(shop->arena, "TMPDIR=%s", shop->folder));
    LIST_PUSH(shop->arena, &settings, NULL);
    return settings.items;
}

static Status start(Workshop *shop, const Job *job, Child *child)
{
    LIST_EACH (word, &job->tool->words)
        LIST_PUSH(shop->arena, &child->command, *word);
    LIST_EACH (word, &job->arguments)
        LIST_PUSH(shop->arena, &child->command, *word);
    LIST_PUSH(shop->arena, &child->command, "-o");
    LIST_PUSH(shop->arena, &child->command, job->output);
    child->log = arena_printf(shop->arena, "%s.log", job->output);
    if (child_start(shop->arena, child, &shop->interrupts))
        return STATUS_DONE;
    const char *cause = strerror(errno);
    progress_hide(shop->progress);
    return complain(STATUS_REFUSED, "cannot run the %s '%s': %s; choose one with %s", job->tool->role,
                    job->tool->words.items[0], cause, job->tool->option);
}

/* Each tool's messages come whole, once it has ended. */
static Status judge(Workshop *shop, const Job *job, const Child *child)
{
    Text log = {.arena = shop->arena};
    file_read(child->log, LOG_MAX_BYTES, &log);
    const bool has_output = access(job->output, F_OK) == 0;
    if (log.size || child->status || !has_output)
        progress_hide(shop->progress);
    fwrite(text_string(&log), 1, log.size, stderr);

    const char *role = job->tool->role;
    const char *name = job->tool->words.items[0];
    if (WIFSIGNALED(child->status))
        return complain(STATUS_REFUSED, "the %s '%s' was ended by a signal: %s", role, name,
                        strsignal(WTERMSIG(child->status)));
    if (child->status)
        return complain(STATUS_REFUSED, "the %s '%s' failed", role, name);
    return has_output ? STATUS_DONE
                      : complain(STATUS_REFUSED, "the %s '%s' wrote no %s", role, name, job->product);
}

Status tools_run(Workshop *shop, const Job *jobs, uint32_t count)
{
    Child *children = ARENA_ARRAY(shop->arena, Child, count);
    char *const *environment = tool_environment(shop);
    Status status = STATUS_DONE;
    uint32_t started = 0;
    for (uint32_t ended = 0; ended < started || (!status && ended < count);) {
        if (!status)
            progress_count(shop->progress, ended, count);
        if (!status && started < count && started - ended < shop->most_at_once) {
            children[started].environment = environment;
            status = start(shop, &jobs[started], &children[started]);
            started += !status;
            continue;
        }
        const Child *child = child_await(children, started, &shop->interrupts);
        ended++;
        if (!status)
            status = shop->interrupts.received ? STATUS_REFUSED : judge(shop, &jobs[child - children], child);
    }
    return status;
}
