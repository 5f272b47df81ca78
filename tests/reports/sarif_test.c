/* The SARIF report against the standard's schema. */
#include "tests/reports/samples.h"

#include <stdlib.h>

static Outcome validate(Sandbox *box, const char *sarif)
{
    const char *modules = getenv("NODE_MODULES");
    cr_assert(modules, "run 'make reports-check'");
    sandbox_write(box, "report.json", sarif);
    return RUN(
        box, arena_printf(box->arena, "%s/.bin/ajv", modules), "-d", "report.json", "-s",
        arena_printf(box->arena, "%s/@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json", modules));
}

static const char *sarif_of(Sandbox *box, int status)
{
    return EXPECT_STATUS(NOVA(box, "audit", "report", "e.tsv", "--format=sarif"), status).out;
}

Test(sarif, fits_the_schema_whether_verified_refused_or_without_sources)
{
    Sandbox box = sample_build();
    const char *sarif = sarif_of(&box, 0);
    EXPECT_STATUS(validate(&box, sarif), 0);
    EXPECT_STATUS(validate(&box, replace_first(box.arena, sarif, "\"warning\"", "\"worry\"")), 1);

    sandbox_write(&box, "e.tsv",
                  replace_first(box.arena, sandbox_read(&box, "e.tsv"), "cannot", "{\\xff} [a](b)"));
    EXPECT_STATUS(validate(&box, sarif_of(&box, 1)), 0);
    sandbox_write(&box, SAMPLE_NAME, "");
    EXPECT_STATUS(validate(&box, sarif_of(&box, 0)), 0);
    sandbox_close(&box);
}
