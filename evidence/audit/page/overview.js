// The top of the page: the verdict, the totals, the chart, and what is assumed.

const sitesWith = (...tones) =>
  outcomes.reduce((sum, outcome) => sum + (tones.includes(outcome.tone) ? outcome.sites : 0), 0);

function drawTiles() {
  const tile = (tone, count, label) => element(`div.tile.${tone}`, element("strong", grouped(count)), label);
  const { checks, removed, kept, keptInLoops } = report.totals;
  byId("tiles").append(
    tile("won", removed, `of ${counted(checks, "check")} removed`),
    tile("eased", checks - removed - kept, "hoisted or batched"),
    tile("kept", kept, `checks kept, ${grouped(keptInLoops)} in loops`),
    tile("lemma", sitesWith("won") - removed, "other sites optimised"));
}

// A bar shows its kind's shares. The counts beside it are also the filters.
function drawChart() {
  for (const [kind, shares] of Map.groupBy(outcomes.filter(({ tone }) => tone !== "lemma"), ({ kind }) => kind)) {
    const bar = element("div.bar");
    const counts = element("div");
    for (const outcome of shares.filter(({ sites }) => sites)) {
      const label = `${grouped(outcome.sites)} ${outcome.decision}`;
      const segment = Object.assign(element(`span.${outcome.tone}`), { title: label });
      const button = Object.assign(element(`button.${outcome.tone}`, label), { ariaLabel: `${kind}: ${label}` });
      segment.style.flexGrow = outcome.sites;
      button.onclick = () => showOutcome(outcome);
      bar.append(segment);
      counts.append(button);
    }
    byId("chart").append(element("span", kind), bar, counts);
  }
}

function drawAssumptions() {
  const rows = report.assumptions.map(([kind, file, line, column, what]) => {
    const place = placeLink(file, line, placeOf({ file, line, column }));
    place.addEventListener?.("click", () => byId("source").focus());
    return [kind, place, element("code", what)];
  });
  const kinds = [...Map.groupBy(rows, ([kind]) => kind)].map(([kind, all]) => `${grouped(all.length)} ${kind}`);
  byId("assumed-title").append("What is assumed ",
    element("span.dim", `(${kinds.join(", ") || "no unsafe block or foreign function"})`));
  byId("assumed").append(table(rows), element("h3", "Trusted in every build"),
    element("ul", report.trusted.map((part) => element("li", part))));
}

function drawOverview() {
  document.title = `${report.title} · nova audit`;
  byId("title").textContent = visible(report.title);
  byId("verdict").replaceWith(Object.assign(
    element(report.verified ? "p.won" : "p.kept",
      element("strong", report.verified ? "Verified. " : "Not verified. "), report.verdict), { id: "verdict" }));
  drawTiles();
  drawChart();
  drawAssumptions();
  byId("build").append(
    table(report.build.map(([key, value]) => [key, element("code", value || "none")])),
    element("h3", "Sources"),
    table(files.filter(({ digest }) => digest).map(({ name, state, digest }) => [name, state, element("code", digest)])));
}
