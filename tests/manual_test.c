/* The help, the manual, the man page and shell completion agree about the options, and links lead somewhere.
 */
#include "tests/support.h"

#include "cli/files.h"

#include <ctype.h>
#include <unistd.h>

#define OFFERS(box, ...) EXPECT_STATUS(NOVA(box, "complete", __VA_ARGS__), 0).out

Test(manual, completion_follows_the_command)
{
    Sandbox box = sandbox_open();
    EXPECT_TEXT(OFFERS(&box, "r"), "run\nrules\n");
    EXPECT_TEXT(OFFERS(&box, "-o", "run", "a"), "audit\n");
    EXPECT_TEXT(OFFERS(&box, "verify", "--re"), "--reproduce\n");
    EXPECT_TEXT(OFFERS(&box, "build", "--re"), "");
    EXPECT_TEXT(OFFERS(&box, "build", "a.nova", "--emit", ""), "exe\nc\nobj\nmir\n");
    EXPECT_TEXT(OFFERS(&box, "build", "--emit=o"), "--emit=obj\n");
    EXPECT_TEXT(OFFERS(&box, "build", "--emit", "=", "m"), "mir\n");
    EXPECT_TEXT(OFFERS(&box, "build", "--evidence", ""), "");
    EXPECT_TEXT(OFFERS(&box, "explain", "N0205"), "N0205\n");
    EXPECT_TEXT(OFFERS(&box, "audit", "re"), "report\n");
    EXPECT_TEXT(OFFERS(&box, "audit", "query", "--format", ""), "table\ncsv\njson\n");
    EXPECT_TEXT(OFFERS(&box, "audit", "report", "--format", "s"), "sarif\n");
    EXPECT_TEXT(OFFERS(&box, "audit", "gate", "--strict", "--p"), "--policy\n--pass\n");
    sandbox_close(&box);
}

static const char *man_page(Sandbox *box)
{
    const Outcome page = RUN_IN(box, ".", "sh", "packaging/man-page.sh", nova_path(box->arena), "/docs");
    sandbox_write(box, "nova.1", EXPECT_STATUS(page, 0).out);
    const Outcome shown =
        EXPECT_STATUS(RUN(box, "groff", "-man", "-ww", "-Tascii", "-P-cbou", "-rLL=200n", "nova.1"), 0);
    EXPECT_TEXT(shown.err, "");
    return shown.out;
}

/* Some end of a word must follow, so that `--c` is not found in `--cc`. */
static void expect_each(Sandbox *box, const char *offers, const char *text, const char *where)
{
    const Strings words = split(box->arena, offers, '\n');
    cr_assert_gt(words.count, 0);
    LIST_EACH (word, &words) {
        const char *at = strstr(text, *word);
        while (at && !strchr(" `=[]\n", at[strlen(*word)]))
            at = strstr(at + 1, *word);
        cr_expect(at || strcmp(*word, "--help") == 0, "%s lacks %s", where, *word);
    }
}

static const char *page_text(Sandbox *box, const char *path)
{
    const Text text = read_text(box->arena, path);
    return text_string(&text);
}

Test(manual, every_command_and_option_is_described)
{
    Sandbox box = sandbox_open();
    const char *man = man_page(&box);
    const char *reference = page_text(&box, "docs/command-line.md");
    static const char *const starts[] = {"", "--"};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        expect_each(&box, OFFERS(&box, starts[i]), man, "the man page");
        expect_each(&box, OFFERS(&box, starts[i]), reference, "docs/command-line.md");
    }

    const char *audit_man = strstr(man, "AUDIT COMMANDS");
    cr_assert(audit_man);
    const char *auditing = arena_printf(box.arena, "%s%s", page_text(&box, "docs/auditing.md"),
                                        page_text(&box, "docs/reports.md"));
    const Strings commands = split(box.arena, OFFERS(&box, "audit", ""), '\n');
    expect_each(&box, OFFERS(&box, "audit", ""), audit_man, "the man page");
    LIST_EACH (command, &commands) {
        expect_each(&box, OFFERS(&box, "audit", *command, "--"), audit_man, "the man page");
        expect_each(&box, OFFERS(&box, "audit", *command, "--"), auditing, "the pages on auditing");
    }
    sandbox_close(&box);
}

/* A heading's anchor is its letters, digits, `_` and `-` in lower case, with `-` for a space. */
static bool has_anchor(Sandbox *box, const char *path, const char *anchor)
{
    const Strings lines = split(box->arena, page_text(box, path), '\n');
    LIST_EACH (line, &lines) {
        if (**line != '#')
            continue;
        Text own = {.arena = box->arena};
        for (const char *at = *line + strspn(*line, "# "); *at; at++)
            if (isalnum((unsigned char)*at) || strchr("_- ", *at))
                text_printf(&own, "%c", *at == ' ' ? '-' : tolower(*at));
        if (strcmp(text_string(&own), anchor) == 0)
            return true;
    }
    return false;
}

static void expect_link(Sandbox *box, const char *page, const char *link)
{
    const int size = (int)strcspn(link, "#");
    const char *path =
        size ? arena_printf(box->arena, "%s/%.*s", path_folder(box->arena, page), size, link) : page;
    cr_expect(access(path, F_OK) == 0 && (!link[size] || has_anchor(box, path, link + size + 1)),
              "%s: the link to %s leads nowhere", page, link);
}

Test(manual, each_page_has_a_title_and_links_that_lead_somewhere)
{
    Sandbox box = sandbox_open();
    const Strings pages =
        split(box.arena, RUN_IN(&box, ".", "find", "README.md", "compat", "docs", "-name", "*.md").out, '\n');
    uint32_t link_count = 0;
    LIST_EACH (page, &pages) {
        cr_expect(starts_with(page_text(&box, *page), "# "), "%s has no title", *page);
        const Outcome found = RUN_IN(&box, ".", "grep", "-oP",
                                     "\\]\\(\\K([\\w./-]+[./]\\w+(#[\\w-]+)?|#[\\w-]+)(?=\\))", *page);
        const Strings links = split(box.arena, found.out, '\n');
        LIST_EACH (link, &links)
            expect_link(&box, *page, *link);
        link_count += links.count;
    }
    cr_expect_gt(link_count, 50);
    sandbox_close(&box);
}
