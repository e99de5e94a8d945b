// What counts as a click on an element, and the points of the viewport at which to try one.

import { shownText } from "./describe.js";
import { boxesOf, elementAt, isShown, selfAndAncestors } from "./dom.js";
import { knownControls } from "./model.js";
import { labelsOf } from "./names.js";
import { overlayOf } from "./overlays.js";
import { rectsOf } from "./phrases.js";
import { CONTROL_ROLES, controlAround, FIELD_ROLES, roleOf } from "./roles.js";
import { isDrawnAt, isLayerOver, strokePoints } from "./svg_marks.js";

/** @typedef {{x: number, y: number}} Point */

const FRACTIONS = [0.5, 0.25, 0.75, 0.08, 0.92];
const TEXT_ROLES = /^(textbox|searchbox|combobox)$/;

/** The visible elements that take its clicks: itself, its labels, or the widget that stands in for it.
 * @param {Element} element */
export function clickSurfaces(element) {
  const tiny = boxesOf(element).every((box) => box.width <= 1 || box.height <= 1);
  const widget =
    element instanceof HTMLSelectElement && tiny ? element.nextElementSibling : editorAround(element);
  const labels = element.matches("input:is([type=checkbox], [type=radio], [type=file])")
    ? labelsOf(element)
    : [];
  return [...(widget ? [widget] : [element]), ...labels].filter(isShown);
}

/** The editor or terminal that draws the text which it takes through this hidden text box.
 * @param {Element} field */
export function editorAround(field) {
  if (field instanceof HTMLInputElement || roleOf(field) !== "textbox" || !field.checkVisibility())
    return null;
  const chain = selfAndAncestors(field).slice(0, 6);
  const isSmall = (/** @type {Element} */ one) => one.clientWidth < 20 || one.clientHeight < 5;
  const { opacity, zIndex } = getComputedStyle(field);
  const isClipped = chain[1] && isSmall(chain[1]) && getComputedStyle(chain[1]).overflow === "hidden";
  const isHidden = opacity === "0" || Number(zIndex) < 0 || field.getBoundingClientRect().width < 5;
  const editor = (isHidden || isClipped) && chain.slice(1).find((one) => !isSmall(one));
  if (!editor || editor.matches("body, html, form") || editor.querySelector("[type=submit]")) return null;
  return editor;
}

/** Whether `hit` is the field's own decoration: a drawn tick, or the text of a chosen option.
 * @param {Element} field @param {Element} hit */
function isDecorationOf(field, hit) {
  if (!(field instanceof HTMLInputElement) || !FIELD_ROLES.has(roleOf(field)) || controlAround(hit))
    return false;
  const wrapper = selfAndAncestors(field)
    .slice(1, 4)
    .find((above) => selfAndAncestors(hit).includes(above));
  if (!wrapper || wrapper.querySelectorAll("input:not([type=hidden])").length > 1) return false;
  if (getComputedStyle(overlayOf(hit, field)).position === "fixed") return false;
  return Math.max(wrapper.getBoundingClientRect().height, hit.getBoundingClientRect().height) <= 64;
}

/** Whether a click with this event path (innermost element first) counts as a click on `element`.
 * With `strict`, a button or link inside it does not count.
 * @param {Element} element @param {Element[]} path @param {boolean} strict */
export function hitsElement(element, path, strict) {
  const owners = [element, ...clickSurfaces(element), ...("labels" in element ? labelsOf(element) : [])];
  const depth = path.findIndex((one) => owners.includes(one));
  if (depth < 0)
    return path.length > 0 && (isDecorationOf(element, path[0]) || isLayerOver(element, path[0]));
  return !strict || !path.slice(0, depth).some(takesClicks);
}

/** @param {Element} element */
export function takesClicks(element) {
  return CONTROL_ROLES.has(roleOf(element)) || knownControls.has(element);
}

/** Whether a control inside `whole` is only the part through which that takes clicks: the text box of a
 * widget, or a pane with a listener that fills most of it. @param {Element} part @param {Element} whole */
function isOwnPart(part, whole) {
  if (CONTROL_ROLES.has(roleOf(part))) return TEXT_ROLES.test(roleOf(part));
  const [area, wholeArea] = [part, whole]
    .map((one) => one.getBoundingClientRect())
    .map((box) => box.width * box.height);
  return area > 0.6 * wholeArea;
}

/** Points in the boxes, as far as the element's scrollers and the viewport show them. The middle is first.
 * @param {Element} element @param {DOMRect[]} boxes @returns {Generator<Point>} */
export function* samplePoints(element, boxes = boxesOf(element)) {
  const { clientWidth, clientHeight } =
    document.compatMode === "BackCompat" ? document.body : document.documentElement;
  for (const box of boxes.slice(0, 8)) {
    let [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
    let [right, bottom] = [Math.min(box.right, clientWidth), Math.min(box.bottom, clientHeight)];
    for (const above of selfAndAncestors(element).slice(1, -2)) {
      if (!/auto|scroll/.test(getComputedStyle(above).overflow)) continue;
      const edge = above.getBoundingClientRect();
      if (edge.top >= bottom || edge.bottom <= top || edge.left >= right || edge.right <= left) continue;
      [left, top] = [Math.max(left, edge.left), Math.max(top, edge.top)];
      [right, bottom] = [Math.min(right, edge.right), Math.min(bottom, edge.bottom)];
    }
    if (right - left < 1 || bottom - top < 1) continue;
    for (const down of FRACTIONS) {
      for (const across of FRACTIONS)
        yield { x: left + (right - left) * across, y: top + (bottom - top) * down };
    }
  }
}

/** @param {Element} surface @param {Element[]} parts @param {boolean} holdsControls @returns {Point[]} */
function candidatePoints(surface, parts, holdsControls) {
  const points = [...samplePoints(surface)];
  // The area outside its inner controls may be too small for the sample points to find.
  if (holdsControls) points.push(...parts.slice(0, 30).flatMap((part) => [...samplePoints(part).take(1)]));
  if (!(surface instanceof SVGElement && surface.ownerSVGElement)) return points;
  // Chrome rounds the pointer's place down, which could take it off a thin line.
  const onStroke = strokePoints(surface).map(({ x, y }) => ({ x: Math.round(x), y: Math.round(y) }));
  const isOnIt = (/** @type {Point} */ { x, y }) =>
    isDrawnAt(surface, x, y) || surface.contains(elementAt(x, y));
  const whole = points.map(({ x, y }) => ({ x: Math.round(x), y: Math.round(y) }));
  return [...whole, ...onStroke].filter(isOnIt);
}

/**
 * A point of the surface at which a click reaches the element, or else what covers it.
 * @param {Element} element @param {Element} surface @param {number} skip How many usable points to skip.
 * @param {Range} [words] Aim only at these.
 * @returns {{spot?: Point, strict?: boolean, cover?: Element | null}}
 */
export function search(element, surface, skip, words) {
  const parts = [...surface.querySelectorAll("*")];
  const inner = parts.filter((one) => knownControls.has(one));
  const spots = words
    ? [...samplePoints(surface, rectsOf(words))]
    : candidatePoints(surface, parts, inner.length > 0);
  // A wrapper that holds nothing but one control counts as that control.
  const wraps = inner.length === 1 && [shownText(surface), ""].includes(shownText(inner[0]));
  /** @param {Element[]} path */
  const meetsOwnParts = (path) =>
    wraps ||
    surface !== element ||
    path.slice(0, path.indexOf(element)).every((one) => !takesClicks(one) || isOwnPart(one, element));
  for (const strict of [true, false]) {
    const good = spots.values().filter(({ x, y }) => {
      const path = selfAndAncestors(elementAt(x, y));
      return hitsElement(element, path, strict) && (strict || meetsOwnParts(path));
    });
    const found = good.take(skip + 1).toArray();
    if (found.length) return { spot: found[skip % found.length], strict };
  }
  return { cover: spots.length ? elementAt(spots[0].x, spots[0].y) : null };
}
