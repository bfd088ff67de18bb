// The changed part of the graph. Each kind of change has its own sign, outline and shape, and a fusion is a frame.

import { html, responsive, svg } from "./dom.js";
import { clip } from "./format.js";
import { arrange } from "./layout.js";
import { currentLink, href, NO_CHOSEN_LINE } from "./links.js";

/** @typedef {import("./layout.js").Box} Box */
/** @typedef {import("./excerpts.js").Excerpt} Excerpt */
/** @typedef {import("./excerpts.js").Vertex} Vertex */

const NODE = { height: 32, character: 6.7, margin: 12, title: 24 };
/** @type {Record<string, string>} */
const SIGNS = { added: "+ ", removed: "− ", changed: "~ ", moved: "> ", unchanged: "" };

/** @type {(vertex: Vertex) => string[]} */
const labelsOf = ({ change, name, caption }) => [SIGNS[change] + clip(name, 30), clip(caption, 26)];

/** A frame is laid out inside first, and then among the rest as one box.
 * @type {(drawn: Excerpt, room: number) => {boxes: Box[], frames: Box[], width: number, height: number}} */
const placeVertices = ({ vertices, edges, frames: fusions }, room) => {
  const boxes = vertices.map(labelsOf).map(([label, caption]) => {
    const width = Math.max(label.length, caption.length * 0.92) * NODE.character + 26;
    return { x: 0, y: 0, width, height: NODE.height };
  });
  const arrowsOf = (/** @type {Box[]} */ ends) =>
    edges.map(([from, to]) => /** @type {[Box, Box]} */ ([ends[from], ends[to]]));
  const frames = fusions.map(({ title }, frame) => {
    const inside = boxes.filter((_, at) => vertices[at].frame === frame);
    const { width, height } = arrange(inside, arrowsOf(boxes), room - 2 * NODE.margin);
    const wide = Math.max(width, Math.min(title.length, 40) * NODE.character);
    for (const box of inside) box.x += (wide - width) / 2;
    return { x: 0, y: 0, width: wide + 2 * NODE.margin, height: height + NODE.title + NODE.margin };
  });
  const outermost = vertices.map(({ frame }, at) => (frame === null ? boxes[at] : frames[frame]));
  const whole = arrange([...new Set(outermost)], arrowsOf([...outermost, ...frames]), room);
  boxes.forEach((box, at) => {
    const frame = outermost[at];
    if (frame !== box) Object.assign(box, { x: box.x + frame.x + NODE.margin, y: box.y + frame.y + NODE.title });
  });
  return { boxes, frames, ...whole };
};

/** @type {(change: string, box: Box) => SVGElement} */
const outline = (change, { width, height }) => {
  if (change !== "moved")
    return svg("rect", { class: "box", width, height, rx: change === "changed" ? height / 2 : 3 });
  const points = `0,0 ${width - 9},0 ${width},${height / 2} ${width - 9},${height} 0,${height} 7,${height / 2}`;
  return svg("polygon", { class: "box", points });
};

/** @type {(vertex: Vertex, box: Box) => SVGElement} */
const vertexShape = (vertex, box) => {
  const [label, caption] = labelsOf(vertex);
  const [, line, op] = vertex.place;
  const target = href({ ...currentLink(), line, op, side: vertex.isNew ? undefined : 0 });
  return svg(
    "a",
    { class: `node ${vertex.change}`, href: target, transform: `translate(${box.x},${box.y})` },
    svg("title", {}, `${vertex.change}: ${vertex.name} ${vertex.caption}`),
    outline(vertex.change, box),
    svg("text", { x: box.width / 2, y: caption ? 14 : 20 }, label),
    svg("text", { class: "detail", x: box.width / 2, y: 26 }, caption),
  );
};

/** @type {(fusion: import("./excerpts.js").FusionFrame, box: Box) => SVGElement} */
const frameTitle = ({ title, number }, { x, y }) =>
  svg(
    "a",
    { href: href({ ...currentLink(), ...NO_CHOSEN_LINE, graph: 1, fusion: number }) },
    svg("text", { class: "frame-title", x: x + NODE.margin, y: y + 16 }, clip(title, 40)),
  );

/** @type {(a: Box, b: Box, kind: string, change: string) => SVGElement} */
const edgeShape = (a, b, kind, change) => {
  const [from, to, start] = [a.x + a.width / 2, b.x + b.width / 2, a.y + a.height];
  const bend = Math.max((b.y - start) / 2, 12);
  const d = `M${from},${start} C${from},${start + bend} ${to},${b.y - bend} ${to},${b.y}`;
  return svg("path", { class: `edge ${kind} ${change}`, d }, svg("title", {}, `${change} ${kind} edge`));
};

/** @type {(drawn: Excerpt, room: number) => SVGElement} */
const picture = (drawn, room) => {
  const { boxes, frames, width, height } = placeVertices(drawn, room - 2 * NODE.margin);
  const [wide, high] = [width + 2 * NODE.margin, height + 2 * NODE.margin];
  const ends = [...boxes, ...frames];
  const head = { viewBox: "0 0 8 8", refX: 7, refY: 4, markerWidth: 7, markerHeight: 7, markerUnits: "userSpaceOnUse" };
  return svg(
    "svg",
    { width: wide, viewBox: `${-NODE.margin} ${-NODE.margin} ${wide} ${high}` },
    svg("defs", {}, svg("marker", { id: "arrow", orient: "auto", ...head }, svg("path", { d: "M0,0 L8,4 L0,8 z" }))),
    frames.map((frame) => svg("rect", { class: "frame", ...frame, rx: 8 })),
    drawn.edges.map(([from, to, kind, change]) => edgeShape(ends[from], ends[to], kind, change)),
    drawn.frames.map((fusion, at) => frameTitle(fusion, frames[at])),
    drawn.vertices.map((vertex, at) => vertexShape(vertex, boxes[at])),
  );
};

/** @type {(drawn: Excerpt) => HTMLElement} */
export const drawing = (drawn) => responsive((width) => html("div", { class: "drawing" }, picture(drawn, width - 2)));
