// Lines of IR: pointing at a value shows its uses, a click on it goes to its definition, and one beside it chooses the line.

import { fill, hideTip, html, showTip } from "./dom.js";
import { clip, plural } from "./format.js";
import { amend, goOn } from "./links.js";
import { highlighted, valueOfElement } from "./syntax.js";
import { MARKS } from "./widgets.js";

/** @typedef {import("./graph.js").Doc} Doc */

export const LINE_HEIGHT = 18;
const USES_LISTED = 12;
const DEEPEST_HANG = 20;

/** Where it wraps, it goes on a little to the right of its indent.
 * @type {(doc: Doc, line: number) => HTMLElement} */
export const tokensOf = (doc, line) => {
  const indent = Math.min(doc.text(line).search(/\S|$/), DEEPEST_HANG) + 2;
  return html("span", { class: "tokens", style: `--hang:${indent}ch` }, highlighted(doc, line));
};

/** `side` is 0 for the old side of a diff, and else 1.
 * @type {(doc: Doc, line: number, side: number, mark?: string, note?: string) => HTMLElement} */
export const codeLine = (doc, line, side, mark, note) =>
  html(
    "div",
    { class: `line ${mark ? `marked ${MARKS[mark]}` : ""}`, "data-side": side, "data-line": line },
    html("span", { class: "gutter" }, `${doc.inFile(line)[1]} ${mark ?? " "}`),
    html("span", { class: "text" }, tokensOf(doc, line), note && html("span", { class: "note" }, note)),
  );

/** @type {(doc: Doc, value: import("./values.js").Value) => string} */
const describeValue = (doc, value) => {
  const uses = value.uses().map((line) => doc.inFile(line)[1]);
  const listed = uses.slice(0, USES_LISTED).join(", ") + (uses.length > USES_LISTED ? ", …" : "");
  const used = uses.length ? `used at ${plural(uses.length, "line")}: ${listed}` : "not used";
  return `defined at line ${doc.inFile(value.line)[1]}: ${clip(doc.text(value.line).trim(), 220)}\n${used}`;
};

/** Makes the lines inside an element answer the pointer. `docs` has the document of each side.
 * @type {(element: HTMLElement, docs: Doc[]) => HTMLElement} */
export const interactive = (element, docs) => {
  const pointedAt = (/** @type {MouseEvent} */ { target }) => {
    const row = target instanceof Element ? target.closest(".line[data-line]") : null;
    if (!(row instanceof HTMLElement && target)) return null;
    const side = Number(row.dataset.side);
    return { side, doc: docs[side], line: Number(row.dataset.line), value: valueOfElement.get(target) };
  };
  const onmouseout = () => {
    for (const span of element.querySelectorAll(".lit")) span.classList.remove("lit");
    hideTip();
  };
  const onmouseover = (/** @type {MouseEvent} */ event) => {
    const found = pointedAt(event);
    if (!found?.value) return;
    const same = `[data-side="${found.side}"] [data-value="${found.value.id}"]`;
    for (const span of element.querySelectorAll(same)) span.classList.add("lit");
    showTip(event, describeValue(found.doc, found.value));
  };
  const onclick = (/** @type {MouseEvent} */ event) => {
    const found = pointedAt(event);
    if (!found || !getSelection()?.isCollapsed) return;
    const line = found.value?.line ?? found.line;
    const fields = { line: found.doc.inFile(line)[1], side: found.side ? undefined : 0, op: undefined };
    (line === found.line ? amend : goOn)(fields);
  };
  return fill(element, { onmouseout, onmouseover, onclick });
};

/** Marks one line inside an element as the chosen one, or none if `line` is 0. The line must have been built.
 * @type {(element: HTMLElement, doc: Doc, side: number, line: number) => import("./widgets.js").Selection | null} */
export const chooseLine = (element, doc, side, line) => {
  for (const row of element.querySelectorAll(".focus")) row.classList.remove("focus");
  const row = element.querySelector(`.line[data-side="${side}"][data-line="${line}"]`);
  row?.classList.add("focus");
  return row instanceof HTMLElement ? { chosen: doc.opsOn(line), element: row } : null;
};
