// A layered drawing of the changed part of the graph. Each kind of change has its own mark, outline and shape.

const BOX = { height: 32, gapX: 14, gapY: 24, character: 6.7, margin: 12 };
const SIGNS = { added: "+ ", removed: "− ", changed: "~ ", moved: "> ", unchanged: "" };

function layersOf(members, edges) {
  const depth = new Map(members.map((node) => [node, 0]));
  const done = new Set();
  // Where the edges form a cycle, the first node that is left goes next.
  while (done.size < members.length) {
    const waiting = members.filter((node) => !done.has(node));
    const node = waiting.find((own) => edges.every(([from, to]) => to !== own || from === own || done.has(from))) ?? waiting[0];
    done.add(node);
    for (const [from, to] of edges) if (from === node && !done.has(to)) depth.set(to, Math.max(depth.get(to), depth.get(node) + 1));
  }
  // A source sits just above its first user, not at the very top.
  for (const node of members) {
    const users = edges.filter(([from]) => from === node).map(([, to]) => depth.get(to));
    if (users.length && edges.every(([, to]) => to !== node)) depth.set(node, Math.min(...users) - 1);
  }
  const layers = [];
  for (const node of members) (layers[depth.get(node)] ??= []).push(node);
  return layers.filter(Boolean);
}

function connectedParts(nodes, edges) {
  const leader = nodes.map((_, at) => at);
  const find = (at) => (leader[at] === at ? at : (leader[at] = find(leader[at])));
  for (const [from, to] of edges) leader[find(from)] = find(to);
  const parts = new Map();
  nodes.forEach((_, at) => parts.set(find(at), [...(parts.get(find(at)) ?? []), at]));
  return [...parts.values()].sort((a, b) => b.length - a.length);
}

// Sets x and y of one connected part's boxes, from (0, 0), and returns its size.
function arrange(members, edges, boxes) {
  const layers = layersOf(members, edges.filter(([from]) => members.includes(from)));
  layers.forEach((layer, depth) => {
    const wish = (node) => {
      const above = edges.filter(([from, to]) => to === node && boxes[from].y !== undefined).map(([from]) => boxes[from].x);
      return above.length ? sum(above) / above.length : 0;
    };
    const wishes = new Map(layer.map((node) => [node, wish(node)]));
    layer.sort((a, b) => wishes.get(a) - wishes.get(b));
    let edge = -Infinity;
    for (const node of layer) {
      boxes[node].x = Math.max(wishes.get(node), edge + boxes[node].width / 2);
      edge = boxes[node].x + boxes[node].width / 2 + BOX.gapX;
    }
    const drift = sum(layer.map((node) => boxes[node].x - wishes.get(node))) / layer.length;
    for (const node of layer) Object.assign(boxes[node], { x: boxes[node].x - drift, y: depth * (BOX.height + BOX.gapY) });
  });
  const left = Math.min(...members.map((node) => boxes[node].x - boxes[node].width / 2));
  for (const node of members) boxes[node].x -= left;
  const width = Math.max(...members.map((node) => boxes[node].x + boxes[node].width / 2));
  return { width, height: layers.length * (BOX.height + BOX.gapY) };
}

function outline(change, width) {
  const half = width / 2, { height } = BOX;
  if (change !== "moved") return svg("rect", { class: "box", x: -half, width, height, rx: change === "changed" ? height / 2 : 3 });
  const points = [[-half, 0], [half - 9, 0], [half, height / 2], [half - 9, height], [-half, height], [-half + 7, height / 2]];
  return svg("polygon", { class: "box", points: points.join(" ") });
}

function drawing({ nodes, edges, moreNodes }, reveal) {
  const boxes = nodes.map(([change, name, type]) => {
    const label = SIGNS[change] + clip(name, 30), detail = clip(type, 26);
    return { label, detail, width: Math.max(label.length, detail.length * 0.92) * BOX.character + 26 };
  });
  const room = byId("view").clientWidth - 3 * BOX.margin;
  let x = 0, y = 0, shelf = 0, width = 0;
  for (const members of connectedParts(nodes, edges)) {
    const size = arrange(members, edges, boxes);
    if (x && x + size.width > room) [x, y, shelf] = [0, y + shelf, 0];
    for (const node of members) Object.assign(boxes[node], { x: boxes[node].x + x + BOX.margin, y: boxes[node].y + y + BOX.margin });
    width = Math.max(width, x + size.width);
    [x, shelf] = [x + size.width + 2 * BOX.gapX, Math.max(shelf, size.height)];
  }
  const arrow = svg("marker", { id: "arrow", viewBox: "0 0 8 8", refX: 7, refY: 4, markerWidth: 7, markerHeight: 7, markerUnits: "userSpaceOnUse", orient: "auto" },
    svg("path", { d: "M0,0 L8,4 L0,8 z" }));
  const lines = edges.map(([from, to, kind, change]) => {
    const a = boxes[from], b = boxes[to], start = a.y + BOX.height, bend = Math.max((b.y - start) / 2, 12);
    const d = `M${a.x},${start} C${a.x},${start + bend} ${b.x},${b.y - bend} ${b.x},${b.y}`;
    return svg("path", { class: `edge ${kind} ${change}`, d }, svg("title", {}, `${change} ${kind} edge`));
  });
  const shapes = nodes.map(([change, name, type, oldLine, newLine], at) => {
    const { x, y, width, label, detail } = boxes[at];
    return svg("g", { class: `node ${change}`, transform: `translate(${x},${y})`, onclick: () => (newLine ? reveal(1, newLine) : reveal(0, oldLine)) },
      svg("title", {}, `${change}: ${name} ${type}`), outline(change, width),
      svg("text", { y: detail ? 14 : 20 }, label), svg("text", { class: "detail", y: 26 }, detail));
  });
  const picture = svg("svg", { width: width + 2 * BOX.margin, height: y + shelf }, svg("defs", {}, arrow), lines, shapes);
  const rest = moreNodes ? ` ${plural(moreNodes, "more changed operation")} left out of the drawing; \`irparse export\` writes them all.` : "";
  return html("div", {}, html("div", { class: "drawing" }, picture), html("p", { class: "hint" }, `Click an operation to see its line.${rest}`));
}
