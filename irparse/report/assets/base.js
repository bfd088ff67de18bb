// The data, and helpers for building the page. Text only ever enters the page as text nodes.

const MARKS = { "+": "added", "-": "removed", "~": "changed", ">": "moved" };
const SVG = "http://www.w3.org/2000/svg";
const encodedBlobs = document.querySelectorAll('script[type="application/octet-stream"]');
const openedBlobs = new Map();

function openBlob(number) {
  if (!openedBlobs.has(number)) {
    const binary = atob(encodedBlobs[number].textContent);
    const bytes = new Uint8Array(binary.length);
    for (let at = 0; at < binary.length; at++) bytes[at] = binary.charCodeAt(at);
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
    openedBlobs.set(number, new Response(stream).json());
  }
  return openedBlobs.get(number);
}

// Blob 0 is the index; the store's blobs follow it.
const stored = async ([blob, place]) => (await openBlob(blob + 1))[place];
const byId = (id) => document.getElementById(id);
const count = (n) => (n === null || n === undefined ? "unknown" : n.toLocaleString("en-US", { maximumFractionDigits: 6 }));
const plural = (n, noun) => `${count(n)} ${noun}${n === 1 ? "" : noun.endsWith("s") ? "es" : "s"}`;
const clip = (text, width) => (text.length > width ? text.slice(0, width - 1) + "…" : text);
const sum = (values) => values.reduce((a, b) => a + b, 0);

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value !== undefined && value !== null) element.setAttribute(name, value);
  }
  for (const child of children.flat(2)) if (child !== null && child !== undefined && child !== false) element.append(child);
  return element;
}

const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) => fill(document.createElementNS(SVG, tag), attributes, children);

function sizes(counts) {
  const parts = Object.entries(MARKS).map(([mark, kind], at) =>
    counts?.[at] ? html("span", { class: kind, title: kind }, mark + count(counts[at])) : null);
  return html("span", { class: "sizes" }, parts);
}

function showTip(event, text) {
  const tip = byId("tip");
  tip.textContent = text;
  tip.hidden = false;
  const below = event.clientY + 18 + tip.offsetHeight < innerHeight;
  tip.style.left = `${Math.max(4, Math.min(event.clientX + 12, innerWidth - tip.offsetWidth - 8))}px`;
  tip.style.top = `${below ? event.clientY + 18 : event.clientY - tip.offsetHeight - 10}px`;
}

function hideTip() {
  byId("tip").hidden = true;
}
