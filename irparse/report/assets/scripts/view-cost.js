// Where a module's arithmetic, traffic and time go.

import { answersOfBoth, assumptionHint, callNotes, doubts, NO_LAYER, NO_LINE, PATH_JOINT } from "./answers.js";
import { index, moduleName, stored } from "./data.js";
import { html } from "./dom.js";
import { flame } from "./flame.js";
import { duration, greatest, knownPart, percent, plural, rounded, size, spelled, sum } from "./format.js";
import { amend, href, hrefOfPlace } from "./links.js";
import { table } from "./table.js";
import { hints, INFERRED_HINT, maybeInferred, notice, passLink, picker, placeLink, tiles } from "./widgets.js";

/** @typedef {"seconds" | "floor" | "flops" | "bytes"} CostFigure */

/** @type {Record<CostFigure, {title: string, spell: import("./format.js").Spelling}>} */
const COST_FIGURES = {
  seconds: { title: "time", spell: duration },
  floor: { title: "floor", spell: duration },
  flops: { title: "FLOPs", spell: rounded },
  bytes: { title: "bytes", spell: size },
};
/** @type {Record<string, (share: Data.Share, kernel: Data.Kernel) => string[]>} */
const GROUPINGS = {
  layer: ([, scope]) => (scope || NO_LAYER).split("/"),
  line: ([, , source]) => [source || NO_LINE],
  category: (_, { category }) => [category],
};

/** @type {(cost: Data.CostData, figure: CostFigure, by: string) => {kernel: Data.Kernel, path: string[], amount: Data.Amount}[]} */
const leavesOf = (cost, figure, by) =>
  cost.shares.map((share) => {
    const [at, , , flops, bytes, floor, seconds] = share;
    const kernel = cost.kernels[at];
    const path = [...GROUPINGS[by](share, kernel), kernel.name];
    return { kernel, path, amount: { flops, bytes, floor, seconds }[figure] ?? 0 };
  });

/** The totals. Each says whether it is of one call or of the whole profile.
 * @type {(cost: Data.CostData) => HTMLElement} */
const costTiles = (cost) =>
  tiles([
    cost.seconds !== null && ["in the whole profile", duration(cost.seconds)],
    cost.secondsPerCall !== null && ["for each call", duration(cost.secondsPerCall)],
    cost.floor !== null && ["floor of one call", spelled(cost.floor, duration)],
    ["FLOPs in one call", spelled(cost.flops, rounded)],
    ["read and written in one call", spelled(cost.bytes, size)],
  ]);

/** @type {(cost: Data.CostData, kernels: Data.Kernel[], figure: CostFigure, module: number) => HTMLElement} */
const kernelTable = (cost, kernels, figure, module) => {
  /** @type {(key: CostFigure) => import("./table.js").Column<Data.Kernel>} */
  const figureColumn = (key) => ({
    title: COST_FIGURES[key].title,
    cell: (kernel) => (kernel[key] === null ? "" : spelled(kernel[key], COST_FIGURES[key].spell)),
    key: (kernel) => knownPart(kernel[key]),
    width: "6.4em",
    figure: true,
  });
  const share = (/** @type {Data.Kernel} */ kernel) => percent(knownPart(kernel[figure]), knownPart(cost[figure]));
  const any = (/** @type {"source" | "scope"} */ key) => cost.kernels.some((kernel) => kernel[key]);
  return table(
    [
      {
        title: "kernel",
        cell: ({ place, name }) => placeLink(place, module, name),
        key: ({ name }) => name,
        width: "24%",
      },
      {
        title: "category",
        cell: ({ category }) => category,
        key: ({ category }) => category,
        width: "7.4em",
        minor: cost.floor !== null || cost.seconds !== null,
      },
      { title: "share", cell: share, width: "5.2em", figure: true },
      cost.seconds !== null && figureColumn("seconds"),
      cost.kernels.some(({ calls }) => calls) && {
        title: "calls",
        cell: ({ calls }) => (calls === null ? "" : rounded(calls)),
        key: ({ calls }) => calls ?? 0,
        width: "4.4em",
        figure: true,
      },
      cost.floor !== null && figureColumn("floor"),
      cost.floor !== null && {
        title: "bound",
        cell: (k) => k.bound,
        key: (k) => k.bound ?? "",
        width: "6.4em",
        minor: cost.seconds !== null,
      },
      figureColumn("flops"),
      figureColumn("bytes"),
      {
        title: "runs",
        cell: (k) => spelled(k.runs, rounded),
        key: (k) => knownPart(k.runs),
        minor: cost.seconds !== null,
        width: "4.4em",
        figure: true,
      },
      any("source") && {
        title: "model line",
        cell: (k) => maybeInferred(k.source, k.inferred),
        key: (k) => k.source,
        width: "13%",
      },
      any("scope") && { title: "layer", cell: ({ scope }) => scope, key: ({ scope }) => scope },
    ],
    kernels,
    COST_FIGURES[figure].title,
  );
};

/** @type {(link: import("./links.js").Link) => import("./widgets.js").View} */
export const costView = (link) => {
  const { module } = link;
  const ref = index.timelines[module].cost;
  const heading = html("h1", {}, `Cost of ${moduleName(module)}`);
  if (typeof ref === "string") return { content: [heading, notice("error", ref)] };
  /** @type {Data.CostData} */
  const cost = stored(ref);
  const figures = /** @type {CostFigure[]} */ (Object.keys(COST_FIGURES)).filter((key) => cost[key] !== null);
  const figure =
    figures.find((key) => key === link.metric) ?? figures.find((key) => knownPart(cost[key])) ?? figures[0];
  /** @type {Data.CostData[]} */
  const both = answersOfBoth(module, "cost");
  const told = {
    layer: both.some(({ shares }) => shares.some((share) => share[1])),
    line: both.some(({ shares }) => shares.some((share) => share[2])),
    category: true,
  };
  const groupings = Object.entries(told).flatMap(([name, known]) => (known || name === link.by ? [name] : []));
  const by = groupings.find((name) => name === link.by) ?? groupings[0];
  const within = link.within?.split(PATH_JOINT) ?? [];

  const leaves = leavesOf(cost, figure, by).map((leaf) => ({ ...leaf, href: hrefOfPlace(leaf.kernel.place, module) }));
  const isInside = (/** @type {{path: string[]}} */ { path }) => within.every((name, depth) => path[depth] === name);
  const inside = leaves.filter(isInside);
  const totals = both.map((own) =>
    sum(
      leavesOf(own, figure, by)
        .filter(isInside)
        .map(({ amount }) => knownPart(amount)),
    ),
  );
  const share = totals[0] / greatest(totals) || 1;
  const kernels = [...new Set(inside.map(({ kernel }) => kernel))];
  const zoom = (/** @type {string[]} */ path) => href({ ...link, within: path.join(PATH_JOINT) });
  /** @type {[string, string][][]} */
  const [figureOptions, groupingOptions] = [
    figures.map((key) => [key, COST_FIGURES[key].title]),
    groupings.map((name) => [name, `by ${name}`]),
  ];
  const top = [
    heading,
    html("p", { class: "soft" }, "At ", passLink([module, cost.step])),
    doubts(module, cost.step),
    costTiles(cost),
    callNotes(cost),
    assumptionHint([module]),
  ];
  if (!cost.kernels.length) return { content: [top, html("p", {}, "No kernel is known to run here.")] };
  return {
    content: [
      top,
      html(
        "h2",
        {},
        "Where it goes",
        picker("metric", "Figure", figureOptions, figure, (metric) => amend({ metric, sort: undefined })),
        picker("by", "Grouping", groupingOptions, by, (name) => amend({ by: name, within: undefined })),
      ),
      inside.length > 0
        ? flame(index.timelines[module].name, leaves, within, COST_FIGURES[figure].spell, zoom, share)
        : html("p", {}, `Nothing runs in ${within.join("/")} here. `, html("a", { href: zoom([]) }, "Show all")),
      hints([
        `Click a ${by} to zoom in, and a kernel (grey) to see its IR.${told.layer ? "" : " The dump names no layers."}`,
        both.length > 1 && "Both runs are drawn on one scale.",
      ]),
      html("h2", {}, plural(kernels.length, "kernel") + (within.length ? ` with work in ${within.join("/")}` : "")),
      hints([
        kernels.some(({ inferred }) => inferred) && INFERRED_HINT,
        cost.seconds !== null &&
          "Time and calls are of the whole profile, and the other figures of one call of the module.",
      ]),
      kernelTable(cost, kernels, figure, module),
    ],
  };
};
