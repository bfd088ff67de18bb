// Two runs: the verdict, their figures side by side, and where they first differ.

import { changeView } from "./change.js";
import { index, moduleName, runName } from "./data.js";
import { html } from "./dom.js";
import { count, greatest, percent, plural, spelled, spellingOf, sum } from "./format.js";
import { href } from "./links.js";
import { metricPicker, metricsOf, passChart, seriesOf } from "./pass-chart.js";
import { table } from "./table.js";
import { bullets, hints, notice, passLink, sizes } from "./widgets.js";

/** @typedef {import("./dom.js").Child} Child */
/** @typedef {import("./links.js").Link} Link */

const SENTENCES_SHOWN = 5;
const CHARTED_PAIRS = 3;

/** @type {(comparison: Data.ComparisonData) => HTMLElement} */
const comparisonVerdict = ({ verdict, pairings, unread }) => {
  const first = pairings.find(({ divergence }) => divergence);
  const reason = first?.divergence && html("p", {}, `In ${first.name}: ${first.divergence.reason}.`);
  const titles = {
    same: "The runs do not differ",
    unknown: "Not known whether the runs differ",
    different: first?.divergence
      ? `The runs first differ at ${first.divergence.where}`
      : "The runs compile different modules",
  };
  const kind = /** @type {const} */ ({ same: "passed", unknown: "error", different: "failed" })[verdict];
  const lost = unread.length > 0 && html("p", {}, `${count(unread.length)} could not be read, and so not compared:`);
  return html("div", { class: "verdict" }, notice(kind, [html("h1", {}, titles[verdict]), reason, lost], unread));
};

/** More is worse, for each of these figures.
 * @type {(rows: Data.FigureRow[]) => HTMLElement} */
const figureTable = (rows) => {
  /** @type {(run: number) => import("./table.js").Column<Data.FigureRow>} */
  const runColumn = (run) => ({
    title: runName(run),
    figure: true,
    cell: ([metric, ...values]) => {
      const [own, other] = [values[run], values[1 - run]];
      const worse = own !== null && other !== null && own > other;
      const text = spelled(own, spellingOf(metric));
      return html("span", { class: worse && "worse", title: own !== null && count(own) }, worse && "▲ worse  ", text);
    },
  });
  /** @type {(row: Data.FigureRow) => string} */
  const difference = ([metric, a, b]) => {
    if (a === null || b === null || a === b) return a === null || b === null ? "?" : "same";
    const share = percent(Math.abs(b - a), a);
    return `${b > a ? "+" : "−"}${spellingOf(metric)(Math.abs(b - a))}${share && ` (${share})`}`;
  };
  const columns = [runColumn(0), runColumn(1), { title: "B − A", cell: difference, figure: true }];
  return html(
    "div",
    { class: "figures" },
    table([{ title: "at the end", cell: ([name]) => name, width: "10em" }, ...columns], rows),
  );
};

/** @type {(title: string, change: Data.Change, target: string) => Child} */
const changeSummary = (title, { sizes: counts, summary, complete }, target) => [
  html("h3", {}, title, sizes(counts), summary.length > 0 && html("a", { href: target }, "Show side by side")),
  bullets(
    summary.length ? summary.slice(0, SENTENCES_SHOWN) : [complete ? "no structural change" : "not read completely"],
  ),
  hints(summary.length > SENTENCES_SHOWN ? [`and ${count(summary.length - SENTENCES_SHOWN)} more`] : []),
];

/** Each run's own passes, on one scale.
 * @type {(pairing: Data.Pairing, metric: string) => HTMLElement} */
const runCharts = ({ timelines, divergence }, metric) => {
  const series = timelines.map((module) => seriesOf(module, metric));
  const totals = series.flatMap(
    (own) => own[0]?.values.map((_, at) => sum(own.map(({ values }) => values[at] ?? 0))) ?? [],
  );
  const charts = timelines.map((module, run) => {
    const more = { highest: greatest(totals), height: 190, marker: divergence?.steps[run][1] };
    const title = html("h3", {}, html("a", { href: href({ view: "overview", module, metric }) }, runName(run)));
    return html("div", {}, title, passChart(module, series[run], metric, more));
  });
  return html("div", { class: "two" }, charts);
};

/** @type {(pairing: Data.Pairing, pair: number, link: Link, several: boolean) => Child} */
const pairingSection = (pairing, pair, link, several) => {
  const { name, divergence, end, timelines, figures } = pairing;
  if (!divergence) return null;
  const target = (/** @type {string} */ view) => href({ view, module: timelines[1], pair });
  const metrics = metricsOf(timelines);
  const metric = metrics.find((own) => own === link.metric) ?? "";
  const charts = pair < CHARTED_PAIRS && [
    html(
      "h2",
      {},
      "Across the passes",
      !pair && metricPicker(metrics, metric),
      html("span", { class: "soft" }, "The line marks the first divergence."),
    ),
    runCharts(pairing, metric),
  ];
  return [
    html("h2", {}, `${name}: from A to B`),
    changeSummary(`At ${divergence.where}`, divergence.change, target("divergence")),
    changeSummary("At the end", end, target("end")),
    several && figureTable(figures),
    charts,
  ];
};

/** @type {(comparison: Data.ComparisonData, link: Link) => import("./widgets.js").View} */
export const compareView = (comparison, link) => {
  const { pairings, unpaired, figures, caveats } = comparison;
  const agreeing = pairings.filter(({ divergence }) => !divergence).length;
  const alone = unpaired.map((module) =>
    html("li", {}, html("a", { href: href({ view: "overview", module }) }, moduleName(module))),
  );
  const agreement = `No difference ${comparison.unread.length ? "in what was read of" : "in"} ${plural(agreeing, "module")}.`;
  return {
    content: [
      html("p", { class: "runs" }, html("b", {}, runName(0)), " against ", html("b", {}, runName(1))),
      comparisonVerdict(comparison),
      caveats.map((caveat) => notice("note", caveat)),
      figures.length > 0 && figureTable(figures),
      pairings.map((pairing, pair) => pairingSection(pairing, pair, link, pairings.length + unpaired.length > 1)),
      alone.length > 0 && [html("h2", {}, "Only in one run"), html("ul", { class: "summary" }, alone)],
      hints([...(agreeing ? [agreement] : []), ...index.notes]),
    ],
  };
};

/** The diff from one run to the other, at the first divergence or at the end.
 * @type {(comparison: Data.ComparisonData, link: Link) => import("./widgets.js").View} */
export const betweenRunsView = (comparison, link) => {
  const pairing = comparison.pairings[link.pair ?? 0];
  if (!pairing) return compareView(comparison, link);
  const divergence = link.view === "divergence" ? pairing.divergence : null;
  const change = divergence?.change ?? pairing.end;
  const body = changeView(change, () => [runName(0), runName(1)], ["in A", "in B"]);
  const passes = divergence?.steps.map((at, run) => [` · ${"AB"[run]} at `, passLink(at)]);
  return {
    content: [
      html("h1", {}, divergence ? `The first divergence: ${divergence.where}` : "At the end", sizes(change.sizes)),
      html("p", { class: "soft" }, `${pairing.name}, from A to B`, passes),
      !change.complete && notice("error", "One of the two was not read completely."),
      bullets(change.summary.length ? change.summary : ["No structural change."]),
      body.content,
    ],
    select: body.select,
  };
};
