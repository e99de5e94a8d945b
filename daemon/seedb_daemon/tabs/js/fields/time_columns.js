// The lists of a time picker, which stand side by side: hours, minutes, seconds, AM and PM.

import { elementInfo } from "../describe.js";
import { elementOf } from "../identity.js";
import { clickablePart, optionsInSight } from "./dropdown.js";
import { drawnText } from "./widget.js";

/** Their options, from left to right. @param {number} id */
function columnsOf(id) {
  const parts = optionsInSight(elementOf(id)).options.filter((one) =>
    /^(\d\d?|[ap]\.?m\.?)$/i.test(drawnText(one)),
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
  return columns.sort((one, other) => one.left - other.left).map((one) => one.options);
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
