// Charts of a module's figures across its passes.

import { chart, PALETTE } from "./chart.js";
import { figureIn, index, stepsOf, stepTitle } from "./data.js";
import { greatest, rounded, spellingOf, sum } from "./format.js";
import { amend, go } from "./links.js";
import { picker } from "./widgets.js";

/** @typedef {import("./chart.js").Series} Series */

/** The metrics that are not always zero or unknown.
 * @type {(modules: number[]) => string[]} */
export const metricsOf = (modules) => {
  const tables = new Set(modules.flatMap(stepsOf).map((step) => index.tables[step.metrics]));
  return [...new Set([...tables].flatMap((figures) => Object.keys(figures).filter((name) => figures[name])))];
};

/** @type {(names: string[], chosen: string) => HTMLElement} */
export const metricPicker = (names, chosen) => {
  /** @type {[string, string][]} */
  const options = ["", ...names].map((name) => [name, name || "operations by category"]);
  return picker("metric", "Metric", options, chosen, (metric) => amend({ metric }));
};

/** The series of a metric across the passes. An empty metric stands for the operations by category.
 * @type {(module: number, metric: string) => Series[]} */
export const seriesOf = (module, metric) => {
  const steps = stepsOf(module);
  if (metric)
    return [{ name: metric, colour: PALETTE[3], values: steps.map((step) => figureIn(step.metrics, metric)) }];
  return index.categories
    .map((name, at) => ({
      name,
      colour: PALETTE[at % PALETTE.length],
      values: steps.map((step) => figureIn(step.categories, name)),
    }))
    .filter(({ values }) => values.some(Boolean));
};

/** The highest point of some modules' charts, to give them one scale.
 * @type {(modules: number[], metric: string) => number} */
export const highestOf = (modules, metric) =>
  greatest(
    modules.flatMap((module) => {
      const series = seriesOf(module, metric);
      return stepsOf(module).map((_, at) => sum(series.map(({ values }) => values[at] ?? 0)));
    }),
  );

/** A chart across the passes, in which each level is labelled and a click opens a pass.
 * @type {(module: number, series: Series[], metric: string, more?: Partial<import("./chart.js").Chart>) => import("./dom.js").Child} */
export const passChart = (module, series, metric, more) => {
  const steps = stepsOf(module);
  return chart({
    series,
    spell: metric ? spellingOf(metric) : rounded,
    labels: steps.flatMap(({ level }, at) => (level === steps[at - 1]?.level ? [] : [[at, level]])),
    tick: (at) => `#${steps[at].number}`,
    title: (at) => stepTitle(steps[at]),
    choose: (pass) => go({ view: "pass", module, pass }),
    ...more,
  });
};
