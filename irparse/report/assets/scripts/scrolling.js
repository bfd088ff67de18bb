// Keeps what the reader looks at in its place, though rows that are built late are not as tall as their spacers.

import { byId } from "./dom.js";

/** The search for the first thing in sight does not look inside these elements. */
const WHOLE = ".pair, .line, tr, svg, .flame, p, h1, h2, h3, details:not([open]), :has(> .spacer, > .gap)";
const STICKY = ".heads, .toolbar";

/** How far below the top of the pane an element starts.
 * @type {(element: Element) => number} */
export const depthOf = (element) => element.getBoundingClientRect().top - byId("view").getBoundingClientRect().top;

/** @type {(element: Element, depth: number) => void} */
export const scrollToDepth = (element, depth) => {
  const off = depthOf(element) - depth;
  if (Math.abs(off) >= 1) byId("view").scrollTop += off;
};

/** @type {(element: Element) => boolean} */
const inSight = (element) => depthOf(element) >= 50 && depthOf(element) <= byId("view").clientHeight - 30;

/** @type {(element: Element) => void} */
export const bringIntoView = (element) => {
  if (!inSight(element)) scrollToDepth(element, byId("view").clientHeight / 3);
};

/** The first thing in sight, and the way to it from the pane as a child's number at each level.
 * @type {() => {element: Element, path: number[]}} */
export const firstInSight = () => {
  /** @type {Element} */
  let element = byId("view");
  const { top } = element.getBoundingClientRect();
  const path = [];
  while (!element.matches(WHOLE)) {
    const at = [...element.children].findIndex(
      (own) => !own.matches(STICKY) && own.getBoundingClientRect().bottom > top,
    );
    if (at < 0) break;
    path.push(at);
    element = element.children[at];
  }
  return { element, path };
};

/** Makes a change to the page, and then puts the chosen line, or else the first thing in sight, back where it was.
 * @type {(change: () => void) => void} */
export const holdingStill = (change) => {
  const chosen = byId("view").querySelector(".line.focus");
  const anchor = chosen && inSight(chosen) ? chosen : firstInSight().element;
  const depth = depthOf(anchor);
  change();
  if (anchor.isConnected) scrollToDepth(anchor, depth);
};
