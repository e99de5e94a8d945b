// Where the pointer can meet a shape in an SVG drawing. Most of a curve's box is not the curve.

import { selfAndAncestors } from "./dom.js";
import { controlAround } from "./roles.js";

const ALONG = [0.5, 0.35, 0.65, 0.2, 0.8, 0.42, 0.58, 0.1, 0.9];

/** Points of the viewport on the outline of a shape, or of the first shapes in a group.
 * @param {Element} element @returns {DOMPoint[]} */
export function strokePoints(element) {
  const shapes = [element, ...element.querySelectorAll("*")].filter(
    (one) => one instanceof SVGGeometryElement,
  );
  return shapes.slice(0, 4).flatMap((shape) => {
    const [matrix, length] = [shape.getScreenCTM(), shape.checkVisibility() && shape.getTotalLength()];
    if (!matrix || !length) return [];
    return ALONG.map((share) => shape.getPointAtLength(share * length).matrixTransform(matrix));
  });
}

/** Whether the shape, or a shape in the group, is drawn at this point of the viewport.
 * @param {Element} element @param {number} x @param {number} y @returns {boolean} */
export function isDrawnAt(element, x, y) {
  if (element instanceof SVGGElement) return [...element.children].some((child) => isDrawnAt(child, x, y));
  if (!(element instanceof SVGGeometryElement)) return true;
  const point = new DOMPoint(x, y).matrixTransform(element.getScreenCTM()?.inverse());
  return (
    element.isPointInStroke(point) ||
    (getComputedStyle(element).fill !== "none" && element.isPointInFill(point))
  );
}

/** Whether `hit` is the clear layer with which a chart takes the pointer for the marks under it.
 * @param {Element} mark @param {Element} hit */
export function isLayerOver(mark, hit) {
  if (!(mark instanceof SVGElement && mark.ownerSVGElement)) return false;
  const control = controlAround(mark);
  // A control that ignores the pointer is disabled.
  if (control && getComputedStyle(control).pointerEvents === "none") return false;
  if (controlAround(hit) !== control && control !== mark) return false;
  const drawing = selfAndAncestors(mark).findLast((one) => one instanceof SVGSVGElement) ?? mark;
  if (
    !selfAndAncestors(drawing)
      .slice(0, 3)
      .some((chart) => chart !== document.body && chart.contains(hit))
  )
    return false;
  const [box, whole] = [hit.getBoundingClientRect(), drawing.getBoundingClientRect()];
  if (box.width > whole.width * 1.2 || box.height > whole.height * 1.2) return false;
  // A layer that is smaller than the mark serves another one. A mark at the edge may stick out by half.
  const own = mark.getBoundingClientRect();
  if (box.width < own.width / 2 || box.height < own.height / 2) return false;
  return hit.contains(mark) || (isClear(hit) && !(controlAround(hit) && controlAround(hit) !== control));
}

/** @param {Element} element */
function isClear(element) {
  const { fill, fillOpacity, opacity, backgroundColor } = getComputedStyle(element);
  const isNoColor = (/** @type {string} */ color) => /^none$|^rgba\(.*, 0\)$/.test(color);
  if (element instanceof SVGGeometryElement) return isNoColor(fill) || fillOpacity === "0" || opacity === "0";
  return isNoColor(backgroundColor) && !(element instanceof HTMLElement && element.innerText.trim());
}
