/* Drives a headless Chromium through its debugging pipe. Any failure ends the test. */
#pragma once

#include "tests/support.h"

#include <jansson.h>
#include <stdio.h>

typedef struct {
    Arena *arena;
    pid_t id;
    FILE *commands, *replies;
    int last_command;
    const char *session; /* of the one tab */
    unsigned requests;   /* that the page has made, itself included */
} Browser;

/* Returns when the file of the sandbox has loaded. From then on an exception in the page fails the test. */
Browser browser_open(Sandbox *box, const char *name);
void browser_close(Browser *browser);

/* A command of the DevTools protocol. Takes `parameters`, and returns the result as JSON. */
const char *browser_call(Browser *browser, const char *method, json_t *parameters);

/* The value of a JavaScript expression, as a string, once the page has drawn. */
const char *browser_value(Browser *browser, const char *expression);

/* The text of the first element that the selector matches. */
const char *browser_text(Browser *browser, const char *selector);

/* `key` is a character, or a name such as `Enter`. */
void browser_press(Browser *browser, const char *key);
void browser_click(Browser *browser, const char *selector);
