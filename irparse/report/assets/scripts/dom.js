// Builds elements. Text only ever enters the page as text nodes.

/** @typedef {Node | string | null | undefined | false | Children} Child */
/** @typedef {Array<Child>} Children */
/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} Attributes */

/** @type {(child: Child) => (Node | string)[]} */
const nodesOf = (child) => (Array.isArray(child) ? child.flatMap(nodesOf) : child ? [child] : []);

/** Sets attributes and listeners, and appends children.
 * @type {<E extends Element>(element: E, attributes: Attributes, ...children: Children) => E} */
export const fill = (element, attributes, ...children) => {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value === false || value === undefined || value === null) element.removeAttribute(name);
    else element.setAttribute(name, String(value));
  }
  for (const node of nodesOf(children)) element.append(node);
  return element;
};

/** @type {<K extends keyof HTMLElementTagNameMap>(tag: K, attributes?: Attributes, ...children: Children) => HTMLElementTagNameMap[K]} */
export const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

/** @type {(tag: string, attributes?: Attributes, ...children: Children) => SVGElement} */
export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @type {(id: string) => HTMLElement} */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {(id: string) => HTMLInputElement} */
export const fieldById = (id) => /** @type {HTMLInputElement} */ (byId(id));

/** Replaces an element's children. If one had the focus, the new one with its id gets it.
 * @type {(element: Element, ...children: Children) => void} */
export const refill = (element, ...children) => {
  const focused = element.contains(document.activeElement) ? document.activeElement : null;
  element.replaceChildren();
  fill(element, {}, children);
  if (focused) (document.getElementById(focused.id || "view") ?? byId("view")).focus({ preventScroll: true });
};

/** An element that is drawn for its width, and again when that changes.
 * @type {(draw: (width: number) => Child) => HTMLElement} */
export const responsive = (draw) => {
  const element = html("div");
  let drawnFor = 0;
  const redraw = (/** @type {number} */ width) => {
    if (!width || width === drawnFor) return;
    drawnFor = width;
    refill(element, draw(width));
  };
  redraw(byId("view").clientWidth - 44);
  new ResizeObserver(() => requestAnimationFrame(() => redraw(element.clientWidth))).observe(element);
  return element;
};

/** @type {(event: MouseEvent, text: string) => void} */
export const showTip = (event, text) => {
  const tip = byId("tip");
  tip.textContent = text;
  tip.hidden = false;
  const below = event.clientY + 18 + tip.offsetHeight < innerHeight;
  tip.style.left = `${Math.max(4, Math.min(event.clientX + 12, innerWidth - tip.offsetWidth - 8))}px`;
  tip.style.top = `${below ? event.clientY + 18 : event.clientY - tip.offsetHeight - 10}px`;
};

export const hideTip = () => {
  byId("tip").hidden = true;
};
