// Live bytes along a module's schedule, and what is live at one point of it.

import { chart, PALETTE } from "./chart.js";
import { index, moduleName, stepsOf, stored } from "./data.js";
import { html, refill } from "./dom.js";
import { count, knownPart, percent, plural, size, spelled, sum } from "./format.js";
import { amend, href } from "./links.js";
import { table } from "./table.js";
import { hints, INFERRED_HINT, maybeInferred, notice, passLink, placeLink, tiles } from "./widgets.js";

const BUFFER_COLOURS = { constant: PALETTE[1], argument: PALETTE[0], output: PALETTE[9], temporary: PALETTE[3] };

/** @type {(memory: Data.MemoryData) => import("./chart.js").Series[]} */
const liveBytes = ({ buffers, schedule }) => {
  const length = buffers.reduce((longest, { end }) => Math.max(longest, end + 1), schedule.length);
  return Object.entries(BUFFER_COLOURS).flatMap(([name, colour]) => {
    const values = new Array(length + 1).fill(0);
    for (const { start, end, bytes } of buffers.filter(({ kind }) => kind === name)) {
      values[start] += bytes ?? 0;
      values[end + 1] -= bytes ?? 0;
    }
    for (let at = 1; at < length; at++) values[at] += values[at - 1];
    return values.some(Boolean) ? [{ name, colour, values: values.slice(0, length) }] : [];
  });
};

/** @type {(live: Data.Buffer[], total: number, module: number) => HTMLElement} */
const bufferTable = (live, total, module) => {
  const any = (/** @type {"source" | "scope"} */ key) => live.some((buffer) => buffer[key]);
  return table(
    [
      {
        title: "buffer",
        cell: ({ place, name }) => placeLink(place, module, name),
        key: ({ name }) => name,
        width: "24%",
      },
      { title: "bytes", cell: (b) => spelled(b.bytes, size), key: (b) => b.bytes ?? 0, width: "6em", figure: true },
      { title: "share", cell: ({ bytes }) => percent(bytes ?? 0, total), width: "4.8em", figure: true },
      { title: "type", cell: ({ type }) => type.split("{")[0], key: ({ type }) => type },
      { title: "kind", cell: ({ kind }) => kind, key: ({ kind }) => kind, width: "7.4em" },
      any("source") && {
        title: "model line",
        cell: (b) => maybeInferred(b.source, b.inferred),
        key: (b) => b.source,
        width: "15%",
      },
      any("scope") && { title: "layer", cell: ({ scope }) => scope, key: ({ scope }) => scope },
    ],
    live,
    "bytes",
  );
};

/** @type {(link: import("./links.js").Link) => import("./widgets.js").View} */
export const memoryView = ({ module }) => {
  const ref = index.timelines[module].memory;
  const heading = html("h1", {}, `Memory of ${moduleName(module)}`);
  if (typeof ref === "string") return { content: [heading, notice("note", ref)] };
  /** @type {Data.MemoryData} */
  const memory = stored(ref);
  const series = liveBytes(memory);
  const last = (series.at(0)?.values.length ?? 1) - 1;
  const choose = (/** @type {number} */ at) => amend({ at });
  const slider = html("input", { id: "point", type: "range", max: last, "aria-label": "Point of the schedule" });
  slider.addEventListener("change", () => choose(slider.valueAsNumber));
  const [curve, details] = [html("div"), html("div")];

  const select = (/** @type {import("./links.js").Link} */ link) => {
    const at = Math.min(link.at ?? memory.peak, last);
    const live = memory.buffers.filter(({ start, end }) => start <= at && at <= end);
    const total = sum(live.map(({ bytes }) => bytes ?? 0));
    const running = memory.schedule[at];
    const title = (/** @type {number} */ own) => `step ${count(own)} ${memory.schedule[own]?.[0] ?? ""}`;
    slider.valueAsNumber = at;
    refill(curve, chart({ series, spell: size, tick: count, title, choose, marker: at, height: 210 }));
    refill(
      details,
      html(
        "h2",
        {},
        `${spelled(memory.known ? total : { atLeast: total }, size)} in ${plural(live.length, "buffer")}`,
        html(
          "span",
          { class: "soft" },
          `live at ${at === memory.peak ? "the peak, " : ""}step ${count(at)}`,
          running && [": ", placeLink(running[1], module, running[0])],
        ),
        at !== memory.peak && html("a", { href: href({ ...link, at: undefined }) }, "Go to the peak"),
      ),
      hints(live.some(({ inferred }) => inferred) ? [INFERRED_HINT] : []),
      bufferTable(live, total, module),
    );
    return null;
  };
  const basis = memory.estimated ? "Estimated by liveness" : "As the compiler planned it";
  const figures = memory.figures.filter(([, amount], at) => !at || knownPart(amount));
  return {
    content: [
      heading,
      html("p", { class: "soft" }, `${basis}, at `, passLink([module, memory.step])),
      stepsOf(module)[memory.step].damaged && notice("error", "This snapshot was not read completely."),
      tiles(figures.map(([title, amount]) => [title, spelled(amount, size)])),
      hints(memory.notes),
      html("h2", {}, "Live along the schedule", html("span", { class: "soft" }, "Click a point, or use the slider.")),
      curve,
      slider,
      details,
    ],
    select,
  };
};
