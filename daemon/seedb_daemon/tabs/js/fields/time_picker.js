// What sets the time in a popup: lists of hours, minutes, seconds and AM or PM, a list of times, boxes or buttons.

import { elementInfo } from "../describe.js";
import { queryDeep, selfAndAncestors } from "../dom.js";
import { elementOf } from "../identity.js";
import { appeared, clickablePart, optionsInSight } from "./dropdown.js";
import { drawnText, floats, holds, isOnTop, isVisible, ownText } from "./widget.js";

const PART = /^(\d\d?[时時分秒]?|[ap]\.?m\.?)$/i;
const TIME = /^\d\d?:\d\d(:\d\d)?(\s?[ap]\.?m\.?)?$/i;

/** The options of the lists, from left to right. @param {number} id */
function columnsOf(id) {
  const parts = optionsInSight(elementOf(id)).options.filter((one) => PART.test(drawnText(one)));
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

/** @param {Element} element */
function labelText(element) {
  return `${element.ariaLabel ?? ""} ${element.getAttribute("title") ?? ""}`;
}

/** Whether it floats apart from the field, and so is not some other field's control.
 * @param {Element} element @param {Element} field */
function isInPopup(element, field) {
  return selfAndAncestors(element).some(
    (above) => floats(above) && above !== element && !holds(above, field),
  );
}

/** The button in the popup that adds one of a unit, and the number that is shown with it.
 * @param {RegExp} unit @param {Element[]} fresh What has appeared with the popup. */
function stepperOf(unit, fresh) {
  const adds = (/** @type {Element} */ one) =>
    unit.test(labelText(one)) && /\b(next|increment|increase)\b/i.test(labelText(one)) && isVisible(one);
  const button = queryDeep("[aria-label], [title]").find(adds);
  if (!button) return null;
  const { left, right, bottom } = button.getBoundingClientRect();
  const shown = fresh.find((one) => {
    const { x, y, width } = one.getBoundingClientRect();
    const isUnder = left < x + width / 2 && x + width / 2 < right && y > bottom - 10 && y < bottom + 50;
    return isUnder && /^\d\d?$/.test(ownText(one)) && isOnTop(one);
  });
  return shown ? { element: elementInfo(button), value: Number(ownText(shown)) } : null;
}

/** What else the popup has for a time. `opener` brings up its controls, where these are not in sight.
 * @param {number} id */
export function timeControls(id) {
  const field = elementOf(id);
  const fresh = appeared();
  const holdsTime = (/** @type {Element} */ one) =>
    one instanceof HTMLInputElement &&
    one !== field &&
    !one.readOnly &&
    (one.type === "time" || TIME.test(one.value) || /\bhours?\b/i.test(labelText(one)));
  const box = fresh.find(holdsTime);
  const listed = fresh.filter((one) => TIME.test(drawnText(one)));
  const selects = queryDeep("select").filter(
    (one) =>
      isOnTop(one) &&
      isInPopup(one, field) &&
      [...one.children].every((option) => PART.test(option.textContent?.trim() ?? "")),
  );
  const half = fresh.find((one) => /^[ap]m$/i.test(ownText(one)));
  const opens = (/** @type {Element} */ one) =>
    /\b(open|select|pick|choose) time\b/i.test(labelText(one)) && isOnTop(one) && isInPopup(one, field);
  const opener = listed.length === 1 ? listed[0] : queryDeep("button, [role=button]").find(opens);
  return {
    options: listed.map((one) => ({ label: drawnText(one), element: elementInfo(clickablePart(one), true) })),
    box: box ? elementInfo(box) : null,
    selects: selects.map((one) => elementInfo(one)),
    hour: stepperOf(/hour/i, fresh),
    minute: stepperOf(/minute/i, fresh),
    half: half ? { element: elementInfo(half, true), label: ownText(half).toLowerCase() } : null,
    opener: opener ? elementInfo(opener, true) : null,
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
