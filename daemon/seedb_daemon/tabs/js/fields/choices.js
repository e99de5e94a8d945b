// Checkboxes, groups of radio buttons, and native lists.

import { elementInfo } from "../describe.js";
import { hasListener, normalizeSpace, queryDeep } from "../dom.js";
import { elementOf, idOf } from "../identity.js";
import { labelBeside, labelsOf, nameOf } from "../names.js";
import { isDisabled } from "../roles.js";
import { noteEdit } from "../rows.js";
import { checkedState } from "../states.js";
import { dispatchChange } from "./entry.js";
import { closest, drawnText, isOnTop, isVisible, ownText, partsOf, surfaceOf, wrappersOf } from "./widget.js";

/** The parts of a tree's item, without those of the items under it. @param {Element} item */
function ownParts(item) {
  return partsOf(item).filter((one) => one !== item && closest(one, "[role=treeitem]") === item);
}

/** The checkbox in a tree's item. @param {Element} item */
function checkboxOf(item) {
  return item.role === "treeitem" ? ownParts(item).find((one) => checkedState(one) !== null) : undefined;
}

/** True, false, "mixed", or null if it does not say. @param {number} id */
export function readChecked(id) {
  const element = elementOf(id);
  const item = element.closest("[role=treeitem]") ?? element;
  // In a tree, the state is on the tick or on its item, as checked or as selected.
  const speaker = [checkboxOf(element), element, item].find((one) =>
    one?.matches("input, [aria-checked], [aria-pressed]"),
  );
  if (speaker) return checkedState(speaker);
  return item.ariaSelected === null ? checkedState(element) : item.ariaSelected === "true";
}

/** The hidden checkbox that a small element draws as a switch. @param {Element} whole */
export function switchIn(whole) {
  const { width, height } = whole.getBoundingClientRect();
  const [box, other] = width > 10 && width <= 150 && height < 50 ? whole.querySelectorAll("input") : [];
  const isBare = box?.type === "checkbox" && !other && drawnText(whole).length < 10;
  return isBare && (!isVisible(box) || Number(getComputedStyle(box).zIndex) < 0) ? box : undefined;
}

/** What to click to tick it. In a tree, that is the small square just before the item's text.
 * @param {number} id */
export function tickOf(id) {
  const element = elementOf(id);
  const whole = element.parentElement;
  const isDrawnAround = whole && element.clientWidth < 2 && switchIn(whole) === element;
  if (isDrawnAround && (hasListener.has(whole) || !labelsOf(element).some(isVisible)))
    return elementInfo(whole);
  if (element.role !== "treeitem") return null;
  const box = checkboxOf(element);
  if (box)
    return elementInfo(box.getClientRects().length && box.clientWidth > 3 ? box : (box.parentElement ?? box));
  const parts = ownParts(element).filter(isVisible);
  const text = parts.findIndex(ownText);
  const square = (text < 0 ? parts : parts.slice(0, text)).findLast((one) => {
    const { width, height } = one.getBoundingClientRect();
    return width >= 10 && width <= 32 && Math.abs(width - height) < 4 && !one.closest("svg");
  });
  return square ? elementInfo(square) : null;
}

/** The radio buttons of a group, as options. @param {number} id */
export function radiosOf(id) {
  return radiosAround(elementOf(id)).map((radio) => ({
    element: elementInfo(radio),
    label: nameOf(radio, "radio") || labelBeside(radio),
    value: radio.getAttribute("value") ?? "",
    disabled: isDisabled(radio),
  }));
}

/** Whether a widget takes the clicks in its stead. A clear select that lies over its face takes them itself.
 * @param {HTMLSelectElement} select */
function isReplaced(select) {
  const surface = isVisible(select) ? select : surfaceOf(select);
  return surface !== select && (select.clientWidth < 30 || (!isOnTop(select) && isOnTop(surface)));
}

/** @param {number} id */
export function optionsOf(id) {
  const element = elementOf(id);
  const select = element instanceof HTMLOptionElement ? element.closest("select") : element;
  if (!(select instanceof HTMLSelectElement)) return null;
  const options = [...select.options].map((option) => ({
    label: normalizeSpace(option.label),
    value: option.value,
    disabled: option.matches(":disabled"),
    selected: option.selected,
  }));
  return {
    id: idOf(select),
    options,
    multiple: select.multiple,
    replaced: isReplaced(select),
  };
}

/** @param {number} id @param {number[]} indexes */
export function setOptions(id, indexes) {
  const select = /** @type {HTMLSelectElement} */ (elementOf(id));
  // A widget may open its own list when its select gets the focus.
  if (!isReplaced(select)) select.focus({ preventScroll: true });
  noteEdit(select, false);
  if ([...select.options].every((option) => option.selected === indexes.includes(option.index))) return;
  for (const option of select.options) option.selected = indexes.includes(option.index);
  dispatchChange(select);
}

/** The radio buttons in a group, or those that share a group with one. @param {Element} element */
function radiosAround(element) {
  const radios = "[type=radio], [role=radio]";
  if (!element.matches(radios)) return queryDeep(radios, element);
  if (element instanceof HTMLInputElement && element.name) {
    const all = /** @type {ParentNode} */ (element.getRootNode()).querySelectorAll("input");
    return [...all].filter(
      (one) => one.type === "radio" && one.name === element.name && one.form === element.form,
    );
  }
  const isGroup = (/** @type {Element} */ one) => queryDeep(radios, one).length > 1;
  const group = element.closest("[role=radiogroup], fieldset") ?? wrappersOf(element, 80).find(isGroup);
  return group ? queryDeep(radios, group) : [element];
}
