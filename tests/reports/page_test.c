/* The HTML report, used as a reader would use it. */
#include "tests/reports/browser.h"
#include "tests/reports/samples.h"

#include <stdlib.h>

TestSuite(page, .timeout = 120);

#define FOCUS "document.activeElement.id"
#define CHOSEN_MARK "#source .mark.chosen"

static Browser open_report(Sandbox *box)
{
    EXPECT_STATUS(NOVA(box, "audit", "report", "e.tsv", "-o", "report.html"), 0);
    return browser_open(box, "report.html");
}

static void finish(Browser *browser, Sandbox *box)
{
    cr_expect(browser->requests == 1, "the page loads nothing but itself");
    browser_close(browser);
    sandbox_close(box);
}

static void search(Browser *b, const char *text)
{
    browser_click(b, "#reset");
    browser_press(b, "/");
    browser_call(b, "Input.insertText", json_pack("{ss}", "text", text));
    browser_press(b, "Enter");
}

static void emulate(Browser *b, const char *medium, const char *scheme)
{
    browser_call(b, "Emulation.setEmulatedMedia",
                 json_pack("{ss s[{ss ss}]}", "media", medium, "features", "name", "prefers-color-scheme",
                           "value", scheme));
}

Test(page, leads_by_keyboard_from_a_check_to_its_proof_and_lemma)
{
    Sandbox box = sample_build();
    Browser b = open_report(&box);
    EXPECT_CONTAINS(browser_text(&b, "#verdict"), "Verified.");
    EXPECT_CONTAINS(browser_text(&b, ".row"), "kept values[order[i]]\nbounds · in a loop");
    EXPECT_TEXT(browser_text(&b, CHOSEN_MARK), "order[i]");
    browser_press(&b, "Escape");
    browser_press(&b, "ArrowRight");
    EXPECT_TEXT(browser_text(&b, CHOSEN_MARK), "i");
    browser_press(&b, "Home");
    browser_press(&b, "j");
    EXPECT_CONTAINS(browser_text(&b, "[aria-selected=true]"), "removed order[i]");

    search(&b, "values[middle]");
    browser_press(&b, "Enter");
    EXPECT_TEXT(browser_value(&b, FOCUS), "detail");
    EXPECT_CONTAINS(browser_text(&b, "#detail"), "Rule index-in-bounds: the index is proved");
    EXPECT_CONTAINS(browser_text(&b, ".goal"), "middle < values.length");
    EXPECT_CONTAINS(browser_text(&b, ".proof"), "low < high\nthe condition at 15:12");

    for (int tabs = 0; !strstr(browser_value(&b, "document.activeElement.hash"), "#r"); tabs++) {
        cr_assert(tabs < 20, "the lemma's link is out of the keyboard's reach");
        browser_press(&b, "Tab");
    }
    browser_press(&b, "Enter");
    const char *lemma = browser_text(&b, "#detail");
    EXPECT_CONTAINS(lemma, "invariant high <= values.length");
    EXPECT_CONTAINS(lemma, "On entering the loop");
    EXPECT_CONTAINS(lemma, "On going round the loop");
    EXPECT_CONTAINS(strstr(lemma, "Used by"), ":17:20 in search");
    browser_value(&b, "await new Promise((done) => ((onhashchange = done), history.back()))");
    EXPECT_CONTAINS(browser_text(&b, ".headline"), "values[middle]");
    finish(&b, &box);
}

Test(page, answers_clicks_filters_and_keeps_text_as_text)
{
    Sandbox box = sample_build();
    Browser b = open_report(&box);
    browser_click(&b, ".line[data-number='16'] .mark");
    EXPECT_CONTAINS(browser_text(&b, ".headline"), "low + (high - low) / 2");
    EXPECT_CONTAINS(browser_text(&b, ".line"), "</script><!-- <b id=\"injected\">");
    EXPECT_TEXT(browser_text(&b, "#source-title"), SAMPLE_NAME);
    EXPECT_TEXT(browser_text(&b, "#injected, b, img"), "undefined");

    browser_click(&b, "#chart button.kept");
    EXPECT_CONTAINS(browser_text(&b, "#count"), "1 of ");
    search(&b, "stored in memory at 26");
    EXPECT_CONTAINS(browser_text(&b, ".route"), "26 kept.push(move node)!;");
    search(&b, "no such words");
    EXPECT_TEXT(browser_text(&b, "#list"), "Nothing matches these filters.");
    finish(&b, &box);
}

Test(page, has_light_dark_and_printed_forms)
{
    Sandbox box = sample_build();
    Browser b = open_report(&box);
    const char *ink = "getComputedStyle(document.body).color";
    const char *in_light = browser_value(&b, ink);
    emulate(&b, "screen", "dark");
    cr_expect(strcmp(browser_value(&b, ink), in_light) != 0);
    browser_click(&b, "#theme");
    EXPECT_TEXT(browser_value(&b, ink), in_light);
    browser_click(&b, "#theme");

    browser_call(&b, "Page.printToPDF", NULL);
    emulate(&b, "print", "dark");
    EXPECT_TEXT(browser_value(&b, ink), in_light);
    EXPECT_CONTAINS(browser_text(&b, "#printed"), "cannot prove order[i] < values.length");
    finish(&b, &box);
}

Test(page, withholds_a_source_that_differs)
{
    Sandbox box = sample_build();
    sandbox_write(&box, SAMPLE_NAME, "fn main() {}");
    Browser b = open_report(&box);
    EXPECT_CONTAINS(browser_text(&b, "#verdict"), "Not verified.");
    EXPECT_CONTAINS(browser_text(&b, "#source"), "does not match the digest");
    browser_press(&b, "j");
    EXPECT_CONTAINS(browser_text(&b, "#detail"), "It was not verified");
    finish(&b, &box);
}

Test(page, stays_small_with_50000_records)
{
    enum { FUNCTIONS = 1000, LINES = 17 };
    Sandbox box = sandbox_open();
    Text source = {.arena = box.arena};
    Text calls = {.arena = box.arena};
    for (int i = 0; i < FUNCTIONS; i++) {
        text_printf(&source, "fn sum%d(xs: Slice<u32>, at%d: usize) -> u32 {\n    var sum: u32 = 0;\n", i, i);
        text_printf(&source, "    if (at%d > 9999 || at%d + 99 > xs.length) { return 0; }\n", i, i);
        for (int line = 1; line <= LINES; line++)
            text_printf(&source, "    sum += xs[at%d + %d];\n", i, line);
        text_add(&source, "    return sum;\n}\n");
        text_printf(&calls, "    Console.writeLine(sum%d(xs[..], Process.argumentCount()));\n", i);
    }
    text_printf(&source, "fn main() {\n    let xs = [1u32; 200];\n%s}\n", text_string(&calls));
    sandbox_write(&box, "large.nova", text_string(&source));
    EXPECT_STATUS(NOVA(&box, "build", "large.nova", "--emit=mir", "-o", "/dev/null", "--evidence=e.tsv"), 0);

    Browser b = open_report(&box);
    cr_expect(strtol(browser_value(&b, "records.length"), NULL, 10) >= 50000);
    fprintf(stderr, "50,000 records: the page loaded in %s ms\n",
            browser_value(&b, "Math.round(performance.getEntriesByType('navigation')[0].loadEventEnd)"));
    search(&b, "xs[at999 + 17]");
    EXPECT_CONTAINS(browser_text(&b, CHOSEN_MARK), "at999 + 17");
    browser_click(&b, "#reset");
    browser_press(&b, "Escape");
    browser_press(&b, "End");
    EXPECT_TEXT(browser_value(&b, "document.querySelector('[aria-selected=true]').matches(':last-child')"),
                "true");
    cr_expect(strtol(browser_value(&b, "document.querySelectorAll('*').length"), NULL, 10) < 3000);
    finish(&b, &box);
}
