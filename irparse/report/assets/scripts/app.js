// Shows the view that the link names. Views are kept as they were left, so that Back returns to the same place.

import { index } from "./data.js";
import { byId, hideTip, html, refill } from "./dom.js";
import { drawHeader, setUpHeader } from "./header.js";
import { inspect } from "./inspector.js";
import { currentLink, followAgain } from "./links.js";
import { drawPassList } from "./pass-list.js";
import { applyPreferences } from "./preferences.js";
import { changeEntry, keepPlaceForReload, returnTo } from "./reading-place.js";
import { bringIntoView } from "./scrolling.js";
import { adviceView } from "./view-advice.js";
import { checkView } from "./view-check.js";
import { betweenRunsView, compareView } from "./view-compare.js";
import { costView } from "./view-cost.js";
import { differenceView } from "./view-difference.js";
import { irView } from "./view-ir.js";
import { memoryView } from "./view-memory.js";
import { overviewView } from "./view-overview.js";
import { passView } from "./view-pass.js";
import { searchView } from "./view-search.js";

/** @typedef {import("./links.js").Link} Link */
/** @typedef {import("./widgets.js").View} View */

const VIEWS_KEPT = 20;
const WITHOUT_PASS_LIST = ["check", "compare", "divergence", "end", "difference", "advice", "cost", "memory"];
/** A view follows these fields of the link without being built again. */
const CHOICES = ["line", "side", "op", "at", "graph", "fusion"];
const SUBJECT = /** @type {const} */ (["view", "module", "pass", "pair", "q"]);

/** @type {Map<string, View & {element: HTMLElement}>} */
const keptViews = new Map();
/** @type {{turn: number, link?: Link}} */
const showing = { turn: 0 };

/** @type {(link: Link, stale: () => boolean) => View | Promise<View>} */
const buildView = (link, stale) => {
  const { check, comparison } = index;
  if (check && link.view === "check") return checkView(check);
  if (comparison && link.view === "compare") return compareView(comparison, link);
  if (comparison && (link.view === "divergence" || link.view === "end")) return betweenRunsView(comparison, link);
  if (comparison && link.view === "difference") return differenceView(comparison, link);
  const views = {
    advice: adviceView,
    pass: passView,
    ir: irView,
    cost: costView,
    memory: memoryView,
    search: searchView,
  };
  return (new Map(Object.entries(views)).get(link.view) ?? overviewView)(link, stale);
};

/** Returns the link's view, kept or newly built, or null if another link was followed meanwhile.
 * @type {(link: Link) => Promise<(View & {element: HTMLElement}) | null>} */
const viewFor = async (link) => {
  const turn = ++showing.turn;
  const stale = () => turn !== showing.turn;
  const key = JSON.stringify(
    Object.entries(link)
      .filter(([field]) => !CHOICES.includes(field))
      .sort(),
  );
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

const showLink = async () => {
  const pane = byId("view");
  const { scrollTop } = pane;
  const place = changeEntry();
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
  const sameSubject = SUBJECT.every((field) => link[field] === showing.link?.[field]);
  pane.scrollTop = sameSubject ? scrollTop : 0;
  if (place) returnTo(place);
  else if (selection) bringIntoView(selection.element);
  showing.link = link;
  pane.ariaBusy = null;
  pane.dataset.shown = location.hash;
};

setUpHeader();
keepPlaceForReload();
addEventListener("hashchange", showLink);
addEventListener("click", ({ target }) => {
  if (target instanceof Element) followAgain(target.closest("a")?.getAttribute("href"));
});
addEventListener("resize", applyPreferences);
byId("view").focus();
await showLink();
