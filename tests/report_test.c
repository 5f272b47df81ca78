/* `nova audit report`. What needs a browser or the SARIF schema is in `reports/`. */
#include "tests/reports/samples.h"

#include <jansson.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *const formats[] = {"html", "json", "sarif", "markdown"};

static const char *report(Sandbox *box, const char *format, int status)
{
    return EXPECT_STATUS(NOVA(box, "audit", "report", "e.tsv", "--format", format), status).out;
}

static json_t *parse(const char *text)
{
    json_error_t error;
    json_t *value = json_loads(text, JSON_REJECT_DUPLICATES, &error);
    cr_assert(value, "line %d: %s", error.line, error.text);
    return value;
}

/* The value at a path such as `runs/0/results`, as compact JSON. */
static const char *at(Sandbox *box, const char *document, const char *path)
{
    json_t *root = parse(document);
    const json_t *value = root;
    Strings keys = split(box->arena, path, '/');
    LIST_EACH (key, &keys)
        value = json_is_array(value) ? json_array_get(value, strtoul(*key, NULL, 10))
                                     : json_object_get(value, *key);
    char *dump = json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY);
    const char *text = arena_printf(box->arena, "%s", dump ? dump : "absent");
    free(dump);
    json_decref(root);
    return text;
}

static unsigned count(const char *text, const char *part)
{
    unsigned found = 0;
    for (; (text = strstr(text, part)); text++)
        found++;
    return found;
}

Test(report, json_has_every_record_and_says_that_it_is_verified)
{
    Sandbox box = sample_build();
    const char *json = report(&box, "json", 0);
    EXPECT_TEXT(at(&box, json, "verified"), "true");
    EXPECT_TEXT(at(&box, json, "sources/0/state"), "\"matches\"");
    EXPECT_TEXT(at(&box, json, "assumptions/0/kind"), "\"unsafe\"");
    EXPECT_CONTAINS(sandbox_read(&box, "e.tsv"),
                    arena_printf(box.arena, "# records\t%u\n", count(json, "\"witness\":")));
    cr_expect(count(json, "\"witness\":") ==
              count(json, "\"expression\":") + count(json, "\"kind\":\"lemma\""));
    EXPECT_CONTAINS(json,
                    "\"expression\":\"values[order[i]]\",\"end_line\":7,\"end_column\":42,\"loop_depth\":1}");
    sandbox_close(&box);
}

Test(report, finds_sources_beside_the_evidence_or_where_it_is_told)
{
    Sandbox box = sample_build();
    const char *source = sandbox_read(&box, SAMPLE_NAME);
    const char *first = report(&box, "html", 0);
    sandbox_write(&box, "elsewhere/renamed.txt", source);
    EXPECT_TEXT(
        NOVA_IN(&box, sandbox_path(&box, "elsewhere"), "audit", "report", "../e.tsv", "--format=html").out,
        first);

    sandbox_write(&box, "tree/" SAMPLE_NAME, source);
    sandbox_write(&box, SAMPLE_NAME, "fn main() {}");
    EXPECT_TEXT(NOVA(&box, "audit", "report", "e.tsv", "elsewhere/renamed.txt", "--format=html").out, first);
    EXPECT_TEXT(NOVA(&box, "audit", "report", "e.tsv", "tree", "--format=html").out, first);
    sandbox_close(&box);
}

Test(report, verifies_builds_for_a_debugger_and_freestanding_ones)
{
    Sandbox box = sample_build();
    EXPECT_STATUS(NOVA(&box, "build", SAMPLE_NAME, "-g", "--emit=mir", "--evidence=e.tsv"), 0);
    EXPECT_CONTAINS(report(&box, "markdown", 0), "**Verified.**");
    sandbox_write(&box, "bare.nova", "@export fn twice(x: u32) -> u32 { return x * 2; }\n");
    EXPECT_STATUS(
        NOVA(&box, "build", "bare.nova", "--profile=freestanding", "--emit=mir", "--evidence=e.tsv"), 0);
    EXPECT_CONTAINS(report(&box, "markdown", 0), "**Verified.**");
    sandbox_close(&box);
}

Test(report, never_shows_a_source_that_differs)
{
    Sandbox box = sample_build();
    EXPECT_CONTAINS(report(&box, "html", 0), "Has each thing");
    sandbox_write(&box, SAMPLE_NAME, replace_first(box.arena, sandbox_read(&box, SAMPLE_NAME), "\n", " \n"));
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        const char *text = report(&box, formats[i], 0);
        EXPECT_CONTAINS(text, "does not match its digest");
        cr_expect(!strstr(text, "Has each thing"), "%s", formats[i]);
    }
    EXPECT_TEXT(at(&box, report(&box, "sarif", 0), "runs/0/properties/verified"), "false");

    /* Opening a pipe would wait for ever. */
    cr_assert(unlink(sandbox_path(&box, SAMPLE_NAME)) == 0 &&
              mkfifo(sandbox_path(&box, SAMPLE_NAME), 0600) == 0);
    EXPECT_TEXT(at(&box, report(&box, "json", 0), "sources/0/state"), "\"missing\"");
    sandbox_close(&box);
}

Test(report, without_a_replay_is_not_verified)
{
    Sandbox box = sample_build();
    const Outcome json =
        EXPECT_STATUS(NOVA(&box, "audit", "report", "e.tsv", "--format=json", "--no-replay"), 0);
    EXPECT_TEXT(at(&box, json.out, "verified"), "false");
    EXPECT_CONTAINS(json.err, "Not verified. Every source matches its digest, but with --no-replay");
    sandbox_close(&box);
}

Test(report, shows_no_proof_of_evidence_that_the_gate_refuses)
{
    Sandbox box = sample_build();
    const char *evidence = sandbox_read(&box, "e.tsv");
    const char *details = "id=\"details\">";
    EXPECT_CONTAINS(strstr(report(&box, "html", 0), details), "\",[[[0,0,");
    sandbox_write(&box, "e.tsv", replace_first(box.arena, evidence, "\tunsafe\t", "\tsafe\t"));
    EXPECT_CONTAINS(report(&box, "markdown", 1),
                    "**Not verified.** `The sources match, but the gate refused");

    /* Here the gate has seen good proofs before it comes to the fault. */
    sandbox_write(&box, "e.tsv", replace_first(box.arena, evidence, "stored in", "Stored in"));
    cr_expect(!strstr(strstr(report(&box, "html", 1), details), "\",[[[0,0,"));
    EXPECT_TEXT(at(&box, report(&box, "sarif", 1), "runs/0/invocations/0/executionSuccessful"), "false");
    sandbox_close(&box);
}

Test(report, sarif_lists_what_to_act_on_with_fingerprints_that_survive_edits)
{
    Sandbox box = sample_build();
    const char *sarif = report(&box, "sarif", 0);
    EXPECT_TEXT(at(&box, sarif, "runs/0/results/0/ruleId"), "\"check-in-loop\"");
    EXPECT_TEXT(at(&box, sarif, "runs/0/results/0/locations/0/physicalLocation"),
                "{\"artifactLocation\":{\"uri\":\"src/a%20%3Cb%3E%7C%60.nova\",\"uriBaseId\":\"%SRCROOT%\"},"
                "\"region\":{\"startLine\":7,\"startColumn\":34,\"endLine\":7,\"endColumn\":42}}");
    EXPECT_TEXT(at(&box, sarif, "runs/0/results/1/ruleId"), "\"allocation-in-loop\"");
    EXPECT_TEXT(at(&box, sarif, "runs/0/results/2"), "absent");

    sandbox_write(&box, SAMPLE_NAME, arena_printf(box.arena, "\n\n%s", sandbox_read(&box, SAMPLE_NAME)));
    EXPECT_STATUS(NOVA(&box, "build", SAMPLE_NAME, "--emit=mir", "--evidence=e.tsv"), 0);
    const char *fingerprint = "runs/0/results/0/partialFingerprints/primaryLocationLineHash";
    cr_expect(at(&box, sarif, fingerprint)[0] == '"');
    EXPECT_TEXT(at(&box, report(&box, "sarif", 0), fingerprint), at(&box, sarif, fingerprint));
    sandbox_close(&box);
}

Test(report, sarif_and_markdown_keep_to_the_limits_of_github)
{
    enum { RECORDS = 25010 };
    Sandbox box = sandbox_open();
    Text evidence = {.arena = box.arena};
    text_printf(
        &evidence,
        "# nova-evidence\t1\n# compiler\t9\n# options\n# rules\t0\n# mir\t0\n# loops\t1\t%d\n# records\t%d\n"
        "site\tfile\tline\tcolumn\tfunction\tpass\tkind\tdecision\trule\treason\twitness\n",
        RECORDS - 1, RECORDS);
    for (int i = 0; i < RECORDS; i++)
        text_printf(&evidence, "%x-0-0\ta.nova\t%d\t1\tf\\xff\tbounds\tbounds\tkept\t-\t%0*d\t(unproved 0)\n",
                    i, i + 1, i < 30 ? 9000 : 1, 0);
    sandbox_write(
        &box, "e.tsv",
        replace_first(box.arena, text_string(&evidence), "# rules", "# source\t0\ta.nova\n# rules"));
    const char *sarif = report(&box, "sarif", 0);
    cr_expect(count(sarif, "\"ruleId\"") == 25000);
    EXPECT_CONTAINS(sarif, "The 10 least urgent results are left out.");
    EXPECT_CONTAINS(sarif, "\"startLine\": 25010,");
    cr_expect(strlen(report(&box, "markdown", 0)) < 65536);
    sandbox_close(&box);
}

Test(report, names_and_source_stay_text)
{
    Sandbox box = sample_build();
    const char *html = report(&box, "html", 0);
    cr_expect(count(html, "</script>") == 3 && !strstr(html, "<!--") && !strstr(html, "<b id"));
    EXPECT_CONTAINS(report(&box, "markdown", 0), "| `` src/a <b>\\|`.nova:7:34 `` | `bounds` |");
    sandbox_close(&box);
}

Test(report, refuses_wrong_usage_and_spares_its_inputs)
{
    Sandbox box = sample_build();
    const struct {
        const char *first, *second, *complaint;
    } cases[] = {
        {"--format=pdf", "-ox", "takes html|json|sarif|markdown, not 'pdf'"},
        {"-o", "x", "needs '--format"},
        {"--format=json", "--colour", "unknown option '--colour'"},
        {"--format=json", "-o", "'-o' needs a value"},
        {"--format=json", "absent.nova", "cannot read 'absent.nova'"},
        {"--format=json", "-oe.tsv", "cannot write 'e.tsv'"},
        {"--format=json", "-o" SAMPLE_NAME, "it is a source file"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        EXPECT_CONTAINS(
            EXPECT_STATUS(NOVA(&box, "audit", "report", "e.tsv", cases[i].first, cases[i].second), 2).err,
            cases[i].complaint);
    EXPECT_STATUS(NOVA(&box, "audit", "report", "e.tsv", "-o", "r.md"), 0);
    EXPECT_CONTAINS(sandbox_read(&box, "r.md"), "### nova audit of `e.tsv`");

    sandbox_write(&box, "e.tsv", replace_first(box.arena, sandbox_read(&box, "e.tsv"), "\n", "\r\n"));
    EXPECT_CONTAINS(EXPECT_STATUS(NOVA(&box, "audit", "report", "e.tsv", "-o", "r.md"), 2).err, "CRLF");
    sandbox_close(&box);
}
