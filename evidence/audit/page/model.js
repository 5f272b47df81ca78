// The report's data, as `html.c` writes it, and the one way in which text reaches the page.

const byId = (id) => document.getElementById(id);
const report = JSON.parse(byId("data").textContent);
const { words, files } = report;

// Control characters and those that reorder text would hide what the code says.
const visible = (text) => text.replace(/[\0-\x08\x0a-\x1f\x7f\u202a-\u202e\u2066-\u2069]/g, "\ufffd");

// `spec` is a tag and its classes, as in "span.badge.kept". Strings become text nodes, never markup.
function element(spec, ...children) {
  const [tag, ...classes] = spec.split(".");
  const node = document.createElement(tag);
  if (classes.length) node.className = classes.join(" ");
  for (const child of children.flat(2))
    if (child) node.append(typeof child === "string" ? visible(child) : child);
  return node;
}

function table(rows) {
  return element("table", rows.map(([head, ...cells]) =>
    element("tr", element("th", head), cells.map((cell) => element("td", cell)))));
}

const grouped = new Intl.NumberFormat("en").format;
const counted = (count, noun) => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;

const outcomes = report.outcomes.map(([pass, kind, decision, tone, sites]) => ({ pass, kind, decision, tone, sites }));

const records = report.records.map(
  ([outcome, file, line, column, endLine, endColumn, depth, owner, rule, reason, expression], index) =>
    ({ index, outcome: outcomes[outcome], file, line, column, endLine, endColumn, depth,
       owner: words[owner], rule: words[rule], reason: words[reason], expression: words[expression],
       instances: null }));

// A site is its weakest record. The most urgent come first, and the lemmas last.
const sites = report.sites.map((indexes) => {
  const instances = indexes.map((index) => records[index]);
  for (const record of instances) record.instances = instances;
  return instances[0];
});
const siteOf = (record) => record.instances[0];
const isLemma = (record) => record.outcome.tone === "lemma";

// Proofs are most of the file, so each record's line of them is parsed only when it is shown.
let detailLines;
function detailsOf(record) {
  detailLines ??= byId("details").textContent.split("\n");
  const [id, witness, proofs, users] = JSON.parse(detailLines[record.index]);
  return { id, witness, proofs, users: users.map((index) => records[index]) };
}

// Undefined unless the file matched its digest.
const lineOf = (file, line) => files[file].lines?.[line - 1];

// Where the mark ends on its first line. Without a verified plan only the start is known, so it takes one word.
function markEnd(record) {
  const text = lineOf(record.file, record.line) ?? "";
  if (record.endLine) return record.endLine === record.line ? record.endColumn - 1 : text.length;
  return record.column - 1 + (/^(\w+|.)/u.exec(text.slice(record.column - 1))?.[0].length ?? 0);
}

const expressionOf = (record) => record.expression ?? (isLemma(record) ? record.reason : `${record.outcome.kind} site`);

const placeOf = ({ file, line, column }) => `${files[file].name}:${line}:${column}`;
const loopsOf = ({ depth }) => (depth ? `in ${depth === 1 ? "a loop" : `${depth} loops`}` : "");
const badge = ({ outcome }) => element(`span.badge.${outcome.tone}`, outcome.decision);
