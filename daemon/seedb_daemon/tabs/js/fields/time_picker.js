// What sets the time in a popup: lists of hours, minutes, seconds and AM or PM, one list of times, or boxes.

import { elementInfo } from "../describe.js";
import { queryDeep } from "../dom.js";
import { elementOf } from "../identity.js";
import { appeared, clickablePart, optionsInSight } from "./dropdown.js";
import { drawnText, isVisible } from "./widget.js";

const TIME = /^\d\d?:\d\d(:\d\d)?(\s?[ap]\.?m\.?)?$/i;

/** The options of the lists, from left to right. @param {number} id */
function columnsOf(id) {
  const parts = optionsInSight(elementOf(id)).options.filter((one) =>
    /^(\d\d?[时時分秒]?|[ap]\.?m\.?)$/i.test(drawnText(one)),
  );
  /** @type {{left: number, right: number, options: Element[]}[]} */
  const columns = [];
  for (const option of parts) {
    const { left, right } = option.getBoundingClientRect();
    const middle = (left + right) / 2;
    const column = columns.find((one) => one.left < middle && middle < one.right);
    if (column) column.options.push(option);
    else columns.push({ left, right, options: [option] });
  }
  const sorted = columns.sort((one, other) => one.left - other.left).map((one) => one.options);
  return sorted.filter((options) => !isWeekday(options));
}

/** In a calendar's column, each day is a week after the one above it. @param {Element[]} options */
function isWeekday(options) {
  const numbers = options.map((option) => Number(drawnText(option)));
  return (
    numbers.length < 8 && numbers.filter((number, index) => number - numbers[index - 1] === 7).length > 2
  );
}

/** The whole times that a popup lists, its first box for a time, and its buttons that add a minute and an hour.
 * @param {number} id */
export function timeControls(id) {
  const field = elementOf(id);
  const fresh = appeared();
  const holdsTime = (/** @type {Element} */ one) =>
    one instanceof HTMLInputElement &&
    one !== field &&
    !one.readOnly &&
    (one.type === "time" || TIME.test(one.value) || /\bhours?\b/i.test(one.ariaLabel ?? ""));
  const box = fresh.find(holdsTime);
  const steppers = [/minute/i, /hour/i].flatMap(
    (unit) =>
      queryDeep("[aria-label], [title]").find((one) => {
        const words = `${one.ariaLabel} ${one.getAttribute("title")}`;
        return unit.test(words) && /\b(next|increment|increase)\b/i.test(words) && isVisible(one);
      }) ?? [],
  );
  const listed = fresh.filter((one) => TIME.test(drawnText(one)));
  return {
    options: listed.map((one) => ({ label: drawnText(one), element: elementInfo(clickablePart(one), true) })),
    box: box ? elementInfo(box) : null,
    steppers: steppers.length === 2 ? steppers.map((one) => elementInfo(one)) : [],
  };
}

/** @param {number} id */
export function timeColumns(id) {
  return columnsOf(id).map((options) => options.map(drawnText));
}

/** @param {number} id @param {number} column @param {string} label */
export function timeOption(id, column, label) {
  const option = columnsOf(id)[column]?.find((one) => drawnText(one) === label);
  return option ? elementInfo(clickablePart(option), true) : false;
}
