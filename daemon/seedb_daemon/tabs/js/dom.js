// Helpers for the flat tree, in which shadow roots replace their hosts' children and slots hold their nodes.

/** @type {WeakMap<Element, ShadowRoot>} */
const closedRoots = new WeakMap();
/** @type {WeakSet<Element>} */
export const hasListener = new WeakSet();
/** @type {WeakMap<Element, string>} */
export const frameIds = new WeakMap();

/**
 * The daemon passes in what only CDP can see through this function and the next two.
 * @param {ShadowRoot[]} roots
 */
export function registerClosedRoots(...roots) {
  for (const root of roots) closedRoots.set(root.host, root);
}

/** @param {Element[]} elements */
export function registerListeners(...elements) {
  for (const element of elements) hasListener.add(element);
}

/** @param {Element} element @param {string} id */
export function registerFrame(element, id) {
  frameIds.set(element, id);
}

/** For code that runs on every node: `instanceof` would look up one of the window's globals, which is slow.
 * @template {keyof HTMLElementTagNameMap} Tag @param {Element} element @param {Tag} tag
 * @returns {element is HTMLElementTagNameMap[Tag]} */
export function isTag(element, tag) {
  return element.localName === tag && element instanceof HTMLElement;
}

/** @param {Element} element */
export function shadowOf(element) {
  return element.shadowRoot ?? closedRoots.get(element);
}

/** A property of an element, even of a form that has a field of that name, such as `children` or `id`.
 * @template {Node} T @template {keyof T} K @param {T} node @param {K} name @returns {T[K]} */
export function nativeProperty(node, name) {
  return Reflect.get(Object.getPrototypeOf(node), name, node);
}

/** @param {Element} element @param {string} selector */
export function matchesSelector(element, selector) {
  return Element.prototype.matches.call(element, selector);
}

/** @param {Element} element @returns {Node[]} */
export function flatChildren(element) {
  const assigned = isTag(element, "slot") ? element.assignedNodes() : null;
  if (assigned?.length) return assigned;
  const children = [];
  for (let node = (shadowOf(element) ?? element).firstChild; node; node = node.nextSibling)
    children.push(node);
  return children;
}

/** @param {Node} node @returns {Element | null} */
export function flatParent(node) {
  const parent = node.parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  if (!(parent instanceof Element)) return null;
  const slots = shadowOf(parent)?.querySelectorAll("slot") ?? [];
  return [...slots].find((slot) => slot.assignedNodes().includes(node)) ?? parent;
}

/** The element and its ancestors in the flat tree, innermost first. @param {Element | null} element */
export function selfAndAncestors(element) {
  const chain = [];
  for (let above = element; above; above = flatParent(above)) chain.push(above);
  return chain;
}

/** `scope` and every shadow root under it. @param {ParentNode} scope @returns {ParentNode[]} */
export function allRoots(scope = document) {
  const own = scope instanceof Element && shadowOf(scope);
  const roots = own ? [scope, own] : [scope];
  for (const root of roots) {
    const elements = root.querySelectorAll("*");
    // A list of nodes is far slower to iterate than to index.
    for (let index = 0, { length } = elements; index < length; index++) {
      const shadow = shadowOf(elements[index]);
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

/**
 * The elements that an attribute such as aria-labelledby names.
 * @param {Element} element @param {string} name
 */
export function referredTo(element, name) {
  const root = /** @type {Document} */ (element.getRootNode());
  const ids = element.getAttribute(name)?.split(/\s+/) ?? [];
  return ids.flatMap((id) => root.getElementById?.(id) ?? []);
}

const ODD_SPACE = /[^\S ]|^ | $| {2}|[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069]/;

/** @param {string | null | undefined} text */
export function normalizeSpace(text) {
  if (!text) return "";
  if (!ODD_SPACE.test(text)) return text;
  // Soft hyphens and marks of writing direction are not drawn, and would defeat a search.
  return text
    .replace(/[\u00ad\u200e\u200f\u202a-\u202e\u2066-\u2069]/g, "")
    .replace(/[\s\u200b]+/g, " ")
    .trim();
}

/** @param {string} text @param {number} length */
export function truncate(text, length) {
  return text.length > length ? `${text.slice(0, length - 1)}…` : text;
}

/** Whether the element is rendered and has a size. @param {Element} element @returns {boolean} */
export function isShown(element) {
  if (isTag(element, "option")) return isShown(element.closest("select") ?? document.head);
  if (isTag(element, "area") || getComputedStyle(element).display === "contents")
    return boxesOf(element).length > 0;
  return element.checkVisibility({ visibilityProperty: true }) && boxesOf(element).length > 0;
}

/**
 * The element's non-empty rectangles or, if it has none, those of its content.
 * @param {Element} element @returns {DOMRect[]}
 */
export function boxesOf(element) {
  const sized = (/** @type {DOMRectList} */ boxes) => [...boxes].filter((box) => box.width && box.height);
  if (isTag(element, "area")) return areaBoxes(element);
  const own = sized(element.getClientRects());
  // The box of a level or upright line leaves out its stroke.
  if (!own.length && element instanceof SVGGraphicsElement) {
    const { x, y, width, height } = element.getBoundingClientRect();
    if ((width || height) && getComputedStyle(element).stroke !== "none")
      return [new DOMRect(x - 0.5, y - 0.5, width + 1, height + 1)];
  }
  if (own.length || getComputedStyle(element).overflow !== "visible") return own;
  return flatChildren(element).flatMap((node) => {
    if (node instanceof Element) return boxesOf(node);
    const range = new Range();
    range.selectNode(node);
    return sized(range.getClientRects());
  });
}

/** The visible image that an image map's area belongs to. @param {Element} area */
export function imageOf(area) {
  const map = area instanceof HTMLAreaElement && area.closest("map");
  if (!map) return undefined;
  return [...document.images].find((image) => image.useMap === `#${map.name || map.id}` && isShown(image));
}

/** @param {HTMLAreaElement} area */
function areaBoxes(area) {
  const image = imageOf(area)?.getBoundingClientRect();
  const numbers = area.coords.match(/-?[\d.]+/g)?.map(Number) ?? [];
  if (!image || numbers.length < 3) return image ? [image] : [];
  const [x, y, radius] = numbers;
  const corners = numbers.length === 3 ? [x - radius, y - radius, x + radius, y + radius] : numbers;
  const [xs, ys] = [0, 1].map((axis) => corners.filter((_, index) => index % 2 === axis));
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return [new DOMRect(image.x + left, image.y + top, Math.max(...xs) - left, Math.max(...ys) - top)];
}

/**
 * Whether the element is far to the left of or above the page, as a honeypot field is.
 * @param {Element} element
 */
export function isOffScreen(element) {
  const box = element.getBoundingClientRect();
  if (box.right > -500 && box.bottom > -500) return false;
  const scrolled = (/** @type {"scrollLeft" | "scrollTop"} */ axis) =>
    selfAndAncestors(element).reduce((sum, one) => sum + one[axis], 0);
  const rightToLeft = getComputedStyle(element).direction === "rtl";
  return (
    (!rightToLeft && box.right + scrolled("scrollLeft") < -500) || box.bottom + scrolled("scrollTop") < -500
  );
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

/**
 * Whether the element is a first letter that floats beside the rest of its word.
 * @param {Element} element @param {CSSStyleDeclaration} style
 */
export function isDropCap(element, style) {
  const rest = element.nextSibling;
  return (
    rest instanceof Text &&
    style.float === "left" &&
    /^\p{P}?\p{L}$/u.test(element.textContent ?? "") &&
    /^(\p{Ll}|\p{Lu}{2}|\s)/u.test(rest.data)
  );
}

/** The address of the file that an `<embed>`, `<object>` or `<iframe>` shows, or "". @param {Element} element */
export function embeddedUrl(element) {
  if (element instanceof HTMLObjectElement) return element.data;
  return element instanceof HTMLEmbedElement || element instanceof HTMLIFrameElement ? element.src : "";
}
