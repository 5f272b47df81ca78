// Why one record was decided as it was: its rule, its reason line by line, and its proofs.

const MAX_LINKS = 200;

function recordLink(record, ...children) {
  const link = element("a", children);
  link.href = `#r${record.index}`;
  return link;
}

function placeLink(file, line, text) {
  if (lineOf(file, line) === undefined) return text;
  const link = element("a", text);
  link.href = "#source";
  link.onclick = (event) => {
    event.preventDefault();
    showSource(file, line);
  };
  return link;
}

// A reason's parts stand between semicolons that are outside brackets and quoted code.
function partsOf(reason) {
  const parts = [""];
  let depth = 0;
  for (const [token] of reason.matchAll(/`[^`]*`|; |[^]/g)) {
    depth += "([{".includes(token) - ")]}".includes(token);
    if (token === "; " && depth <= 0) parts.push("");
    else parts[parts.length - 1] += token;
  }
  return parts;
}

// Each place that the part names becomes a link, and its line is quoted beneath.
function reasonPart(record, part) {
  const quotes = new Map();
  const pieces = part.split(/(`[^`]*`|(?<= at )(?:\S+:)?\d+:\d+)/).map((piece, i) => {
    if (i % 2 === 0) return piece;
    if (piece[0] === "`") return element("code", piece.slice(1, -1));
    const [, name, line] = /^(?:(.+):)?(\d+):\d+$/.exec(piece);
    const file = name ? files.findIndex((other) => other.name === name) : record.file;
    if (file < 0 || lineOf(file, line) === undefined) return piece;
    quotes.set(`${file}:${line}`, element("code.quote", element("span.dim", `${line} `), lineOf(file, line).trim()));
    return placeLink(file, Number(line), piece);
  });
  return element("li", pieces, [...quotes.values()]);
}

function proofRow([depth, number, fact, why, file, line, column, lemma]) {
  const place = line && [" at ", placeLink(file, line, `${line}:${column}`)];
  const link = lemma >= 0 && [": ", recordLink(records[lemma], records[lemma].reason)];
  const row = element("div.step", element("span.dim", number && `(${number})`),
    element("div", element("code", words[fact]), element("div.dim", words[why], place, link)));
  row.style.setProperty("--depth", depth);
  return row;
}

function proofBox([[, , goal, occasion, file, line, column], ...steps]) {
  const place = line && [" at ", placeLink(file, line, `${line}:${column}`)];
  return element("div.proof",
    element("div.goal", words[occasion], place, ": ", element("code", words[goal])), steps.map(proofRow));
}

function linkList(title, others) {
  const items = others.slice(0, MAX_LINKS).map((other) =>
    element("li", badge(other), " ", recordLink(other, `${placeOf(other)} in ${other.owner}`)));
  if (others.length > MAX_LINKS) items.push(element("li", `and ${grouped(others.length - MAX_LINKS)} more`));
  return [element("h3", title), element("ul", items)];
}

function showDetail(record) {
  const { id, witness, proofs, users } = detailsOf(record);
  const { pass, kind, tone } = record.outcome;
  const rule = report.rules.find(([name]) => name === record.rule);
  const lacksProof = !report.verified && tone !== "kept" && tone !== "plain";
  byId("detail").replaceChildren(element(`div.${tone}`,
    element("p.headline", badge(record), " ", element("code", expressionOf(record))),
    element("p.dim", kind, kind !== pass && !isLemma(record) && ` (${pass} pass)`, " at ",
      placeLink(record.file, record.line, placeOf(record)), ` in ${record.owner}`, record.depth && `, ${loopsOf(record)}`),
    record.rule !== "-" && element("p", "Rule ", element("code", record.rule), rule && `: ${rule[1]}`),
    !isLemma(record) && [element("h3", "Reason"),
      element("ol.route", partsOf(record.reason).map((part) => reasonPart(record, part)))],
    proofs.length && [element("h3", tone === "kept" ? "The proof that the assert would allow" : "Proof"),
      proofs.map(proofBox)],
    lacksProof && element("p.dim", "This is what the evidence claims. It was not verified, so no proof is shown."),
    users.length && linkList("Used by", users),
    record.instances.length > 1 && linkList(`${grouped(record.instances.length)} instances, the weakest first`, record.instances),
    element("details", element("summary", "The record"),
      table([["site", element("code", id)], ["witness", element("code", witness)]]))));
  byId("detail").scrollTop = 0;
}
