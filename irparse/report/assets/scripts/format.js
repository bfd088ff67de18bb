// Figures and names, for people.

/** @typedef {(value: number) => string} Spelling */

/** @type {(values: number[]) => number} */
export const sum = (values) => values.reduce((a, b) => a + b, 0);

/** @type {(values: number[]) => number} */
export const greatest = (values) => values.reduce((a, b) => Math.max(a, b), 0);

/** @type {<T>(items: T[], nameOf: (item: T) => string) => Map<string, T[]>} */
export const groupedBy = (items, nameOf) => {
  const groups = new Map();
  for (const item of items) if (!groups.get(nameOf(item))?.push(item)) groups.set(nameOf(item), [item]);
  return groups;
};

/** @type {Spelling} */
export const count = (value) => value.toLocaleString("en-US", { maximumFractionDigits: 6 });

/** @type {(value: number, step: number, units: string[]) => string} */
const scaled = (value, step, units) => {
  let power = 0;
  while (Math.abs(value) / step ** power >= 999.5 && power < units.length - 1) power++;
  return `${(value / step ** power).toLocaleString("en-US", { maximumSignificantDigits: 3 })} ${units[power]}`.trim();
};

/** @type {Spelling} */
export const rounded = (value) =>
  Math.abs(value) < 1e6
    ? count(Math.round(value * 100) / 100)
    : scaled(value, 1000, ["", "k", "M", "G", "T", "P", "E"]);

/** @type {Spelling} */
export const size = (value) => scaled(value, 1024, ["B", "KiB", "MiB", "GiB", "TiB", "PiB"]);

/** @type {Spelling} */
export const duration = (seconds) => (seconds ? scaled(seconds * 1e9, 1000, ["ns", "µs", "ms", "s"]) : "0 s");

/** @type {(metric: string) => Spelling} */
export const spellingOf = (metric) =>
  metric.endsWith("bytes") ? size : metric.endsWith("seconds") ? duration : rounded;

/** @type {(amount: Data.Amount | null) => number} */
export const knownPart = (amount) => (typeof amount === "number" ? amount : (amount?.value ?? 0));

/** @type {(amount: Data.Amount | null) => boolean} */
export const isBound = (amount) => typeof amount !== "number" && (amount?.atLeast ?? true);

/** @type {(amount: Data.Amount | null) => boolean} */
const isAssumed = (amount) => typeof amount !== "number" && Boolean(amount?.assumed);

/** @type {(a: Data.Amount, b: Data.Amount) => Data.Amount} */
export const plus = (a, b) =>
  typeof a === "number" && typeof b === "number"
    ? a + b
    : { value: knownPart(a) + knownPart(b), atLeast: [a, b].some(isBound), assumed: [a, b].some(isAssumed) };

/** What is unknown never reads as 0.
 * @type {(amount: Data.Amount | null, spell: Spelling) => string} */
export const spelled = (amount, spell) => {
  if (isBound(amount) && !knownPart(amount)) return "?";
  return `${isBound(amount) ? "≥ " : ""}${isAssumed(amount) ? "≈ " : ""}${spell(knownPart(amount))}`;
};

/** From `a` to `b`. Sums of floats in another order are the same.
 * @type {(a: Data.Amount | null, b: Data.Amount | null, spell: Spelling) => string} */
export const signedChange = (a, b, spell) => {
  const change = knownPart(b) - knownPart(a);
  if ([a, b].some(isBound)) return "?";
  if (!change || (!Number.isInteger(change) && Math.abs(change) < 1e-9 * knownPart(a))) return "same";
  return `${[a, b].some(isAssumed) ? "≈ " : ""}${change > 0 ? "+" : "−"}${spell(Math.abs(change))}`;
};

/** @type {(part: number, whole: number) => string} */
export const percent = (part, whole) => {
  const share = (100 * part) / whole;
  return !part || !whole ? "" : share < 0.1 ? "< 0.1%" : `${share.toFixed(share < 10 ? 1 : 0)}%`;
};

/** @type {(number: number, noun: string) => string} */
export const plural = (number, noun) =>
  `${count(number)} ${noun}${number === 1 ? "" : /s$|ch$/.test(noun) ? "es" : "s"}`;

/** @type {(text: string, width: number) => string} */
export const clip = (text, width) => (text.length > width ? `${text.slice(0, Math.max(width - 1, 0))}…` : text);

/** @type {(path: string) => string} */
export const fileName = (path) => path.slice(Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1);
