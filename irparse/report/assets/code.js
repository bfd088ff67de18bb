// IR text with syntax colours: one text, or two side by side.

const CONTEXT = 2;
const ROWS_AT_ONCE = 200;
const SECTIONS_AT_ONCE = 30;
const TOKENS = new RegExp([
  /(, metadata=\{(?:[^{}"]|"[^"]*")*\}|\/\*.*?\*\/| loc\(.*\)$|(?:\/\/|# |; ).*)/,
  /("(?:[^"\\]|\\.)*"?)/,
  /((?:tensor|memref|vector)<[^<>]*>|\b(?:[fsuic]|bf)\d+(?:\[[^\]]*\](?:\{[^}]*\})?|\b)|\b(?:pred\[[^\]]*\]|index\b|ptr\b|float\b)|![\w.]+)/,
  /(-?\b\d[\w.]*)/,
  /([%@]?[A-Za-z_][\w.$]*(?:(?:-|::)[A-Za-z_][\w.$]*)*|%[\w.$-]+)/,
].map((part) => part.source).join("|"), "g");

// One module's text. Its functions are fetched from the store when they are first shown.
class IrText {
  static async open({ text, origin }) {
    const own = new IrText();
    own.origin = origin;
    own.length = 0;
    own.segments = (await stored(text)).map(([blob, place, length]) => {
      own.length += length;
      return { ref: [blob, place], first: own.length - length + 1, length };
    });
    return own;
  }

  async load(first, last) {
    const needed = this.segments.filter((s) => !s.lines && s.first <= last && first < s.first + s.length);
    await Promise.all(needed.map(async (segment) => {
      const [text, values] = segment.ref[0] < 0 ? ["", []] : await stored(segment.ref);
      Object.assign(segment, { lines: text.split("\n"), values });
    }));
  }

  segmentOf(line) {
    return this.segments.findLast((segment) => segment.first <= line);
  }

  line(number) {
    const segment = this.segmentOf(number);
    return segment.lines?.[number - segment.first] ?? "";
  }

  place(number) {
    const [start, file, line] = this.origin.findLast((stretch) => stretch[0] <= number);
    return { file, line: line + number - start };
  }

  // The line that defines the value which is called `name` at line `number`, and the lines that use it.
  value(name, number) {
    const { first, lines, values } = this.segmentOf(number);
    const bare = name.replace(/^[%@]/, "");
    const repeated = values.filter(([own]) => own === bare);
    if (repeated.length) {
      const at = number - first;
      const chosen = repeated.find((value) => value[1] === at) ?? repeated.find((value) => value.includes(at, 2))
        ?? repeated.findLast((value) => value[1] <= at) ?? repeated[0];
      const uses = repeated.filter((value) => value[1] === chosen[1]).flatMap((value) => value.slice(2));
      return { definition: first + chosen[1], uses: [...new Set(uses)].map((line) => first + line).sort((a, b) => a - b) };
    }
    const holds = (line) => line.includes(name) && [...line.matchAll(TOKENS)].some((token) => token[5] === name);
    const found = lines.flatMap((line, at) => (holds(line) ? [first + at] : []));
    const assigns = (line) => holds(this.line(line).split(" = ")[0].replace(/\[.*/, "")) && this.line(line).includes(" = ");
    // In LLVM IR a phi can use a value above its definition.
    const definition = (name[0] === "%" ? found.find(assigns) : undefined) ?? found[0];
    return { definition, uses: found.filter((line) => line !== definition) };
  }
}

function highlighted(line) {
  const parts = [];
  let done = 0;
  for (const token of line.matchAll(TOKENS)) {
    const [text, comment, string, type, literal] = token;
    const end = token.index + text.length;
    const called = !/^[%@]/.test(text) && (line[end] === "(" || /^[A-Z]\./.test(text) || /^[a-z_]+(\.|::)[A-Za-z_]/.test(text));
    const kind = comment ? "comment" : string ? "string" : type ? "type" : literal ? "literal" : called ? "operator" : line[end] === "=" ? "key" : "value";
    const short = text.startsWith(", metadata=") ? ", metadata={…}" : text;
    parts.push(line.slice(done, token.index), html("span", { class: kind, title: short !== text && text.slice(2) }, short));
    done = end;
  }
  return [...parts, line.slice(done)];
}

function pointAtValues(table, sides) {
  const clear = () => {
    table.querySelectorAll(".use, .definition").forEach((span) => span.classList.remove("use", "definition"));
    hideTip();
  };
  table.addEventListener("mouseout", clear);
  table.addEventListener("mouseover", (event) => {
    if (!event.target.matches(".value")) return;
    const { side, line } = event.target.parentElement.dataset;
    const text = sides[side], name = event.target.textContent;
    const { definition, uses } = text.value(name, Number(line));
    if (definition === undefined || (!uses.length && !/^%/.test(name))) return;
    const lines = new Set([definition, ...uses]);
    for (const cell of table.querySelectorAll(`td[data-side="${side}"]`)) {
      if (!lines.has(Number(cell.dataset.line))) continue;
      const kind = Number(cell.dataset.line) === definition ? "definition" : "use";
      cell.querySelectorAll(".value").forEach((span) => span.textContent === name && span.classList.add(kind));
    }
    const where = uses.slice(0, 12).map((use) => text.place(use).line).join(", ") + (uses.length > 12 ? ", …" : "");
    const used = uses.length ? `used at ${plural(uses.length, "line")}: ${where}` : "not used";
    showTip(event, `defined at line ${text.place(definition).line}: ${clip(text.line(definition).trim(), 220)}\n${used}`);
  });
}

// `rows` hold a line number, or 0, for each side. `marks` and `notes` are by side and line.
function codeTable(sides, rows, marks = [], notes = []) {
  const markOf = (side, line) => marks[side]?.get(line);
  // A function that is new or gone takes the whole width.
  const used = sides.map((_, side) => rows.some((row) => row[side]));
  const cells = (line, side) => {
    if (!used[side]) return [];
    if (!line) return [html("td", { class: "gutter blank" }), html("td", { class: "blank" })];
    const mark = markOf(side, line), kind = MARKS[mark] ?? "", note = notes[side]?.[line];
    return [
      html("td", { class: `gutter ${kind}` }, `${sides[side].place(line).line} ${mark ?? " "}`),
      html("td", { class: `text ${kind}`, "data-side": side, "data-line": line }, highlighted(sides[side].line(line)), note && html("span", { class: "note" }, note)),
    ];
  };
  const marked = rows.map((row) => !marks.length || row.some((line, side) => markOf(side, line)));
  const wanted = marked.map((_, at) => marked.slice(Math.max(at - CONTEXT, 0), at + CONTEXT + 1).includes(true));
  const gap = (start, end, label, everything) => {
    const open = () => row.replaceWith(...build(start, end, everything));
    const row = html("tr", { class: "gap" }, html("td", { colspan: 2 * sum(used) }, html("button", { type: "button", onclick: open }, label)));
    return Object.assign(row, { open, holds: (side, line) => rows.slice(start, end).some((own) => own[side] === line) });
  };
  const build = (start, end, everything) => {
    const built = [];
    for (let at = start; at < end; ) {
      if (built.length >= ROWS_AT_ONCE) return [...built, gap(at, end, `show more (${plural(end - at, "line")} left)`, everything)];
      let next = at;
      while (!everything && next < end && !wanted[next]) next++;
      if (next - at > 1) built.push(gap(at, next, `${plural(next - at, "line")} without structural change`, true));
      else built.push(html("tr", {}, rows[at].map(cells)));
      at = Math.max(next, at + 1);
    }
    return built;
  };
  const columns = used.filter(Boolean).map(() => [html("col", { class: "gutter" }), html("col")]);
  const table = html("table", { class: "code" }, html("colgroup", {}, columns), html("tbody", {}, build(0, rows.length, false)));
  pointAtValues(table, sides);
  return table;
}

function alignedRows({ old, new: next, anchors }) {
  const rows = [];
  let [a, aEnd] = old ?? [1, 0], [b, bEnd] = next ?? [1, 0];
  const upTo = (aStop, bStop) => {
    while (a < aStop || b < bStop) rows.push([a < aStop ? a++ : 0, b < bStop ? b++ : 0]);
  };
  for (const [aStart, bStart, length] of anchors) {
    upTo(aStart, bStart);
    upTo(aStart + length, bStart + length);
  }
  upTo(aEnd + 1, bEnd + 1);
  return rows;
}

// Returns the element, and a function that scrolls to a line of one side.
async function sideBySide(detail) {
  const sides = await Promise.all([IrText.open(detail.old), IrText.open(detail.new)]);
  const marks = detail.marks.map((runs) => new Map(runs.flatMap(([first, chars]) => [...chars].map((mark, at) => [first + at, mark]))));
  const blocks = detail.sections.map((section) => {
    const fate = section.old && section.new ? "" : section.new ? "  new function" : "  removed function";
    const element = html("details", { class: "section" }, html("summary", {}, section.title, html("span", { class: "soft" }, fate)));
    let drawn;
    const open = () => (drawn ??= (async () => {
      await Promise.all([section.old, section.new].map((span, side) => span && sides[side].load(...span)));
      element.append(codeTable(sides, alignedRows(section), marks, [{}, detail.notes]));
      element.open = true;
    })());
    element.addEventListener("toggle", open);
    return { element, open, spans: [section.old, section.new] };
  });
  const list = html("div");
  const more = html("button", { type: "button", onclick: () => showUpTo(list.children.length + 5 * SECTIONS_AT_ONCE) });
  const showUpTo = (end) => {
    list.append(...blocks.slice(list.children.length, end).map((block) => block.element));
    more.textContent = `show more (${plural(blocks.length - list.children.length, "function")} left)`;
    more.hidden = list.children.length === blocks.length;
  };
  showUpTo(SECTIONS_AT_ONCE);
  await Promise.all(blocks.slice(0, 3).map((block) => block.open()));

  const reveal = async (side, line) => {
    const holding = blocks.filter(({ spans }) => spans[side] && spans[side][0] <= line && line <= spans[side][1]);
    const block = holding.sort((p, q) => q.spans[side][0] - p.spans[side][0])[0];
    if (!block) return;
    showUpTo(Math.max(blocks.indexOf(block) + 1, list.children.length));
    await block.open();
    block.element.open = true;
    for (let gap; (gap = [...block.element.querySelectorAll(".gap")].find((row) => row.holds(side, line))); ) gap.open();
    const row = block.element.querySelector(`td[data-side="${side}"][data-line="${line}"]`).parentElement;
    list.querySelector(".focus")?.classList.remove("focus");
    row.classList.add("focus");
    row.scrollIntoView({ block: "center" });
  };
  const files = sides.map((text) => text.place(text.length).file?.split("/").pop()).join("  →  ");
  const notes = detail.moreNotes ? html("p", { class: "hint" }, `The notes on ${plural(detail.moreNotes, "more change")} are left out.`) : null;
  return { element: html("div", {}, html("p", { class: "hint" }, files), list, more, notes), reveal };
}

async function wholeText(entry) {
  const text = await IrText.open(entry);
  await text.load(1, text.length);
  return html("div", { class: "section" }, codeTable([text], Array.from({ length: text.length }, (_, at) => [at + 1])));
}
