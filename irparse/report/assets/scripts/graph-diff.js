// The two graphs of a diff as one. An operation that both sides have goes by its new self.

import { addTo, openDoc } from "./graph.js";

/** @typedef {import("./graph.js").Op} Op */
/** @typedef {import("./graph.js").Doc} Doc */

/** @type {(doc: Doc, ops: Data.Ops) => Op[]} */
const opsInRow = (doc, [part, first, length]) => Array.from({ length }, (_, at) => doc.parts[part].op(first + at));

export class GraphDiff {
  /** @type {Map<Op, Op>} */
  #oldOf = new Map();
  /** @type {Map<Op, Op>} */
  #newOf = new Map();
  /** @type {Map<Op, Op[]>} */
  #writers = new Map();
  /** @type {Map<Op, Op[]>} */
  #readers = new Map();
  /** @type {Map<Op, string>} */
  #changes = new Map();

  /** @param {Data.Detail} detail */
  constructor({ documents, drawing, fusions, reworded }) {
    const docs = documents.map(openDoc);
    const [before, after] = docs;
    this.after = after;
    for (const [part, first, ops] of drawing.twins) {
      opsInRow(after, ops).forEach((op, at) => {
        const old = before.parts[part].op(first + at);
        this.#oldOf.set(op, old);
        this.#newOf.set(old, op);
      });
    }
    for (const [change, rows] of Object.entries(drawing.changes)) {
      for (const op of rows.flatMap((ops) => opsInRow(change === "removed" ? before : after, ops)))
        this.#changes.set(op, change);
    }
    drawing.memoryEdges.forEach((edges, side) => {
      for (const [part, ...ends] of edges) {
        const [writer, reader] = ends.map((at) => docs[side].parts[part].op(at));
        addTo(this.#writers, reader, writer);
        addTo(this.#readers, writer, reader);
      }
    });
    /** The operation or function that each of the diff's fusions is. */
    this.fusions = fusions.map(([, [, line, rank]]) => after.opsStarting(after.lineAt(line))[rank]);
    this.frames = new Map(this.fusions.map((op, number) => [op, { title: fusions[number][0], number }]));
    /** Each operation that differs, the most telling first. */
    this.changed = this.#byInterest(new Set(reworded));
  }

  /** Changes to functions that stay say more than the bodies of new ones. Those that lie together stay together.
   * @param {Set<number>} reworded */
  #byInterest(reworded) {
    const ranked = [...this.#changes].map(([op, change]) => {
      const { owner, part, at } = this.#oldOf.get(op) ?? op;
      const cameOrWent = owner !== null && change !== "moved" && ["added", "removed"].includes(this.changeOf(owner));
      const place = (owner && this.#oldOf.get(owner)?.part) ?? part;
      const minor = op.doc === this.after && reworded.has(op.line);
      return { op, rank: [+minor, +(cameOrWent || op === op.owner), place.offset, at / part.piece.rows.length] };
    });
    ranked.sort((a, b) => a.rank.map((own, at) => own - b.rank[at]).find(Boolean) ?? 0);
    return ranked.map(({ op }) => op);
  }

  /** @param {Op} op */
  changeOf(op) {
    return this.#changes.get(op) ?? "unchanged";
  }

  /** An operation on the old side and on the new. A side that lacks it has undefined.
   * @param {Op} op */
  sidesOf(op) {
    return op.doc === this.after ? [this.#oldOf.get(op), op] : [op, undefined];
  }

  /** @param {Op} op */
  newest(op) {
    return this.#newOf.get(op) ?? op;
  }

  /** What feeds an operation of one side, with the kind of each edge.
   * @param {Op} op @returns {[Op, string][]} */
  sourcesOf(op) {
    /** @type {(ops: Op[], kind: string) => [Op, string][]} */
    const edges = (ops, kind) => ops.map((source) => [this.newest(source), kind]);
    return [...edges(op.inputs, "data"), ...edges(this.#writers.get(op) ?? [], "memory")];
  }

  /** What feeds and uses an operation of one side.
   * @param {Op} op */
  neighboursOf(op) {
    const users = [...op.users, ...(this.#readers.get(op) ?? [])];
    return [...this.sourcesOf(op).map(([source]) => source), ...users.map((user) => this.newest(user))];
  }
}
