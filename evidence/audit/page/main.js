// Filters, the choice of a record, the keyboard, and printing.

const MAX_PRINTED = 2000;
const FILTERS = ["pass", "decision", "file", "text", "loops"];

function choose(record) {
  view.chosen = record;
  view.position = view.shown.indexOf(siteOf(record));
  if (view.position < 0) {
    byId("list").removeAttribute("aria-activedescendant");
    list.draw();
  } else {
    byId("list").setAttribute("aria-activedescendant", `row-${view.position}`);
    list.reveal(view.position);
  }
  showSource(record.file, record.line);
  showDetail(record);
}

// The address names the record, so that it can be shared, and so that Back returns from a lemma.
function visit(record) {
  if (!record) return;
  history.replaceState(null, "", `#r${record.index}`);
  choose(record);
}

const addressedRecord = () => records[/^#r(\d+)$/.exec(location.hash)?.[1]];

function mentions(record, text) {
  record.searched ??= [expressionOf(record), record.owner, record.rule, record.reason, placeOf(record)]
    .join("\n").toLowerCase();
  return record.searched.includes(text);
}

// "Pass" also offers each kind of a pass that has several.
function filter() {
  const [pass, decision, file, text] = FILTERS.map((id) => byId(id).value);
  const inLoops = byId("loops").checked;
  const wanted = text.trim().toLowerCase();
  const fits = new Set(outcomes.filter((outcome) =>
    (!pass || pass === outcome.pass || pass === `${outcome.pass}: ${outcome.kind}`) &&
    (!decision || decision === outcome.decision)));
  view.shown = sites.filter((site) =>
    fits.has(site.outcome) && (!file || site.file === Number(file)) && (!inLoops || site.depth) &&
    (!wanted || site.instances.some((record) => mentions(record, wanted))));
  byId("count").textContent = `${grouped(view.shown.length)} of ${grouped(sites.length)} sites and lemmas`;
  list.reset(view.shown.length, sites.length ? "Nothing matches these filters." : "The program has no sites.");
  markSource();
}

function refilter() {
  filter();
  if (view.shown.length) return visit(view.shown[0]);
  view.chosen = null;
  byId("list").removeAttribute("aria-activedescendant");
  byId("detail").replaceChildren();
  source.draw();
}

function setFilters(pass, decision) {
  Object.entries({ pass, decision, file: "", text: "" }).forEach(([id, value]) => (byId(id).value = value));
  byId("loops").checked = false;
  refilter();
}

const passChoices = [...Map.groupBy(outcomes, ({ pass }) => pass)].flatMap(([pass, all]) => {
  const kinds = [...new Set(all.map(({ kind }) => `${pass}: ${kind}`))];
  return kinds.length > 1 ? [pass, ...kinds] : [pass];
});

function showOutcome({ pass, kind, decision }) {
  setFilters(passChoices.includes(`${pass}: ${kind}`) ? `${pass}: ${kind}` : pass, decision);
  byId("workspace").scrollIntoView();
  byId("list").focus();
}

function fillFilters() {
  const fill = (id, options) => [new Option("all", ""), ...options].forEach((option) => byId(id).add(option));
  fill("pass", passChoices.map((pass) => new Option(pass === "any" ? "lemmas" : pass, pass)));
  fill("decision", [...new Set(outcomes.map(({ decision }) => decision))].map((name) => new Option(name, name)));
  fill("file", files.map(({ name }, index) => new Option(visible(name), index)));
  for (const id of FILTERS) byId(id).addEventListener("input", refilter);
  byId("reset").onclick = () => setFilters("", "");
}

const moveInList = (by) => visit(view.shown[Math.max(0, Math.min(view.shown.length - 1, view.position + by))]);
const moveInSource = (by) => visit(view.marked[view.marked.indexOf(view.chosen?.instances[0]) + by]);
const focusOn = (id) => () => byId(id).focus();

const keysOutsideFields = {
  "/": focusOn("text"), j: () => moveInList(1), k: () => moveInList(-1), Escape: focusOn("list"),
};
const keysByFocus = {
  text: { Enter: focusOn("list"), ArrowDown: focusOn("list") },
  source: { ArrowRight: () => moveInSource(1), ArrowLeft: () => moveInSource(-1), Enter: focusOn("detail") },
  list: {
    ArrowDown: () => moveInList(1), ArrowUp: () => moveInList(-1),
    PageDown: () => moveInList(list.page), PageUp: () => moveInList(-list.page),
    Home: () => moveInList(-Infinity), End: () => moveInList(Infinity),
    ArrowRight: () => moveInSource(1), ArrowLeft: () => moveInSource(-1), Enter: focusOn("detail"),
  },
};

function onKey(event) {
  const isInField = event.target.matches("input[type=search], select");
  const action = keysByFocus[event.target.id]?.[event.key] ?? (!isInField && keysOutsideFields[event.key]);
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
}

// Several sites may have one expression. A click on the chosen mark goes on to the one around it.
function onClick(event) {
  const chosen = event.target.closest(".mark.chosen");
  const around = chosen?.textContent === event.target.textContent && chosen.parentNode.closest(".mark");
  const target = around || event.target.closest("[data-record]");
  if (target) visit(records[target.dataset.record]);
}

// Paper cannot scroll or unfold, so it gets the filtered sites as a table, and all that is folded.
function preparePrint() {
  const folded = document.querySelectorAll("details.card:not([open])");
  folded.forEach((part) => (part.open = true));
  const rows = view.shown.slice(0, MAX_PRINTED).map((site) => element("tr",
    element("td", placeOf(site), element("div.dim", loopsOf(site))),
    element("td", badge(site), ` ${site.outcome.kind}`),
    element("td", !isLemma(site) && element("code", expressionOf(site))), element("td", site.reason)));
  const heads = ["Place", "Decision", "Expression", "Reason"].map((name) => element("th", name));
  byId("printed").replaceChildren(
    element("h3", byId("count").textContent, view.shown.length > MAX_PRINTED && `: the first ${grouped(MAX_PRINTED)}`),
    element("table", element("thead", element("tr", heads)), rows));
  addEventListener("afterprint", () => folded.forEach((part) => (part.open = false)), { once: true });
}

function switchTheme() {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
}

drawOverview();
fillFilters();
filter();
if (sites.length) visit(addressedRecord() ?? sites[0]);
byId("theme").onclick = switchTheme;
byId("workspace").addEventListener("click", onClick);
addEventListener("keydown", onKey);
addEventListener("beforeprint", preparePrint);
addEventListener("hashchange", () => {
  if (!addressedRecord()) return;
  choose(addressedRecord());
  byId("detail").focus();
});
