// Each kernel under the device's roofs: its FLOPs for each byte against its FLOPs a second, on logarithmic axes.

import { PALETTE } from "./chart.js";
import { hideTip, html, responsive, showTip, svg } from "./dom.js";
import { duration, knownPart, percent, plural, rounded, spelled, sum } from "./format.js";
import { hrefOfPlace } from "./links.js";
import { hints } from "./widgets.js";

/** @typedef {{kernel: Data.Kernel, point: [number, number], seconds: number}} Plotted */

const ROOF_PLOT = { left: 58, right: 136, top: 14, bottom: 38, height: 340, labelGap: 13 };
const MOST_POINTS = 1000;
/** A kernel with fewer FLOPs for each byte only moves data, and would stretch both axes. */
const LEAST_INTENSITY = 0.01;
/** @type {Record<string, string>} */
const BOUND_COLOURS = { memory: PALETTE[3], compute: PALETTE[6] };

/** @type {(cost: Data.CostData, kernel: Data.Kernel) => number} */
const timeOf = (cost, kernel) => (cost.seconds === null ? knownPart(kernel.floor) : (kernel.seconds ?? 0));

/** The dearest come first, so that small points lie on top of large ones.
 * @type {(cost: Data.CostData) => Plotted[]} */
const plottedIn = (cost) =>
  cost.kernels
    .flatMap((kernel) =>
      kernel.point && kernel.point[0] >= LEAST_INTENSITY
        ? [{ kernel, point: kernel.point, seconds: timeOf(cost, kernel) }]
        : [],
    )
    .sort((a, b) => b.seconds - a.seconds)
    .slice(0, MOST_POINTS);

/** The powers of ten that span some values.
 * @type {(values: number[]) => number[]} */
const decadesOver = (values) => {
  const [low, high] = [Math.floor(Math.log10(Math.min(...values))), Math.ceil(Math.log10(Math.max(...values)))];
  return Array.from({ length: Math.max(high - low, 1) + 1 }, (_, at) => 10 ** (low + at));
};

/** @type {(decades: number[], from: number, to: number) => (value: number) => number} */
const logScale = (decades, from, to) => (value) =>
  from + ((to - from) * Math.log10(value / decades[0])) / (decades.length - 1);

/** @type {(cost: Data.CostData, plotted: Plotted, whole: number) => string} */
const describePoint = (cost, { kernel, point, seconds }, whole) =>
  [
    `${kernel.name}  ${kernel.inferred && kernel.source ? "~ " : ""}${kernel.source}`,
    cost.seconds === null
      ? `floor ${spelled(kernel.floor, duration)}, ${percent(seconds, whole)} of the whole`
      : `${duration(seconds)}, ${percent(seconds, whole)} of the profile`,
    `${rounded(point[0])} FLOPs a byte, ${rounded(point[1])} FLOP/s, bound by ${kernel.bound}`,
  ].join("\n");

/** @type {(cost: Data.CostData, roofs: Data.Roofs, all: Data.CostData[], module: number, width: number) => SVGElement} */
const roofPlot = (cost, { bandwidth, rates }, all, module, width) => {
  const { left, right, top, bottom, height, labelGap } = ROOF_PLOT;
  const points = all.flatMap(plottedIn).map(({ point }) => point);
  const limits = all.flatMap(({ roofs }) => roofs?.rates.map(([, rate]) => [rate / roofs.bandwidth, rate]) ?? []);
  const across = decadesOver([...points.map(([x]) => x), ...limits.flatMap(([x]) => [x / 2, x * 2])]);
  const up = decadesOver([...points.map(([, y]) => y), ...limits.map(([, y]) => y * 1.5), across[0] * bandwidth]);
  const [x, y] = [logScale(across, left, width - right), logScale(up, height - bottom, top)];
  const [first, last] = [across[0], across[across.length - 1]];
  const ridge = Math.min(last, (Math.max(0, ...rates.map(([, rate]) => rate)) || up[up.length - 1]) / bandwidth);

  const grid = [
    across.map((value) => [
      svg("line", { class: "grid", x1: x(value), x2: x(value), y1: top, y2: height - bottom }),
      svg("text", { class: "tick", x: x(value), y: height - bottom + 15 }, rounded(value)),
    ]),
    up.map((value) => [
      svg("line", { class: "grid", x1: left, x2: width - right, y1: y(value), y2: y(value) }),
      svg("text", { x: left - 6, y: y(value) + 4, "text-anchor": "end" }, rounded(value)),
    ]),
    svg("text", { class: "tick", x: (left + width - right) / 2, y: height - 4 }, "FLOPs for each byte"),
    svg("text", { class: "tick", transform: `translate(10,${(height - bottom) / 2}) rotate(-90)` }, "FLOP/s"),
  ];
  let taken = -Infinity;
  const ceilings = rates
    .toSorted((a, b) => b[1] - a[1])
    .map(([name, rate]) => {
      taken = Math.max(y(rate) + 4, taken + labelGap);
      return [
        svg("line", { class: "roof", x1: x(rate / bandwidth), x2: x(last), y1: y(rate), y2: y(rate) }),
        svg("text", { class: "roof-name", x: x(last) + 6, y: taken }, `${name}, ${rounded(rate)}`),
      ];
    });
  const slope = [
    svg("line", { class: "roof", x1: x(first), y1: y(first * bandwidth), x2: x(ridge), y2: y(ridge * bandwidth) }),
    svg("text", { class: "roof-name", x: left + 6, y: top + 14 }, `slope: memory, ${rounded(bandwidth)}B/s`),
  ];
  const whole = sum(cost.kernels.map((kernel) => timeOf(cost, kernel)));
  const dots = plottedIn(cost).map((plotted) => {
    const { kernel, point, seconds } = plotted;
    const onmousemove = (/** @type {MouseEvent} */ event) => showTip(event, describePoint(cost, plotted, whole));
    const r = 3.5 + 12 * Math.sqrt(seconds / (whole || 1));
    return svg(
      "a",
      { href: hrefOfPlace(kernel.place, module), "aria-label": kernel.name, onmousemove, onmouseleave: hideTip },
      svg("circle", { cx: x(point[0]), cy: y(point[1]), r, fill: BOUND_COLOURS[kernel.bound ?? "memory"] }),
    );
  });
  return svg("svg", { class: "chart roofline", width, height, "aria-label": "Roofline" }, grid, slope, dots, ceilings);
};

/** `all` are the costs that share the axes.
 * @type {(cost: Data.CostData, all: Data.CostData[], module: number) => import("./dom.js").Child} */
export const roofline = (cost, all, module) => {
  const { roofs } = cost;
  const shown = plottedIn(cost).length;
  if (!(roofs && shown)) return null;
  const keys = Object.entries(BOUND_COLOURS).map(([bound, colour]) =>
    html("span", {}, html("i", { style: `background:${colour}` }), `bound by ${bound}`),
  );
  const height =
    cost.seconds === null
      ? "Without a profile, each kernel is drawn at its floor, so on a roof."
      : "The distance below a roof is the time that could be won.";
  const rest = cost.kernels.length - shown;
  const missing = `${plural(rest, "kernel")} not drawn: they do next to no arithmetic, lack a figure, or cost least.`;
  return [
    html("h2", {}, `Roofline of ${roofs.device}`),
    responsive((width) => roofPlot(cost, roofs, all, module, Math.max(width, 300))),
    html("div", { class: "legend" }, keys),
    hints([`Click a kernel to see its IR. Its size is its share of the time. ${height} ${rest ? missing : ""}`]),
  ];
};
