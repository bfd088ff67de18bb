// The loops around each block of a schedule, on both sides of a diff.

import { html } from "./dom.js";
import { plural } from "./format.js";
import { lazyRows } from "./lazy.js";
import { fold } from "./widgets.js";

const NESTS_AT_FIRST = 6;
const NEST_HEIGHT = 150;

/** A loop is marked unless the other side has the same at its depth.
 * @type {(loops: Data.Loop[] | null, others: Data.Loop[] | null, mark: string) => HTMLElement} */
const nestSide = (loops, others, mark) => {
  const rows = loops?.map(([axis, extent, kind], depth) =>
    html(
      "div",
      { class: `loop ${others?.[depth]?.join() === loops[depth].join() ? "" : mark}`, style: `--depth:${depth}` },
      `${axis} `,
      html("span", { class: "literal" }, extent),
      kind && html("span", { class: "operator" }, ` ${kind}`),
    ),
  );
  return html(
    "div",
    {},
    rows?.length ? rows : html("div", { class: "loop soft" }, loops ? "no loops" : "no such block"),
  );
};

/** @type {(nest: Data.Nest, titles: string[]) => HTMLElement} */
const nestCard = (nest, titles) =>
  html(
    "div",
    { class: "nest section code" },
    html(
      "div",
      { class: "title" },
      `block ${nest.title}`,
      nest.function && html("span", { class: "soft" }, ` in ${nest.function}`),
    ),
    html(
      "div",
      { class: "sides" },
      titles.map((title) => html("div", { class: "loop soft" }, title)),
      nestSide(nest.old, nest.new, "removed"),
      nestSide(nest.new, nest.old, "added"),
    ),
    nest.details.length > 0 && html("p", { class: "hint" }, nest.details.join("; ")),
  );

/** Blocks that only one side has are folded away.
 * @type {(nests: Data.Nest[], titles: string[]) => import("./dom.js").Child} */
export const loopNests = (nests, titles) => {
  const first = nests.filter((nest) => nest.old && nest.new).slice(0, NESTS_AT_FIRST);
  const rest = nests.filter((nest) => !first.includes(nest));
  return [
    first.length > 0 && html("h2", {}, "Loop nests"),
    first.map((nest) => nestCard(nest, titles)),
    rest.length > 0 &&
      fold(
        `The loops of ${plural(rest.length, first.length ? "more block" : "block")}`,
        lazyRows(rest.length, NEST_HEIGHT, (at) => nestCard(rest[at], titles)).chunks,
      ),
  ];
};
