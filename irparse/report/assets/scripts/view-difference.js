// Which layers and lines account for the difference between two runs.

import { assumptionHint, hrefOfCost, NO_LAYER, NO_LINE } from "./answers.js";
import { index, runName, stored } from "./data.js";
import { html } from "./dom.js";
import { greatest, groupedBy, isBound, knownPart, plural, plus, signedChange, spelled, spellingOf } from "./format.js";
import { amend, href } from "./links.js";
import { table } from "./table.js";
import { fold, hints, notice, picker, tiles } from "./widgets.js";

/** @typedef {{name: string, sides: Data.Amount[], title: string, modules: (number | undefined)[]}} DifferenceRow
 * `title` names its module, and `modules` has that module in each run. Without a `name`, it is all of the module. */

/** @type {Record<string, {title: string, inCost?: "seconds" | "floor" | "flops" | "bytes"}>} `inCost` is its name in the Cost view. */
const DIFFERENCES = {
  seconds: { title: "time in the profile", inCost: "seconds" },
  roofline_seconds: { title: "floor", inCost: "floor" },
  executed_flops: { title: "FLOPs", inCost: "flops" },
  traffic_bytes: { title: "bytes read and written", inCost: "bytes" },
  runs: { title: "runs of kernels" },
  peak_bytes: { title: "memory at the peak" },
};
/** @type {Record<string, (row: Data.ChangeRow) => string>} */
const ROW_NAMES = {
  layer: ([layer]) => layer || NO_LAYER,
  line: ([, source]) => source || NO_LINE,
  category: ([, , kind]) => kind,
  buffer: ([layer, source, kind]) => [kind, source, layer].filter(Boolean).join(" · "),
};
/** @type {Record<string, string | undefined>} The figure that explains each of a comparison's. */
const EXPLAINED_BY = { kernels: "runs", temp_bytes: "peak_bytes" };

/** The link to what accounts for a figure of one module, or of all if `pair` is undefined. Null if there is none.
 * @type {(pairings: Data.Pairing[], pair: number | undefined, figure: string, by: string) => string | null} */
export const hrefOfDifference = (pairings, pair, figure, by) => {
  const metric = EXPLAINED_BY[figure] ?? figure;
  const first = pairings.find(({ difference }, at) => difference !== null && at === (pair ?? at));
  return first && metric in DIFFERENCES
    ? href({ view: "difference", module: first.timelines[1], pair, metric, by })
    : null;
};

/** @type {(row: DifferenceRow) => number} */
const growthOf = ({ sides: [a, b] }) => knownPart(b) - knownPart(a);

/** @type {(rows: DifferenceRow[], run: number) => Data.Amount} */
const totalOf = (rows, run) => rows.map(({ sides }) => sides[run]).reduce(plus, 0);

/** @type {(pairing: Data.Pairing, metric: string, by: string) => Data.ChangeRow[]} */
const changeRows = ({ difference }, metric, by) => {
  if (difference === null) return [];
  const { cost, memory } = /** @type {Data.Difference} */ (stored(difference));
  return (metric === "peak_bytes" ? memory : cost[by]).filter((row) => metric in row[3]);
};

/** @type {(pairing: Data.Pairing, metric: string, by: string) => DifferenceRow[]} */
const pairedRows = (pairing, metric, by) =>
  [...groupedBy(changeRows(pairing, metric, by), ROW_NAMES[by])].map(([name, own]) => ({
    name,
    sides: [0, 1].map((run) => own.map((row) => row[3][metric][run]).reduce(plus, 0)),
    title: pairing.name,
    modules: pairing.timelines,
  }));

/** A module that only one run has is one row.
 * @type {(module: number, metric: string) => DifferenceRow[]} */
const unpairedRows = (module, metric) => {
  const { name, run, cost, memory } = index.timelines[module];
  const ref = metric === "peak_bytes" ? memory : cost;
  if (typeof ref === "string") return [];
  /** @type {Data.CostData & Data.MemoryData} */
  const data = stored(ref);
  const amount =
    metric === "runs"
      ? data.kernels.map(({ runs }) => runs).reduce(plus, 0)
      : data[DIFFERENCES[metric].inCost ?? "peakBytes"];
  if (amount === null) return [];
  const modules = run ? [undefined, module] : [module, undefined];
  return [{ name: "", sides: run ? [0, amount] : [amount, 0], title: `${name}, only in ${"AB"[run]}`, modules }];
};

/** Modules run one after another, so a run's peak is that of its largest one.
 * @type {(byModule: DifferenceRow[][]) => DifferenceRow[]} */
const rowsAtThePeaks = (byModule) => {
  const largest = [0, 1].map(
    (run) => byModule.toSorted((a, b) => knownPart(totalOf(b, run)) - knownPart(totalOf(a, run)))[0],
  );
  return [...new Set(largest)].flatMap((rows) =>
    rows.map((row) => ({ ...row, sides: row.sides.map((own, run) => (rows === largest[run] ? own : 0)) })),
  );
};

/** @type {(rows: DifferenceRow[], metric: string, by: string, several: boolean) => HTMLElement} */
const differenceTable = (rows, metric, by, several) => {
  const spell = spellingOf(metric);
  const largest = greatest(rows.map((row) => Math.abs(growthOf(row))));
  /** @type {(module: number, name: string) => string} */
  const target = (module, name) =>
    metric === "peak_bytes"
      ? href({ view: "memory", module, ...(by === "buffer" ? {} : { by, within: name }) })
      : hrefOfCost(module, by, name, DIFFERENCES[metric].inCost);
  /** @type {(run: number) => import("./table.js").Column<DifferenceRow>} */
  const runColumn = (run) => ({
    title: "AB"[run],
    cell: ({ name, sides, modules }) => {
      const module = modules[run];
      const link = module !== undefined && sides[run] !== 0 && target(module, name);
      return html("a", { href: link }, spelled(sides[run], spell));
    },
    key: ({ sides }) => knownPart(sides[run]),
    width: "7.5em",
    figure: true,
  });
  const bar = (/** @type {DifferenceRow} */ row) => {
    const share = row.sides.some(isBound) ? 0 : (50 * growthOf(row)) / (largest || 1);
    const style = `margin-left:${50 + Math.min(share, 0)}%;width:${Math.abs(share)}%`;
    return html("div", { class: `growth ${share > 0 ? "failed" : "passed"}`, style });
  };
  const list = table(
    [
      { title: by, cell: ({ name }) => name || "(all of it)", key: ({ name }) => name },
      several && { title: "module", cell: ({ title }) => title, key: ({ title }) => title, width: "16%" },
      runColumn(0),
      runColumn(1),
      {
        title: "B − A",
        cell: ({ sides: [a, b] }) => signedChange(a, b, spell),
        key: growthOf,
        width: "7.5em",
        figure: true,
      },
      { title: "", cell: bar, width: "18%" },
    ],
    rows,
  );
  return html("div", { class: "figures" }, list);
};

/** @type {(pairings: Data.Pairing[], pair: number | undefined) => HTMLElement} */
const pairPicker = (pairings, pair) => {
  /** @type {[string, string][]} */
  const options = pairings.flatMap(({ name, difference }, at) => (difference === null ? [] : [[String(at), name]]));
  const choose = (/** @type {string} */ at) =>
    amend(at ? { pair: +at, module: pairings[+at].timelines[1] } : { pair: undefined });
  return picker("pair", "Modules", [["", "all modules"], ...options], String(pair ?? ""), choose);
};

/** @type {(comparison: Data.ComparisonData, link: import("./links.js").Link) => import("./widgets.js").View} */
export const differenceView = ({ pairings, unpaired }, link) => {
  const isOuter = (/** @type {number} */ module) => !index.timelines[module].nested;
  const all = { paired: pairings.filter(({ timelines }) => isOuter(timelines[0])), alone: unpaired.filter(isOuter) };
  const chosen = pairings[link.pair ?? -1];
  const { paired, alone } = chosen ? { paired: [chosen], alone: [] } : all;
  const several = paired.length + alone.length > 1;
  const subject = several || !paired.length ? "all modules" : paired[0].name;
  const heading = html("h1", {}, `What accounts for the difference in ${subject}`);
  const metrics = Object.keys(DIFFERENCES).filter((own) => paired.some((each) => changeRows(each, own, "line").length));
  const metric = metrics.find((own) => own === link.metric) ?? metrics.at(0);
  if (!metric) return { content: [heading, notice("note", "No kernel or buffer has figures in both runs.")] };
  const groupings = ["layer", "line", metric === "peak_bytes" ? "buffer" : "category"];
  const by = groupings.find((own) => own === link.by) ?? groupings[0];

  const rowsBy = (/** @type {string} */ grouping) => {
    const byModule = [
      ...paired.map((pairing) => pairedRows(pairing, metric, grouping)),
      ...alone.map((module) => unpairedRows(module, metric)),
    ];
    return metric === "peak_bytes" ? rowsAtThePeaks(byModule) : byModule.flat();
  };
  const rows = rowsBy(by).sort((a, b) => Math.abs(growthOf(b)) - Math.abs(growthOf(a)));
  // A kernel has one category, but may run in several layers and lines.
  const overlapping = metric === "runs" && by !== "category";
  const spell = spellingOf(metric);
  const [a, b] = [0, 1].map((run) => totalOf(overlapping ? rowsBy("category") : rows, run));
  const isSame = (/** @type {DifferenceRow} */ { sides }) => signedChange(sides[0], sides[1], spell) === "same";
  const [same, differing] = [rows.filter(isSame), rows.filter((row) => !isSame(row))];
  const lacking = [
    ...paired.filter(({ difference }) => difference === null),
    ...alone.map((module) => index.timelines[module]).filter(({ cost }) => typeof cost === "string"),
  ];
  /** @type {[string, string][][]} */
  const [metricOptions, groupingOptions] = [
    metrics.map((own) => [own, DIFFERENCES[own].title]),
    groupings.map((own) => [own, `by ${own}`]),
  ];
  return {
    content: [
      heading,
      html("p", { class: "soft" }, "Kernels and buffers are paired by their layer and line, since their names change."),
      html(
        "div",
        { class: "toolbar" },
        picker("metric", "Figure", metricOptions, metric, (own) => amend({ metric: own })),
        picker("by", "Grouping", groupingOptions, by, (own) => amend({ by: own })),
        all.paired.length + all.alone.length > 1 && pairPicker(pairings, chosen && link.pair),
      ),
      lacking.length > 0 &&
        notice("error", `Left out, since a run has no figures: ${lacking.map(({ name }) => name).join(", ")}`),
      tiles([
        [runName(0), spelled(a, spell)],
        [runName(1), spelled(b, spell)],
        ["B − A", signedChange(a, b, spell)],
      ]),
      assumptionHint([...paired.flatMap(({ timelines }) => timelines), ...alone]),
      hints([
        [a, b].some(isBound) && "≥ and ? mark sums that are not fully known. The Cost and Memory views say why.",
        overlapping && `A kernel counts for each ${by} that it has work in, so the rows add up to more.`,
        metric === "seconds" && "Each time is of a whole profile, so the two should hold equally many calls.",
        metric === "peak_bytes" && several && "A run's peak is that of its largest module, so only that one counts.",
      ]),
      differing.length ? differenceTable(differing, metric, by, several) : html("p", {}, `No ${by} differs.`),
      same.length > 0 &&
        fold(`${plural(same.length, "row")} without a difference`, differenceTable(same, metric, by, several)),
    ],
  };
};
