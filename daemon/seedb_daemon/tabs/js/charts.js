// Finds the drawings of a page that are charts. Their values are read by own/chart.js.
import { isShown, queryDeep, selfAndAncestors } from "./dom.js";

// One chart of these libraries can be several drawings.
const LIBRARY_BOX = ".js-plotly-plot, .highcharts-container, .recharts-wrapper, [_echarts_instance_]";
const LIBRARY_DRAWING =
  ".marks, .apexcharts-svg, canvas[style*='box-sizing: border-box'], .chartjs-render-monitor";
const MARKS = ":is(rect, path, circle)";

/** Whether it is an SVG or canvas that is large enough for a chart, and the first drawing of that chart.
 * @param {Element} element */
function isMainDrawing(element) {
  if (!(element instanceof HTMLCanvasElement || element instanceof SVGSVGElement)) return false;
  const isLarge = (/** @type {Element} */ one) => one.clientWidth >= 80 && one.clientHeight >= 30;
  // A data grid that is drawn on a canvas keeps its rows for screen readers there.
  if (element.querySelector("[role=grid], [aria-rowcount]")) return false;
  if (!isLarge(element) || element.parentElement?.closest("svg")) return false;
  const drawings = element.closest(LIBRARY_BOX)?.querySelectorAll("svg, canvas");
  return !drawings || [...drawings].find(isLarge) === element;
}

/** Whether the element is a drawing whose values `chart` is likely to know. @param {Element} element */
export function isChart(element) {
  if (!isMainDrawing(element)) return false;
  if (element.closest(LIBRARY_BOX) || element.matches(LIBRARY_DRAWING)) return true;
  if (element.querySelector("table, .tick") || element.closest("figure")?.querySelector("table")) return true;
  const labelled = [...element.querySelectorAll(`${MARKS}[aria-label], ${MARKS} > title`)];
  return labelled.filter((one) => /\d/.test(one.ariaLabel ?? one.textContent)).length > 1;
}

/** The drawings that an element is, holds or lies in, each with whether it looks like a chart.
 * @param {Element} scope @returns {[Element, boolean][]} */
export function drawingsAt(scope) {
  const around = scope.closest(LIBRARY_BOX) ?? selfAndAncestors(scope).find(isMainDrawing) ?? scope;
  const drawings = [around, ...queryDeep("svg, canvas", around)].filter(isMainDrawing).filter(isShown);
  return drawings.map((one) => [one, isChart(one) || one.querySelectorAll("text").length > 2]);
}
