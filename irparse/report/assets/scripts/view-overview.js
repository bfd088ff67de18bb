// One module across its passes.

import { changesIn, index, moduleName, stepsOf } from "./data.js";
import { html } from "./dom.js";
import { count, plural } from "./format.js";
import { metricPicker, metricsOf, passChart, seriesOf } from "./pass-chart.js";
import { table } from "./table.js";
import { hints, notice, passLink, sizes } from "./widgets.js";

const MOST_CHANGED = 10;

/** @type {(link: import("./links.js").Link) => import("./widgets.js").View} */
export const overviewView = ({ module, metric: wanted = "" }) => {
  const steps = stepsOf(module);
  const { unfinished } = index.timelines[module];
  const metrics = metricsOf([module]);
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
      unfinished && notice("failed", `The compilation did not finish: ${unfinished}`),
      damaged > 0 &&
        notice("error", `${plural(damaged, "snapshot")} not read completely (⚠): counts there may be too low.`),
      index.unread.length > 0 &&
        notice("error", `${plural(index.unread.length, "file")} could not be read.`, index.unread),
      html("h2", {}, "Across the passes", metricPicker(metrics, metric)),
      passChart(module, seriesOf(module, metric), metric),
      steps.map(({ dropped }, at) => dropped && html("p", { class: "hint" }, passLink([module, at]), `: ${dropped}`)),
      html("h2", {}, "The passes that changed most"),
      most.length ? passes : html("p", {}, "None changed anything."),
      hints(index.notes),
    ],
  };
};
