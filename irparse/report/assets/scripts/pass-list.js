// The list of a module's passes, in which those that changed nothing are folded.

import { changesIn, stepName, stepsOf } from "./data.js";
import { byId, fieldById, html, refill } from "./dom.js";
import { count } from "./format.js";
import { currentLink, go, href } from "./links.js";
import { sizes } from "./widgets.js";

const DEEPEST_INDENT = 6;

/** @type {Set<Data.Step>} */
const unfoldedSteps = new Set();
/** @type {Data.Step | undefined} */
let scrolledTo;

/** A pass opens in the view of the IR if that is shown, and else with its changes.
 * @type {(pass: number) => Partial<import("./links.js").Link>} */
const linkToPass = (pass) => {
  const { view, module } = currentLink();
  return { view: view === "ir" ? view : "pass", module, pass };
};

/** @type {(step: Data.Step, at: number, target: string, current: boolean) => HTMLElement} */
const passEntry = (step, at, target, current) =>
  html(
    "a",
    {
      class: `pass ${changesIn(step) ? "" : "quiet"}`,
      id: `pass-${at}`,
      href: target,
      "aria-current": current,
      title: step.name,
    },
    html("span", { class: "number" }, String(step.number)),
    html(
      "span",
      { class: "name", style: `padding-left:${Math.min(step.depth, DEEPEST_INDENT) * 10}px` },
      step.damaged && html("span", { class: "damage", title: "not read completely" }, "⚠ "),
      stepName(step),
      step.scope && html("span", { class: "soft" }, ` @${step.scope}`),
    ),
    sizes(step.change?.sizes),
  );

/** The steps that are listed, and between them the stretches that are folded.
 * @type {() => (number | number[])[]} */
const listedSteps = () => {
  const { module, pass } = currentLink();
  const steps = stepsOf(module);
  const filter = fieldById("filter").value.trim().toLowerCase();
  if (filter)
    return [...steps.keys()].filter((at) =>
      `${steps[at].name} ${steps[at].scope ?? ""}`.toLowerCase().includes(filter),
    );
  /** @type {(number | number[])[]} */
  const items = [];
  steps.forEach((step, at) => {
    const notable = changesIn(step) || (!step.change && step.headline) || step.damaged || step.dropped;
    const last = items.at(-1);
    if (notable || step.level !== steps[at - 1]?.level || at === pass || unfoldedSteps.has(step)) items.push(at);
    else if (Array.isArray(last)) last.push(at);
    else items.push([at]);
  });
  return items;
};

export const drawPassList = () => {
  const { module, pass } = currentLink();
  const steps = stepsOf(module);
  const link = linkToPass(0);
  const items = listedSteps().map((item) => {
    if (!Array.isArray(item)) {
      const { level } = steps[item];
      const entry = passEntry(steps[item], item, href({ ...link, pass: item }), item === pass);
      return [level !== steps[item - 1]?.level && html("div", { class: "level" }, level), entry];
    }
    const onclick = () => {
      for (const at of item) unfoldedSteps.add(steps[at]);
      drawPassList();
    };
    // It has the id of its first pass, which so gets the focus.
    return html(
      "button",
      { class: "fold", type: "button", id: `pass-${item[0]}`, onclick },
      `… ${count(item.length)} unchanged`,
    );
  });
  const list = byId("passes");
  const { scrollTop } = list;
  refill(list, items.length ? items : html("p", { class: "hint" }, "No pass has that name."));
  list.scrollTop = scrollTop;
  if (steps[pass ?? -1] !== scrolledTo) list.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
  scrolledTo = steps[pass ?? -1];
};

/** Opens the next pass that is listed, or the one before.
 * @type {(forwards: boolean) => void} */
export const stepThroughPasses = (forwards) => {
  const { pass } = currentLink();
  const listed = listedSteps().filter((item) => typeof item === "number");
  const next = forwards ? listed.find((at) => at > (pass ?? -1)) : listed.findLast((at) => at < (pass ?? Infinity));
  if (next !== undefined) go(linkToPass(next));
};
