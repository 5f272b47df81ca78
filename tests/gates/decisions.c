/* Step 3: holds the committed decisions to what the compiler writes. The file has the digest of the rules,
 * and from each program the records of its own pass. Every gate compares all of it, so no byte goes unread.
 */
#include "tests/gates/gates.h"

#include <string.h>

#define DECISIONS_PATH "evidence/native-analysis-decisions.tsv"

/* The two passes of checks share their lemmas. */
static bool is_of_pass(Gate *gate, const Lines *cells, Pass pass)
{
    if (strcmp(cells->items[COLUMN_KIND], LEMMA_KIND) != 0)
        return strcmp(cells->items[COLUMN_PASS], pass_infos[pass].text) == 0;
    const Step *lemma = witness_parse(gate->arena, cells->items[COLUMN_WITNESS]);
    return step_pass(lemma->kind) == (pass == PASS_OVERFLOW ? PASS_BOUNDS : pass);
}

void check_decisions(Gate *gate)
{
    Text decisions = {.arena = gate->arena};
    text_add(&decisions,
             "# What the compiler decides about evidence/fixtures. `make update-decisions` writes it.\n");
    LIST_EACH (line, &gate->fixtures.items->evidence) {
        if (**line != '#' || strncmp(*line, "# rules", strlen("# rules")) == 0)
            text_printf(&decisions, "%s\n", *line);
        if (**line != '#')
            break;
    }
    LIST_EACH (fixture, &gate->fixtures)
        LIST_EACH (line, &fixture->evidence) {
            const Lines cells = split_at(gate->arena, *line, "\t");
            if (**line != '#' && strcmp(cells.items[COLUMN_FILE], fixture->source->name) == 0 &&
                is_of_pass(gate, &cells, fixture->pass))
                text_printf(&decisions, "%s\n", *line);
        }
    hold_file(gate, DECISIONS_PATH, &decisions);
}
