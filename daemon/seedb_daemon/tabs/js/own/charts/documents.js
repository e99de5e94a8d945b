// Reads a chart's values from the document: its table, its marks' labels, or the data bound to its marks.
import { fieldsOfLabel, pointsOf } from "./fields.js";
import { numberOrText, QUANTITY } from "./values.js";

/** @typedef {import("../chart.js").Reading} Reading @typedef {import("../chart.js").Point} Point */

const SHAPES = "rect, path, circle, ellipse, polygon, polyline";
const GUIDES =
  "defs, clipPath, .tick, .domain, [class*=legend i], [class*=axis i], [aria-roledescription=legend]";

/** @param {Element | undefined} element */
const textOf = (element) => element?.textContent.replace(/\s+/g, " ").trim() ?? "";

/** The table that the page offers in place of the drawing. @param {Element} drawing @returns {Reading | null} */
export function readTable(drawing) {
  const [head, ...rows] = [...(tableFor(drawing)?.rows ?? [])].map((row) => [...row.cells].map(textOf));
  if (!rows.some((cells) => cells.slice(1).some((cell) => QUANTITY.test(cell)))) return null;
  if (rows.some((cells) => cells.length !== head.length)) return null;
  const headless = !tableFor(drawing)?.rows[0].querySelector("th:last-child") && !tableFor(drawing)?.tHead;
  const points = head
    .slice(1)
    .flatMap((series, column) =>
      (headless ? [head, ...rows] : rows).map(
        (cells) => /** @type {Point} */ ([headless ? "" : series, cells[0], numberOrText(cells[column + 1])]),
      ),
    );
  return { points };
}

/** @param {Element} drawing @returns {HTMLTableElement | undefined} */
function tableFor(drawing) {
  const root = /** @type {Document} */ (drawing.getRootNode());
  const parent = drawing.parentElement;
  const ids = [drawing, parent].flatMap((one) =>
    ["aria-details", "aria-describedby"].flatMap((name) => one?.getAttribute(name)?.split(/\s+/) ?? []),
  );
  const hasOneChart = (/** @type {Element | null | undefined} */ box) =>
    [...(box?.querySelectorAll("svg, canvas") ?? [])].filter((one) => one.clientWidth >= 80).length === 1;
  const tablesIn = (/** @type {Element | null | undefined} */ box) =>
    box instanceof HTMLTableElement ? [box] : [...(box?.querySelectorAll("table") ?? [])];
  const figure = drawing.closest("figure, [role=figure]");
  const stated = [drawing, ...ids.map((id) => root.getElementById(id)), hasOneChart(figure) ? figure : null];
  // A table that merely stands beside a chart may be about anything, unless it is there for screen readers.
  const near = [parent, parent?.parentElement]
    .filter(hasOneChart)
    .flatMap(tablesIn)
    // A table inside another canvas says what that one draws.
    .filter((table) => !table.closest("canvas"))
    .filter(isForScreenReaders);
  // A data grid on a canvas may write its rows only after it was taken for a drawing.
  return [...stated.flatMap(tablesIn), ...near].find((table) => !table.matches("canvas [role=grid]"));
}

/** @param {Element} table */
function isForScreenReaders(table) {
  return [table, table.parentElement ?? table].some((one) => {
    const { position, clipPath } = getComputedStyle(one);
    const box = one.getBoundingClientRect();
    const clipped = clipPath !== "none" || getComputedStyle(one).getPropertyValue("clip") !== "auto";
    return one.checkVisibility() && position === "absolute" && (clipped || box.width <= 1 || box.right < 0);
  });
}

/** @param {Element} element @param {Record<string, unknown>} fields @returns {import("./fields.js").Mark} */
function markOf(element, fields) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return {
    fields,
    x: x + width / 2,
    y: y + height / 2,
    width,
    height,
    color: getComputedStyle(element).fill,
  };
}

/** @param {Element} mark */
function labelOf(mark) {
  return (mark.ariaLabel ?? mark.querySelector(":scope > title")?.textContent ?? "").trim();
}

/** The values that the marks' labels or titles state. @param {Element} drawing @returns {Reading | null} */
export function readLabelledMarks(drawing) {
  const labelled = [...drawing.querySelectorAll(`${SHAPES}, g, a`)].filter(
    (one) => /\d/.test(labelOf(one)) && !one.closest(GUIDES) && one.checkVisibility(),
  );
  const groups = new Set(labelled.map((one) => one.parentElement?.closest("g[aria-label], g:has(> title)")));
  const marks = labelled.filter((one) => !groups.has(one));
  if (marks.length < 2) return null;
  const fields = marks.map((mark) => fieldsOfLabel(labelOf(mark)));
  if (!fields.includes(null)) {
    const points = pointsOf(
      marks.map((mark, at) => markOf(mark, fields[at] ?? {})),
      true,
    );
    return points && { points };
  }
  /** @type {Point[]} */
  const points = [];
  for (const mark of marks) {
    // "May: 12", "May, 12. Sales." or the label and the value on two lines.
    const [, label, value, series] =
      /^(.+)(?::\s|,\s|\n| [-–=] )\s*(.+?)(?:\. (.+?))?\.?$/.exec(labelOf(mark)) ?? [];
    if (!QUANTITY.test(value?.replace(/ \p{L}+$/u, "") ?? "")) return null;
    const group = mark.parentElement?.closest("g[aria-label]")?.ariaLabel ?? "";
    points.push([
      series ?? (/^(bar|dot|rect|line|cell)$/.test(group) ? "" : group),
      label,
      numberOrText(value),
    ]);
  }
  return { points };
}

/** The records that D3 leaves on its marks. @param {Element} drawing @returns {Reading | null} */
export function readBoundData(drawing) {
  const bound = /** @type {(Element & {__data__?: any})[]} */ ([...drawing.querySelectorAll(SHAPES)]).filter(
    (one) => one.__data__ instanceof Object && !one.closest(GUIDES) && one.checkVisibility(),
  );
  const single = bound.filter((one) => !Array.isArray(one.__data__));
  const kinds = Map.groupBy(single, (one) => `${one.localName} ${Object.keys(one.__data__)}`);
  const readings = [...kinds.values()].map((elements) => {
    const marks = elements.map((element) => {
      const { data, startAngle, endAngle } = element.__data__;
      const isSlice = endAngle !== undefined && data instanceof Object;
      const entries = Object.entries(isSlice ? data : element.__data__);
      const fields = entries.filter(([, value]) => value instanceof Date || !(value instanceof Object));
      return { ...markOf(element, Object.fromEntries(fields)), angle: isSlice ? endAngle - startAngle : 0 };
    });
    return pointsOf(marks, false);
  });
  const points = readings.flatMap((one) => one ?? []);
  const dotted = new Set(single.map((one) => one.__data__));
  const hasMore = bound.some(
    (one) => Array.isArray(one.__data__) && !one.__data__.every((row) => dotted.has(row)),
  );
  return points.length
    ? { points, omitted: hasMore || readings.includes(null) ? ["other marks"] : [] }
    : null;
}
