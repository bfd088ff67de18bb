// A module's text and graph, as Python read them.

import { once, stored, storedList } from "./data.js";

/** @type {<K, V>(map: Map<K, V[]>, key: K, value: V) => void} */
export const addTo = (map, key, value) => {
  if (!map.get(key)?.push(value)) map.set(key, [value]);
};

/** A function, or all that lies outside functions. Documents share it, so its lines count from its first, which is 0. */
class Piece {
  /** @param {Data.PieceData} data */
  constructor(data) {
    this.data = data;
    /** @type {Data.OpRow[]} */
    this.rows = storedList(data.ops);
    /** @type {Data.Kind[]} */
    this.kinds = this.rows.map(([kind]) => stored(kind));
    let line = 0;
    this.lines = this.rows.map(([, advance]) => {
      line += advance;
      return line;
    });
  }

  /** Returns each operand as a node and its result, or as the complement of a block and its argument.
   * @param {number} at
   * @returns {[holder: number, slot: number][]} */
  operands(at) {
    const flat = this.rows[at][5];
    return Array.from({ length: flat.length / 2 }, (_, number) => {
      const [first, slot] = [flat[2 * number], flat[2 * number + 1]];
      return slot < 0 ? [~first, ~slot] : [at - first, slot];
    });
  }

  #index() {
    /** @type {Map<number, number[]>[]} */
    const [starting, children] = [new Map(), new Map()];
    /** @type {Map<string, number[]>} */
    const users = new Map();
    /** @type {number[]} The innermost node that goes on over each line. */
    const covering = [];
    this.rows.forEach(([, , span, block], at) => {
      addTo(starting, this.lines[at], at);
      addTo(children, this.data.blocks[block][0], at);
      for (const operand of this.operands(at)) addTo(users, operand.join(), at);
      for (let below = 1; below <= span; below++) covering[this.lines[at] + below] = at;
    });
    return { starting, children, users, covering };
  }

  /** @type {ReturnType<Piece["lookups"]> | undefined} */
  #lookups;

  /** @returns {{starting: Map<number, number[]>, children: Map<number, number[]>, users: Map<string, number[]>, covering: number[]}} */
  lookups() {
    this.#lookups ??= this.#index();
    return this.#lookups;
  }
}

const pieceAt = once((/** @type {number} */ ref) => new Piece(stored(ref)));

/** A piece in its place in a document. */
export class Part {
  /** @type {Op[]} */
  #ops = [];

  /** `holder` is the operation of the outer piece that holds it, and `offset` the number of operations before it.
   * @param {Doc} doc @param {number} ref @param {number} start @param {number} holder @param {number} offset */
  constructor(doc, ref, start, holder, offset) {
    this.doc = doc;
    this.piece = pieceAt(ref);
    this.start = start;
    this.holder = holder;
    this.offset = offset;
  }

  /** @param {number} at */
  op(at) {
    this.#ops[at] ??= new Op(this, at);
    return this.#ops[at];
  }
}

export class Op {
  /** @param {Part} part @param {number} at */
  constructor(part, at) {
    this.part = part;
    this.at = at;
  }

  get doc() {
    return this.part.doc;
  }

  get kind() {
    return this.part.piece.kinds[this.at];
  }

  get line() {
    return this.part.start + this.part.piece.lines[this.at];
  }

  get names() {
    return this.part.piece.rows[this.at][4];
  }

  get symbol() {
    return this.part.piece.rows[this.at][6];
  }

  get symbols() {
    return this.part.piece.rows[this.at][7];
  }

  /** @returns {Data.Source | null} */
  get source() {
    const { sources } = this.part.piece.data;
    const ref = sources === null ? null : storedList(sources)[this.at];
    return ref === null ? null : stored(ref);
  }

  /** @returns {Data.Frame[]} */
  get stack() {
    const ref = this.source?.stack ?? null;
    return ref === null ? [] : stored(ref);
  }

  /** The function that holds it, or that it is.
   * @returns {Op | null} */
  get owner() {
    return this.part === this.doc.outer ? null : this.part.op(0);
  }

  /** @returns {Op | null} */
  get parent() {
    const { piece, holder } = this.part;
    const [owner] = piece.data.blocks[piece.rows[this.at][3]];
    return owner >= 0 ? this.part.op(owner) : holder >= 0 ? this.doc.outer.op(holder) : null;
  }

  /** @returns {Op[]} */
  get children() {
    const own = (this.part.piece.lookups().children.get(this.at) ?? []).map((at) => this.part.op(at));
    const hosted = this.owner ? [] : this.doc.functions.filter((part) => part.holder === this.at);
    return [...own, ...hosted.map((part) => part.op(0))];
  }

  /** The operations whose results are its operands.
   * @returns {Op[]} */
  get inputs() {
    const { piece } = this.part;
    return piece.operands(this.at).flatMap(([holder, slot]) => {
      if (holder >= 0) return this.part.op(holder);
      return (holder === -1 && piece.data.borrows && this.doc.lenderOf(piece.data.blocks[0][2][slot])) || [];
    });
  }

  /** The operations of its own piece that use its results.
   * @returns {Op[]} */
  get users() {
    const { users } = this.part.piece.lookups();
    const slots = Array.from({ length: Math.max(this.names.length, 1) }, (_, slot) => slot);
    return slots.flatMap((slot) => users.get(`${this.at},${slot}`) ?? []).map((at) => this.part.op(at));
  }

  /** @returns {Op[]} */
  get callees() {
    return this.symbols.flatMap((symbol) => this.doc.resolve(symbol, this.part) ?? []).filter((op) => op.owner);
  }

  /** @returns {Data.Place} */
  get place() {
    const { piece } = this.part;
    return [...this.doc.inFile(this.line), piece.lookups().starting.get(piece.lines[this.at])?.indexOf(this.at) ?? 0];
  }
}

export class Doc {
  /** @type {Map<string, Op[]> | undefined} */
  #definitions;

  /** @param {Data.Document} data */
  constructor(data) {
    this.data = data;
    this.outer = new Part(this, data.outer, 1, -1, 0);
    this.length = 0;
    let offset = this.outer.piece.rows.length;
    this.segments = /** @type {Data.Segment[]} */ (storedList(data.segments)).map(([text, length, piece, holder]) => {
      const start = this.length + 1;
      const part = piece === null ? this.outer : new Part(this, piece, start, holder, offset);
      offset += piece === null ? 0 : part.piece.rows.length;
      this.length += length;
      return { text, start, length, part };
    });
    this.functions = this.segments.map(({ part }) => part).filter((part) => part !== this.outer);
    this.parts = [this.outer, ...this.functions];
  }

  /** @param {number} line */
  segmentOf(line) {
    return lastAtMost(this.segments, line, (segment) => segment.start);
  }

  /** Whether a line lies outside all functions, or holds an operation that does.
   * @param {number} line */
  isOutside(line) {
    return this.segmentOf(line).part === this.outer || this.outer.piece.lookups().starting.has(line - 1);
  }

  /** The operation that defines a name which another piece uses.
   * @param {string} name */
  lenderOf(name) {
    const lends = (/** @type {Data.OpRow} */ row) => row[4].includes(name);
    const part = this.parts.find(({ piece }) => piece.rows.some(lends));
    return part?.op(part.piece.rows.findIndex(lends));
  }

  /** @param {number} line @returns {string} */
  text(line) {
    const segment = this.segmentOf(line);
    return (segment && storedList(segment.text)[line - segment.start]) ?? "";
  }

  /** @param {number} line @returns {[file: number, line: number]} */
  inFile(line) {
    const [start, file, first] = lastAtMost(this.data.origin, line, (stretch) => stretch[0]);
    return [file, first + line - start];
  }

  /** The line of the text that is a line of the file, or 0.
   * @param {number} fileLine */
  lineAt(fileLine) {
    const lines = this.data.origin.map(([start, , first]) => start + fileLine - first);
    return lines.find((line) => line >= 1 && line <= this.length && this.inFile(line)[1] === fileLine) ?? 0;
  }

  /** The operations that start on a line. A function can share its line with operations around it.
   * @param {number} line */
  opsStarting(line) {
    const part = this.segmentOf(line)?.part ?? this.outer;
    const startingIn = (/** @type {Part} */ own) =>
      (own.piece.lookups().starting.get(line - own.start) ?? []).map((at) => own.op(at));
    return [...new Set([part, this.outer])].flatMap(startingIn);
  }

  /** The operations that start on a line, or else the innermost that goes on over it.
   * @param {number} line */
  opsOn(line) {
    const starting = this.opsStarting(line);
    const part = this.segmentOf(line)?.part ?? this.outer;
    const covering = part.piece.lookups().covering[line - part.start];
    return starting.length || covering === undefined ? starting : [part.op(covering)];
  }

  /** Finds an operation by its number, counted through the outer piece and then the functions.
   * @param {number} number */
  opNumbered(number) {
    const part = lastAtMost(this.parts, number, (own) => own.offset);
    return number - part.offset < part.piece.rows.length ? part.op(number - part.offset) : null;
  }

  /** The definition of a symbol that a part uses: its neighbour if there is one, else a function first.
   * @param {string} symbol @param {Part} user */
  resolve(symbol, user) {
    if (!this.#definitions) {
      this.#definitions = new Map();
      const outside = this.outer.piece.rows.map((_, at) => this.outer.op(at));
      for (const op of [...this.functions.map((part) => part.op(0)), ...outside])
        addTo(this.#definitions, op.symbol, op);
    }
    const found = this.#definitions.get(symbol) ?? [];
    return found.find((op) => op.owner && op.part.holder === user.holder) ?? found.at(0) ?? null;
  }
}

/** Finds the last item whose key is at most `limit`, or else the first. The items must be sorted by `key`.
 * @type {<T>(items: T[], limit: number, key: (item: T) => number) => T} */
export const lastAtMost = (items, limit, key) => {
  let [low, high] = [0, items.length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (key(items[middle]) <= limit) low = middle;
    else high = middle - 1;
  }
  return items[low];
};

const docsByKey = once((/** @type {string} */ key) => new Doc(JSON.parse(key)));

/** @type {(data: Data.Document) => Doc} */
export const openDoc = (data) => docsByKey(JSON.stringify(data));
