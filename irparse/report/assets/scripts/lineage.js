// Follows an operation back through the passes, by what Python stored for each of them.

import { once, stepsOf, stored } from "./data.js";
import { lastAtMost, openDoc } from "./graph.js";
import { stepPrinting } from "./links.js";

/** @typedef {import("./graph.js").Op} Op */
/** @typedef {{at: Data.StepAt, op: Op, event: string, inferred: boolean}} HistoryEvent */

const descentsAt = once((/** @type {number} */ ref) => {
  let start = 0;
  return /** @type {Data.Descent[]} */ (stored(ref)).map(([length, earlier, stride, event, inferred]) => {
    start += length;
    return { start: start - length, earlier, stride, event, inferred };
  });
});

/** The operation `beyond` places after the one at `place`, in the step that prints it.
 * @type {(place: Data.Place, beyond: number, module: number, before?: number) => {at: Data.StepAt, op: Op} | null} */
const printedOp = ([file, line, rank], beyond, module, before) => {
  const at = stepPrinting(file, line, module, before);
  const data = at && stepsOf(at[0])[at[1]].document;
  if (!(at && data)) return null;
  const doc = openDoc(data);
  const first = doc.opsStarting(doc.lineAt(line)).at(rank);
  const op = first && doc.opNumbered(first.part.offset + first.at + beyond);
  return op ? { at, op } : null;
};

/** The place of the first operation with a name on a line of the dump.
 * @type {(file: number, line: number, name: string, module: number) => Data.Place} */
export const placeOfNamed = (file, line, name, module) => {
  const first = printedOp([file, line, 0], 0, module)?.op;
  return first?.doc.opsStarting(first.line).find((op) => op.kind.name === name)?.place ?? [file, line, 0];
};

/** Lists an operation's events, earliest first. They are not `whole` if the history reaches a pass that the report had no room for.
 * `places` has the operation at each step, those without an event too.
 * @type {(place: Data.Place, module: number) => {events: HistoryEvent[], places: Map<string, Data.Place>, whole: boolean}} */
export const historyOf = (place, module) => {
  /** @type {HistoryEvent[]} */
  const events = [];
  /** @type {Map<string, Data.Place>} */
  const places = new Map();
  let current = printedOp(place, 0, module);
  while (current && !places.has(current.at.join())) {
    const { at, op } = current;
    const { history: ref } = stepsOf(at[0])[at[1]];
    places.set(at.join(), op.place);
    if (ref === null) break;
    const number = op.part.offset + op.at;
    const { start, earlier, stride, event, inferred } = lastAtMost(descentsAt(ref), number, (descent) => descent.start);
    if (event || inferred) events.unshift({ at, op, event: event || "is one of several alike", inferred });
    if (!earlier) return { events, places, whole: true };
    current = printedOp(earlier, (number - start) * stride, ...at);
  }
  return { events, places, whole: false };
};
