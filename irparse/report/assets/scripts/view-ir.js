// The IR at one pass.

import { stepsOf, stepTitle } from "./data.js";
import { html } from "./dom.js";
import { listing } from "./listing.js";
import { stepNotices } from "./view-pass.js";

/** @type {(link: import("./links.js").Link) => import("./widgets.js").View} */
export const irView = ({ module, pass }) => {
  const step = stepsOf(module)[pass ?? stepsOf(module).length - 1];
  const { content, select } = listing(step);
  return { content: [html("h1", {}, `The IR at ${stepTitle(step)}`), stepNotices(step), content], select };
};
