// What a date field shows, and what it tells of its spelling.

import { elementInfo } from "../describe.js";
import { queryDeep, referredTo } from "../dom.js";
import { elementOf } from "../identity.js";
import { labelsOf } from "../names.js";
import { fieldValue } from "../states.js";
import { wordsOf } from "./kinds.js";
import { drawnText, frameOf, isVisible, textsIn, widgetOf, wrappersOf } from "./widget.js";

/** @param {Element} scope */
function boxesIn(scope) {
  return queryDeep("input:not([type=hidden], [type=checkbox])", scope).filter(isVisible);
}

/** The two boxes of the range that a box belongs to, if it has one for each end. @param {Element} field */
function pairOf(field) {
  const boxes = wrappersOf(field, 120)
    .map(boxesIn)
    .find((all) => all.length > 1);
  return boxes?.length === 2 ? boxes : undefined;
}

/** The box for the end of a range. @param {number} id The box for its start. */
export function otherEnd(id) {
  const [start, end] = pairOf(elementOf(id)) ?? [];
  return start === elementOf(id) && /\b(end|to|until|out)\b|结束/i.test(wordsOf(end))
    ? elementInfo(end)
    : null;
}

/** A button that has only an icon may be named by the text that shows its date. @param {Element} button */
function namedDate(button) {
  return (
    [...referredTo(button, "aria-labelledby"), ...labelsOf(button)]
      .map(drawnText)
      .find((text) => /\d{4}/.test(text)) ?? ""
  );
}

/** The date that a field shows. @param {number} id @param {number} ends Two for a range. */
export function dateShown(id, ends) {
  const field = elementOf(id);
  const typed = (/** @type {Iterable<Element>} */ boxes) =>
    [...boxes].map(fieldValue).filter(Boolean).join(" – ");
  if (!(field instanceof HTMLInputElement))
    return typed(boxesIn(field)) || drawnText(field) || namedDate(field);
  const framed = boxesIn(frameOf(field) ?? field);
  const text = typed((ends === 2 && pairOf(field)) || (framed.includes(field) ? framed : [field]));
  // A select draws its choice beside an empty box.
  return text || (field.role === "combobox" && textsIn(frameOf(field) ?? field).join(" ")) || "";
}

/** @param {number} id */
export function isCalledInvalid(id) {
  return elementOf(id).ariaInvalid === "true";
}

/** The texts that may show how a field spells its dates. @param {number} id */
export function dateHints(id) {
  const field = elementOf(id);
  const stated = ["placeholder", "aria-placeholder", "aria-label", "title"].map((name) =>
    field.getAttribute(name),
  );
  return [...stated, fieldValue(field), drawnText(widgetOf(field))].filter(Boolean);
}
