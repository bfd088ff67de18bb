// One diff: both sides of the IR, and the drawing.

import { stored } from "./data.js";
import { html } from "./dom.js";
import { drawing } from "./drawing.js";
import { toggleColumns } from "./preferences.js";
import { sideBySide } from "./side-by-side.js";
import { leftOut, MARKS } from "./widgets.js";

/** `titles` and `names` are as for `sideBySide`.
 * @type {(change: Data.Change, titles: (detail: Data.Detail) => string[], names: string[]) => import("./widgets.js").View} */
export const changeView = (change, titles, names) => {
  if (change.detail === null) return { content: change.summary.length > 0 && leftOut() };
  /** @type {Data.Detail} */
  const detail = stored(change.detail);
  const sides = sideBySide(detail, titles(detail), names);
  const legend = Object.entries(MARKS).map(([mark, kind]) => html("span", { class: kind }, `${mark} ${kind}`));
  const graph = html(
    "details",
    { id: "graph" },
    html("summary", {}, "Drawing of the changed part of the graph"),
    drawing(detail.drawing),
  );
  const columns = html("button", { type: "button", id: "columns", onclick: toggleColumns }, "One or two columns");
  return {
    content: [graph, html("h2", {}, "The IR", html("span", { class: "legend" }, legend), columns), sides.content],
    select: sides.select,
  };
};
