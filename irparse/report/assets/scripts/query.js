// What the text of the search field asks for.

import { index, once, stored, storedList } from "./data.js";
import { fileName } from "./format.js";
import { nameMatches, opsWhere, selectOps } from "./matcher.js";
import { BadSelector, parseSelector } from "./selector.js";

/** @typedef {import("./graph.js").Doc} Doc */
/**
 * @typedef {object} Query
 * @property {(doc: Doc) => number[]} lines The line of each match.
 * @property {string[] | null} names The names of operations, if it asks for nothing else. The index has their counts.
 * @property {string} [refusal] Why it is no selector, to be said if it is not found as a word either.
 */

export const allOpNames = [
  ...new Set(
    [...new Set(index.timelines.flatMap(({ steps }) => steps.map((step) => step.counts)))].flatMap((counts) =>
      Object.keys(index.tables[counts]),
    ),
  ),
].sort();

/** @type {(names: string[]) => Query} */
const namesQuery = (names) => {
  const wanted = new Set(names);
  return { names, lines: (doc) => opsWhere(doc, ({ name }) => wanted.has(name)).map(({ line }) => line) };
};

/** A layer is its path, or in a model without layer names the functions on the stack.
 * @type {(source: Data.Source, word: string) => boolean} */
const sourceHas = ({ frame, name, scope, stack }, word) => {
  /** @type {Data.Frame[]} */
  const frames = [...(frame ? [frame] : []), ...(stack === null ? [] : stored(stack))];
  const [, file, line] = /^(.*):(\d+)$/.exec(word) ?? [];
  const hasFile = (/** @type {string | null} */ own) =>
    `/${own}`.toLowerCase().replaceAll("\\", "/").endsWith(`/${file}`);
  if (line && frames.some(([own, at]) => at === +line && (!file || hasFile(own)))) return true;
  const functions = frames.map(([, , own]) => own?.split("<locals>.").pop()).reverse();
  const path = [...functions.filter((own, at) => own && own !== functions[at - 1]), scope].join("/");
  return [path, name, fileName(frame?.[0] ?? "")].some((text) => text?.toLowerCase().includes(word));
};

/** A word is looked for in the names of operations, values and functions, in model lines and in layers.
 * With a sigil, it is the whole name of a value or function.
 * @type {(word: string) => Query} */
const wordQuery = (word) => {
  const [bare, lower] = [word.replace(/^[%@]/, ""), word.toLowerCase()];
  const named = (/** @type {string | null} */ own) =>
    bare === word ? own?.toLowerCase().includes(lower) : own === bare || own?.startsWith(`${bare}#`);
  const inSource = once((/** @type {number | null} */ ref) => ref !== null && sourceHas(stored(ref), lower));
  const linesIn = once((/** @type {import("./graph.js").Part["piece"]} */ { rows, kinds, lines, data }) => {
    const sources = data.sources === null || bare !== word ? [] : storedList(data.sources);
    const found = (/** @type {number} */ at) =>
      [...rows[at][4], rows[at][6], ...(bare === word ? [kinds[at].name, kinds[at].wraps] : [])].some(named) ||
      inSource(sources[at] ?? null);
    const withArgument = data.blocks.filter(([, , names], block) => block && names.some(named));
    return [...lines.filter((_, at) => found(at)), ...withArgument.map(([, line]) => line)];
  });
  const lines = (/** @type {Doc} */ doc) =>
    doc.parts.flatMap(({ piece, start }) => linesIn(piece).map((line) => start + line));
  return { names: null, lines };
};

/** @type {(selector: import("./selector.js").Selector) => Query} */
const selectorQuery = (selector) => {
  const fits = (/** @type {string} */ name) => selector.some(([first]) => nameMatches(name, first.name));
  const byName = selector.every(
    ([first, ...rest]) => !(rest.length + first.conditions.length + first.negations.length),
  );
  // The index counts an operation under its own name alone.
  if (byName && !index.wrapped.some(fits)) return namesQuery(allOpNames.filter(fits));
  return { names: null, lines: (doc) => selectOps(doc, selector).map(({ line }) => line) };
};

/** @type {(text: string) => Query} */
export const queryOf = (given) => {
  // A buffer that is one element of a result is shown as `name{0}`.
  const text = given.replace(/^([\w.-]+)\{[\d,]*\}$/, "%$1");
  if (allOpNames.includes(text) && !index.wrapped.includes(text)) return namesQuery([text]);
  if (!index.wrapped.includes(text) && /^[%@]\S+$|^[\w.$#/-]+(?::\d+)?$/.test(text)) return wordQuery(text);
  try {
    return selectorQuery(parseSelector(text));
  } catch (error) {
    if (!(error instanceof BadSelector)) throw error;
    // The name of a layer can hold any sign.
    return { ...wordQuery(text), refusal: error.message };
  }
};
