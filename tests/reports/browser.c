/* Messages are JSON, each ended by a zero byte. Chromium reads them from descriptor 3 and writes to 4. */
#include "tests/reports/browser.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { COMMANDS_DESCRIPTOR = 3, REPLIES_DESCRIPTOR = 4, FIRST_FREE_DESCRIPTOR = 10 };

/* Out of the way of the descriptors that the child is given. */
static void open_pipe(int ends[2])
{
    cr_assert(pipe(ends) == 0);
    for (int i = 0; i < 2; i++) {
        const int moved = fcntl(ends[i], F_DUPFD_CLOEXEC, FIRST_FREE_DESCRIPTOR);
        close(ends[i]);
        ends[i] = moved;
    }
}

static Browser start(Sandbox *box)
{
    const char *const *words =
        WORDS("chromium", "--headless", "--remote-debugging-pipe", "--window-size=1400,1500", "--disable-gpu",
              "--no-first-run", "--disable-quic", "--disable-background-networking",
              "--disable-component-update", "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND",
              arena_printf(box->arena, "--user-data-dir=%s", sandbox_path(box, "profile")),
              geteuid() == 0 ? "--no-sandbox" : NULL); /* it does not start as root without that */
    int commands[2];
    int replies[2];
    open_pipe(commands);
    open_pipe(replies);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, commands[0], COMMANDS_DESCRIPTOR);
    posix_spawn_file_actions_adddup2(&actions, replies[1], REPLIES_DESCRIPTOR);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    Browser browser = {
        .arena = box->arena, .commands = fdopen(commands[1], "w"), .replies = fdopen(replies[0], "r")};
    cr_assert(posix_spawnp(&browser.id, words[0], &actions, NULL, (char *const *)words, environ) == 0,
              "chromium is not installed; run 'make reports-deps'");
    posix_spawn_file_actions_destroy(&actions);
    close(commands[0]);
    close(replies[1]);
    return browser;
}

static const char *receive(Browser *browser)
{
    char *line = NULL;
    const ssize_t size = getdelim(&line, &(size_t){0}, '\0', browser->replies);
    cr_assert(size > 0, "Chromium has ended");
    const char *message = arena_string(browser->arena, line, (size_t)size);
    free(line);
    cr_assert(!strstr(message, "\"exceptionDetails\":"), "%.2000s", message);
    browser->requests += strstr(message, "\"method\":\"Network.requestWillBeSent\"") != NULL;
    return message;
}

const char *browser_call(Browser *browser, const char *method, json_t *parameters)
{
    json_t *command = json_pack("{si ss so* ss*}", "id", ++browser->last_command, "method", method, "params",
                                parameters, "sessionId", browser->session);
    json_dumpf(command, browser->commands, 0);
    json_decref(command);
    cr_assert(fputc('\0', browser->commands) == 0 && fflush(browser->commands) == 0);

    const char *start = arena_printf(browser->arena, "{\"id\":%d,", browser->last_command);
    for (;;) {
        const char *message = receive(browser);
        if (strncmp(message, start, strlen(start)) == 0) {
            cr_assert(strncmp(message + strlen(start), "\"error\"", strlen("\"error\"")) != 0, "%s", message);
            return message;
        }
    }
}

/* The string with this key in a reply's result, or in the result within that. */
static const char *string_in(Browser *browser, const char *reply, const char *key)
{
    json_t *message = json_loads(reply, 0, NULL);
    const json_t *result = json_object_get(message, "result");
    const json_t *inner = json_object_get(result, "result");
    const char *value = json_string_value(json_object_get(inner ? inner : result, key));
    cr_assert(value, "no %s in %.2000s", key, reply);
    value = arena_printf(browser->arena, "%s", value);
    json_decref(message);
    return value;
}

Browser browser_open(Sandbox *box, const char *name)
{
    Browser b = start(box);
    const char *tab = string_in(
        &b, browser_call(&b, "Target.createTarget", json_pack("{ss}", "url", "about:blank")), "targetId");
    b.session = string_in(
        &b, browser_call(&b, "Target.attachToTarget", json_pack("{ss sb}", "targetId", tab, "flatten", true)),
        "sessionId");
    browser_call(&b, "Runtime.enable", NULL);
    browser_call(&b, "Network.enable", NULL);
    browser_call(&b, "Page.navigate", json_pack("{ss+}", "url", "file://", sandbox_path(box, name)));
    browser_value(&b, "document.readyState === 'complete' || await new Promise((done) => (onload = done))");
    return b;
}

void browser_close(Browser *browser)
{
    browser->session = NULL;
    browser_call(browser, "Browser.close", NULL);
    fclose(browser->commands);
    fclose(browser->replies);
    waitpid(browser->id, NULL, 0);
}

const char *browser_value(Browser *browser, const char *expression)
{
    const char *program = arena_printf(
        browser->arena,
        "new Promise((done) => requestAnimationFrame(() => setTimeout(done))).then(async () => String(%s))",
        expression);
    return string_in(browser,
                     browser_call(browser, "Runtime.evaluate",
                                  json_pack("{ss sb}", "expression", program, "awaitPromise", true)),
                     "value");
}

const char *browser_text(Browser *browser, const char *selector)
{
    return browser_value(browser,
                         arena_printf(browser->arena, "document.querySelector(`%s`)?.innerText", selector));
}

void browser_press(Browser *browser, const char *key)
{
    const char *text = strcmp(key, "Enter") == 0 ? "\r" : key[1] ? "" : key;
    browser_call(browser, "Input.dispatchKeyEvent",
                 json_pack("{ss ss ss}", "type", "keyDown", "key", key, "text", text));
    browser_call(browser, "Input.dispatchKeyEvent", json_pack("{ss ss}", "type", "keyUp", "key", key));
}

void browser_click(Browser *browser, const char *selector)
{
    const Strings corner = split(
        browser->arena,
        browser_value(
            browser,
            arena_printf(browser->arena,
                         "((node) => (node.scrollIntoView({block: 'nearest'}), ((box) => [box.x, box.y])"
                         "(node.getClientRects()[0])))(document.querySelector(`%s`))",
                         selector)),
        ',');
    for (int is_release = 0; is_release < 2; is_release++)
        browser_call(browser, "Input.dispatchMouseEvent",
                     json_pack("{ss sf sf ss si}", "type", is_release ? "mouseReleased" : "mousePressed", "x",
                               strtod(corner.items[0], NULL) + 3, "y", strtod(corner.items[1], NULL) + 5,
                               "button", "left", "clickCount", 1));
}
