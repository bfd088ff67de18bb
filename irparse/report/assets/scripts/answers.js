// What the views of advice, cost and memory share.

import { index, stepsOf, stored } from "./data.js";
import { html } from "./dom.js";
import { count, plural } from "./format.js";
import { href } from "./links.js";
import { fold, hints, notice } from "./widgets.js";

/** @typedef {import("./dom.js").Child} Child */

export const PATH_JOINT = "\n";
export const NO_LAYER = "(no layer)";
export const NO_LINE = "(no line)";

/** The same module in the other run of a comparison.
 * @type {(module: number) => number | undefined} */
export const twinOf = (module) =>
  index.comparison?.pairings
    .find(({ timelines }) => timelines.includes(module))
    ?.timelines.find((own) => own !== module);

/** A module and its twin, which are drawn on one scale.
 * @type {(module: number) => number[]} */
export const withTwin = (module) => [module, twinOf(module) ?? []].flat();

/** @type {(module: number, question: "cost" | "memory") => any[]} */
export const answersOfBoth = (module, question) =>
  withTwin(module).flatMap((own) => {
    const ref = index.timelines[own][question];
    return typeof ref === "string" ? [] : [stored(ref)];
  });

/** The link to the kernels of a layer, a line or a category.
 * @type {(module: number, by: string, name: string, metric?: string) => string} */
export const hrefOfCost = (module, by, name, metric) =>
  href({ view: "cost", module, metric, by, within: by === "layer" ? name.replaceAll("/", PATH_JOINT) : name });

/** @type {(modules: number[]) => Child} */
export const assumptionHint = (modules) =>
  modules.some((module) => index.timelines[module].assumed.length) &&
  html("p", { class: "hint" }, "≈ marks figures that are assumed: they rest on the trips given with --trips.");

/** The notes on some figures. If one cuts the list of the module's entries short, all of them follow.
 * @type {(answer: Data.CostData | Data.MemoryData) => Child} */
export const callNotes = ({ notes, entries }) => [
  hints(notes),
  notes.some((note) => /and [\d,]+ more\.$/.test(note)) &&
    fold(`All ${count(entries.length)} entries`, entries.join(", ")),
];

/** @type {() => Child} */
export const unreadNotice = () =>
  index.unread.length > 0 && notice("error", `${plural(index.unread.length, "file")} could not be read.`, index.unread);

/** Why the figures at a step may not be those of the finished program.
 * @type {(module: number, step?: number) => Child} */
export const doubts = (module, step) => {
  const { unfinished } = index.timelines[module];
  return [
    unfinished && notice("failed", `The compilation did not finish: ${unfinished}`),
    step !== undefined &&
      stepsOf(module)[step].damaged &&
      notice("error", "This snapshot was not read completely: the figures may be too low."),
  ];
};
