#include "cli/completion.h"

#include "cli/audit.h"
#include "cli/explanations.h"
#include "cli/options.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    Arena *arena;
    const char *typed; /* so far, of the last word */
    const char *command, *audit_command;
    OptionNames options;       /* that they take */
    const OptionName *wanting; /* the option whose value comes next, or null */
} Line;

static void offer(const Line *line, const char *word)
{
    if (strncmp(word, line->typed, strlen(line->typed)) == 0)
        puts(word);
}

static void offer_all(const Line *line, Words words)
{
    LIST_EACH (word, &words)
        offer(line, *word);
}

static void offer_choices(const Line *line, const char *prefix, const OptionName *option)
{
    if (!option || !option->argument || !strchr(option->argument, '|'))
        return;
    for (char *rest = arena_printf(line->arena, "%s", option->argument); rest;)
        offer(line, arena_printf(line->arena, "%s%s", prefix, strsep(&rest, "|")));
}

/* The word may go on with `=VALUE`. */
static const OptionName *find_option(const Line *line, const char *word)
{
    const char *name = strcmp(word, "-o") == 0 ? "--output" : strcmp(word, "-j") == 0 ? "--jobs" : word;
    const size_t size = strcspn(name, "=");
    LIST_EACH (option, &line->options)
        if (strncmp(name, "--", 2) == 0 && strlen(option->name) + 2 == size &&
            strncmp(name + 2, option->name, size - 2) == 0)
            return option;
    return NULL;
}

static bool is_audit(const Line *line)
{
    return line->command && strcmp(line->command, "audit") == 0;
}

/* bash makes a word of each `=`. */
static void read_word(Line *line, const char *word)
{
    if (strcmp(word, "=") == 0)
        return;
    if (line->wanting) {
        line->wanting = NULL;
    } else if (word[0] == '-') {
        const OptionName *option = find_option(line, word);
        const bool has_all = !option || !option->argument || option->argument[0] == '[' || strchr(word, '=');
        line->wanting = has_all ? NULL : option;
    } else if (!line->command) {
        line->command = word;
        line->options = is_audit(line) ? audit_options(line->arena, "") : options_of(line->arena, word);
    } else if (is_audit(line) && !line->audit_command) {
        line->audit_command = word;
        line->options = audit_options(line->arena, word);
    }
}

static void offer_for(const Line *line)
{
    Arena *arena = line->arena;
    const char *equals = strchr(line->typed, '=');
    if (line->wanting) {
        offer_choices(line, "", line->wanting);
    } else if (line->typed[0] == '-' && equals) {
        offer_choices(line, arena_string(arena, line->typed, (size_t)(equals + 1 - line->typed)),
                      find_option(line, line->typed));
    } else if (line->typed[0] == '-') {
        LIST_EACH (option, &line->options)
            offer(line, arena_printf(arena, "--%s", option->name));
    } else if (!line->command) {
        offer_all(line, options_commands(arena));
        offer(line, "audit");
    } else if (is_audit(line) && !line->audit_command) {
        offer_all(line, audit_commands(arena));
    } else if (strcmp(line->command, "explain") == 0) {
        offer_all(line, explanation_codes(arena));
    }
}

void completion_print(int count, char **words)
{
    Line line = {.arena = arena_create(),
                 .typed = count && strcmp(words[count - 1], "=") != 0 ? words[count - 1] : ""};
    line.options = options_of(line.arena, NULL);
    for (int i = 0; i < count - 1; i++)
        read_word(&line, words[i]);
    offer_for(&line);
    arena_destroy(line.arena);
}
