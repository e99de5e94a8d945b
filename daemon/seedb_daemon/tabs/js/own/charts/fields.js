// Decides which field of a chart's marks is the value, which the label and which the series.
// Geometry only tells the fields apart. Every value that is given is the page's own.
import { labelText, numberOrText, QUANTITY } from "./values.js";

/** `size` is the length of a bar or the angle of a slice, where the mark has one.
 * @typedef {{fields: Record<string, any>, x: number, y: number, width: number, height: number, angle?: number,
 *   color: string}} Mark */

/** The fields of a label such as "month: May; sales: 12", or null if it is not of that form. @param {string} label */
export function fieldsOfLabel(label) {
  const pairs = label.split(/; |\n/).map((part) => /^(.*?): (.*)$/.exec(part));
  if (pairs.length < 2 || pairs.includes(null)) return null;
  return Object.fromEntries(
    pairs.map((pair, index) => [pair?.[1].trim() || `field ${index + 1}`, pair?.[2]]),
  );
}

/** @param {unknown} value */
function magnitude(value) {
  if (typeof value === "number") return value;
  if (typeof value !== "string" || !QUANTITY.test(value)) return Number.NaN;
  return Number.parseFloat(value.replace("−", "-").replace(/[^-\d.e]/g, ""));
}

/** Whether the measures lie on one sloping line over the values. @param {number[]} values @param {number[]} measures */
function isLinear(values, measures) {
  const low = values.indexOf(values.reduce((one, other) => Math.min(one, other)));
  const high = values.indexOf(values.reduce((one, other) => Math.max(one, other)));
  const span = measures[high] - measures[low];
  if (!(Math.abs(span) > 2)) return false;
  const slope = span / (values[high] - values[low]);
  const slack = 1.5 + Math.abs(span) / 100;
  return values.every(
    (value, at) => Math.abs(measures[low] + (value - values[low]) * slope - measures[at]) <= slack,
  );
}

/** The field that the marks' size or height stands for. @param {Mark[]} marks @param {string[]} keys */
function drawnKey(marks, keys) {
  /** @param {(mark: Mark) => number} measure @param {(value: number) => number} [scale] */
  const following = (measure, scale = (value) => value) =>
    keys.filter((key) =>
      isLinear(
        marks.map((mark) => scale(magnitude(mark.fields[key]))),
        marks.map(measure),
      ),
    );
  const isRound = marks.every((mark) => Math.abs(mark.width - mark.height) < 0.5);
  const fitting = [
    following((mark) => (mark.angle ?? 0) * 100, Math.abs),
    isRound ? [] : following((mark) => mark.height, Math.abs),
    isRound ? [] : following((mark) => mark.width, Math.abs),
    isRound ? following((mark) => mark.y) : [],
    isRound ? following((mark) => mark.y, Math.log) : [],
  ].find((found) => found.length);
  const across = following((mark) => mark.x);
  const others = fitting?.filter((key) => !across.includes(key));
  return others?.length ? others : (fitting ?? []);
}

/**
 * The marks as points, or null if their fields cannot be told apart.
 * @param {Mark[]} marks @param {boolean} described Whether the fields were written for a reader, and so are
 * only those that are drawn. @returns {import("../chart.js").Point[] | null}
 */
export function pointsOf(marks, described) {
  const keys = Object.keys(marks[0]?.fields ?? {});
  const isEmpty = (/** @type {unknown} */ value) => value === null || value === "null";
  const numeric = keys.filter((key) =>
    marks.every(({ fields }) => isEmpty(fields[key]) || !Number.isNaN(magnitude(fields[key]))),
  );
  const whole = marks.filter(({ fields }) => !numeric.some((key) => isEmpty(fields[key])));
  if (!whole.length) return null;
  const drawn = described && numeric.length === 1 ? numeric : drawnKey(whole, numeric);
  // Two fields that both fit, such as a count and its share, cannot be told apart unless one is described first.
  if (!drawn.length || (!described && (drawn.length > 1 || whole.length < 3))) return null;
  const [valueKey] = drawn;
  const distinct = (/** @type {(mark: Mark) => unknown} */ of) =>
    new Set(marks.map((mark) => String(of(mark)))).size;
  const variety = (/** @type {string} */ key) => distinct(({ fields }) => fields[key]);
  const rest = keys.filter((key) => key !== valueKey);
  const words = rest.filter((key) => !numeric.includes(key) && !/colou?r|fill/i.test(described ? "" : key));
  const colors = distinct((mark) => mark.color);
  const givesColor = (/** @type {string} */ key) =>
    colors > 1 && variety(key) === colors && distinct((mark) => [mark.color, mark.fields[key]]) === colors;
  const choices = described ? rest : [...words, ...rest.filter((key) => numeric.includes(key))];
  const labelKey = choices.find((key) => variety(key) > 1 && !givesColor(key)) ?? choices[0];
  if (labelKey === undefined) return null;
  /** @type {string[]} */
  const seriesKeys = [];
  const told = (/** @type {string[]} */ by) => distinct(({ fields }) => by.map((key) => fields[key]));
  for (const key of choices.filter((one) => one !== labelKey)) {
    const separates = told([labelKey, ...seriesKeys, key]) > told([labelKey, ...seriesKeys]);
    if (variety(key) < marks.length && (givesColor(key) || (separates && words.includes(key))))
      seriesKeys.push(key);
  }
  return marks.map(({ fields }) => [
    seriesKeys.map((key) => fields[key]).join(" / ") || valueKey,
    labelText(fields[labelKey]),
    isEmpty(fields[valueKey]) ? null : numberOrText(fields[valueKey]),
  ]);
}
