/* What an earlier version stored opens whole. See compat/README.md. */
#include "tests/support.h"

#define RECORD_CELLS "site, file, line, \"column\", function, pass, kind, decision, rule, reason, witness"

/* With a copy of the samples, and today's evidence of their program in `today.tsv`. */
static Sandbox open_with_samples(void)
{
    Sandbox box = sandbox_open();
    EXPECT_STATUS(RUN_IN(&box, ".", "cp", "-R", "compat/samples/1/.", box.folder), 0);
    EXPECT_STATUS(NOVA(&box, "build", "tally.nova", "--emit=mir", "-o/dev/null", "--evidence=today.tsv"), 0);
    return box;
}

static const char *query(Sandbox *box, const char *sql, const char *source)
{
    return EXPECT_STATUS(NOVA(box, "audit", "query", "--format=csv", sql, source), 0).out;
}

Test(compat, old_evidence_is_summarised_and_reported)
{
    Sandbox box = open_with_samples();
    const char *summary = EXPECT_STATUS(NOVA(&box, "audit", "summary", "evidence.tsv"), 0).out;
    EXPECT_CONTAINS(summary, "records: 26; sites: 21,");
    EXPECT_CONTAINS(summary, "tally.nova:7:21: foreign: abs\n");
    static const char *const formats[] = {"html", "json", "markdown"};
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        EXPECT_CONTAINS(
            EXPECT_STATUS(NOVA(&box, "audit", "report", "evidence.tsv", "--format", formats[i]), 0).out,
            "tally.nova");
    EXPECT_CONTAINS(EXPECT_STATUS(NOVA(&box, "audit", "report", "evidence.tsv", "--format=sarif"), 0).out,
                    "\"results\"");
    sandbox_close(&box);
}

Test(compat, old_evidence_is_a_baseline_for_todays)
{
    Sandbox box = open_with_samples();
    const char *changes =
        EXPECT_STATUS(NOVA(&box, "audit", "diff", "evidence.tsv", "today.tsv", "--format=json"), 0).out;
    EXPECT_CONTAINS(changes, "\"deleted\": 0");
    EXPECT_CONTAINS(EXPECT_STATUS(NOVA(&box, "audit", "gate", "today.tsv", "--baseline=evidence.tsv"), 0).out,
                    "checks in new code: 0");
    EXPECT_STATUS(
        NOVA(&box, "build", "tally.nova", "--emit=mir", "-o/dev/null", "--evidence=today.tsv", "--no-bce"),
        0);
    EXPECT_CONTAINS(EXPECT_STATUS(NOVA(&box, "audit", "gate", "today.tsv", "--baseline=evidence.tsv"), 1).out,
                    "tally.nova:16:46: lost: bounds in middle");
    sandbox_close(&box);
}

Test(compat, an_old_policy_judges_as_it_did)
{
    Sandbox box = open_with_samples();
    EXPECT_TEXT(
        EXPECT_STATUS(NOVA(&box, "audit", "gate", "evidence.tsv", "--policy=policy.tsv", "--strict"), 0).out,
        "evidence.tsv: passed (breaches: 0, waived: 2, warnings: 0)\n");
    EXPECT_STATUS(
        NOVA(&box, "build", "tally.nova", "--emit=mir", "-o/dev/null", "--evidence=today.tsv", "--no-opt"),
        0);
    const char *breaches =
        EXPECT_STATUS(NOVA(&box, "audit", "gate", "today.tsv", "--policy=policy.tsv"), 1).out;
    EXPECT_CONTAINS(breaches, "the divisor is a constant");
    EXPECT_CONTAINS(breaches, "no check is left");
    sandbox_close(&box);
}

Test(compat, old_rules_build_and_keep_their_limit)
{
    Sandbox box = open_with_samples();
    const char *in_force = EXPECT_STATUS(NOVA(&box, "rules", "--rules=rules"), 0).out;
    EXPECT_CONTAINS(in_force, "size-at-most(256)");
    const Outcome ran =
        NOVA(&box, "run", "tally.nova", "--interp=applied", "--rules=rules", "--evidence=own.tsv");
    EXPECT_TEXT(EXPECT_STATUS(ran, 0).out, "10\n");
    EXPECT_STATUS(NOVA(&box, "verify", "tally.nova", "--rules=rules", "--evidence=own.tsv", "--reproduce"),
                  0);

    /* Each old table also goes with today's others. */
    const Strings names = split(box.arena, sandbox_list(&box, "rules"), ' ');
    cr_assert_eq(names.count, 13);
    LIST_EACH (name, &names) {
        EXPECT_STATUS(RUN(&box, "sh", "-c", "rm -rf one && mkdir one && cp \"rules/$0\" one", *name), 0);
        EXPECT_STATUS(NOVA(&box, "build", "tally.nova", "--emit=mir", "--evidence=/dev/null", "--rules=one"),
                      0);
    }
    sandbox_close(&box);
}

Test(compat, an_old_store_holds_what_an_import_gives_and_takes_more)
{
    static const char *const dumps[] = {
        "SELECT " RECORD_CELLS ", origin, source_site, loop_depth FROM decisions",
        "SELECT digest, path, compiler, options, rules, mir FROM builds", "SELECT file, digest FROM sources",
        "SELECT kind, file, line, \"column\", what FROM assumptions"};
    Sandbox box = open_with_samples();
    for (size_t i = 0; i < COUNT_OF(dumps); i++)
        EXPECT_TEXT(query(&box, dumps[i], "evidence.tsv"), query(&box, dumps[i], "--db=store.db"));
    EXPECT_TEXT(query(&box, "SELECT count(*) AS n FROM decisions", "--db=store.db"), "n\n26\n");
    EXPECT_STATUS(NOVA(&box, "build", "tally.nova", "--emit=mir", "--evidence=other.tsv", "--no-opt"), 0);
    const Outcome added =
        NOVA(&box, "audit", "query", "--db=store.db", "--format=csv",
             "SELECT count(DISTINCT build) AS n FROM decisions", "evidence.tsv", "other.tsv");
    EXPECT_TEXT(EXPECT_STATUS(added, 0).out, "n\n2\n");
    sandbox_close(&box);
}
