// The widget around a field: the parts that a person sees as one control, and what they show.

import {
  elementAt,
  flatChildren,
  isOffScreen,
  isShown,
  matchesSelector,
  normalizeSpace,
  queryDeep,
  selfAndAncestors,
} from "../dom.js";

export const OPTIONS = "[role=option], [role^=menuitem], [role=treeitem]";
export const LISTS = "[role=listbox], [role=menu], [role=tree]";
const FIELDS = "input, textarea, select, [role=combobox], [role=slider], [contenteditable=true]";

/** Like `closest`, through shadow roots and slots. @param {Element} element @param {string} selector */
export function closest(element, selector) {
  return selfAndAncestors(element).find((one) => matchesSelector(one, selector));
}

/** @param {Element} outer @param {Element | null} inner */
export function holds(outer, inner) {
  return selfAndAncestors(inner).includes(outer);
}

/** The element and all that is drawn in it, in order. @param {Element} element */
export function partsOf(element, parts = /** @type {Element[]} */ ([])) {
  parts.push(element);
  for (const node of flatChildren(element)) if (node instanceof Element) partsOf(node, parts);
  return parts;
}

/** @param {Element} element */
export function ownText(element) {
  return normalizeSpace(
    flatChildren(element)
      .map((node) => (node instanceof Text ? node.data : ""))
      .join(""),
  );
}

/** The text drawn in an element, without icons and nested options. @param {Element} element */
export function drawnText(element) {
  /** @param {Node} node @returns {string} */
  function read(node) {
    if (!(node instanceof Element)) return node instanceof Text ? node.data : "";
    const { display, visibility } = getComputedStyle(node);
    if (display === "none" || visibility !== "visible" || matchesSelector(node, `svg, ${OPTIONS}`)) return "";
    const text = flatChildren(node).map(read).join("");
    return /^(inline|contents)$/.test(display) ? text : ` ${text} `;
  }
  return normalizeSpace(flatChildren(element).map(read).join(""));
}

/** Whether a person can see it: it is not transparent, tiny, off the screen or clipped away.
 * @param {Element} element */
export function isVisible(element) {
  if (!isShown(element)) return false;
  const { display, opacity } = getComputedStyle(element);
  if (display === "contents") return true;
  if (Number(opacity) <= 0.01 || !element.checkVisibility({ opacityProperty: true }) || isOffScreen(element))
    return false;
  return !selfAndAncestors(element)
    .slice(0, 5)
    .some((one) => {
      const { width, height } = one.getBoundingClientRect();
      const { overflow, display, clip, clipPath } = getComputedStyle(one);
      if (/^rect\([01]px, [01]px/.test(clip) || /^inset\((50|100)%/.test(clipPath)) return true;
      if (width > 3 && height > 3) return false;
      return overflow !== "visible" && display !== "contents" && !one.contains(document.body);
    });
}

/** @param {Element} element */
export function isOnTop(element) {
  const box = element.getBoundingClientRect();
  return holds(element, elementAt(box.x + box.width / 2, box.y + box.height / 2));
}

/** @param {Element} element */
export function floats(element) {
  return /absolute|fixed/.test(getComputedStyle(element).position);
}

/** The ancestors of a field, nearest first, that are small enough to be part of its control.
 * @param {Element} field */
export function wrappersOf(field, tallest = 200) {
  const above = selfAndAncestors(field).slice(1, 8);
  // A widget may wrap its box in a form, only to hear of Enter.
  const isOwnForm = above[0] instanceof HTMLFormElement && above[0].childElementCount === 1;
  const end = above.findIndex(
    (one, index) =>
      (matchesSelector(one, "body, form") && (index || !isOwnForm)) ||
      one.getBoundingClientRect().height > tallest,
  );
  return end < 0 ? above : above.slice(0, end);
}

/** Whether both are text boxes, and one lies over the other. @param {Element} one @param {Element} other */
export function sharesPlace(one, other) {
  const [a, b] = [one, other].map((box) => box.getBoundingClientRect());
  const areClose = Math.abs(a.left - b.left) < 30 && Math.abs(a.top - b.top) < 10;
  return areClose && one instanceof HTMLInputElement && other instanceof HTMLInputElement;
}

/** Whether a text box is laid over the face of a dropdown, and so is a part of that.
 * @param {Element} box @param {Element} face */
export function liesOnFace(box, face) {
  if (!(box instanceof HTMLInputElement) || face.role !== "combobox" || face.matches("input")) return false;
  const [inner, outer] = [box, face].map((one) => one.getBoundingClientRect());
  return (
    inner.left >= outer.left &&
    inner.right <= outer.right &&
    inner.top >= outer.top &&
    inner.bottom <= outer.bottom
  );
}

/** The element that stands for a field where that is hidden, or lies under its widget's other parts.
 * @param {Element} field */
export function surfaceOf(field) {
  const { x, y, width, height } = field.getBoundingClientRect();
  const top = elementAt(x + width / 2, y + height / 2);
  const wrappers = wrappersOf(field, 2000).filter((one) => isVisible(one) && one.clientWidth > 30);
  if (isVisible(field) && width > 10) {
    const isUnderOwnParts = top && !holds(field, top) && wrappers[0] && holds(wrappers[0], top);
    return isUnderOwnParts && wrappers[0].clientHeight < 200 ? wrappers[0] : field;
  }
  if (top && top !== field && isVisible(top) && sharesPlace(top, field)) return top;
  const next = field instanceof HTMLSelectElement && field.nextElementSibling;
  if (next && isVisible(next) && next.clientWidth > 30) return next;
  // The nearest wrapper may be flat, or lie under the text of the choice.
  const near = wrappers.filter((one) => one.clientHeight < (wrappers[0].clientHeight || 40) + 20);
  return near.find(isOnTop) ?? wrappers[0] ?? field;
}

/** The largest wrapper that holds no other field. @param {Element} field */
export function widgetOf(field) {
  const own = field instanceof HTMLSelectElement ? surfaceOf(field) : field;
  const isOther = (/** @type {Element} */ one) =>
    !holds(own, one) &&
    !holds(one, own) &&
    isVisible(one) &&
    !closest(one, `${LISTS}, [role=dialog]`) &&
    !liesOnFace(one, own) &&
    !liesOnFace(own, one);
  return wrappersOf(own).findLast((one) => !queryDeep(FIELDS, one).some(isOther)) ?? own;
}

/** The wrapper that draws the border of a field that has none itself. @param {Element} field */
export function frameOf(field) {
  const isFramed = (/** @type {Element} */ one) => {
    const style = getComputedStyle(one);
    const isClear = /^rgba.*, 0\)$/.test(style.borderBottomColor) && one === field;
    return (Number.parseFloat(style.borderBottomWidth) > 0 && !isClear) || style.boxShadow !== "none";
  };
  return isFramed(field) ? undefined : wrappersOf(field).slice(0, 4).find(isFramed);
}

/** The texts that a person reads in an element, outside lists of options and nested dialogs.
 * @param {Element} scope @param {Element} [list] A list of options that has no role. */
export function textsIn(scope, list) {
  const apart = `${LISTS}, select, dialog, [role$=dialog], [aria-live]:not([aria-live=off]), [role=status]`;
  const isOwn = (/** @type {Element} */ one) => {
    const chain = selfAndAncestors(one);
    if (list && list !== scope && chain.includes(list)) return false;
    const popup = chain.slice(0, chain.indexOf(scope)).find((above) => matchesSelector(above, apart));
    // Some widgets mark their row of chips as a list.
    return !popup || (matchesSelector(popup, LISTS) && isChipRow(popup));
  };
  return partsOf(scope)
    .filter((one) => ownText(one) && isVisible(one) && isOwn(one))
    .map(drawnText);
}

/** @param {Element} list */
export function opensList(list) {
  return list.hasAttribute("aria-controls") && !list.querySelector(OPTIONS);
}

/** @param {Element} list */
export function isChipRow(list) {
  const leadsToBox = list.nextElementSibling instanceof HTMLInputElement && !floats(list);
  const removes =
    list.querySelector("[role=option] [aria-label^=remove i]") !== null && list.clientHeight < 120;
  return (
    leadsToBox ||
    (removes && !selfAndAncestors(list).slice(0, 3).some(floats)) ||
    opensList(list) ||
    list.ariaOrientation === "horizontal" ||
    /selected|chosen/i.test(list.ariaLabel ?? "")
  );
}

/** The values that a form would send for this widget from its hidden fields. @param {Element} field */
export function hiddenValues(field) {
  const widget = widgetOf(field);
  const near = [widget.previousElementSibling, widget, widget.nextElementSibling];
  return near
    .flatMap((one) => (one === widget ? queryDeep("input[name]", widget) : (one ?? [])))
    .flatMap((one) => (one instanceof HTMLInputElement && !isShown(one) && one !== field ? one.value : []));
}

/** The hidden select that a widget stands for. @param {Element} field */
export function selectBehind(field) {
  if (field instanceof HTMLSelectElement) return field;
  const widget = widgetOf(field);
  const near = [widget.previousElementSibling, ...queryDeep("select", widget)];
  const hidden = near.filter((one) => one instanceof HTMLSelectElement && !isVisible(one));
  return hidden.length === 1 ? /** @type {HTMLSelectElement} */ (hidden[0]) : undefined;
}
