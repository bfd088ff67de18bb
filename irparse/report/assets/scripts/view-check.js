// The gate's verdict, and every rule with what broke it.

import { unreadNotice } from "./answers.js";
import { index, stepsOf, stepTitle, stored } from "./data.js";
import { html } from "./dom.js";
import { count, fileName } from "./format.js";
import { whenNear } from "./lazy.js";
import { historyOf, placeOfNamed } from "./lineage.js";
import { href } from "./links.js";
import { table } from "./table.js";
import { bullets, fold, hints, INFERRED_HINT, maybeInferred, notice, placeLink } from "./widgets.js";

/** @typedef {import("./dom.js").Child} Child */

const STATUS_WORDS = { failed: "✗ broken", error: "? not checked", improved: "↓ improved", passed: "✓ holds" };
const INPUT_PASS = "(input)";

/** @type {(offender: Data.Offender, module: number) => ReturnType<typeof historyOf>} */
const offenderHistory = ({ file, line, name }, module) =>
  historyOf(placeOfNamed(file, line ?? 0, name, module), module);

/** The link to a pass. It opens at the offender's earlier form, if the history reaches that far.
 * @type {(at: Data.StepAt, offender: Data.Offender | undefined, module: number, text?: string) => HTMLElement} */
const passAtOffender = (at, offender, module, text) => {
  const [, line, op] = (offender && offenderHistory(offender, module).places.get(at.join())) ?? [];
  const target = href({ view: "pass", module: at[0], pass: at[1], line, op });
  return html("a", { href: target }, text ?? stepTitle(stepsOf(at[0])[at[1]]));
};

/** The link to the pass since which an offender has had its name. The check might blame another.
 * @type {(offender: Data.Offender, module: number) => Child} */
const passByHistory = (offender, module) => {
  const { events, whole } = offenderHistory(offender, module);
  const since = events.findLastIndex(({ op }) => op.kind.name !== offender.name) + 1;
  const first = whole || since ? events.at(since) : undefined;
  return first ? passAtOffender(first.at, offender, module) : "";
};

/** @type {(offenders: Data.Offender[], module: number) => HTMLElement} */
const offenderTable = (offenders, module) => {
  const any = (/** @type {(offender: Data.Offender) => unknown} */ told) => offenders.some(told);
  /** @type {(offender: Data.Offender) => Child} */
  const broughtIn = (offender) => {
    const { passName, passAt } = offender;
    if (passName === null) return "not traced";
    const text = passName === INPUT_PASS ? "the input" : undefined;
    return passAt ? passAtOffender(passAt, offender, module, text) : (text ?? passName);
  };
  /** @type {(offender: Data.Offender) => Child} */
  const where = ({ name, file, line }) =>
    placeLink(
      line === null ? null : placeOfNamed(file, line, name, module),
      module,
      `${name}, ${line === null ? fileName(index.files[file]) : `line ${line}`}`,
    );
  return table(
    [
      {
        title: "offender",
        cell: (own) => [own.new && html("b", { class: "worse" }, "new "), where(own)],
        width: "20%",
      },
      any((own) => own.function) && { title: "function", cell: (own) => own.function },
      any((own) => own.passName !== null) && { title: "brought in by", cell: broughtIn, width: "18%" },
      any((own) => own.passName === null) && {
        title: "has its name since",
        cell: (own) => passByHistory(own, module),
        width: "18%",
      },
      any((own) => own.source || own.scope) && {
        title: "model",
        width: "22%",
        cell: (own) => maybeInferred(`${own.source} ${own.scope}`.trim(), own.inferred),
      },
      any((own) => own.note) && { title: "note", cell: (own) => own.note },
    ],
    offenders,
  );
};

/** @type {(offenders: Data.Offender[], module: number) => Child} */
const offenderList = (offenders, module) => [
  hints([offenders.some((own) => own.inferred && (own.source || own.scope)) && INFERRED_HINT]),
  offenderTable(offenders, module),
];

/** The offenders that the check did not trace. They are unpacked when the reader asks for them.
 * @type {(rule: Data.RuleData, module: number) => HTMLElement} */
const furtherOffenders = ({ moreOffenders, unlisted }, module) => {
  const body = html("div");
  whenNear(body, 100, () => {
    const offenders = unlisted.flatMap(stored);
    const lacking = moreOffenders - offenders.length;
    return [
      lacking > 0 && notice("note", `To keep the report small, the last ${count(lacking)} are left out.`),
      offenderList(offenders, module),
    ];
  });
  return fold(`and ${count(moreOffenders)} more`, body);
};

/** @type {(rule: Data.RuleData) => HTMLElement} */
const ruleCard = (rule) => {
  const { status, at, passAt, module } = rule;
  const checkedAt =
    at && html("a", { href: href({ view: "ir", module: at[0], pass: at[1] }) }, "The IR that was checked");
  const example = rule.offenders.find((offender) => offender.passAt?.join() === passAt?.join());
  const blamed = passAt && ["Most to blame: ", passAtOffender(passAt, example, at?.[0] ?? 0), " · "];
  const ways = status === "failed" && html("p", {}, blamed, checkedAt);
  return html(
    "section",
    { class: `rule ${status}` },
    html(
      "h2",
      {},
      html("span", { class: "status" }, STATUS_WORDS[status]),
      rule.rule,
      module && html("span", { class: "soft" }, module),
    ),
    html("p", { class: "message" }, rule.message),
    bullets(rule.causes.map(([cause, further]) => (further.length ? fold(cause, bullets(further)) : cause))),
    ways,
    rule.offenders.length > 0 && offenderList(rule.offenders, at?.[0] ?? 0),
    rule.moreOffenders > 0 && furtherOffenders(rule, at?.[0] ?? 0),
  );
};

/** @type {(check: Data.CheckData) => "failed" | "error" | "passed"} */
export const checkOutcome = ({ rules }) =>
  /** @type {const} */ (["failed", "error"]).find((status) => rules.some((rule) => rule.status === status)) ?? "passed";

/** @type {(check: Data.CheckData) => import("./widgets.js").View} */
export const checkView = (check) => {
  const outcome = checkOutcome(check);
  const titles = {
    failed: "The check failed",
    error: "The check failed: not every rule could be checked",
    passed: "The check passed",
  };
  /** @type {(status: string, title: string) => Child} */
  const named = (status, title) => {
    const names = new Set(check.rules.filter((rule) => rule.status === status).map(({ rule }) => rule));
    return names.size > 0 && html("p", {}, html("b", {}, `${title}: `), [...names].join(" · "));
  };
  const banner = [
    html("h1", {}, titles[outcome]),
    named("failed", "Broken"),
    named("error", "Not checked"),
    html("p", {}, check.tally),
  ];
  return {
    content: [html("div", { class: "verdict" }, notice(outcome, banner)), unreadNotice(), check.rules.map(ruleCard)],
  };
};
