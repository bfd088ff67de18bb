// What the text of the search field asks for.

import { index, once } from "./data.js";
import { nameMatches, opsWhere, selectOps } from "./matcher.js";
import { parseSelector } from "./selector.js";

/** @typedef {import("./graph.js").Doc} Doc */
/**
 * @typedef {object} Query
 * @property {(doc: Doc) => number[]} lines The line of each match.
 * @property {string[] | null} names The names of operations, if it asks for nothing else. The index has their counts.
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
  return { names, lines: (doc) => opsWhere(doc, (name) => wanted.has(name)).map(({ line }) => line) };
};

/** A word finds the values and functions of that name, and the operations that have it in theirs.
 * @type {(word: string) => Query} */
const wordQuery = (word) => {
  const bare = word.replace(/^[%@]/, "");
  const inName = once((/** @type {string} */ name) => name.toLowerCase().includes(word.toLowerCase()));
  const named = (/** @type {string} */ own) => own === bare || own.startsWith(`${bare}#`);
  const lines = (/** @type {Doc} */ doc) => [
    ...opsWhere(doc, (name, row) => inName(name) || row[4].some(named) || row[6] === bare).map(({ line }) => line),
    ...doc.parts.flatMap(({ piece, start }) =>
      piece.data.blocks.flatMap(([, line, names], block) => (block && names.includes(bare) ? [start + line] : [])),
    ),
  ];
  return { names: null, lines };
};

/** Throws `BadSelector`.
 * @type {(text: string) => Query} */
export const queryOf = (text) => {
  if (allOpNames.includes(text)) return namesQuery([text]);
  if (/^[%@]\S+$|^[\w.$#:-]+$/.test(text)) return wordQuery(text);
  const selector = parseSelector(text);
  const byName = selector.every(
    ([first, ...rest]) => !(rest.length + first.conditions.length + first.negations.length),
  );
  if (byName) return namesQuery(allOpNames.filter((name) => selector.some(([first]) => nameMatches(name, first.name))));
  return { names: null, lines: (doc) => selectOps(doc, selector).map(({ line }) => line) };
};
