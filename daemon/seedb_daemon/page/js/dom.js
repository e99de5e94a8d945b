// The tree as it is drawn: shadow roots stand in for their hosts' children, and slots for what fills them.

/** @type {WeakMap<Element, ShadowRoot>} */
const closedRoots = new WeakMap();
/** @type {WeakSet<Element>} */
export const listened = new WeakSet();
/** @type {WeakMap<Element, string>} */
export const frameIds = new WeakMap();

/** What only CDP can see arrives through these three. @param {ShadowRoot[]} roots */
export function adoptClosedRoots(...roots) {
  for (const root of roots) closedRoots.set(root.host, root);
}

/** @param {Element[]} elements */
export function adoptListeners(...elements) {
  for (const element of elements) listened.add(element);
}

/** @param {Element} element @param {string} id */
export function adoptFrame(element, id) {
  frameIds.set(element, id);
}

/** @param {Element} element */
export function shadowOf(element) {
  return element.shadowRoot ?? closedRoots.get(element);
}

/** @param {Element} element @returns {Node[]} */
export function drawnChildren(element) {
  const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
  if (assigned.length) return assigned;
  const children = [];
  for (let node = (shadowOf(element) ?? element).firstChild; node; node = node.nextSibling)
    children.push(node);
  return children;
}

/** @param {Node} node @returns {Element | null} */
export function drawnParent(node) {
  const parent = node.parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  if (!(parent instanceof Element)) return null;
  const slots = shadowOf(parent)?.querySelectorAll("slot") ?? [];
  return [...slots].find((slot) => slot.assignedNodes().includes(node)) ?? parent;
}

/** The element and all above it. @param {Element | null} element */
export function lineage(element) {
  const chain = [];
  for (let above = element; above; above = drawnParent(above)) chain.push(above);
  return chain;
}

/** `scope` and every shadow root under it. @param {ParentNode} scope @returns {ParentNode[]} */
export function allRoots(scope = document) {
  const own = scope instanceof Element && shadowOf(scope);
  const roots = own ? [scope, own] : [scope];
  for (const root of roots) {
    for (const element of root.querySelectorAll("*")) {
      const shadow = shadowOf(element);
      if (shadow) roots.push(shadow);
    }
  }
  return roots;
}

/** @param {string} selector @param {ParentNode} scope */
export function queryDeep(selector, scope = document) {
  return allRoots(scope).flatMap((root) => [...root.querySelectorAll(selector)]);
}

/** How many nodes Chrome's search for "<" would find if no closed shadow root were unknown. */
export function countNodes() {
  const marked = "count(//text()[contains(., '<')] | //comment()[contains(., '<')])";
  const texts = document.evaluate(marked, document, null, XPathResult.NUMBER_TYPE).numberValue;
  return allRoots().reduce((sum, root) => sum + root.querySelectorAll("*").length, texts);
}

export function focusedElement() {
  let element = document.activeElement;
  while (element && shadowOf(element)?.activeElement) element = shadowOf(element)?.activeElement ?? null;
  return element;
}

/** The elements that an attribute such as aria-labelledby names. @param {Element} element @param {string} name */
export function referredTo(element, name) {
  const root = /** @type {Document} */ (element.getRootNode());
  const ids = element.getAttribute(name)?.split(/\s+/) ?? [];
  return ids.flatMap((id) => root.getElementById?.(id) ?? []);
}

/** @param {string | null | undefined} text */
export function squash(text) {
  return (text ?? "").replace(/[\s\u200b]+/g, " ").trim();
}

/** @param {string} text @param {number} length */
export function clip(text, length) {
  return text.length > length ? `${text.slice(0, length - 1)}…` : text;
}

/** Whether it is drawn, with a size. @param {Element} element @returns {boolean} */
export function isShown(element) {
  if (element instanceof HTMLOptionElement) return isShown(element.closest("select") ?? document.head);
  if (getComputedStyle(element).display === "contents") return boxesOf(element).length > 0;
  return element.checkVisibility({ visibilityProperty: true }) && boxesOf(element).length > 0;
}

/** Its boxes that have a size, or else those of what it holds. @param {Element} element @returns {DOMRect[]} */
export function boxesOf(element) {
  const sized = (/** @type {DOMRectList} */ boxes) => [...boxes].filter((box) => box.width && box.height);
  const own = sized(element.getClientRects());
  if (own.length || getComputedStyle(element).overflow !== "visible") return own;
  return drawnChildren(element).flatMap((node) => {
    if (node instanceof Element) return boxesOf(node);
    const range = new Range();
    range.selectNode(node);
    return sized(range.getClientRects());
  });
}

/** The topmost element at a point of the viewport. @param {number} x @param {number} y */
export function elementAt(x, y) {
  let hit = document.elementFromPoint(x, y);
  for (let root = hit && shadowOf(hit); root; root = hit && shadowOf(hit)) {
    // Over slotted text, elementFromPoint gives the host rather than what is drawn around the text.
    const top = root.elementFromPoint(x, y);
    const inner = top === hit ? root.elementsFromPoint(x, y)[0] : top;
    if (!inner || inner === hit) break;
    hit = inner;
  }
  return hit;
}
