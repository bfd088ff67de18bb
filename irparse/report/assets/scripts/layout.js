// Lays out boxes in layers from top to bottom, within a given width.

import { greatest, sum } from "./format.js";

/** @typedef {{x: number, y: number, width: number, height: number}} Box Its top left corner, and its size. */
/** @typedef {[Box, Box]} Arrow */

const GAP = { x: 14, y: 26 };

/** @type {(boxes: Box[], arrows: Arrow[]) => Box[][]} */
const layersOf = (boxes, arrows) => {
  const depths = new Map(boxes.map((box) => [box, 0]));
  const depth = (/** @type {Box} */ box) => depths.get(box) ?? 0;
  const waiting = new Set(boxes);
  while (waiting.size) {
    const ready = (/** @type {Box} */ box) => arrows.every(([from, to]) => to !== box || !waiting.has(from));
    // Where the arrows form a cycle, the first box that is left goes next.
    const next = [...waiting].find(ready) ?? [...waiting][0];
    waiting.delete(next);
    for (const [from, to] of arrows) {
      if (from === next && waiting.has(to)) depths.set(to, Math.max(depth(to), depth(next) + 1));
    }
  }
  // A source sits just above its first user, not at the very top.
  for (const box of boxes) {
    const users = arrows.filter(([from]) => from === box).map(([, to]) => depth(to));
    if (users.length && arrows.every(([, to]) => to !== box)) depths.set(box, Math.min(...users) - 1);
  }
  const levels = [...new Set(depths.values())].sort((a, b) => a - b);
  return levels.map((level) => boxes.filter((box) => depth(box) === level));
};

/** @type {(boxes: Box[], arrows: Arrow[]) => Box[][]} */
const connectedSets = (boxes, arrows) => {
  const setOf = new Map(boxes.map((box) => [box, [box]]));
  for (const [from, to] of arrows) {
    const merged = [...new Set([...(setOf.get(from) ?? []), ...(setOf.get(to) ?? [])])];
    for (const box of merged) setOf.set(box, merged);
  }
  return [...new Set(setOf.values())].map((set) => boxes.filter((box) => set.includes(box)));
};

/** Breaks a line of things into rows that fit.
 * @type {<T extends {width: number}>(items: T[], room: number, gap: number) => T[][]} */
const wrapped = (items, room, gap) => {
  const rows = [items.slice(0, 1)];
  for (const item of items.slice(1)) {
    const row = rows[rows.length - 1];
    if (sum(row.map(({ width }) => width + gap)) + item.width > room) rows.push([item]);
    else row.push(item);
  }
  return rows;
};

/** Each box goes as near below its sources as the others in its row allow.
 * @type {(boxes: Box[], arrows: Arrow[], room: number) => {width: number, height: number}} */
const arrangeConnected = (boxes, arrows, room) => {
  const placed = new Set();
  const wish = (/** @type {Box} */ box) => {
    const above = arrows.filter(([from, to]) => to === box && placed.has(from)).map(([a]) => a.x + a.width / 2);
    return (above.length ? sum(above) / above.length : room / 2) - box.width / 2;
  };
  let y = 0;
  for (const layer of layersOf(boxes, arrows)) {
    layer.sort((a, b) => wish(a) + a.width / 2 - wish(b) - b.width / 2);
    for (const row of wrapped(layer, room, GAP.x)) {
      let edge = -Infinity;
      for (const box of row) {
        box.x = Math.max(wish(box), edge);
        edge = box.x + box.width + GAP.x;
      }
      const drift = sum(row.map((box) => box.x - wish(box))) / row.length;
      edge = 0;
      row.forEach((box, at) => {
        const needed = sum(row.slice(at).map(({ width }) => width + GAP.x)) - GAP.x;
        Object.assign(box, { x: Math.max(Math.min(box.x - drift, room - needed), edge), y });
        edge = box.x + box.width + GAP.x;
      });
      y += greatest(row.map(({ height }) => height)) + GAP.y;
    }
    for (const box of layer) placed.add(box);
  }
  const left = Math.min(...boxes.map(({ x }) => x));
  for (const box of boxes) box.x -= left;
  return { width: greatest(boxes.map(({ x, width }) => x + width)), height: y - GAP.y };
};

/** Sets the boxes' corners, from (0, 0), and returns the size of the whole.
 * @type {(boxes: Box[], arrows: Arrow[], room: number) => {width: number, height: number}} */
export const arrange = (boxes, given, room) => {
  const arrows = given.filter(([from, to]) => from !== to && boxes.includes(from) && boxes.includes(to));
  const sets = connectedSets(boxes, arrows).map((set) => {
    const own = arrows.filter(([from]) => set.includes(from));
    return { set, ...arrangeConnected(set, own, room) };
  });
  let y = 0;
  for (const shelf of wrapped(
    sets.sort((a, b) => b.height - a.height),
    room,
    2 * GAP.x,
  )) {
    let x = 0;
    for (const { set, width } of shelf) {
      for (const box of set) Object.assign(box, { x: box.x + x, y: box.y + y });
      x += width + 2 * GAP.x;
    }
    y += greatest(shelf.map(({ height }) => height)) + GAP.y;
  }
  return { width: greatest(boxes.map(({ x, width }) => x + width)), height: Math.max(y - GAP.y, 0) };
};
