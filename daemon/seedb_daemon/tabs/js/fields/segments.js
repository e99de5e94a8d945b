// Values that are spread over several small fields: the boxes of a code, and the parts of a date or time.

import { isShown, queryDeep } from "../dom.js";
import { elementOf } from "../identity.js";
import { fieldValue } from "../states.js";
import { wrappersOf } from "./widget.js";

const BOXES = "input:is(:not([type]), [type=text], [type=tel], [type=number], [type=password])";
const PARTS = `[role=spinbutton], ${BOXES}`;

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

/** What a part holds. An hour's stated value may count to 24 where its text does not. @param {number} id */
export function segmentValue(id) {
  const part = elementOf(id);
  if (part instanceof HTMLInputElement || part instanceof HTMLSelectElement) return fieldValue(part);
  return /hour|half/.test(nameOfPart(part)) ? part.textContent : (part.ariaValueNow ?? part.textContent);
}

/** The part of a date or time that a field holds, or "". "half" is AM or PM. @param {Element} field */
function nameOfPart(field) {
  const words = ["aria-label", "placeholder", "name"].map((name) => field.getAttribute(name)).join(" ");
  const most = Number(field.getAttribute("aria-valuemax") ?? field.getAttribute("max"));
  if (/\bam.?pm\b|meridiem/i.test(words) || /^[ap]m$/i.test(field.textContent ?? "")) return "half";
  if (!field.matches(PARTS)) return "";
  const ofTime = /\b(hour|minute|second)(s|12|24)?\b/i.exec(words)?.[1].toLowerCase();
  if (ofTime && (ofTime !== "second" || /seconds/i.test(words) || most === 59)) return ofTime;
  if (/\b(year|yyyy)\b/i.test(words) || most > 1900) return "year";
  if (/\bmonth\b/i.test(words) || most === 12) return "month";
  if (/\b(day|dd)\b/i.test(words) || (most >= 28 && most <= 31)) return "day";
  return /\bMM\b/.test(words) ? "month" : "";
}

/** The parts that a value needs, by its look. @param {string} value */
function partsNeeded(value) {
  const date = value.replace(/\d\d?:\d\d.*/, "");
  if (!/\d{4}/.test(date)) return date === "" && value ? ["hour", "minute"] : [];
  if (/^(\d{4}-\d\d|\d\d?\/\d{4}|\p{L}{3,9} \d{4})$/u.test(date.trim())) return ["year", "month"];
  return (date.match(/\d+|\p{L}{3,}/gu)?.length ?? 0) > 2 ? ["year", "month", "day"] : [];
}

/** The parts of the date or time that this element is a part of, or holds, and those that follow it.
 * @param {Element} element @param {string} value */
export function dateSegments(element, value) {
  const needed = value.length < 80 ? partsNeeded(value) : [];
  const isPart = element.matches(PARTS) && isShown(element);
  if (!needed.length || (isPart && !nameOfPart(element))) return [];
  /** @type {{name: string, part: Element}[]} */
  let startOnly = [];
  for (const scope of [element, ...wrappersOf(element, 120).slice(0, isPart ? 4 : 1)]) {
    const all = queryDeep(`${PARTS}, select, [tabindex]`, scope)
      .filter((part) => isShown(part) && part.clientWidth < 170 && !part.querySelector(PARTS))
      .map((part) => ({ name: nameOfPart(part), part }))
      .filter(({ name }) => name);
    // A name that comes again starts the next date, such as the end of a range.
    const starts = all.flatMap(({ name }, index) => (name === all[0].name ? index : []));
    const own = all.findIndex(({ part }) => part === element);
    const start = starts.findLast((index) => index <= own) ?? 0;
    const next = starts.find((index) => index > start);
    const first = all.slice(start, next);
    if (!needed.every((wanted) => first.some(({ name }) => name === wanted))) continue;
    if (value.match(/\d{4}/g)?.length !== 2) return first;
    if (next) return all.slice(start);
    startOnly = first;
  }
  return startOnly;
}
