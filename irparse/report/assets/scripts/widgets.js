// Small parts that several views use.

import { stepsOf, stepTitle, stored } from "./data.js";
import { html, refill } from "./dom.js";
import { count } from "./format.js";
import { href, hrefOfPlace } from "./links.js";

/** @typedef {import("./dom.js").Child} Child */
/** @typedef {import("./links.js").Link} Link */
/**
 * @typedef {object} View
 * @property {Child} content
 * @property {(link: Link) => Selection | null} [select] Follows a link that differs only in what is chosen.
 */
/** @typedef {{chosen: import("./graph.js").Op[], element: HTMLElement}} Selection The operations of a line. */

/** @type {Record<string, string>} */
export const MARKS = { "+": "added", "-": "removed", "~": "changed", ">": "moved" };

/** @type {(counts: number[] | undefined) => HTMLElement} */
export const sizes = (counts) =>
  html(
    "span",
    { class: "sizes" },
    Object.entries(MARKS).map(([mark, kind], at) =>
      counts?.[at] ? html("span", { class: kind, title: kind }, mark + count(counts[at])) : null,
    ),
  );

/** @type {(kind: "failed" | "error" | "passed" | "note", title: Child, lines?: string[]) => HTMLElement} */
export const notice = (kind, title, lines = []) =>
  html("div", { class: `notice ${kind}` }, title, lines.length > 0 && html("pre", {}, lines.join("\n")));

export const leftOut = () =>
  notice("note", "This IR is left out, to keep the report small. “irparse diff” and “irparse show” print it.");

/** @type {(lines: Child[]) => Child} */
export const bullets = (lines) =>
  lines.length > 0 &&
  html(
    "ul",
    { class: "summary" },
    lines.map((line) => html("li", {}, line)),
  );

/** Shows the first sentences of a summary, with a button for all that they leave out.
 * @type {(summary: Data.Summary, most?: number) => HTMLElement} */
export const summaryList = ([lines, whole], most = Infinity) => {
  const element = html("div");
  const show = (/** @type {boolean} */ all) => {
    const shown = !all ? lines.slice(0, most) : whole === null ? lines : stored(whole);
    const more = lines.length > most ? `Show ${count(lines.length - most)} more` : "Show all that is left out";
    const toggle = html(
      "button",
      { type: "button", class: "quiet", onclick: () => show(!all) },
      all ? "Show less" : more,
    );
    refill(element, bullets(shown), (whole !== null || lines.length > most) && toggle);
  };
  show(false);
  return element;
};

/** Something that the reader opens.
 * @type {(title: string, ...content: Child[]) => HTMLElement} */
export const fold = (title, ...content) => html("details", { class: "more" }, html("summary", {}, title), content);

/** @type {(dropped: [string, string[]]) => Child} */
export const droppedFunctions = ([sentence, names]) => [sentence, fold("Their names", names.join(", "))];

/** @type {(lines: (string | false)[]) => Child} */
export const hints = (lines) => lines.map((line) => line && html("p", { class: "hint" }, line));

/** @type {(at: Data.StepAt, text?: string) => HTMLElement} */
export const passLink = ([module, pass], text) =>
  html("a", { href: href({ view: "pass", module, pass }) }, text ?? stepTitle(stepsOf(module)[pass]));

/** @type {(place: [number, number, number?] | null, module: number, text: string) => HTMLElement} */
export const placeLink = (place, module, text) => html("a", { href: place && hrefOfPlace(place, module) }, text);

/** @type {(text: string, inferred: boolean) => Child} */
export const maybeInferred = (text, inferred) =>
  inferred && text ? html("span", { class: "inferred", title: "inferred from what it serves" }, `~ ${text}`) : text;

export const INFERRED_HINT =
  "~ marks a source that is inferred: the operation has none, so this is that of what it serves.";

/** Large figures in a row.
 * @type {(figures: ([title: string, value: string, target?: string, outcome?: string] | false)[]) => HTMLElement} */
export const tiles = (figures) =>
  html(
    "div",
    { class: "tiles" },
    figures
      .filter((figure) => figure !== false)
      .map(([title, value, target, outcome]) =>
        html("a", { href: target, class: outcome }, html("b", {}, value), html("span", {}, title)),
      ),
  );

/** A list that always shows `chosen`, which comes from the link. Views are kept, so a choice left in it would go stale.
 * @type {(id: string, label: string, options: [value: string, text: string][], chosen: string, choose: (value: string) => void) => HTMLElement} */
export const picker = (id, label, options, chosen, choose) => {
  const choices = options.map(([value, text]) => html("option", { value, selected: value === chosen }, text));
  const onchange = (/** @type {{target: HTMLSelectElement}} */ { target }) => {
    const { value } = target;
    target.value = chosen;
    choose(value);
  };
  return html("select", { id, "aria-label": label, onchange }, choices);
};
