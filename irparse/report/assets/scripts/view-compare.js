// Two runs: the verdict, their figures side by side, and where they first differ.

import { assumptionHint } from "./answers.js";
import { changeView } from "./change.js";
import { index, markedFigure, moduleName, runName } from "./data.js";
import { html } from "./dom.js";
import { count, percent, plural, signedChange, spelled, spellingOf } from "./format.js";
import { href } from "./links.js";
import { highestOf, metricPicker, metricsOf, passChart, seriesOf } from "./pass-chart.js";
import { table } from "./table.js";
import { findingCard } from "./view-advice.js";
import { hrefOfDifference } from "./view-difference.js";
import { bullets, hints, notice, passLink, sizes, summaryList } from "./widgets.js";

/** @typedef {import("./dom.js").Child} Child */
/** @typedef {import("./links.js").Link} Link */

const SENTENCES_SHOWN = 5;
const CHARTED_PAIRS = 3;
/** @type {Record<string, string | undefined>} */
const FIGURE_TITLES = { seconds: "time in the profile" };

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

/** The figures of one module, or without `pair` those of all. More is worse, for each figure.
 * @type {(rows: Data.FigureRow[], pairings: Data.Pairing[], several: boolean, pair?: number) => HTMLElement} */
const figureTable = (rows, pairings, several, pair) => {
  /** @type {(row: Data.FigureRow, run: number) => Data.Amount | null} */
  const marked = ([metric, ...values], run) =>
    (pair === undefined ? pairings : [pairings[pair]])
      .map(({ timelines }) => markedFigure(values[run], metric, timelines[run]))
      .find((own) => own !== values[run]) ?? values[run];
  const change = (/** @type {Data.FigureRow} */ row) =>
    signedChange(marked(row, 0), marked(row, 1), spellingOf(row[0]));
  /** @type {(run: number) => import("./table.js").Column<Data.FigureRow>} */
  const runColumn = (run) => ({
    title: runName(run),
    figure: true,
    cell: (row) => {
      const [metric, ...values] = row;
      const [own, other] = [values[run], values[1 - run]];
      const [text, otherText] = [run, 1 - run].map((side) => spelled(marked(row, side), spellingOf(metric)));
      const worse = own !== null && other !== null && own > other && text !== otherText;
      return html("span", { class: worse && "worse", title: own !== null && count(own) }, worse && "▲ worse  ", text);
    },
  });
  /** @type {(row: Data.FigureRow) => string} */
  const difference = (row) => {
    const [, a, b] = row;
    const share = a !== null && b !== null && change(row) !== "same" && percent(Math.abs(b - a), a);
    return change(row) + (share ? ` (${share})` : "");
  };
  /** @type {(row: Data.FigureRow) => Child} */
  const causes = ([metric]) =>
    ["layer", "line"].map((by) => {
      const target = hrefOfDifference(pairings, pair, metric, by);
      return target && html("a", { href: target }, `by ${by}`);
    });
  return html(
    "div",
    { class: "figures" },
    table(
      [
        {
          title: pair === undefined && several ? "all modules" : "at the end",
          cell: ([name]) => FIGURE_TITLES[name] ?? name,
          width: "11.5em",
        },
        runColumn(0),
        runColumn(1),
        { title: "B − A", cell: difference, figure: true },
        { title: "where", cell: causes, width: "12em" },
      ],
      rows,
    ),
  );
};

/** @type {(title: string, change: Data.Change, target: string) => Child} */
const changeSummary = (title, { sizes: counts, summary, complete }, target) => [
  html("h3", {}, title, sizes(counts), summary[0].length > 0 && html("a", { href: target }, "Show side by side")),
  summary[0].length
    ? summaryList(summary, SENTENCES_SHOWN)
    : bullets([complete ? "no structural change" : "not read completely"]),
];

/** A chart of each run's passes, both on one scale.
 * @type {(pairing: Data.Pairing, metric: string) => HTMLElement} */
const runCharts = ({ timelines, divergence }, metric) => {
  const highest = highestOf(timelines, metric);
  const charts = timelines.map((module, run) => {
    const more = { highest, height: 190, marker: divergence?.steps[run][1] };
    const title = html("h3", {}, html("a", { href: href({ view: "overview", module, metric }) }, runName(run)));
    return html("div", {}, title, passChart(module, seriesOf(module, metric), metric, more));
  });
  return html("div", { class: "two" }, charts);
};

/** @type {(pairings: Data.Pairing[], pair: number, link: Link, several: boolean) => Child} */
const pairingSection = (pairings, pair, link, several) => {
  const pairing = pairings[pair];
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
    pairing.newFindings.length > 0 && html("h3", {}, `${plural(pairing.newFindings.length, "new finding")} in B`),
    pairing.newFindings.map((finding) => findingCard(finding, timelines[1])),
    changeSummary(`At ${divergence.where}`, divergence.change, target("divergence")),
    changeSummary("At the end", end, target("end")),
    several && figures.length > 0 && figureTable(figures, pairings, several, pair),
    charts,
  ];
};

/** @type {(comparison: Data.ComparisonData, link: Link) => import("./widgets.js").View} */
export const compareView = (comparison, link) => {
  const { pairings, unpaired, figures, caveats } = comparison;
  const several = pairings.length + unpaired.length > 1;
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
      figures.length > 0 && figureTable(figures, pairings, several),
      assumptionHint([...index.timelines.keys()]),
      pairings.map((_, pair) => pairingSection(pairings, pair, link, several)),
      alone.length > 0 && [html("h2", {}, "Only in one run"), html("ul", { class: "summary" }, alone)],
      hints([agreeing > 0 && agreement, ...index.notes]),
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
      change.summary[0].length ? summaryList(change.summary) : bullets(["No structural change."]),
      body.content,
    ],
    select: body.select,
  };
};
