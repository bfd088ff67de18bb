// How long one call takes at least, whether it fits, and what to fix.

import { answersOfBoth, assumptionHint, callNotes, doubts, hrefOfCost, unreadNotice } from "./answers.js";
import { index, moduleName, stored } from "./data.js";
import { html } from "./dom.js";
import { duration, knownPart, percent, plural, rounded, size, spelled } from "./format.js";
import { href } from "./links.js";
import { roofline } from "./roofline.js";
import { table } from "./table.js";
import { bullets, fold, hints, INFERRED_HINT, maybeInferred, notice, passLink, placeLink, tiles } from "./widgets.js";

/** @typedef {import("./dom.js").Child} Child */

const DEAREST_LISTED = 8;
/** @type {Record<string, string>} */
const BOUND_BY = { compute: "arithmetic", memory: "memory bandwidth", network: "the network" };

/** @type {(advice: Data.AdviceData, cost: Data.CostData, module: number) => HTMLElement} */
const adviceTiles = ({ bound, fused, peak, needed, capacity, fits, estimated }, cost, module) => {
  const toCost = (/** @type {string} */ metric) => href({ view: "cost", module, metric });
  const bounds = bound ? `, ${percent(bound[1], 1)} bound by ${BOUND_BY[bound[0]]}` : "";
  const verdict = fits === null ? "not known to fit" : fits ? "it fits" : "it does not fit";
  const aside = capacity && knownPart(peak) <= capacity && capacity < needed ? `, in ${size(needed)} set aside,` : "";
  const room = capacity ? `${aside} of ${size(capacity)}: ${verdict}` : "";
  return tiles([
    cost.floor !== null && [
      `floor${bounds}${fused ? "" : ", if nothing were fused"}`,
      spelled(cost.floor, duration),
      toCost("floor"),
    ],
    cost.secondsPerCall !== null && ["for each call, by the profile", duration(cost.secondsPerCall), toCost("seconds")],
    [
      `${estimated ? "estimated " : ""}peak${room}`,
      spelled(peak, size),
      href({ view: "memory", module }),
      fits === false ? "failed" : undefined,
    ],
    ["FLOPs", spelled(cost.flops, rounded), toCost("flops")],
    ["read and written", spelled(cost.bytes, size), toCost("bytes")],
  ]);
};

/** A line of the model leads to its kernels, or to its operations if no kernel is charged to it.
 * @type {(source: string, inferred: boolean, module: number) => HTMLElement} */
const modelLineLink = (source, inferred, module) => {
  const ref = index.timelines[module].cost;
  const charged =
    typeof ref !== "string" && /** @type {Data.CostData} */ (stored(ref)).shares.some((share) => share[2] === source);
  const target = charged ? hrefOfCost(module, "line", source) : href({ view: "search", module, q: source });
  return html("a", { class: "model-line", href: target }, maybeInferred(source, inferred));
};

/** @type {(finding: Data.Finding, module: number) => HTMLElement} */
export const findingCard = (finding, module) => {
  const { kind, secondsSaved, bytesSaved, kernel, place, source, scope, inferred } = finding;
  const mark = index.timelines[module].assumed.length ? "≈ " : "";
  const saved = [secondsSaved && mark + duration(secondsSaved), bytesSaved && size(bytesSaved)].filter(Boolean);
  const ways = [
    source && html("span", {}, "model line ", modelLineLink(source, inferred, module)),
    place && html("span", { class: "kernel" }, "in the IR ", placeLink(place, module, kernel ?? `line ${place[1]}`)),
    scope && html("span", {}, `layer ${scope}`),
  ];
  return html(
    "section",
    { class: "finding" },
    html("h3", {}, kind, saved.length > 0 && html("span", { class: "added" }, `saves up to ${saved.join(" and ")}`)),
    html("p", {}, finding.summary),
    finding.others.length > 0 && fold("Show the others", bullets(finding.others)),
    html("p", {}, html("b", {}, "Fix: "), finding.advice),
    html("p", { class: "ways soft" }, ways),
  );
};

/** @type {(cost: Data.CostData, module: number) => Child} */
const dearestKernels = (cost, module) => {
  /** @type {(title: string, cell: (kernel: Data.Kernel) => string) => import("./table.js").Column<Data.Kernel>} */
  const figure = (title, cell) => ({ title, cell, width: "7em", figure: true });
  const [timed, floored] = [cost.seconds !== null, cost.floor !== null];
  const all = html("a", { href: href({ view: "cost", module }) }, "See all");
  return [
    html("h2", {}, timed && floored ? "The kernels furthest from their floor" : "The kernels that cost most", all),
    html(
      "div",
      { class: "figures" },
      table(
        [
          { title: "kernel", cell: ({ place, name }) => placeLink(place, module, name) },
          timed && figure("profile's time", ({ seconds }) => (seconds === null ? "" : duration(seconds))),
          timed && figure("its calls", ({ calls }) => (calls === null ? "" : rounded(calls))),
          floored && figure("floor", ({ floor }) => spelled(floor, duration)),
          floored && { title: "bound", cell: ({ bound }) => bound, width: "6em" },
          figure("FLOPs", ({ flops }) => spelled(flops, rounded)),
          figure("bytes", ({ bytes }) => spelled(bytes, size)),
          cost.kernels.some(({ source }) => source) && {
            title: "model line",
            cell: ({ source, inferred }) => source && modelLineLink(source, inferred, module),
          },
        ],
        cost.kernels.slice(0, DEAREST_LISTED),
      ),
    ),
  ];
};

/** A link to each other module of the run that has findings.
 * @type {(module: number) => Child} */
const findingsElsewhere = (module) => {
  const links = index.timelines.flatMap(({ name, run, advice }, other) => {
    if (other === module || run !== index.timelines[module].run || typeof advice === "string") return [];
    const { findings } = /** @type {Data.AdviceData} */ (stored(advice));
    const kinds = [...new Set(findings.map(({ kind }) => kind))].join(", ");
    return findings.length ? [[html("a", { href: href({ view: "advice", module: other }) }, name), `: ${kinds}`]] : [];
  });
  return links.length > 0 && [html("h3", {}, "Findings in other modules"), bullets(links)];
};

/** @type {(link: import("./links.js").Link) => import("./widgets.js").View} */
export const adviceView = ({ module }) => {
  const refs = index.timelines[module];
  const heading = html("h1", {}, moduleName(module));
  const toPasses = html("a", { href: href({ view: "overview", module }) }, plural(refs.steps.length, "snapshot"));
  if (typeof refs.advice === "string" || typeof refs.cost === "string")
    return { content: [heading, html("p", {}, toPasses), doubts(module), notice("error", `${refs.advice}`)] };
  /** @type {[Data.AdviceData, Data.CostData]} */
  const [advice, cost] = [stored(refs.advice), stored(refs.cost)];
  const { findings, device, kindsChecked } = advice;
  const list = [
    html("h2", {}, "What to fix", findings.length > 1 && html("span", { class: "soft" }, "the most valuable first")),
    findings.map((finding) => findingCard(finding, module)),
    !findings.length &&
      html("p", {}, `No findings, of the ${plural(kindsChecked, "kind")} that could be looked for here.`),
    findingsElsewhere(module),
  ];
  const chart = roofline(cost, answersOfBoth(module, "cost"), module);
  const inferred = [...findings, ...cost.kernels.slice(0, DEAREST_LISTED)].some((own) => own.inferred && own.source);
  return {
    content: [
      heading,
      html(
        "p",
        { class: "soft" },
        `One call${device ? ` on ${device}` : ""}, at `,
        passLink([module, cost.step]),
        " · ",
        toPasses,
      ),
      doubts(module, cost.step),
      unreadNotice(),
      adviceTiles(advice, cost, module),
      hints([!device && "The dump names no device. Give one with --device to see times."]),
      callNotes(cost),
      assumptionHint([module]),
      html("div", { class: chart && "beside" }, html("div", {}, list), chart && html("div", {}, chart)),
      cost.kernels.length > 0 && dearestKernels(cost, module),
      hints([inferred && INFERRED_HINT]),
    ],
  };
};
