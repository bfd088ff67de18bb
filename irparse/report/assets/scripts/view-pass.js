// What one pass did.

import { assumptionHint } from "./answers.js";
import { changeView } from "./change.js";
import { figureIn, index, markedFigure, stepsOf, stepTitle } from "./data.js";
import { html } from "./dom.js";
import { duration, fileName, spelled, spellingOf } from "./format.js";
import { listing } from "./listing.js";
import { bullets, droppedFunctions, notice, sizes, summaryList } from "./widgets.js";

/** @type {(earlier: Data.Step, step: Data.Step, module: number) => HTMLElement} */
const metricChanges = (earlier, step, module) => {
  const names = Object.keys({ ...index.tables[earlier.metrics], ...index.tables[step.metrics] });
  const chips = names.map((name) => {
    const [before, after] = [earlier, step].map(({ metrics }) => figureIn(metrics, name));
    if (name === "seconds") return after ? html("span", {}, `took ${duration(after)}`) : null;
    const [from, to] = [before, after].map((value) => spelled(markedFigure(value, name, module), spellingOf(name)));
    return from !== to && html("span", {}, `${name} ${from} → ${to}`);
  });
  return html("div", { class: "deltas" }, chips);
};

/** @type {(step: Data.Step) => import("./dom.js").Child} */
export const stepNotices = (step) => [
  step.damaged && notice("error", "This snapshot, or the one before it, was not read completely.", step.diagnostics),
  step.dropped && notice("note", droppedFunctions(step.dropped)),
];

/** @type {(link: import("./links.js").Link) => import("./widgets.js").View} */
export const passView = ({ module, pass = 0 }) => {
  const [earlier, step] = [stepsOf(module)[pass - 1], stepsOf(module)[pass]];
  const { change } = step;
  /** @type {(detail: Data.Detail) => string[]} */
  const titles = ({ documents }) =>
    documents.map(({ origin: [[, file, line]] }, side) => {
      const start = line > 1 ? `, from line ${line}` : "";
      return `${side ? "after" : "before"}: ${fileName(index.files[file])}${start}`;
    });
  const body = change?.summary[0].length
    ? changeView(change, titles, ["before the pass", "after the pass"])
    : listing(step);
  const nothing = change ? "No structural change." : "The dump holds nothing to compare this with.";
  const about = [step.level, step.scope && `on ${step.scope}`, step.undoes && `undoes ${step.undoes}`];
  return {
    content: [
      html("h1", {}, stepTitle(step), sizes(change?.sizes)),
      html("p", { class: "soft" }, about.filter(Boolean).join(" · ")),
      stepNotices(step),
      change?.summary[0].length ? summaryList(change.summary) : bullets([nothing]),
      step.group[0].length > 0 && [html("h2", {}, "The passes inside it, together"), summaryList(step.group)],
      earlier && [metricChanges(earlier, step, module), assumptionHint([module])],
      body.content,
    ],
    select: body.select,
  };
};
