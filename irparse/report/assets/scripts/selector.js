// Parses selectors, as grammars/selector.lark defines them.

/** @typedef {{key: string, sign: string, wanted: string}} Condition `sign` is empty if the key only has to be there. */
/** @typedef {{name: string, conditions: Condition[], negations: Selector[], joint: string}} Compound
 * `joint` ties it to the one before: inside it if empty, directly inside for `>`, its user for `->`. */
/** @typedef {Compound[][]} Selector Alternatives, each a chain from the first operation to the selected one. */

const LONGEST_SELECTOR = 4096;
const MOST_NEGATIONS = 32;
/** Other languages' syntax, such as `[a==1]`, `[a=1|2]` and `[a=1, b>2]`. Read as a value, it would silently match nothing. */
const FOREIGN_SYNTAX = /^(?:[=~>]|[^{(<[]*?(?:[|&]| (?:and|or) |[,; ] ?[\w.]+ ?[!^$*]?[=<>]))/;
const CONDITION =
  /\[\s*((?:[\w.-]|\$(?!=))+)(?:\s*([!<>^$*]=|[=<>])\s*("(?:[^"\\]|\\.)*"|'[^']*'|(?:[^[\]"']|\[[^[\]]*\])+))?\s*\]/y;

export class BadSelector extends Error {}

/** A number, with a unit such as `MiB` or `k` if it has one. NaN if it is none.
 * @type {(text: string) => number} */
export const quantity = (text) => {
  const match = /^([+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d{1,3})?) ?(?:([kKMGT])(i?))?B?$/.exec(text.trim());
  const power = match?.[2] ? "KMGT".indexOf(match[2].toUpperCase()) + 1 : 0;
  return Number(match?.[1]) * (match?.[3] ? 1024 : 1000) ** power;
};

/** Throws `BadSelector`.
 * @type {(given: string) => Selector} */
export const parseSelector = (given) => {
  const text = given.trim();
  let at = 0;
  const take = (/** @type {RegExp} */ pattern) => {
    pattern.lastIndex = at;
    const match = pattern.exec(text);
    at += match?.[0].length ?? 0;
    return match;
  };
  const refusal = (cause = at < text.length ? `unexpected “${text[at]}”` : "it ends too early") =>
    new BadSelector(`This is no selector: at column ${at + 1}, ${cause}.`);

  /** @type {(match: RegExpExecArray) => Condition} */
  const condition = ([, key, sign = "", value = ""]) => {
    const quoted = /^["']/.test(value);
    const wanted = quoted ? value.slice(1, -1).replaceAll('\\"', '"') : value.trim();
    if (/^[<>]/.test(sign) && Number.isNaN(quantity(wanted))) throw refusal("a number such as 4096 or 1MiB is needed");
    if (sign && !quoted && !wanted) throw refusal("a value is needed");
    if (!quoted && FOREIGN_SYNTAX.test(wanted))
      throw refusal("write [a=1][b=2] for both and [a=1], [a=2] for either, or put the value in quotes");
    return { key, sign, wanted };
  };
  /** @type {(joint: string) => Compound} */
  const compound = (joint) => {
    const start = at;
    /** @type {Compound} */
    const found = { name: take(/[\w.*?$](?:[\w.*?$]|-(?!>))*/y)?.[0] ?? "*", conditions: [], negations: [], joint };
    for (let match = take(CONDITION); match || take(/:not\(\s*/y); match = take(CONDITION)) {
      if (match) found.conditions.push(condition(match));
      else found.negations.push(alternatives());
      if (!(match || take(/\s*\)/y))) throw refusal();
    }
    if (at === start) throw refusal();
    return found;
  };
  /** @type {() => Selector} */
  const alternatives = () => {
    const joint = /\s*-?>\s*|\s+(?=[\w.*?$[:])/y;
    const chains = [];
    do {
      const chain = [compound("")];
      for (let match = take(joint); match; match = take(joint)) chain.push(compound(match[0].trim()));
      chains.push(chain);
    } while (take(/\s*,\s*/y));
    return chains;
  };

  if (text.length > LONGEST_SELECTOR || text.split(":not(").length > MOST_NEGATIONS + 1)
    throw refusal("it is too long");
  const selector = alternatives();
  if (at < text.length) throw refusal();
  return selector;
};
