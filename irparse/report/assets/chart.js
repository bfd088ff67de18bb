// A stacked chart across the passes of one module.

const PALETTE = [
  "#9aa4b1", "#c9b99b", "#7b52c9", "#2f6fd6", "#17a2b8", "#d6336c", "#e8590c", "#e03131", "#f2b705",
  "#2f9e44", "#94c73d", "#a0522d", "#b197fc", "#0b7285", "#f78fb3", "#74b9f0", "#5fc9a6", "#5c6470",
];

function roundCeiling(value) {
  if (value <= 0) return 4;
  const power = 10 ** Math.floor(Math.log10(value / 4));
  const step = [1, 1.25, 1.5, 2, 2.5, 3, 4, 5, 6, 7.5, 10].find((factor) => factor * power * 4 >= value) * power;
  return (value >= 1 ? Math.ceil(step) : step) * 4;
}

// `series` is a list of { name, colour, values }; a value of null is unknown, and leaves a gap.
function chart(steps, series, choose) {
  const width = Math.max(byId("view").clientWidth, 400), height = 260;
  const left = 56, right = 8, top = 22, bottom = 22;
  const totals = steps.map((_, at) => sum(series.map(({ values }) => values[at] ?? 0)));
  const highest = roundCeiling(totals.reduce((a, b) => Math.max(a, b), 0));
  const x = (at) => left + (at * (width - left - right)) / steps.length;
  const y = (value) => height - bottom - (value * (height - top - bottom)) / highest;
  const drawing = svg("svg", { class: "chart", viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": "Chart across the passes" });

  for (let tick = 0; tick <= 4; tick++) {
    const value = (highest * tick) / 4;
    drawing.append(
      svg("line", { class: "grid", x1: left, x2: width - right, y1: y(value), y2: y(value) }),
      svg("text", { x: left - 6, y: y(value) + 4, "text-anchor": "end" }, value.toLocaleString("en-US", { notation: "compact", maximumSignificantDigits: 3 })),
    );
  }
  const floor = steps.map(() => 0);
  for (const { colour, values } of series) {
    const upper = [], lower = [];
    values.forEach((value, at) => {
      lower.push(`${x(at)},${y(floor[at])}`, `${x(at + 1)},${y(floor[at])}`);
      floor[at] += value ?? 0;
      upper.push(`${x(at)},${y(floor[at])}`, `${x(at + 1)},${y(floor[at])}`);
    });
    drawing.append(svg("polygon", { points: [...upper, ...lower.reverse()].join(" "), fill: colour }));
  }
  let freeFrom = 0;
  steps.forEach((step, at) => {
    if (at && step.level === steps[at - 1].level) return;
    if (at) drawing.append(svg("line", { class: "boundary", x1: x(at), x2: x(at), y1: top - 14, y2: y(0) }));
    const textWidth = step.level.length * 7.5;
    const start = Math.min(x(at) + 4, width - textWidth);
    if (start < freeFrom) return;
    drawing.append(svg("text", { class: "boundary-name", x: start, y: top - 8 }, step.level));
    freeFrom = start + textWidth + 4;
  });
  const every = Math.ceil(steps.length / 12);
  steps.forEach((step, at) => {
    if (at % every === 0) drawing.append(svg("text", { x: x(at + 0.5), y: height - 6, "text-anchor": "middle" }, `#${step.number}`));
  });

  const cursor = svg("rect", { class: "cursor", y: top, height: height - top - bottom, width: 0 });
  const stepAt = (event) => {
    const box = drawing.getBoundingClientRect();
    const share = (((event.clientX - box.left) * width) / box.width - left) / (width - left - right);
    return Math.max(0, Math.min(steps.length - 1, Math.floor(share * steps.length)));
  };
  drawing.append(cursor);
  drawing.addEventListener("mousemove", (event) => {
    const at = stepAt(event);
    fill(cursor, { x: x(at), width: Math.max(x(1) - x(0), 2) }, []);
    const lines = series.filter(({ values }) => values[at] !== 0 || series.length === 1).map(({ name, values }) => `${name}: ${count(values[at])}`);
    showTip(event, [`#${steps[at].number} ${steps[at].name}`, ...lines.reverse()].join("\n"));
  });
  drawing.addEventListener("mouseleave", hideTip);
  drawing.addEventListener("click", (event) => choose(stepAt(event)));

  const keys = series.map(({ name, colour }) => html("span", {}, html("i", { style: `background:${colour}` }), name));
  const unknown = series.some(({ values }) => values.includes(null)) && html("span", {}, "A gap means unknown, not zero.");
  return html("div", {}, drawing, html("div", { class: "legend" }, keys, unknown));
}
