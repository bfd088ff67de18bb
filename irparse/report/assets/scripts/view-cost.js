// Where a module's arithmetic, traffic and time go.

import { index, moduleName, stepsOf, stored } from "./data.js";
import { html } from "./dom.js";
import { flame } from "./flame.js";
import { count, duration, knownPart, percent, plural, rounded, size, spelled } from "./format.js";
import { amend, href, hrefOfPlace } from "./links.js";
import { table } from "./table.js";
import { hints, INFERRED_HINT, maybeInferred, notice, passLink, picker, placeLink, tiles } from "./widgets.js";

/** @typedef {"seconds" | "flops" | "bytes"} CostFigure */

/** @type {Record<CostFigure, {title: string, spell: import("./format.js").Spelling}>} */
const COST_FIGURES = {
  seconds: { title: "time", spell: duration },
  flops: { title: "FLOPs", spell: rounded },
  bytes: { title: "bytes", spell: size },
};
/** @type {Record<string, (share: Data.Share, kernel: Data.Kernel) => string[]>} */
const GROUPINGS = {
  layer: ([, scope]) => (scope || "(no layer)").split("/"),
  line: ([, , source]) => [source || "(no line)"],
  category: (_, { category }) => [category],
};
const PATH_JOINT = "\n";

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
      { title: "kernel", cell: ({ place, name }) => placeLink(place, module, name), key: ({ name }) => name },
      { title: "category", cell: ({ category }) => category, key: ({ category }) => category, width: "7.4em" },
      { title: "share", cell: share, width: "4.8em", figure: true },
      cost.seconds !== null && figureColumn("seconds"),
      figureColumn("flops"),
      figureColumn("bytes"),
      {
        title: "runs",
        cell: (k) => spelled(k.runs, rounded),
        key: (k) => knownPart(k.runs),
        width: "4.4em",
        figure: true,
      },
      any("source") && {
        title: "model line",
        cell: (k) => maybeInferred(k.source, k.inferred),
        key: (k) => k.source,
        width: "15%",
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
  if (typeof ref === "string") return { content: [heading, notice("note", ref)] };
  /** @type {Data.CostData} */
  const cost = stored(ref);
  const figures = /** @type {CostFigure[]} */ (Object.keys(COST_FIGURES)).filter((key) => cost[key] !== null);
  const figure =
    figures.find((key) => key === link.metric) ?? figures.find((key) => knownPart(cost[key])) ?? figures[0];
  const told = {
    layer: cost.shares.some((share) => share[1]),
    line: cost.shares.some((share) => share[2]),
    category: true,
  };
  const groupings = Object.entries(told).flatMap(([name, known]) => (known ? [name] : []));
  const by = groupings.find((name) => name === link.by) ?? groupings[0];
  const within = link.within?.split(PATH_JOINT) ?? [];

  const leaves = cost.shares.map((share) => {
    const [at, , , flops, bytes, seconds] = share;
    const kernel = cost.kernels[at];
    const path = [...GROUPINGS[by](share, kernel), kernel.name];
    return { kernel, path, amount: { flops, bytes, seconds }[figure] ?? 0, href: hrefOfPlace(kernel.place, module) };
  });
  const inside = leaves.filter(({ path }) => within.every((name, depth) => path[depth] === name));
  const kernels = [...new Set(inside.map(({ kernel }) => kernel))];
  const zoom = (/** @type {string[]} */ path) => href({ ...link, within: path.join(PATH_JOINT) });
  /** @type {[string, string][][]} */
  const [figureOptions, groupingOptions] = [
    figures.map((key) => [key, COST_FIGURES[key].title]),
    groupings.map((name) => [name, `by ${name}`]),
  ];
  const damaged = stepsOf(module)[cost.step].damaged;
  /** @type {[string, string][]} */
  const time = cost.seconds === null ? [] : [["in the profile", duration(cost.seconds)]];
  const top = [
    heading,
    html("p", { class: "soft" }, "One call, at ", passLink([module, cost.step])),
    damaged && notice("error", "This snapshot was not read completely: the figures may be too low."),
    tiles([
      ...time,
      ["FLOPs", spelled(cost.flops, rounded)],
      ["read and written", spelled(cost.bytes, size)],
      ["kernels listed", count(cost.kernels.length)],
    ]),
    hints(cost.notes),
  ];
  if (!cost.kernels.length) return { content: [top, html("p", {}, "No kernel is known to run here.")] };
  return {
    content: [
      top,
      html(
        "h2",
        {},
        "Where it goes",
        picker("metric", "Figure", figureOptions, figure, (metric) => amend({ metric })),
        picker("by", "Grouping", groupingOptions, by, (name) => amend({ by: name, within: undefined })),
      ),
      flame(index.timelines[module].name, leaves, within, COST_FIGURES[figure].spell, zoom),
      hints([
        `Click a ${by} to zoom in, and a kernel (grey) to see its IR.${told.layer ? "" : " The dump names no layers."}`,
      ]),
      html("h2", {}, plural(kernels.length, "kernel") + (within.length ? ` with work in ${within.join("/")}` : "")),
      hints(kernels.some(({ inferred }) => inferred) ? [INFERRED_HINT] : []),
      kernelTable(cost, kernels, figure, module),
    ],
  };
};
