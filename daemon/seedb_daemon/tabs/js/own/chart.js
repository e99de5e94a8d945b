import { readBoundData, readLabelledMarks, readTable } from "./charts/documents.js";
import { LIBRARIES } from "./charts/libraries.js";
import { readRecharts } from "./charts/recharts.js";
import { vega } from "./charts/vega.js";

/**
 * @typedef {[series: string, label: string | number, value: unknown]} Point
 * `omitted` names the series that are drawn but cannot be given as points.
 * @typedef {{points: Point[], title?: string, omitted?: string[]}} Reading
 *
 * `box` finds the element that a library's chart object refers to by its property `key`.
 * @typedef {{box: (drawing: Element) => Element | null, key: string, find?: (box: any) => any,
 *   fits: (object: any) => unknown, read: (object: any) => Reading | null}} Library
 */

/**
 * Runs in the page's own world, and returns the values of a chart as JSON text. It returns "heap" if they
 * are in an object that no global leads to, and is then called again with all the page's objects.
 * @param {Element} drawing @param {number} limit The most points. @param {object[]} [heap]
 */
export default function readChart(drawing, limit, heap) {
  const library = [...LIBRARIES, vega].find((one) => one.box(drawing));
  const box = library?.box(drawing);
  let object = library?.find?.(box);
  if (library && !object) {
    if (!heap) return "heap";
    // Own properties only, so that none of the page's getters runs.
    const refers = (/** @type {object} */ one) =>
      Object.getOwnPropertyDescriptor(one, library.key)?.value === box;
    object = heap.find((one) => refers(one) && library.fits(one));
  }
  // The marks of a library's chart may label only some of its points.
  const reading = object
    ? library?.read(object)
    : (readRecharts(drawing) ?? readTable(drawing) ?? readLabelledMarks(drawing) ?? readBoundData(drawing));
  if (!reading) return null;
  const caption = drawing.closest("figure")?.querySelector("figcaption")?.textContent;
  return JSON.stringify({
    title: plainText(reading.title || caption || drawing.ariaLabel || ""),
    total: reading.points.length,
    points: reading.points
      .slice(0, limit)
      .map(([series, label, value]) => [plainText(series), scalar(label) ?? "", scalar(value)]),
    omitted: reading.omitted?.map(plainText) ?? [],
  });
}

/** @param {unknown} text */
function plainText(text) {
  const words = [text ?? ""].flat().join(" ");
  return words
    .replace(/<\/?(br|b|i|em|span|su[bp])\b[^>]*>|\s+/g, " ")
    .trim()
    .toWellFormed();
}

/** @param {unknown} value */
function scalar(value) {
  if (typeof value === "number") return Number.isFinite(value) ? value : null;
  return value === null || value === undefined ? null : plainText(value);
}
