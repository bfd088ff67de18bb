// The tabs, the choice of module, the search field and the keys.

import { twinOf } from "./answers.js";
import { changesIn, index, runName, stepsOf } from "./data.js";
import { byId, fieldById, fill, html, refill } from "./dom.js";
import { clip } from "./format.js";
import { amend, currentLink, firstView, go, href, NO_CHOSEN_LINE } from "./links.js";
import { drawPassList, stepThroughPasses } from "./pass-list.js";
import { togglePreference } from "./preferences.js";
import { allOpNames } from "./query.js";
import { checkOutcome } from "./view-check.js";

/** @typedef {import("./links.js").Link} Link */

const TYPING_PAUSE = 200;
const VIEWS_OF_A_MODULE = ["advice", "overview", "cost", "memory", "ir"];
const VIEWS_OF_BOTH_RUNS = ["check", "compare", "divergence", "end", "difference"];

/** The step of another module at which the same pass has run equally often.
 * @type {(pass: number, from: number, to: number) => number | undefined} */
const samePassIn = (pass, from, to) => {
  const { name, when } = stepsOf(from)[pass];
  const runs = (/** @type {number} */ module) =>
    stepsOf(module).flatMap((step, at) => (step.name === name && step.when === when ? [at] : []));
  return runs(to)[runs(from).indexOf(pass)] ?? runs(to).at(-1);
};

/** What is shown of another module. The other run's twin is shown just like this one.
 * @type {(link: Link, module: number) => Partial<Link>} */
const linkInModule = ({ view, module: from, pass, metric, by, sort, within, q }, module) => {
  if (VIEWS_OF_BOTH_RUNS.includes(view)) return { view: "advice", module };
  if (module !== twinOf(from))
    return { view: VIEWS_OF_A_MODULE.includes(view) ? view : "overview", module, metric, by, sort };
  const own = pass === undefined ? pass : samePassIn(pass, from, module);
  return {
    view: view === "pass" && own === undefined ? "overview" : view,
    module,
    pass: own,
    metric,
    by,
    sort,
    within,
    q,
  };
};

/** @type {(link: Link) => import("./dom.js").Child} */
const runSwitch = (link) => {
  const twin = twinOf(link.module);
  if (twin === undefined || VIEWS_OF_BOTH_RUNS.includes(link.view)) return null;
  return [0, 1].map((run) => {
    const current = index.timelines[link.module].run === run;
    const target = href(current ? link : linkInModule(link, twin));
    return html("a", { id: `run-${run}`, href: target, title: runName(run), "aria-current": current }, "AB"[run]);
  });
};

/** @type {(link: Link) => void} */
export const drawHeader = (link) => {
  const { view, module, pass, q } = link;
  const { check, comparison } = index;
  const shown = { divergence: "compare", end: "compare", difference: "compare" }[view] ?? view;
  const query = view === "search" ? q : fieldById("search").value.trim();
  /** @type {(own: string, title: string, more?: Partial<Link>, outcome?: string) => HTMLElement} */
  const tab = (own, title, more, outcome) =>
    html(
      "a",
      { id: `tab-${own}`, href: href({ view: own, module, ...more }), "aria-current": own === shown, class: outcome },
      title,
    );
  const outcomes = { same: "passed", different: "failed", unknown: "error" };
  refill(
    byId("tabs"),
    check && tab("check", "Check", {}, checkOutcome(check)),
    comparison && tab("compare", "Comparison", {}, outcomes[comparison.verdict]),
    tab("advice", "Advice"),
    tab("cost", "Cost"),
    tab("memory", "Memory"),
    tab("overview", "Overview"),
    tab("pass", "Changes", { pass: pass ?? Math.max(stepsOf(module).findIndex(changesIn), 0) }),
    tab("ir", "IR", { pass }),
    query && tab("search", "Matches", { pass, q: query }),
  );
  refill(byId("runs"), runSwitch(link));
  fieldById("module").value = String(module);
  if (view === "search" && document.activeElement !== byId("search")) fieldById("search").value = q ?? "";
};

const moduleOptions = () => {
  /** @type {(timeline: Data.Timeline) => string} */
  const groupOf = ({ run, nested }) => (index.comparison ? runName(run) : nested ? "Nested compilations" : "Modules");
  /** @type {(timeline: Data.Timeline, at: number) => HTMLElement} */
  const option = ({ name, run, steps }, at) =>
    html("option", { value: at }, `${index.comparison ? `${"AB"[run]}: ` : ""}${clip(name, 70)} (${steps.length})`);
  return [...new Set(index.timelines.map(groupOf))].map((label) =>
    html(
      "optgroup",
      { label },
      index.timelines.map((timeline, at) => groupOf(timeline) === label && option(timeline, at)),
    ),
  );
};

const chooseModule = () => go(linkInModule(currentLink(), +fieldById("module").value));

let typingTimer = 0;

const searchNow = () => {
  clearTimeout(typingTimer);
  const { view, module, pass } = currentLink();
  const q = fieldById("search").value.trim();
  if (view === "search") amend({ q });
  else if (q) go({ view: "search", module, pass, q });
};

/** @type {(event: KeyboardEvent) => void} */
const onKey = (event) => {
  const typing = event.target instanceof Element && event.target.matches("input:not([type=range]), select");
  if (event.key === "Escape") {
    if (typing) byId("view").focus();
    else amend(NO_CHOSEN_LINE);
  }
  if (typing || event.ctrlKey || event.metaKey || event.altKey) return;
  /** @type {Record<string, (() => void) | undefined>} */
  const actions = {
    "/": () => fieldById("search").select(),
    g: () => document.getElementById("line")?.focus(),
    j: () => stepThroughPasses(true),
    k: () => stepThroughPasses(false),
  };
  if (actions[event.key]) event.preventDefault();
  actions[event.key]?.();
};

export const setUpHeader = () => {
  fill(byId("title"), {}, index.title);
  fill(byId("home"), { href: href({ view: firstView }) });
  fill(byId("module"), { onchange: chooseModule }, moduleOptions());
  fill(
    byId("names"),
    {},
    allOpNames.map((value) => html("option", { value })),
  );
  fill(byId("search"), {
    oninput: () => {
      clearTimeout(typingTimer);
      typingTimer = setTimeout(searchNow, TYPING_PAUSE);
    },
    onkeydown: (event) => event.key === "Enter" && searchNow(),
  });
  fill(byId("filter"), { oninput: drawPassList });
  fill(byId("theme"), { onclick: () => togglePreference("theme") });
  fill(byId("fold"), { onclick: () => togglePreference("sidebar") });
  addEventListener("keydown", onKey);
};
