// All that is shown is told by the link, so that it can be shared, and Back works.

import { index, stepsOf } from "./data.js";

/**
 * @typedef {object} Link
 * @property {string} view
 * @property {number} module
 * @property {number} [pass]
 * @property {number} [pair] A module of a comparison. Without one, the difference is that of all modules.
 * @property {string} [metric]
 * @property {string} [by] What the cost is grouped by.
 * @property {string} [within] The part of the cost that is zoomed in on.
 * @property {string} [q] The search.
 * @property {string} [sort] The title of the column that sorts the table, after a minus if it falls.
 * @property {number} [graph] Which of the drawings of a diff is open, from 1.
 * @property {number} [fusion] The fusion that is drawn.
 * @property {number} [at] A point of the schedule.
 * @property {number} [line] A line of the dump's file.
 * @property {number} [side] 0 if that line is in the old side of a diff.
 * @property {number} [op] Which operation of that line.
 */

const NUMBER_FIELDS = ["module", "pass", "pair", "at", "line", "side", "op", "graph", "fusion"];
const TEXT_FIELDS = ["view", "metric", "by", "within", "q", "sort"];

/** The fields of a link in which no line is chosen. */
export const NO_CHOSEN_LINE = { line: undefined, side: undefined, op: undefined };

export const firstView = index.check ? "check" : index.comparison ? "compare" : "advice";

/** What is out of range in a link is left out.
 * @type {() => Link} */
export const currentLink = () => {
  const given = [...new URLSearchParams(location.hash.slice(1))];
  /** @type {Partial<Link>} */
  const link = Object.fromEntries([
    ...given.filter(([key]) => TEXT_FIELDS.includes(key)),
    ...given.filter(([key, value]) => NUMBER_FIELDS.includes(key) && /^\d+$/.test(value)).map(([k, v]) => [k, +v]),
  ]);
  const module = link.module !== undefined && link.module in index.timelines ? link.module : index.main;
  const pass = link.pass !== undefined && link.pass in stepsOf(module) ? link.pass : undefined;
  const plain = pass !== undefined ? "pass" : link.module !== undefined ? "overview" : firstView;
  return { ...link, module, pass, view: link.view ?? plain };
};

/** @type {(link: Partial<Link>) => string} */
export const href = (link) => {
  const fields = Object.entries(link).filter(([, value]) => value !== undefined && value !== "");
  return `#${new URLSearchParams(fields.map(([key, value]) => [key, String(value)]))}`;
};

/** The browser does nothing for a link that is already shown, though the reader may have scrolled away from its line.
 * @type {(target: string | null | undefined) => boolean} */
export const followAgain = (target) => target === location.hash && dispatchEvent(new HashChangeEvent("hashchange"));

/** @type {(link: Partial<Link>) => void} */
export const go = (link) => {
  if (!followAgain(href(link))) location.hash = href(link);
};

/** Changes some fields, as a step that Back returns from.
 * @type {(fields: Partial<Link>) => void} */
export const goOn = (fields) => go({ ...currentLink(), ...fields });

/** Changes some fields, without a step for Back.
 * @type {(fields: Partial<Link>) => void} */
export const amend = (fields) => {
  const target = href({ ...currentLink(), ...fields });
  if (!followAgain(target)) location.replace(target);
};

/** The step that prints a line of the dump. Those of `module` are tried first, from before step `before` backwards.
 * @type {(file: number, line: number, module: number, before?: number) => Data.StepAt | null} */
export const stepPrinting = (file, line, module, before) => {
  const prints = (/** @type {Data.Step} */ { extent }) => extent[0] === file && extent[1] <= line && line <= extent[2];
  const own = stepsOf(module).findLastIndex((step, at) => at < (before ?? Infinity) && prints(step));
  if (own >= 0) return [module, own];
  const other = index.timelines.findIndex(({ steps }, at) => at !== module && steps.some(prints));
  return other < 0 ? null : [other, stepsOf(other).findLastIndex(prints)];
};

/** The link to a line of the dump, in the IR of the step that prints it.
 * @type {(place: [number, number, number?], module: number) => string | null} */
export const hrefOfPlace = ([file, line, op], module) => {
  const found = stepPrinting(file, line, module);
  return found && href({ view: "ir", module: found[0], pass: found[1], line, op });
};
