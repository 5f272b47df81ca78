// The list of sites and the source. Each draws only the rows in view, so its cost does not grow with the program.

class Scroller {
  // Browsers limit an element's height. Past this, one pixel of the scroll bar stands for several.
  static MAX_HEIGHT = 8e6;

  constructor(box, rowHeight, drawRow) {
    Object.assign(this, { box, rowHeight, drawRow, count: 0, rows: element("div.rows") });
    box.addEventListener("scroll", () => this.draw());
    new ResizeObserver(() => this.draw()).observe(box);
  }

  reset(count, notice) {
    this.count = count;
    this.height = Math.min(count * this.rowHeight, Scroller.MAX_HEIGHT);
    this.rows.style.height = `${this.height}px`;
    this.rows.replaceChildren();
    this.box.replaceChildren(count ? this.rows : element("p.notice", notice));
    this.box.scrollTop = 0;
  }

  get scale() {
    const view = this.box.clientHeight;
    return this.height > view ? (this.count * this.rowHeight - view) / (this.height - view) : 1;
  }

  get page() {
    return Math.max(1, Math.floor(this.box.clientHeight / this.rowHeight));
  }

  draw() {
    const top = this.box.scrollTop * this.scale;
    const first = Math.floor(top / this.rowHeight);
    const drawn = [];
    for (let i = Math.max(0, first - 4); i < Math.min(this.count, first + this.page + 5); i++) {
      const row = this.drawRow(i);
      row.style.top = `${i * this.rowHeight - top + this.box.scrollTop}px`;
      drawn.push(row);
    }
    this.rows.replaceChildren(...drawn);
  }

  reveal(index, always) {
    const offset = index * this.rowHeight - this.box.scrollTop * this.scale;
    if (always || offset < 0 || offset + this.rowHeight > this.box.clientHeight)
      this.box.scrollTop = (index * this.rowHeight - Math.min(160, this.box.clientHeight / 3)) / this.scale;
    this.draw();
  }
}

const view = {
  shown: [], // the sites that pass the filters
  position: -1, // of the chosen one among them
  chosen: null,
  file: -1,
  line: 0,
  marked: [], // the shown sites of that file, in source order
  marks: new Map(), // the same, by line
};

const list = new Scroller(byId("list"), 48, (position) => {
  const site = view.shown[position];
  const row = element("div.row",
    element("div", badge(site), " ", element("code", expressionOf(site))),
    element("div.dim", [site.outcome.kind, loopsOf(site), placeOf(site)].filter(Boolean).join(" · ")));
  Object.assign(row, { id: `row-${position}`, role: "option", ariaSelected: position === view.position,
                       ariaPosInSet: position + 1, ariaSetSize: view.shown.length });
  row.dataset.record = site.index;
  return row;
});

// Marks nest as their expressions do. One that would cross the end of another is cut there.
const source = new Scroller(byId("source"), 24, (index) => {
  const text = files[view.file].lines[index];
  const row = element(`div.line${index + 1 === view.line ? ".chosen" : ""}${/^\s*\/\//.test(text) ? ".comment" : ""}`);
  row.dataset.number = index + 1;
  const open = [{ node: row, end: text.length }];
  let at = 0;
  const writeTo = (end) => {
    if (end > at) open.at(-1).node.append(visible(text.slice(at, end)));
    at = Math.max(at, end);
  };
  const close = () => (writeTo(open.at(-1).end), open.pop());
  for (const site of view.marks.get(index + 1) ?? []) {
    while (open.length > 1 && open.at(-1).end < site.column) close();
    writeTo(site.column - 1);
    const mark = element(`span.mark.${site.outcome.tone}${site === view.chosen?.instances[0] ? ".chosen" : ""}`);
    mark.title = `${site.outcome.kind}: ${site.outcome.decision}`;
    mark.dataset.record = site.index;
    open.at(-1).node.append(mark);
    open.push({ node: mark, end: Math.min(markEnd(site), open.at(-1).end) });
  }
  while (open.length) close();
  return row;
});

const whyNotShown = {
  differs: "The file that was found does not match the digest in the evidence, so it is not shown.",
  missing: "No file with the digest in the evidence was found.",
  matches: "Several sources have this name, so its records cannot be placed.",
};

function markSource() {
  view.marked = view.shown.filter((site) => site.file === view.file && !isLemma(site))
    .sort((a, b) => a.line - b.line || a.column - b.column || markEnd(b) - markEnd(a));
  view.marks = Map.groupBy(view.marked, (site) => site.line);
}

function showSource(file, line) {
  const isOtherFile = file !== view.file;
  if (isOtherFile) {
    view.file = file;
    markSource();
    byId("source-title").textContent = visible(files[file].name);
    source.reset(files[file].lines?.length ?? 0, whyNotShown[files[file].state] ?? "Code from the library is shown only if the evidence is verified.");
  }
  view.line = line;
  source.reveal(line - 1, isOtherFile);
  const box = byId("source");
  const mark = box.querySelector(".mark.chosen");
  box.scrollLeft = mark ? mark.offsetLeft + Math.min(mark.offsetWidth, 160) + 24 - box.clientWidth : 0;
}
