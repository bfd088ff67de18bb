// Live bytes along a module's schedule, and what is live at one point of it.

import { answersOfBoth, callNotes, doubts, NO_LAYER, NO_LINE } from "./answers.js";
import { chart, PALETTE } from "./chart.js";
import { index, moduleName, stored } from "./data.js";
import { html, refill } from "./dom.js";
import { count, greatest, groupedBy, knownPart, percent, plural, size, spelled, sum } from "./format.js";
import { amend, href } from "./links.js";
import { table } from "./table.js";
import { hints, INFERRED_HINT, maybeInferred, notice, passLink, picker, placeLink, tiles } from "./widgets.js";

const BUFFER_COLOURS = { constant: PALETTE[1], argument: PALETTE[0], output: PALETTE[9], temporary: PALETTE[3] };
/** @type {Record<string, string>} */
const KIND_TITLES = { argument: "arguments", output: "outputs", temporary: "temporaries", constant: "constants" };
/** @type {Record<string, (buffer: Data.Buffer) => string>} */
const SUBTOTALS = { layer: ({ scope }) => scope || NO_LAYER, line: ({ source }) => source || NO_LINE };

/** @type {(buffers: Data.Buffer[]) => Data.Amount} */
const bytesOf = (buffers) => ({
  value: sum(buffers.map(({ bytes }) => bytes ?? 0)),
  atLeast: buffers.some(({ bytes }) => bytes === null),
  assumed: false,
});

/** @type {(memory: Data.MemoryData, at: number) => Data.Buffer[]} */
const liveAt = ({ buffers }, at) => buffers.filter(({ start, end }) => start <= at && at <= end);

/** What is live at the peak, and what is set aside. Both count temporaries, so a hint says why the two differ.
 * @type {(memory: Data.MemoryData) => import("./dom.js").Child} */
const memoryFigures = (memory) => {
  const kinds = groupedBy(liveAt(memory, memory.peak), ({ kind }) => KIND_TITLES[kind] ?? kind);
  /** @type {(figures: [string, Data.Amount][]) => string} */
  const listed = (figures) => figures.map(([title, amount]) => `${title} ${spelled(amount, size)}`).join(" · ");
  const live = knownPart(bytesOf(kinds.get(KIND_TITLES.temporary) ?? []));
  const aside = memory.setAside.find(([title]) => title === KIND_TITLES.temporary)?.[1];
  const why =
    live > knownPart(aside ?? 0)
      ? "More temporaries are live at the peak than is set aside for them: they borrow the space of outputs that are not yet written."
      : "More is set aside for temporaries than is live at the peak: their space has gaps, and must hold them at every other step too.";
  return [
    tiles([
      ["peak", spelled(memory.peakBytes, size)],
      ...[...kinds].map(
        ([title, own]) => /** @type {[string, string]} */ ([`${title} at the peak`, spelled(bytesOf(own), size)]),
      ),
    ]),
    html("p", {}, `Set aside for the whole call: ${listed(memory.setAside)}`),
    memory.otherSpaces.length > 0 &&
      html("p", {}, `In other memories, and no part of the peak: ${listed(memory.otherSpaces)}`),
    hints([aside !== undefined && size(knownPart(aside)) !== size(live) && why]),
  ];
};

/** @type {(live: Data.Buffer[], total: number, by: string, link: import("./links.js").Link) => HTMLElement} */
const subtotalTable = (live, total, by, link) =>
  table(
    [
      {
        title: by,
        cell: ([name, own]) =>
          html(
            "a",
            { href: href({ ...link, within: name }) },
            maybeInferred(
              name,
              own.every(({ inferred }) => inferred),
            ),
          ),
        key: ([name]) => name,
      },
      {
        title: "bytes",
        cell: ([, own]) => spelled(bytesOf(own), size),
        key: ([, own]) => knownPart(bytesOf(own)),
        width: "7em",
        figure: true,
      },
      { title: "share", cell: ([, own]) => percent(knownPart(bytesOf(own)), total), width: "5.2em", figure: true },
      {
        title: "buffers",
        cell: ([, own]) => count(own.length),
        key: ([, own]) => own.length,
        width: "6em",
        figure: true,
      },
      { title: "kinds", cell: ([, own]) => [...new Set(own.map(({ kind }) => kind))].join(", ") },
    ],
    [...groupedBy(live, SUBTOTALS[by])],
    "bytes",
  );

/** The buffers, their subtotals, or the buffers of one subtotal.
 * @type {(live: Data.Buffer[], total: number, link: import("./links.js").Link) => import("./dom.js").Child} */
const liveList = (live, total, link) => {
  const by = Object.keys(SUBTOTALS).find((name) => name === link.by);
  if (!by) return bufferTable(live, total, link.module);
  if (link.within === undefined) return subtotalTable(live, total, by, link);
  const own = live.filter((buffer) => SUBTOTALS[by](buffer) === link.within);
  const back = html("a", { href: href({ ...link, within: undefined }) }, `All ${by}s`);
  return [
    html("h3", {}, `${spelled(bytesOf(own), size)} in ${link.within}`, back),
    bufferTable(own, total, link.module),
  ];
};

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
      { title: "share", cell: ({ bytes }) => percent(bytes ?? 0, total), width: "5.2em", figure: true },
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
  if (typeof ref === "string") return { content: [heading, notice("error", ref)] };
  /** @type {Data.MemoryData} */
  const memory = stored(ref);
  const series = liveBytes(memory);
  const highest = greatest(answersOfBoth(module, "memory").map(({ peakBytes }) => knownPart(peakBytes)));
  const last = (series.at(0)?.values.length ?? 1) - 1;
  const choose = (/** @type {number} */ at) => amend({ at });
  const slider = html("input", { id: "point", type: "range", max: last, "aria-label": "Point of the schedule" });
  slider.addEventListener("change", () => choose(slider.valueAsNumber));
  const [curve, details] = [html("div"), html("div")];

  /** @type {[string, string][]} */
  const groupings = [
    ["", "each buffer"],
    ["layer", "by layer"],
    ["line", "by line"],
  ];

  const select = (/** @type {import("./links.js").Link} */ link) => {
    const at = Math.min(link.at ?? memory.peak, last);
    const live = liveAt(memory, at);
    const total = sum(live.map(({ bytes }) => bytes ?? 0));
    const running = memory.schedule[at];
    const title = (/** @type {number} */ own) => `step ${count(own)} ${memory.schedule[own]?.[0] ?? ""}`;
    slider.valueAsNumber = at;
    refill(curve, chart({ series, spell: size, tick: count, title, choose, marker: at, highest, height: 210 }));
    refill(
      details,
      html(
        "h2",
        {},
        `${spelled(memory.known ? total : { value: total, atLeast: true, assumed: false }, size)} in ${plural(live.length, "buffer")}`,
        html(
          "span",
          { class: "soft" },
          `live at ${at === memory.peak ? "the peak, " : ""}step ${count(at)}`,
          running && [": ", placeLink(running[1], module, running[0])],
        ),
        at !== memory.peak && html("a", { href: href({ ...link, at: undefined }) }, "Go to the peak"),
        picker("by", "Grouping", groupings, Object.hasOwn(SUBTOTALS, link.by ?? "") ? `${link.by}` : "", (by) =>
          amend({ by, within: undefined }),
        ),
      ),
      hints([live.some(({ inferred }) => inferred) && INFERRED_HINT]),
      liveList(live, total, link),
    );
    return null;
  };
  const basis = memory.estimated ? "Estimated by liveness" : "As the compiler planned it";
  return {
    content: [
      heading,
      html("p", { class: "soft" }, `${basis}, at `, passLink([module, memory.step])),
      doubts(module, memory.step),
      memoryFigures(memory),
      callNotes(memory),
      html("h2", {}, "Live along the schedule", html("span", { class: "soft" }, "Click a point, or use the slider.")),
      curve,
      slider,
      details,
    ],
    select,
  };
};
