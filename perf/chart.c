/* Draws a panel of bars for each series, side by side and to one scale. */
#include "perf/chart.h"

#include <err.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* In pixels. */
enum {
    MARGIN = 16,
    LABEL_WIDTH = 210,
    PANEL_WIDTH = 270,
    LONGEST_BAR = 220,
    TOP = 40,
    ROW = 22,
    BAR = 14,
    BASELINE = 11,
    GAP = 6,
    FOOT = 52
};

/* The chart has its own ground, so that it is readable even where the page and the browser differ in theme.
 */
static const char style[] = "<style>\n"
                            "svg { font: 13px sans-serif; fill: #1f2328 }\n"
                            ".ground { fill: #fff } .bar { fill: #8cb4e0 } .first { fill: #1f6feb }\n"
                            "line { stroke: #8b949e; stroke-dasharray: 3 3 }\n"
                            ".value { stroke: #fff; stroke-width: 4; paint-order: stroke }\n"
                            "@media (prefers-color-scheme: dark) {\n"
                            "  svg { fill: #e6edf3 } .ground { fill: #0d1117 } .value { stroke: #0d1117 }\n"
                            "  .bar { fill: #35608f } .first { fill: #58a6ff }\n"
                            "}\n"
                            "</style>\n";

static int top_of(uint32_t row)
{
    return TOP + ROW * (int)row;
}

static double pixels_per_unit(const Chart *chart)
{
    double largest = 1;
    LIST_EACH (series, &chart->series)
        for (uint32_t row = 0; row < chart->labels.count; row++)
            largest = fmax(largest, mean_value(series->means[row]));
    return LONGEST_BAR / largest;
}

static void draw_panel(FILE *file, const Series *series, uint32_t rows, int left, double scale)
{
    fprintf(file, "<text x='%d' y='%d' font-weight='bold'>%s</text>\n", left, MARGIN + BASELINE,
            series->title);
    const double one = left + scale;
    fprintf(file, "<line x1='%.1f' x2='%.1f' y1='%d' y2='%d'/>\n", one, one, TOP - GAP, top_of(rows));
    fprintf(file, "<text x='%.1f' y='%d' text-anchor='middle'>C</text>\n", one, top_of(rows) + BAR);
    for (uint32_t row = 0; row < rows; row++) {
        const double value = mean_value(series->means[row]);
        fprintf(file, "<rect class='%s' x='%d' y='%d' width='%.1f' height='%d'/>\n", row ? "bar" : "first",
                left, top_of(row), value * scale, BAR);
        fprintf(file, "<text class='value' x='%.1f' y='%d'>%.2f</text>\n", left + value * scale + GAP,
                top_of(row) + BASELINE, value);
    }
}

void chart_write(const Chart *chart, const char *path)
{
    FILE *file = fopen(path, "w");
    if (!file)
        err(EXIT_FAILURE, "%s", path);
    const uint32_t rows = chart->labels.count;
    const int width = LABEL_WIDTH + PANEL_WIDTH * (int)chart->series.count;
    const int height = top_of(rows) + FOOT;
    fprintf(file, "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %d %d'>\n%s",
            width, height, width, height, style);
    fputs("<rect class='ground' width='100%' height='100%' rx='6'/>\n", file);
    for (uint32_t row = 0; row < rows; row++)
        fprintf(file, "<text x='%d' y='%d'>%s</text>\n", MARGIN, top_of(row) + BASELINE,
                chart->labels.items[row]);
    const double scale = pixels_per_unit(chart);
    for (uint32_t i = 0; i < chart->series.count; i++)
        draw_panel(file, &chart->series.items[i], rows, LABEL_WIDTH + PANEL_WIDTH * (int)i, scale);
    fprintf(file,
            "<text x='%d' y='%d'>Time over plain C's, geometric mean. Shorter is faster.</text>\n</svg>\n",
            MARGIN, height - MARGIN);
    if (fclose(file) != 0)
        err(EXIT_FAILURE, "%s", path);
}
