// The two sides of a diff, function by function. The styles put them in one column or two.

import { chooseLine, codeLine, interactive, LINE_HEIGHT } from "./code.js";
import { fill, html } from "./dom.js";
import { plural } from "./format.js";
import { openDoc } from "./graph.js";
import { lazyRows, onDemand, whenNear } from "./lazy.js";

/** @typedef {number[]} LinePair A line of each side, or 0. */
/** @typedef {{docs: import("./graph.js").Doc[], marked: (pair: LinePair) => boolean, reworded: Set<number>, row: (pair: LinePair, both: boolean) => HTMLElement}} Rows */

const CONTEXT = 2;
const LONGEST_OPEN = 60;

/** @type {(section: Data.Section, docs: import("./graph.js").Doc[]) => LinePair[]} */
const alignedPairs = (section, docs) => {
  /** @type {LinePair[]} */
  const pairs = [];
  const [[aFirst, aEnd], [bFirst, bEnd]] = [section.old ?? [1, 0], section.new ?? [1, 0]];
  const next = [aFirst, bFirst];
  const upTo = (/** @type {number[]} */ ...stops) => {
    const [olds, news] = stops.map((stop, side) => {
      const lines = [];
      for (; next[side] < stop; next[side]++)
        if (!section.outside || docs[side].isOutside(next[side])) lines.push(next[side]);
      return lines;
    });
    for (let at = 0; at < Math.max(olds.length, news.length); at++) pairs.push([olds[at] ?? 0, news[at] ?? 0]);
  };
  for (const [aStart, bStart, length] of section.anchors) {
    upTo(aStart, bStart);
    upTo(aStart + length, bStart + length);
  }
  upTo(aEnd + 1, bEnd + 1);
  return pairs;
};

/** Stretches of lines that are shown, and of those that are folded away.
 * @type {(pairs: LinePair[], rows: Rows) => {pairs: LinePair[], folded: boolean}[]} */
const stretchesOf = (pairs, rows) => {
  const marked = pairs.map(rows.marked);
  const near = marked.map((_, at) => marked.slice(Math.max(at - CONTEXT, 0), at + CONTEXT + 1).includes(true));
  /** @type {{pairs: LinePair[], folded: boolean}[]} */
  const stretches = [];
  pairs.forEach((pair, at) => {
    const folded = !near[at] && (near[at - 1] === false || near[at + 1] === false);
    if (stretches.at(-1)?.folded !== folded) stretches.push({ pairs: [], folded });
    stretches[stretches.length - 1].pairs.push(pair);
  });
  return stretches;
};

/** @type {(stretch: {pairs: LinePair[], folded: boolean}, row: (pair: LinePair) => HTMLElement, reworded: Set<number>) => {element: HTMLElement, build: (side: number, line: number) => void}} */
const stretchBlock = ({ pairs, folded }, row, reworded) => {
  const element = html("div", { tabindex: -1 });
  /** @type {ReturnType<typeof lazyRows> | undefined} */
  let lines;
  const open = () => {
    if (!lines) {
      lines = lazyRows(pairs.length, LINE_HEIGHT, (at) => row(pairs[at]));
      if (element.contains(document.activeElement)) element.focus({ preventScroll: true });
      element.querySelector(".gap")?.remove();
      fill(element, {}, lines.chunks);
    }
    return lines;
  };
  const messages = pairs.filter((pair) => reworded.has(pair[1])).length;
  const unchanged = messages ? `in which only ${plural(messages, "message")} changed` : "without structural change";
  const label = `${plural(pairs.length, "line")} ${unchanged}`;
  const gap = html("button", { type: "button", class: "gap", onclick: open }, label);
  const now = folded ? open : whenNear(element, pairs.length * LINE_HEIGHT, () => open() && null);
  if (folded) onDemand(fill(element, {}, gap), open);
  const build = (/** @type {number} */ side, /** @type {number} */ line) => {
    const at = pairs.findIndex((pair) => pair[side] === line);
    if (at < 0) return;
    now();
    open().buildAt(at);
  };
  return { element, build };
};

/** @type {(section: Data.Section, rows: Rows, names: string[], open: boolean) => {element: HTMLDetailsElement, build: (side: number, line: number) => void}} */
const sectionBlock = (section, rows, names, open) => {
  const both = Boolean(section.old && section.new);
  const fate = both ? section.minor && "only messages differ" : `only ${names[section.new ? 1 : 0]}`;
  const title = html("summary", {}, section.title, fate && html("span", { class: "soft" }, `  ${fate}`));
  const body = html("div");
  /** @type {ReturnType<typeof stretchBlock>[]} */
  let blocks = [];
  const [first, last] = section.new ?? section.old ?? [0, 0];
  const now = whenNear(body, Math.min(last - first + 1, LONGEST_OPEN) * LINE_HEIGHT, () => {
    const stretches = stretchesOf(alignedPairs(section, rows.docs), rows);
    blocks = stretches.map((stretch) => stretchBlock(stretch, (pair) => rows.row(pair, both), rows.reworded));
    return blocks.map(({ element }) => element);
  });
  const element = html("details", { class: "section", open }, title, body);
  const build = (/** @type {number} */ side, /** @type {number} */ line) => {
    element.open = true;
    now();
    for (const block of blocks) block.build(side, line);
  };
  return { element, build };
};

/** The sign of each marked line, for each side.
 * @type {(detail: Data.Detail) => Map<number, string>[]} */
const marksOf = ({ marks }) =>
  marks.map((runs) => new Map(runs.flatMap(([first, signs]) => [...signs].map((sign, at) => [first + at, sign]))));

/** `titles` head the two columns, and `names` finish "only …" for a function that one side lacks.
 * @type {(detail: Data.Detail, titles: string[], names: string[]) => Required<import("./widgets.js").View>} */
export const sideBySide = (detail, titles, names) => {
  const docs = detail.documents.map(openDoc);
  const marks = marksOf(detail);
  const reworded = new Set(detail.reworded);
  const notes = new Map([
    ...detail.notes,
    ...detail.reworded.map((line) => /** @type {const} */ ([line, "another message"])),
  ]);
  /** @type {(side: number, line: number) => HTMLElement} */
  const lineOf = (side, line) =>
    codeLine(docs[side], line, side, marks[side].get(line), side ? notes.get(line) : undefined);
  /** @type {Rows} */
  const rows = {
    docs,
    reworded,
    marked: (pair) => pair.some((line, side) => marks[side].has(line)),
    row: (pair, both) =>
      html(
        "div",
        { class: both ? "pair" : "alone" },
        pair.map((line, side) => (line ? lineOf(side, line) : both && html("div", { class: "line blank" }))),
      ),
  };
  const blocks = detail.sections.map((section) => sectionBlock(section, rows, names, !section.minor));
  const list = lazyRows(blocks.length, 8 * LINE_HEIGHT, (at) => blocks[at].element);
  // A definition can lie in a function that did not change, and so has no section.
  const elsewhere = html("div");
  const heads = titles.map((title, side) => html("div", { "data-side": side, title }, title));
  const element = html("div", { class: "code" }, html("div", { class: "heads" }, heads), list.chunks, elsewhere);

  /** @type {(side: number, line: number) => void} */
  const build = (side, line) => {
    const { start, length, part } = docs[side].segmentOf(line);
    const outside = part === docs[side].outer;
    const at = detail.sections.findIndex((section) => {
      const span = side ? section.new : section.old;
      return span && section.outside === outside && (outside || span[0] === start);
    });
    if (at >= 0) {
      list.buildAt(at);
      blocks[at].build(side, line);
      return;
    }
    const lines = lazyRows(length, LINE_HEIGHT, (own) => lineOf(side, start + own));
    const title = html("summary", {}, outside ? "outside functions" : part.op(0).symbol, "  unchanged");
    elsewhere.replaceChildren(html("details", { class: "section", open: true }, title, lines.chunks));
    lines.buildAt(line - start);
  };
  return {
    content: interactive(element, docs),
    select: (link) => {
      const side = link.side === 0 ? 0 : 1;
      const line = docs[side].lineAt(link.line ?? 0);
      const row = element.querySelector(`.line[data-side="${side}"][data-line="${line}"]`);
      if (line && !row) build(side, line);
      row?.closest("details")?.setAttribute("open", "");
      return chooseLine(element, docs[side], side, line);
    },
  };
};
