// The panel on the chosen operation: its line of the model, its stack, its neighbours and its history.

import { stepsOf, stepTitle } from "./data.js";
import { byId, html, refill } from "./dom.js";
import { clip, count, fileName, plural } from "./format.js";
import { historyOf } from "./lineage.js";
import { amend, href, NO_CHOSEN_LINE } from "./links.js";
import { definedBy, usedBy } from "./values.js";
import { fold, hints, picker } from "./widgets.js";

/** @typedef {import("./dom.js").Child} Child */
/** @typedef {import("./graph.js").Op} Op */
/** @typedef {import("./links.js").Link} Link */

const MOST_LINKS = 30;

/** @type {(frame: Data.Frame) => HTMLElement} */
const frameLabel = ([file, line, name]) =>
  html(
    "span",
    { title: file },
    [file && fileName(file), line].filter(Boolean).join(":"),
    name && html("span", { class: "soft" }, ` in ${name}`),
  );

/** @type {(term: string, ...definition: Child[]) => Child} */
const fact = (term, ...definition) => [html("dt", {}, term), html("dd", {}, definition)];

/** @type {(op: Op) => Child} */
const sourceFacts = ({ source, stack }) => {
  if (!source) return fact("model line", html("span", { class: "soft" }, "The dump has none for this operation."));
  const inferred = source.inferred && html("span", { class: "inferred" }, " inferred from what it serves");
  const frames = stack.map((frame) => html("li", {}, frameLabel(frame)));
  return [
    fact("model line", source.frame ? html("b", {}, frameLabel(source.frame)) : "not in the dump", inferred),
    source.scope && fact("layer", source.scope),
    source.name && fact("name", source.name),
    stack.length > 0 && fact("stack", html("ol", { class: "stack" }, frames)),
  ];
};

/** @type {(op: Op, link: Link) => Child} */
const neighbourFacts = (op, link) => {
  /** @type {(term: string, targets: [line: number, text: string][]) => Child} */
  const listed = (term, targets) => {
    const links = targets.map(([line, text]) => [
      html("a", { href: href({ ...link, line: op.doc.inFile(line)[1], op: undefined }) }, text),
      " ",
    ]);
    const rest = links.slice(MOST_LINKS);
    const more = rest.length > 0 && fold(`and ${count(rest.length)} more`, rest);
    return targets.length > 0 && fact(term, links.slice(0, MOST_LINKS), more);
  };
  const uses = [...new Set(definedBy(op).flatMap((value) => value.uses()))];
  return [
    listed(
      "uses",
      [...new Map(usedBy(op).map((value) => [value.id, value])).values()].map(({ line, name }) => [line, name]),
    ),
    listed(
      "used at",
      uses.map((line) => [line, `line\u00a0${op.doc.inFile(line)[1]}`]),
    ),
  ];
};

/** @type {(op: Op, module: number) => Child} */
const historyList = (op, module) => {
  const { events, whole } = historyOf(op.place, module);
  const items = events.map(({ at, op: own, event, inferred }) => {
    const [, line, rank] = own.place;
    const target = href({ view: "pass", module: at[0], pass: at[1], line, op: rank });
    return html(
      "li",
      {},
      html("a", { href: target }, stepTitle(stepsOf(at[0])[at[1]])),
      ` ${own.kind.name} ${event}`,
      inferred && html("span", { class: "inferred" }, " (inferred)"),
    );
  });
  const cut = !whole && "What came before is not in this report; “irparse blame --history” tells it.";
  return [hints([cut]), html("ol", { class: "history" }, items)];
};

/** Shows one of the operations of a line: the one that the link names, or else the line's statement.
 * @type {(ops: Op[], link: Link) => void} */
export const inspect = (ops, link) => {
  const panel = byId("inspector");
  const op = ops[link.op ?? -1] ?? ops.find(({ kind }) => !kind.inline) ?? ops.at(-1);
  panel.hidden = !op;
  if (!op) return;
  const { name, properties } = op.kind;
  /** @type {[string, string][]} */
  const options = ops.map((own, at) => [String(at), own.kind.name]);
  const label = `${plural(ops.length, "operation")} on this line`;
  const others = ops.length > 1 && picker("op", label, options, String(ops.indexOf(op)), (at) => amend({ op: +at }));
  const about = [clip(properties.type?.[0] ?? "", 60), properties.category?.[0], op.owner && `in ${op.owner.symbol}`];
  const close = () => amend(NO_CHOSEN_LINE);
  refill(
    panel,
    html(
      "h2",
      {},
      `${name} ${op.symbol || op.names.join(", ")}`,
      html("span", { class: "soft" }, about.filter(Boolean).join(" · ")),
      others && html("label", {}, `${label} `, others),
      html("button", { type: "button", id: "close", onclick: close, "aria-label": "Close" }, "✕"),
    ),
    html("dl", {}, sourceFacts(op), neighbourFacts(op, link)),
    html("div", {}, html("h3", {}, "History"), historyList(op, link.module)),
  );
};
