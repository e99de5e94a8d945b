// Values that are spread over several small fields: the boxes of a code, and the parts of a date.

import { isShown, queryDeep } from "../dom.js";
import { elementOf } from "../identity.js";
import { wrappersOf } from "./widget.js";

const BOXES = "input:is(:not([type]), [type=text], [type=tel], [type=number], [type=password])";

/** How many characters a box takes. One of a row of squares takes one, whatever it says.
 * @param {Element} box */
function roomOf(box) {
  const { width, height } = box.getBoundingClientRect();
  const stated = /** @type {HTMLInputElement} */ (box).maxLength;
  return width <= height * 1.4 && width < 80 ? 1 : stated > 0 && stated <= 6 ? stated : 0;
}

/** The row of boxes that starts at this field, or fills this element. Empty if there is none.
 * @param {Element} field */
function rowOfBoxes(field) {
  const isBox = field.matches(BOXES);
  if (isBox && !roomOf(field)) return [];
  const rows = (isBox ? wrappersOf(field, 150) : [field]).map((one) =>
    queryDeep(BOXES, one).filter((box) => isShown(box) && box.clientWidth > 8),
  );
  const row = rows.findLast((boxes) => boxes.length > 1 && boxes.every(roomOf)) ?? [];
  const middles = row.map((box) => box.getBoundingClientRect().top);
  return middles.every((top) => Math.abs(top - middles[0]) < 10)
    ? row.slice(isBox ? row.indexOf(field) : 0)
    : [];
}

/** The boxes that a value is spread over, if it is too long for the first and fits the row.
 * @param {Element} field @param {string} value */
export function boxesWith(field, value) {
  const row = rowOfBoxes(field);
  const length = value.replace(/[^\p{L}\p{N}]/gu, "").length;
  const room = row.reduce((sum, box) => sum + roomOf(box), 0);
  const saysSo = row.every((box) => /** @type {HTMLInputElement} */ (box).maxLength === roomOf(box));
  // Squares that state no length may be separate numbers, unless the value has one character for each.
  const fits = saysSo ? length <= room : length === room && row.length > 3;
  return row.length > 1 && length > roomOf(row[0]) && fits ? row : [];
}

/** @param {number} id */
export function boxRoom(id) {
  return roomOf(elementOf(id));
}

/** @param {number} id */
export function segmentValue(id) {
  const part = elementOf(id);
  return part instanceof HTMLInputElement ? part.value : (part.ariaValueNow ?? part.textContent);
}

/** "year", "month" or "day" for a field that holds that part of a date. @param {Element} field */
function partOfDate(field) {
  const words = ["aria-label", "placeholder", "name"].map((name) => field.getAttribute(name)).join(" ");
  const most = Number(field.getAttribute("aria-valuemax") ?? field.getAttribute("max"));
  if (/\b(year|yyyy)\b/i.test(words) || most > 1900) return "year";
  if (/\bmonth\b/i.test(words) || (most === 12 && !/hour/i.test(words))) return "month";
  return /\b(day|dd)\b/i.test(words) || (most >= 28 && most <= 31)
    ? "day"
    : /\bMM\b/.test(words)
      ? "month"
      : "";
}

/** The year, month and day fields of the date that this element is a part of, or holds.
 * @param {Element} element */
export function dateSegments(element) {
  const selector = `[role=spinbutton], ${BOXES}`;
  const isPart = element.matches(selector) && isShown(element);
  if (isPart && !partOfDate(element)) return [];
  for (const scope of [element, ...wrappersOf(element, 120).slice(0, isPart ? 4 : 1)]) {
    const all = queryDeep(selector, scope).filter(
      (one) => isShown(one) && one.clientWidth < 120 && partOfDate(one),
    );
    const start = isPart ? all.indexOf(element) - (all.indexOf(element) % 3) : 0;
    const three = all.slice(start, start + 3);
    const parts = ["year", "month", "day"].flatMap(
      (name) => three.find((one) => partOfDate(one) === name) ?? [],
    );
    if (parts.length === 3) return parts;
  }
  return [];
}
