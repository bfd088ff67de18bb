// Finds the operations that a selector matches, as views/search.py does. A test holds the two to the same answers.

import { index, once } from "./data.js";
import { quantity } from "./selector.js";

/** @typedef {import("./graph.js").Doc} Doc */
/** @typedef {import("./graph.js").Op} Op */
/** @typedef {import("./selector.js").Condition} Condition */

const MOST_DIRECTORIES = 8;
const WITHOUT_ATTRIBUTE = ["function", "result", "callee", "operand_dtype"];
const OF_EACH_RESULT = ["dtype", "shape", "rank", "size", "layout"];

/** A frame with or without its directories, its line and its name.
 * @type {(frame: Data.Frame) => string[]} */
const frameSpellings = ([file, line, name]) => {
  const parts = (file ?? "").replaceAll("\\", "/").split("/");
  const files = file ? [file, ...parts.map((_, at) => parts.slice(at).join("/")).slice(-MOST_DIRECTORIES)] : [];
  const place = file && line ? `${file}:${line}` : file || (line ? `line ${line}` : "");
  const whole = place && name ? `${place} (${name})` : place || name || "";
  return [whole, ...files, ...files.map((own) => `${own}:${line}`), ...(name ? [name] : [])];
};

/** @type {(op: Op, key: string) => string[]} */
const attributeOf = ({ kind }, key) => (Object.hasOwn(kind.attributes, key) ? [kind.attributes[key]] : []);

/** What depends on an operation's place. Python has stored the other properties with its kind.
 * @type {Map<string, (op: Op) => string[]>} */
const PLACED = new Map([
  ["function", ({ owner }) => (owner?.symbol ? [owner.symbol, owner.symbol.replace(/\.\d+$/, "")] : [])],
  ["symbol", ({ symbol }) => (symbol ? [symbol] : [])],
  ["result", ({ names }) => names],
  ["callee", ({ symbols, kind }) => [...symbols, ...(kind.properties.callee ?? [])]],
  [
    "operand_dtype",
    ({ part: { piece }, at }) =>
      piece
        .operands(at)
        .flatMap(
          ([holder, slot]) => (holder < 0 ? piece.data.blocks[~holder][3] : piece.kinds[holder].dtypes)[slot] ?? [],
        ),
  ],
  ["line", ({ doc, line }) => [String(doc.inFile(line)[1])]],
  [
    "source",
    ({ source }) =>
      source?.frame || source?.name
        ? frameSpellings([source.frame?.[0] ?? null, source.frame?.[1] ?? null, source.name])
        : [],
  ],
  ["stack", ({ stack }) => stack.flatMap(frameSpellings)],
  ["scope", ({ source }) => (source?.scope ? [source.scope] : [])],
  ["inferred", ({ source }) => (source?.inferred ? ["true"] : [])],
  ["target", (op) => attributeOf(op.owner ?? op, "target")],
  ["host_target", (op) => attributeOf(op.owner ?? op, "host_target")],
]);

/** @type {Record<string, (value: string, wanted: string) => boolean>} */
const TESTS = {
  "": () => true,
  "<": (value, wanted) => numberIn(value) < quantity(wanted),
  "<=": (value, wanted) => numberIn(value) <= quantity(wanted),
  ">": (value, wanted) => numberIn(value) > quantity(wanted),
  ">=": (value, wanted) => numberIn(value) >= quantity(wanted),
  "^=": (value, wanted) => value.startsWith(wanted),
  "$=": (value, wanted) => value.endsWith(wanted),
  "*=": (value, wanted) => value.includes(wanted),
};

/** @type {(text: string) => number} */
const numberIn = (text) => quantity(/^(?:\w\.\w+\()?([\d.eE+-]+)(?:\)| : \w+)?$/.exec(text)?.[1] ?? "");

/** @type {(text: string) => string} */
const normalDtype = (text) =>
  Object.hasOwn(index.dtypes, text.toLowerCase()) ? index.dtypes[text.toLowerCase()] : text.toLowerCase();

/** @type {(key: string, value: string, given: string) => boolean} */
const sameValue = (key, value, given) => {
  if (key.endsWith("dtype")) return normalDtype(value) === normalDtype(given);
  const wanted = key === "shape" ? given.replace(/^[[\](), ]+|[[\](), ]+$/g, "").replaceAll(",", "x") : given;
  return value.replaceAll(" ", "") === wanted.replaceAll(" ", "") || numberIn(value) === quantity(wanted);
};

/** @type {(op: Op, condition: Condition) => boolean} */
const conditionHolds = (op, { key, sign, wanted }) => {
  const { properties } = op.kind;
  const listed = PLACED.get(key)?.(op) ?? (Object.hasOwn(properties, key) ? properties[key] : []);
  const all = WITHOUT_ATTRIBUTE.includes(key) ? listed : [...listed, ...attributeOf(op, key)];
  const values = all.map((value) => (/^".*"$/s.test(value) ? value.slice(1, -1) : value));
  if (sign in TESTS) return values.some((value) => TESTS[sign](value, wanted));
  const equal = (/** @type {string} */ value) => sameValue(key, value, wanted);
  if (sign === "=") return values.some(equal);
  if (OF_EACH_RESULT.includes(key)) return !(listed.length ? listed : values).every(equal);
  return values.length > 0 && !values.some(equal);
};

/** Whether a name matches a pattern with `*` and `?`. It takes linear time, as a regular expression might not.
 * @type {(name: string, pattern: string) => boolean} */
export const nameMatches = (name, pattern) => {
  let reached = [true, ...Array.from(name, () => false)];
  for (const sign of pattern) {
    const [before, first] = [reached, reached.indexOf(true)];
    const follows = (/** @type {number} */ at) => at > 0 && before[at - 1] && (sign === "?" || sign === name[at - 1]);
    reached = before.map((_, at) => (sign === "*" ? first >= 0 && at >= first : follows(at)));
  }
  return reached[name.length];
};

/** @type {(doc: Doc, wanted: (kind: Data.Kind, row: Data.OpRow) => boolean) => Op[]} */
export const opsWhere = (doc, wanted) => {
  const found = [];
  for (const part of doc.parts) {
    const { kinds, rows } = part.piece;
    for (let at = 0; at < rows.length; at++) if (wanted(kinds[at], rows[at])) found.push(part.op(at));
  }
  return found;
};

/** @type {(doc: Doc, compound: import("./selector.js").Compound) => Op[]} */
const compoundMatches = (doc, { name, conditions, negations }) => {
  const fits = once((/** @type {string} */ own) => nameMatches(own, name));
  let found = opsWhere(doc, (kind) => fits(kind.name) || (kind.wraps !== null && fits(kind.wraps)));
  for (const condition of conditions) {
    /** @type {Map<Data.Kind, boolean>} */
    const byKind = new Map();
    found = found.filter((op) => {
      if (PLACED.has(condition.key) || !byKind.has(op.kind)) byKind.set(op.kind, conditionHolds(op, condition));
      return byKind.get(op.kind);
    });
  }
  const excluded = new Set(negations.flatMap((negation) => selectOps(doc, negation)));
  return found.filter((op) => !excluded.has(op));
};

/** The operations of `inner` that lie in the regions of `outer`, or in the functions that those call.
 * @type {(outer: Op[], inner: Op[], direct: boolean) => Op[]} */
const opsInside = (outer, inner, direct) => {
  if (direct) {
    /** @type {Set<Op | null>} */
    const holders = new Set([...outer, ...outer.flatMap((op) => op.callees)]);
    return inner.filter((op) => holders.has(op.parent));
  }
  const below = (/** @type {Op} */ op) => [...op.children, ...op.callees];
  const reached = new Set(outer.flatMap(below));
  for (const op of reached) for (const next of below(op)) reached.add(next);
  return inner.filter((op) => reached.has(op));
};

/** The operations of `later` that are tied to one of `earlier`.
 * @type {(earlier: Op[], later: Op[], joint: string) => Op[]} */
const opsJoined = (earlier, later, joint) => {
  if (joint !== "->") return opsInside(earlier, later, joint === ">");
  const feeding = new Set(earlier);
  return later.filter((op) => op.inputs.some((input) => feeding.has(input)));
};

/** @type {(doc: Doc, selector: import("./selector.js").Selector) => Op[]} */
export const selectOps = (doc, selector) => {
  const matches = selector.flatMap(([first, ...rest]) =>
    rest.reduce(
      (outer, compound) => (outer.length ? opsJoined(outer, compoundMatches(doc, compound), compound.joint) : outer),
      compoundMatches(doc, first),
    ),
  );
  return [...new Set(matches)];
};
