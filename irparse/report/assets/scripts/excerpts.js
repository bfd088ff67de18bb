// Chooses what one drawing shows: some changes with their neighbours, or one fusion.

import { opsWhere } from "./matcher.js";

/** @typedef {import("./graph.js").Op} Op */
/** @typedef {import("./graph-diff.js").GraphDiff} GraphDiff */
/** @typedef {{change: string, name: string, caption: string, frame: number | null, isNew: boolean, place: Data.Place}} Vertex */
/** @typedef {[source: number, target: number, kind: string, change: string]} Edge Frames are numbered after the vertices. */
/** @typedef {{title: string, number: number}} FusionFrame `number` is its place among the diff's fusions. */
/** @typedef {{vertices: Vertex[], edges: Edge[], frames: FusionFrame[]}} Excerpt */

const MOST_NEIGHBOURS = { ofOne: 6, inAll: 20 };

/** What best tells an operation from others of its name: what it defines or calls, or else its type.
 * @type {(op: Op) => string} */
const captionOf = ({ symbol, symbols, kind: { properties } }) => {
  const [dtype, shape] = [properties.dtype?.[0], properties.shape?.[0]];
  const type = dtype && shape !== undefined ? `${dtype}[${shape.replaceAll("x", ",")}]` : properties.type?.[0];
  return symbol || (symbols.at(-1) ?? type ?? "");
};

/** @type {(diff: GraphDiff, op: Op, frame: number | null) => Vertex} */
const vertexOf = (diff, op, frame) => ({
  change: diff.changeOf(op),
  name: op.kind.name,
  caption: captionOf(op),
  frame,
  isNew: op.doc === diff.after,
  place: op.place,
});

/** @type {(op: Op) => boolean} */
const isStructure = ({ kind }) => kind.properties.category?.[0] === "structure";

/** The fusion that each operation is, lies in or calls, if an operation that is drawn has moved into it.
 * @type {(diff: GraphDiff, ops: Op[]) => Map<Op, Op>} */
const fusionsAround = (diff, ops) => {
  const pairs = ops.flatMap((op) => {
    const fusion = [op, op.parent, op.owner, ...op.callees].find((own) => own && diff.frames.has(own));
    return fusion ? [/** @type {const} */ ([op, fusion])] : [];
  });
  const filled = new Set(pairs.filter(([op]) => diff.changeOf(op) === "moved").map(([, fusion]) => fusion));
  return new Map(pairs.filter(([, fusion]) => filled.has(fusion)));
};

/** The edges of both sides. An operation that nothing here feeds hangs from the one that holds it.
 * @type {(diff: GraphDiff, ops: Op[], vertices: Vertex[]) => Edge[]} */
const edgesAmong = (diff, ops, vertices) =>
  ops.flatMap((op, target) => {
    const [before, after] = diff.sidesOf(op).map((own) => {
      const sources = own ? diff.sourcesOf(own).filter(([source]) => ops.includes(source)) : [];
      const holder = own?.parent && diff.newest(own.parent);
      if (!sources.length && holder && ops.includes(holder)) sources.push([holder, "contains"]);
      return sources.map(([source, kind]) => `${ops.indexOf(source)} ${kind}`);
    });
    return [...new Set([...before, ...after])].map((edge) => {
      const [source, kind] = edge.split(" ");
      const ends = [vertices[+source], vertices[target]];
      // A value that now goes through a fusion's parameter or result still flows.
      const throughFrame = ends.some(({ frame }) => frame !== null) && ends.every(({ isNew }) => isNew);
      const change = !before.includes(edge) ? "added" : after.includes(edge) || throughFrame ? "unchanged" : "removed";
      return /** @type {Edge} */ ([+source, target, kind, change]);
    });
  });

/** A frame stands for its function with the parameters and the return, and for the call if there is just one.
 * @type {(diff: GraphDiff, changed: Op[]) => Excerpt} */
export const changesExcerpt = (diff, changed) => {
  const near = changed.flatMap((op) =>
    diff.sidesOf(op).flatMap((own) => (own ? diff.neighboursOf(own).slice(0, MOST_NEIGHBOURS.ofOne) : [])),
  );
  const around = [...new Set([...changed, ...near])].slice(0, changed.length + MOST_NEIGHBOURS.inAll);
  const fusionOf = fusionsAround(diff, around);
  const isPartOfFrame = (/** @type {Op} */ op) => {
    const fusion = fusionOf.get(op);
    if (!fusion || diff.changeOf(op) !== "added") return false;
    const callers = around.filter(({ callees }) => callees.includes(fusion));
    return callers.includes(op) ? callers.length === 1 : op === fusion || isStructure(op);
  };
  const ops = around.filter((op) => !isPartOfFrame(op));
  const fusions = [...new Set(fusionOf.values())];
  const vertices = ops.map((op) => {
    const fusion = fusionOf.get(op);
    return vertexOf(diff, op, fusion ? fusions.indexOf(fusion) : null);
  });
  const frames = fusions.flatMap((fusion) => diff.frames.get(fusion) ?? []);
  return { vertices, edges: edgesAmong(diff, ops, vertices), frames };
};

/** What a fusion holds, without the parts of statements, the blocks and the returns that would only crowd the drawing.
 * @type {(fusion: Op) => Op[]} */
export const membersOf = (fusion) => {
  const found = [...fusion.children];
  for (const own of found) found.push(...own.children);
  return found
    .filter((op) => !op.kind.inline && (!isStructure(op) || (op.names.length > 0 && !op.children.length)))
    .sort((a, b) => a.at - b.at);
};

/** The nearest operations that are drawn, along `next`.
 * @type {(op: Op, next: "inputs" | "users") => Op[]} */
const drawnAlong = (op, next) => {
  const reached = new Set(op[next]);
  for (const own of reached) if (own.kind.inline) for (const further of own[next]) reached.add(further);
  return [...reached].filter(({ kind }) => !kind.inline);
};

/** Some members of a fusion in its frame, with what feeds and uses it.
 * @type {(diff: GraphDiff, fusion: Op, members: Op[]) => Excerpt} */
export const fusionExcerpt = (diff, fusion, members) => {
  const namers = opsWhere(diff.after, (_, row) => row[7].includes(fusion.symbol));
  const call = namers.find((op) => op.callees.includes(fusion)) ?? fusion;
  /** @type {[Op | null, Op | null][]} Null is the frame. */
  const arrows = [];
  for (const op of members) for (const input of drawnAlong(op, "inputs")) arrows.push([input, op]);
  for (const input of drawnAlong(call, "inputs")) arrows.push([input, null]);
  for (const user of drawnAlong(call, "users")) arrows.push([null, user]);
  const ops = [...new Set([...members, ...arrows.flat()])].filter((op) => op !== null);
  const numberOf = (/** @type {Op | null} */ op) => (op ? ops.indexOf(op) : ops.length);
  const inside = new Set(membersOf(fusion));
  return {
    vertices: ops.map((op) => vertexOf(diff, op, inside.has(op) ? 0 : null)),
    edges: arrows.map(([from, to]) => [numberOf(from), numberOf(to), "data", "unchanged"]),
    frames: [diff.frames.get(fusion) ?? []].flat(),
  };
};
