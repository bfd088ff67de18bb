// The values that a line names. Which they are comes from the graph; the text only says where on the line they stand.

/** @typedef {import("./graph.js").Doc} Doc */
/** @typedef {import("./graph.js").Op} Op */
/** @typedef {import("./graph.js").Part} Part */
/**
 * @typedef {object} Value
 * @property {string} id The same wherever a document names it.
 * @property {string} name
 * @property {number} line Where it is defined.
 * @property {() => number[]} uses The lines of the operations that use it.
 * @property {boolean} [symbol]
 */
/** @typedef {{start: number, end: number, value: Value, defines: boolean}} Mention */

/** @type {(lines: number[]) => number[]} */
const distinctLines = (lines) => [...new Set(lines)].sort((a, b) => a - b);

/** @type {(part: Part, name: string) => number[]} */
const borrowingLines = (part, name) =>
  part.doc.parts
    .filter(({ piece }) => piece.data.borrows)
    .flatMap(({ piece, start }) => {
      const users = piece.lookups().users.get(`-1,${piece.data.blocks[0][2].indexOf(name)}`) ?? [];
      return users.map((user) => start + piece.lines[user]);
    });

/** Returns the value that an operand stands for, or null if nothing defines its name.
 * @type {(part: Part, holder: number, slot: number) => Value | null} */
const valueIn = (part, holder, slot) => {
  const { piece } = part;
  const name = holder < 0 ? piece.data.blocks[~holder][2][slot] : piece.rows[holder][4][slot];
  if (holder === -1) {
    const lender = piece.data.borrows && part.doc.lenderOf(name);
    return lender ? valueIn(lender.part, lender.at, lender.names.indexOf(name)) : null;
  }
  if (!name) return null;
  const line = part.start + (holder < 0 ? piece.data.blocks[~holder][1] : piece.lines[holder]);
  const uses = () => {
    const own = (piece.lookups().users.get(`${holder},${slot}`) ?? []).map((user) => part.op(user).line);
    return distinctLines([...own, ...borrowingLines(part, name)]);
  };
  return { id: `${part.offset},${holder},${slot}`, name, line, uses };
};

/** @type {(definition: Op) => Value} */
const symbolValue = (definition) => {
  const { doc, symbol, line } = definition;
  const usesIn = (/** @type {Part} */ part) =>
    part.piece.rows.flatMap((row, at) =>
      row[7].includes(symbol) && doc.resolve(symbol, part) === definition ? [part.op(at).line] : [],
    );
  return { id: `@${line}`, name: symbol, line, uses: () => distinctLines(doc.parts.flatMap(usesIn)), symbol: true };
};

/** @type {(op: Op) => Value[]} */
export const definedBy = (op) => [
  ...(op.symbol ? [symbolValue(op)] : []),
  ...op.names.flatMap((_, slot) => valueIn(op.part, op.at, slot) ?? []),
];

/** @type {(op: Op) => Value[]} */
export const usedBy = (op) => [
  ...op.part.piece.operands(op.at).flatMap(([holder, slot]) => valueIn(op.part, holder, slot) ?? []),
  ...op.symbols.flatMap((symbol) => op.doc.resolve(symbol, op.part) ?? []).map(symbolValue),
];

/** @type {(doc: Doc, line: number) => Value[]} */
const argumentsOn = (doc, line) => {
  const { part } = doc.segmentOf(line);
  return part.piece.data.blocks.flatMap(([, first, names], block) =>
    block && part.start + first === line ? names.flatMap((_, slot) => valueIn(part, ~block, slot) ?? []) : [],
  );
};

/** Where a name stands as a word of its own. If it is ever printed with a sigil there, only those places count.
 * @type {(text: string, name: string, symbol: boolean, quoted: (at: number) => boolean) => [number, number][]} */
const placesOfName = (text, name, symbol, quoted) => {
  /** @type {{span: [number, number], rank: number}[]} */
  const found = [];
  for (let at = text.indexOf(name); at >= 0; at = text.indexOf(name, at + name.length)) {
    const end = at + name.length;
    const [before, after] = [text.slice(Math.max(at - 2, 0), at), text.slice(end, end + 2)];
    const sigil = /[%@]"?$/.exec(before)?.[0] ?? "";
    const glued = /^(?:[\w$]|-\w)/.test(after) || (!sigil && /(?:[\w$]|\w-)$/.test(before));
    const otherWord = !sigil && (/^=[^=]/.test(after) || (!symbol && (before.endsWith(".") || after[0] === "(")));
    if (glued || otherWord || quoted(at - sigil.length)) continue;
    // A dot after it may start a member, or be part of a longer name.
    const rank = (sigil ? 0 : 2) + +/^\.\w/.test(after);
    found.push({ span: [at - sigil.length, end + +sigil.endsWith('"')], rank });
  }
  const best = Math.min(...found.map(({ rank }) => rank));
  return found.filter(({ rank }) => rank === best).map(({ span }) => span);
};

/** `quoted` says whether a column is in a string or a comment.
 * @type {(doc: Doc, line: number, quoted: (at: number) => boolean) => Mention[]} */
export const mentionsOn = (doc, line, quoted) => {
  const text = doc.text(line);
  const ops = doc.opsOn(line);
  /** @type {Map<string, {defined?: Value, used?: Value}>} */
  const named = new Map();
  for (const value of [...ops.flatMap(definedBy), ...argumentsOn(doc, line)]) {
    // Several results can be defined under one name, and used with their number after it.
    const name = value.name.replace(/#\d+$/, "");
    if (!named.has(name)) named.set(name, { defined: value });
  }
  for (const value of ops.flatMap(usedBy)) {
    const name = [`${value.name}#0`, value.name].find((own) => text.includes(own)) ?? value.name.replace(/#\d+$/, "");
    named.set(name, { ...named.get(name), used: value });
  }
  /** @type {Mention[]} */
  const mentions = [];
  for (const [name, { defined, used }] of [...named].sort(([a], [b]) => b.length - a.length)) {
    const places = name ? placesOfName(text, name, Boolean((defined ?? used)?.symbol), quoted) : [];
    const free = places.filter(([start, end]) => mentions.every((other) => end <= other.start || other.end <= start));
    free.forEach(([start, end], at) => {
      const value = (at ? used : defined) ?? used ?? defined;
      if (value) mentions.push({ start, end, value, defines: !at && value === defined && value.line === line });
    });
  }
  return mentions;
};
