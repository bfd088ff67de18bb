// A stacked chart along the passes, or along a schedule.

import { fill, hideTip, html, responsive, showTip, svg } from "./dom.js";
import { greatest, size, spelled, sum } from "./format.js";

/** @typedef {{name: string, colour: string, values: (number | null)[]}} Series Null is unknown. */
/**
 * @typedef {object} Chart
 * @property {Series[]} series
 * @property {import("./format.js").Spelling} spell
 * @property {(at: number) => string} tick
 * @property {(at: number) => string} title
 * @property {(at: number) => void} choose
 * @property {[at: number, name: string][]} [labels] Each starts a stretch.
 * @property {number} [marker]
 * @property {number} [highest] To give several charts one scale.
 * @property {number} [height]
 */

// biome-ignore format: a table
export const PALETTE = [
  "#9aa4b1", "#c9b99b", "#7b52c9", "#2f6fd6", "#17a2b8", "#d6336c", "#e8590c", "#e03131", "#f2b705",
  "#2f9e44", "#94c73d", "#a0522d", "#b197fc", "#0b7285", "#f78fb3", "#74b9f0", "#5fc9a6", "#5c6470",
];
const PLOT = { left: 66, right: 8, bottom: 22, labelRow: 14, character: 7.4 };

/** @type {(value: number, unit: number) => number} */
const roundCeiling = (value, unit) => {
  if (value <= 0) return 4;
  const scale = unit ** Math.max(Math.floor(Math.log(value / 4) / Math.log(unit)), 0);
  const quarter = value / 4 / scale;
  const power = 10 ** Math.floor(Math.log10(quarter));
  const step = ([1, 1.25, 1.5, 2, 2.5, 3, 4, 5, 6, 7.5].find((factor) => factor * power >= quarter) ?? 10) * power;
  return (value >= 1 && scale === 1 ? Math.ceil(step) : step) * 4 * scale;
};

/** Every name gets a row where it fits. A name that comes again is left out if that would take a new row.
 * @type {(labels: [number, string][], x: (at: number) => number, width: number) => {name: string, start: number, row: number}[]} */
const stackLabels = (labels, x, width) => {
  /** @type {number[]} */
  const freeFrom = [];
  const named = new Set();
  return labels.flatMap(([at, name]) => {
    const start = Math.min(x(at) + 4, width - name.length * PLOT.character);
    const free = freeFrom.findIndex((edge) => edge <= start);
    if (free < 0 && named.has(name)) return [];
    const row = free < 0 ? freeFrom.length : free;
    freeFrom[row] = start + name.length * PLOT.character + 6;
    named.add(name);
    return [{ name, start, row }];
  });
};

/** With more points than pixels, each column stands for the highest of its points.
 * @type {(totals: number[], pixels: number) => {start: number, end: number, at: number}[]} */
const chartColumns = (totals, pixels) => {
  const each = Math.ceil(totals.length / pixels);
  return Array.from({ length: Math.ceil(totals.length / each) }, (_, column) => {
    const own = totals.slice(column * each, (column + 1) * each);
    return { start: column * each, end: column * each + own.length, at: column * each + own.indexOf(greatest(own)) };
  });
};

/** @type {(given: Chart, width: number) => SVGElement} */
const plot = ({ series, spell, tick, title, choose, labels = [], marker, highest, height = 250 }, width) => {
  const totals = series[0].values.map((_, at) => sum(series.map(({ values }) => values[at] ?? 0)));
  const ceiling = roundCeiling(highest ?? greatest(totals), spell === size ? 1024 : 1000);
  const room = width - PLOT.left - PLOT.right;
  const x = (/** @type {number} */ at) => PLOT.left + (at * room) / totals.length;
  const names = stackLabels(labels, x, width);
  const top = 8 + PLOT.labelRow * greatest(names.map(({ row }) => row + 1));
  const y = (/** @type {number} */ value) => height - PLOT.bottom - (value * (height - top - PLOT.bottom)) / ceiling;
  const band = (/** @type {string} */ kind, /** @type {number} */ start, /** @type {number} */ end) =>
    svg("rect", { class: kind, x: x(start), width: Math.max(x(end) - x(start), 2), y: top, height: y(0) - top });

  const grid = [0, 1, 2, 3, 4]
    .map((quarter) => (ceiling * quarter) / 4)
    .map((value) => [
      svg("line", { class: "grid", x1: PLOT.left, x2: width - PLOT.right, y1: y(value), y2: y(value) }),
      svg("text", { x: PLOT.left - 6, y: y(value) + 4, "text-anchor": "end" }, spell(value)),
    ]);
  const columns = chartColumns(totals, room);
  const edge = (/** @type {Series[]} */ below) =>
    columns.flatMap(({ start, end, at }) => {
      const level = y(sum(below.map(({ values }) => values[at] ?? 0)));
      return [`${x(start)},${level}`, `${x(end)},${level}`];
    });
  const areas = series.map(({ colour }, at) => {
    const points = [...edge(series.slice(0, at + 1)), ...edge(series.slice(0, at)).reverse()];
    return svg("polygon", { points: points.join(" "), fill: colour });
  });
  const unknown = columns.filter(({ at }) => series.some(({ values }) => values[at] === null));
  const every = Math.ceil(totals.length / (room / 70));
  const cursor = fill(band("cursor", 0, 1), { visibility: "hidden" });

  const pointAt = (/** @type {MouseEvent} */ event) => {
    const at = ((event.clientX - element.getBoundingClientRect().left - PLOT.left) / room) * totals.length;
    return (columns.find(({ end }) => at < end) ?? columns[columns.length - 1]).at;
  };
  const onmousemove = (/** @type {MouseEvent} */ event) => {
    const at = pointAt(event);
    fill(cursor, { x: x(at), visibility: null });
    const shown = series.filter(({ values }) => values[at] !== 0 || series.length === 1);
    showTip(
      event,
      [title(at), ...shown.map((own) => `${own.name}: ${spelled(own.values[at], spell)}`).reverse()].join("\n"),
    );
  };
  const onmouseleave = () => {
    fill(cursor, { visibility: "hidden" });
    hideTip();
  };
  const element = svg(
    "svg",
    { class: "chart", width, height, role: "img", onmousemove, onmouseleave, onclick: (e) => choose(pointAt(e)) },
    grid,
    unknown.map(({ start, end }) => band("unknown", start, end)),
    areas,
    labels.map(([at]) => at > 0 && svg("line", { class: "boundary", x1: x(at), x2: x(at), y1: top - 6, y2: y(0) })),
    names.map(({ name, start, row }) =>
      svg("text", { class: "label", x: start, y: top - 7 - row * PLOT.labelRow }, name),
    ),
    totals.map(
      (_, at) =>
        at % every === 0 &&
        x(at + 0.5) < width - 20 &&
        svg("text", { class: "tick", x: x(at + 0.5), y: height - 6 }, tick(at)),
    ),
    marker !== undefined &&
      svg("line", { class: "marker", x1: x(marker + 0.5), x2: x(marker + 0.5), y1: top, y2: y(0) }),
    cursor,
  );
  return fill(element, { "aria-label": `Chart of ${series.map(({ name }) => name).join(", ")}` });
};

/** @type {(given: Chart) => import("./dom.js").Child} */
export const chart = (given) => {
  if (!given.series.length) return null;
  const key = (/** @type {string} */ name, /** @type {string} */ colour) =>
    html("span", {}, html("i", { style: `background:${colour}` }), name);
  const unknown =
    given.series.some(({ values }) => values.includes(null)) && key("unknown, not zero", "var(--unknown)");
  const keys = given.series.map(({ name, colour }) => key(name, colour));
  return [responsive((width) => plot(given, Math.max(width, 240))), html("div", { class: "legend" }, keys, unknown)];
};
