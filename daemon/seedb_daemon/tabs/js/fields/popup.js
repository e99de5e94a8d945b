// Notices a popup that a field brings up, by what is drawn just under and over it.

import { elementInfo } from "../describe.js";
import { elementAt, focusedElement, isShown, selfAndAncestors } from "../dom.js";
import { elementOf } from "../identity.js";
import { closest, floats, frameOf, holds, LISTS, sharesPlace } from "./widget.js";

const REACH = 22;
const TALLEST_TIP = 200;
/** What was drawn beside a field before it was used. @type {WeakMap<Element, (Element | null)[]>} */
const formerNeighbours = new WeakMap();
/** The popup that each field was last seen to bring up. @type {WeakMap<Element, Element>} */
export const popups = new WeakMap();

/** What is drawn under it and over it, at its start and in its middle. @param {Element} field */
function neighboursOf(field) {
  const { left, top, bottom, width } = (frameOf(field) ?? field).getBoundingClientRect();
  return [bottom + REACH, top - REACH].flatMap((y) =>
    [Math.min(width / 2, 20), width / 2].map((x) => elementAt(left + x, y)),
  );
}

/** Call before the field is used. @param {Element} field */
export function noteNeighbours(field) {
  if (field === focusedElement() && formerNeighbours.has(field)) return;
  // A popup that opens below the viewport could not be seen.
  const isAtFoot = field.getBoundingClientRect().bottom + 2 * REACH > innerHeight;
  // Scrolling may close a field that the page has opened for one edit.
  if (field instanceof HTMLInputElement && isAtFoot && field !== focusedElement())
    field.scrollIntoView({ block: "center", behavior: "instant" });
  formerNeighbours.set(field, neighboursOf(field));
}

/** @param {Element} field */
export function popupBeside(field) {
  const popup = neighboursOf(field)
    .map((now, index) => {
      const isOver = index > 1;
      if (!now || formerNeighbours.get(field)?.includes(now)) return undefined;
      // Some give every popup the role of a tooltip.
      const isTip = (closest(now, "[role=tooltip]")?.clientHeight ?? Infinity) < TALLEST_TIP;
      if (isTip || closest(now, isOver ? "[role=alert], label" : "[role=alert]")) return undefined;
      const apart = selfAndAncestors(now).filter((one) => !holds(one, field) && one.clientHeight);
      return apart.findLast((one) => floats(one) || one.matches(isOver ? LISTS : `ul, ${LISTS}`));
    })
    .find((one) => one?.textContent?.trim());
  if (popup) popups.set(field, popup);
  return popup;
}

/** @param {number} id */
export function watchForPopup(id) {
  noteNeighbours(elementOf(id));
}

/** What a click on a field has done: brought up a popup, or put a twin in its place for editing.
 * @param {number} id */
export function outcomeOfClick(id) {
  const [field, focused] = [elementOf(id), focusedElement()];
  const isNear =
    focused instanceof HTMLInputElement && focused !== field && field.parentElement?.contains(focused);
  const isTwin = isNear && (!isShown(field) || sharesPlace(field, focused));
  return { popup: isShown(field) && Boolean(popupBeside(field)), twin: isTwin ? elementInfo(focused) : null };
}
