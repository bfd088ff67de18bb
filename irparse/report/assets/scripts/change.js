// One diff: its loop nests, the drawing, and both sides of the IR.

import { stored } from "./data.js";
import { html, refill } from "./dom.js";
import { drawing } from "./drawing.js";
import { changesExcerpt, fusionExcerpt, membersOf } from "./excerpts.js";
import { clip, count, plural } from "./format.js";
import { GraphDiff } from "./graph-diff.js";
import { amend, NO_CHOSEN_LINE } from "./links.js";
import { loopNests } from "./nests.js";
import { toggleColumns } from "./preferences.js";
import { sideBySide } from "./side-by-side.js";
import { hints, leftOut, MARKS, picker } from "./widgets.js";

/** @typedef {import("./dom.js").Child} Child */
/** @typedef {import("./graph.js").Op} Op */
/** @typedef {import("./links.js").Link} Link */

const DRAWN_AT_ONCE = { changes: 40, ofAFusion: 200 };

/** Changes the drawing. It drops the chosen line, which would pull the page away from the drawing.
 * @type {(fields: Partial<Link>) => void} */
const draw = (fields) => amend({ ...NO_CHOSEN_LINE, ...fields });

/** @type {(fusions: Data.Fusion[], chosen: number | undefined) => HTMLElement} */
const fusionPicker = (fusions, chosen) => {
  /** @type {[string, string][]} */
  const options = fusions.map(([title, , moved], at) => [String(at), `${clip(title, 60)} (${count(moved)} moved in)`]);
  const prompt = chosen === undefined ? `Choose from ${plural(fusions.length, "fusion")}…` : "All changes";
  const choose = (/** @type {string} */ at) => draw({ graph: 1, fusion: at ? +at : undefined });
  return picker("fusion", "Fusion", [["", prompt], ...options], String(chosen ?? ""), choose);
};

/** Goes through the drawings that some operations are spread over. They count from 1.
 * @type {(sheets: Op[][], chosen: number, noun: string) => Child} */
const sheetControls = (sheets, chosen, noun) => {
  const total = count(sheets.flat().length);
  /** @type {[string, string][]} */
  const options = sheets.map((ops, at) => {
    const first = at * sheets[0].length;
    return [String(at + 1), `${noun} ${count(first + 1)}–${count(first + ops.length)} of ${total}`];
  });
  /** @type {(title: string, graph: number) => HTMLElement} */
  const button = (title, graph) =>
    html("button", { type: "button", id: title, disabled: !sheets[graph - 1], onclick: () => draw({ graph }) }, title);
  return [
    picker("sheet", "Part of the drawing", options, String(chosen), (graph) => draw({ graph: +graph })),
    button("Previous", chosen - 1),
    button("Next", chosen + 1),
  ];
};

/** @type {(diff: GraphDiff, fusions: Data.Fusion[], link: Link) => Child} */
const chosenDrawing = (diff, fusions, link) => {
  const fusion = diff.fusions[link.fusion ?? -1];
  const [ops, room] = fusion ? [membersOf(fusion), DRAWN_AT_ONCE.ofAFusion] : [diff.changed, DRAWN_AT_ONCE.changes];
  const sheets = Array.from({ length: Math.ceil(ops.length / room) || 1 }, (_, at) =>
    ops.slice(at * room, (at + 1) * room),
  );
  const chosen = Math.min(link.graph ?? 1, sheets.length);
  return [
    html(
      "div",
      { class: "controls" },
      fusions.length > 0 && fusionPicker(fusions, fusion && link.fusion),
      sheets.length > 1 && sheetControls(sheets, chosen, fusion ? "Operations" : "Changes"),
    ),
    drawing(fusion ? fusionExcerpt(diff, fusion, sheets[chosen - 1]) : changesExcerpt(diff, sheets[chosen - 1])),
    hints([
      `Click an operation to see its line${fusions.length && !fusion ? ", and the name of a fusion to draw all of it" : ""}.`,
    ]),
  ];
};

/** The fold that holds the drawing. The link says whether it is open, and what it shows.
 * @type {(detail: Data.Detail) => {element: HTMLElement, show: (link: Link) => void}} */
const graphPanel = (detail) => {
  const { fusions } = detail;
  const onclick = (/** @type {Event} */ event) => {
    event.preventDefault();
    draw({ graph: element.open ? undefined : 1, fusion: undefined });
  };
  const title = `Drawing of the changed part of the graph${fusions.length ? `, with ${plural(fusions.length, "fusion")}` : ""}`;
  const body = html("div");
  const element = html("details", { id: "graph", class: "more" }, html("summary", { onclick }, title), body);
  /** @type {GraphDiff | undefined} */
  let diff;
  let drawn = "";
  const show = (/** @type {Link} */ link) => {
    const wanted = `${link.graph} ${link.fusion}`;
    element.open = Boolean(link.graph);
    if (!element.open || drawn === wanted) return;
    drawn = wanted;
    diff ??= new GraphDiff(detail);
    refill(body, chosenDrawing(diff, fusions, link));
  };
  return { element, show };
};

/** `titles` and `names` are as for `sideBySide`.
 * @type {(change: Data.Change, titles: (detail: Data.Detail) => string[], names: string[]) => import("./widgets.js").View} */
export const changeView = (change, titles, names) => {
  if (change.detail === null) return { content: change.summary[0].length > 0 && leftOut() };
  /** @type {Data.Detail} */
  const detail = stored(change.detail);
  const sides = sideBySide(detail, titles(detail), names);
  const legend = Object.entries(MARKS).map(([mark, kind]) => html("span", { class: kind }, `${mark} ${kind}`));
  const graph = graphPanel(detail);
  const columns = html("button", { type: "button", id: "columns", onclick: toggleColumns }, "One or two columns");
  return {
    content: [
      loopNests(detail.nests, names),
      graph.element,
      html("h2", {}, "The IR", html("span", { class: "legend" }, legend), columns),
      sides.content,
    ],
    select: (link) => {
      graph.show(link);
      return sides.select(link);
    },
  };
};
