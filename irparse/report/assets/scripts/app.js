// Shows the view that the link names. Views are kept as they were left, so that Back returns to the same place.

import { index } from "./data.js";
import { byId, hideTip, html, refill } from "./dom.js";
import { drawHeader, setUpHeader } from "./header.js";
import { inspect } from "./inspector.js";
import { currentLink, href } from "./links.js";
import { drawPassList } from "./pass-list.js";
import { applyPreferences } from "./preferences.js";
import { checkView } from "./view-check.js";
import { betweenRunsView, compareView } from "./view-compare.js";
import { costView } from "./view-cost.js";
import { irView } from "./view-ir.js";
import { memoryView } from "./view-memory.js";
import { overviewView } from "./view-overview.js";
import { passView } from "./view-pass.js";
import { searchView } from "./view-search.js";

/** @typedef {import("./links.js").Link} Link */
/** @typedef {import("./widgets.js").View} View */

const VIEWS_KEPT = 20;
const WITHOUT_PASS_LIST = ["check", "compare", "divergence", "end", "cost", "memory"];

/** @type {Map<string, View & {element: HTMLElement}>} */
const keptViews = new Map();
/** @type {Map<number, number>} By entry of the browser's history. */
const scrollPositions = new Map();
const showing = { entry: 0, turn: 0, subject: "" };

/** @type {(link: Link, stale: () => boolean) => View | Promise<View>} */
const buildView = (link, stale) => {
  const { check, comparison } = index;
  if (check && link.view === "check") return checkView(check);
  if (comparison && link.view === "compare") return compareView(comparison, link);
  if (comparison && (link.view === "divergence" || link.view === "end")) return betweenRunsView(comparison, link);
  const views = { pass: passView, ir: irView, cost: costView, memory: memoryView, search: searchView };
  return (new Map(Object.entries(views)).get(link.view) ?? overviewView)(link, stale);
};

/** Null if another link was followed meanwhile.
 * @type {(link: Link) => Promise<(View & {element: HTMLElement}) | null>} */
const viewFor = async (link) => {
  const turn = ++showing.turn;
  const stale = () => turn !== showing.turn;
  const key = href({ ...link, line: undefined, side: undefined, op: undefined, at: undefined });
  let view = keptViews.get(key);
  if (!view) {
    const built = await buildView(link, stale);
    if (stale()) return null;
    view = { ...built, element: html("div", { class: `view-${link.view}` }, built.content) };
  }
  keptViews.delete(key);
  keptViews.set(key, view);
  for (const oldest of [...keptViews.keys()].slice(0, -VIEWS_KEPT)) keptViews.delete(oldest);
  return view;
};

/** @type {(element: HTMLElement) => void} */
const bringIntoView = (element) => {
  const [own, pane] = [element.getBoundingClientRect(), byId("view").getBoundingClientRect()];
  if (own.top < pane.top + 50 || own.top > pane.bottom - 30) element.scrollIntoView({ block: "center" });
};

const showLink = async () => {
  const pane = byId("view");
  const { scrollTop } = pane;
  if (!pane.ariaBusy) scrollPositions.set(showing.entry, scrollTop);
  if (!history.state) history.replaceState(Math.random(), "");
  showing.entry = history.state;
  const link = currentLink();
  hideTip();
  document.body.classList.toggle("wide", WITHOUT_PASS_LIST.includes(link.view));
  byId("fold").toggleAttribute("disabled", WITHOUT_PASS_LIST.includes(link.view));
  applyPreferences();
  drawHeader(link);
  drawPassList();
  pane.ariaBusy = "true";
  const view = await viewFor(link);
  if (!view) return;
  if (view.element !== pane.firstChild) refill(pane, view.element);
  const selection = view.select?.(link);
  inspect(selection?.chosen ?? [], link);

  // Another metric, line or point of the same subject leaves the pane where it is.
  const subject = href({ view: link.view, module: link.module, pass: link.pass, pair: link.pair, q: link.q });
  const remembered = scrollPositions.get(showing.entry);
  pane.scrollTop = remembered ?? (subject === showing.subject ? scrollTop : 0);
  if (selection && remembered === undefined) bringIntoView(selection.element);
  showing.subject = subject;
  pane.ariaBusy = null;
  pane.dataset.shown = location.hash;
};

setUpHeader();
addEventListener("hashchange", showLink);
addEventListener("resize", applyPreferences);
byId("view").focus();
await showLink();
