// One module across its passes.

import { doubts, unreadNotice, withTwin } from "./answers.js";
import { changesIn, index, moduleName, stepsOf } from "./data.js";
import { html } from "./dom.js";
import { count, plural } from "./format.js";
import { highestOf, metricPicker, metricsOf, passChart, seriesOf } from "./pass-chart.js";
import { table } from "./table.js";
import { droppedFunctions, hints, notice, passLink, sizes } from "./widgets.js";

const MOST_CHANGED = 10;

/** @type {(link: import("./links.js").Link) => import("./widgets.js").View} */
export const overviewView = ({ module, metric: wanted = "" }) => {
  const steps = stepsOf(module);
  const metrics = metricsOf(withTwin(module));
  const metric = metrics.includes(wanted) ? wanted : "";
  const changing = [...steps.keys()].filter((at) => changesIn(steps[at]));
  const most = changing.toSorted((a, b) => changesIn(steps[b]) - changesIn(steps[a])).slice(0, MOST_CHANGED);
  const levels = [...new Set(steps.map((step) => step.level))].join(" → ");
  const damaged = steps.filter((step) => step.damaged).length;
  const passes = table(
    [
      { title: "pass", cell: (at) => passLink([module, at]), width: "32%" },
      { title: "changes", cell: (at) => sizes(steps[at].change?.sizes), width: "15em" },
      { title: "what happened", cell: (at) => steps[at].headline },
    ],
    most,
  );
  return {
    content: [
      html("h1", {}, moduleName(module)),
      html(
        "p",
        { class: "soft" },
        `${plural(steps.length, "snapshot")}, ${count(changing.length)} with changes · ${levels}`,
      ),
      doubts(module),
      damaged > 0 &&
        notice("error", `${plural(damaged, "snapshot")} not read completely (⚠): counts there may be too low.`),
      unreadNotice(),
      html("h2", {}, "Across the passes", metricPicker(metrics, metric)),
      passChart(module, seriesOf(module, metric), metric, { highest: highestOf(withTwin(module), metric) }),
      hints([
        index.timelines[module].assumed.includes(metric) &&
          "This is assumed: it rests on the trips given with --trips.",
      ]),
      steps.map(
        ({ dropped }, at) =>
          dropped && html("div", { class: "hint" }, passLink([module, at]), ": ", droppedFunctions(dropped)),
      ),
      html("h2", {}, "The passes that changed most"),
      most.length ? passes : html("p", {}, "None changed anything."),
      hints(index.notes),
    ],
  };
};
