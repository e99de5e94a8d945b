// Entering text in a field: its focus, a guard that keeps the text out of other fields, and reading it back.

import { elementInfo } from "../describe.js";
import { focusedElement, isShown } from "../dom.js";
import { noteTypedIn } from "../hit_test.js";
import { elementOf } from "../identity.js";
import { isEditor } from "../roles.js";
import { noteEdit } from "../rows.js";
import { fieldValue, filledFields } from "../states.js";
import { pause } from "../wait.js";
import { fieldKind } from "./kinds.js";
import { noteNeighbours, popupBeside } from "./popup.js";
import { hiddenValues, holds, partsOf, textsIn, wrappersOf } from "./widget.js";

/** Focus it, with everything selected or the caret at the end. False if the focus went elsewhere.
 * @param {number} id @param {"all" | "end" | "keep"} selection */
export function focusElement(id, selection) {
  const element = /** @type {HTMLElement} */ (elementOf(id));
  const had = focusedElement() === element;
  element.focus({ preventScroll: true });
  if (!holds(element, focusedElement())) return false;
  if (selection === "keep") return true;
  noteEdit(element, false);
  noteTypedIn(element);
  if (had && selection === "end") return true;
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) {
    element.select();
    // Email and number fields have no setSelectionRange.
    if (selection === "end") getSelection()?.modify("move", "forward", "documentboundary");
  } else if (isEditor(element)) {
    getSelection()?.selectAllChildren(element);
    if (selection === "end") getSelection()?.modify("move", "forward", "documentboundary");
  }
  return true;
}

/** The focused element, whether it takes text, and whether a person can see it. */
export function focusedField() {
  const element = focusedElement();
  if (!element || (element === document.body && !isEditor(element))) return null;
  noteEdit(element, false);
  const takesText =
    /text|editor|dropdown|combobox|tags/.test(fieldKind(element)) && fieldValue(element) !== null;
  const plain =
    element.checkVisibility({ opacityProperty: true }) && element.getBoundingClientRect().width > 20;
  return { element: elementInfo(element), takesText, plain };
}

/** @param {number} id */
export function hasFocus(id) {
  return elementOf(id) === focusedElement();
}

/** Whether a form could have moved the focus here from the former field, as between the boxes of a code.
 * @param {number} id @param {number} formerId */
export function isNextField(id, formerId) {
  const field = elementOf(id);
  if (field instanceof HTMLInputElement && field.maxLength === 1) return true;
  const former = elementOf(formerId);
  const [group, formerGroup] = [field, former].map((one) => one.closest("form, dialog, [role$=dialog]"));
  return isShown(former) && group === formerGroup;
}

let guard = { stop: new AbortController(), strayed: false, keys: /** @type {Event[]} */ ([]) };

/**
 * Swallows keys and text that would reach anything but this field, or anything at all if there is none.
 * @param {number | null} id
 * @param {string} also "submit" to stop forms too, or "key" to stop the text of a key that is only a probe.
 */
export function guardInput(id, also = "") {
  const field = id === null ? null : elementOf(id);
  guard.stop.abort();
  const state = { stop: new AbortController(), strayed: false, keys: /** @type {Event[]} */ ([]) };
  guard = state;
  let isTyping = false;
  /** @param {Event} event */
  function check(event) {
    const focused = focusedElement();
    // A copy that a re-render has put in its place is still the field.
    const isCopy = field && !field.isConnected && focused?.cloneNode().isEqualNode(field.cloneNode());
    const arrives = field && (holds(field, focused) || isCopy);
    const isProbe = also === "key" && event.type === "beforeinput" && isTyping;
    isTyping = event.type === "keypress";
    if (arrives && event instanceof KeyboardEvent && event.key.length === 1) state.keys.push(event);
    if (arrives && event.type !== "submit" && !(isProbe && !state.keys.at(-1)?.defaultPrevented)) return;
    state.strayed ||= !arrives && event.type !== "submit";
    event.preventDefault();
    event.stopImmediatePropagation();
  }
  for (const type of ["keydown", "keypress", "beforeinput", ...(also === "submit" ? [also] : [])])
    addEventListener(type, check, { capture: true, signal: state.stop.signal });
  // If the daemon never comes back, a person's keys must not be swallowed.
  pause(5000).then(() => state.stop.abort());
}

/** Ends the guard. Says whether it swallowed input, and whether the page handled a character's key itself. */
export function releaseInput() {
  guard.stop.abort();
  return { strayed: guard.strayed, intercepted: guard.keys.some((event) => event.defaultPrevented) };
}

/** Focuses a field and guards the input to come. Gives what it holds, or null if it refuses the focus.
 * @param {number} id @param {"all" | "end" | "keep"} selection @param {string} also See `guardInput`. */
export function beginEntry(id, selection, also) {
  const field = elementOf(id);
  const before = { value: fieldValue(field) ?? "", hidden: hiddenValues(field) };
  noteNeighbours(field);
  if (!focusElement(id, selection)) return null;
  guardInput(id, also);
  return before;
}

/** Ends the guard, and gives what the field holds. Its value is null if it has left the page.
 * @param {number} id */
export function endEntry(id) {
  const input = releaseInput();
  try {
    return { ...input, value: readField(id) };
  } catch {
    return { ...input, value: null };
  }
}

/** @param {number} id */
export function readField(id) {
  const field = elementOf(id);
  noteEdit(field, true);
  filledFields.add(field);
  return fieldValue(field);
}

/** Leaves a field, which is when many pages take its value. @param {number | null} id Or any field. */
export function leaveField(id) {
  const focused = focusedElement();
  if (focused instanceof HTMLElement && (id === null || holds(elementOf(id), focused))) focused.blur();
}

/**
 * Leaves a field and comes back, unless that would close its suggestions. Gives its value before and after,
 * and whether the page's content changed meanwhile.
 * @param {number} id @param {boolean} leaves
 */
export async function commitField(id, leaves) {
  const field = /** @type {HTMLElement} */ (elementOf(id));
  const typed = readField(id);
  const popup = field === focusedElement() && popupBeside(field);
  const told = { typed, value: typed, suggesting: Boolean(popup), changed: false };
  if (!leaves || popup || field !== focusedElement()) return told;
  const observer = new MutationObserver(() => {
    told.changed = true;
  });
  observer.observe(document, { subtree: true, childList: true, characterData: true });
  field.blur();
  // Frameworks draw in microtasks, some of which start others.
  for (let turn = 0; turn < 20; turn++) await null;
  told.value = fieldValue(field);
  if (focusedElement() === document.body) field.focus({ preventScroll: true });
  observer.disconnect();
  return told;
}

/** What is shown around a field, where a part of its value may have gone, and what its form would send.
 * @param {number} id */
export function surroundings(id) {
  const field = elementOf(id);
  const scope = wrappersOf(field, 160).at(-1) ?? field.parentElement ?? field;
  const labels = partsOf(scope).flatMap((one) => {
    if (one === field || !isShown(one)) return [];
    if (one instanceof HTMLSelectElement || one instanceof HTMLInputElement) return fieldValue(one) ?? [];
    return one.getAttribute("title") ?? one.getAttribute("aria-label") ?? [];
  });
  return { texts: [...textsIn(scope), ...labels], hidden: hiddenValues(field) };
}

/** @param {Element} field @param {boolean} commits */
export function dispatchChange(field, commits = true) {
  noteEdit(field, true);
  field.dispatchEvent(new InputEvent("input", { bubbles: true, composed: true }));
  if (commits) field.dispatchEvent(new Event("change", { bubbles: true }));
}

/** Sets an input that takes no typed text, such as a date or a colour. A framework sees the change, since
 * its hook on `value` does not exist in this world.
 * @param {number} id @param {string} value @param {boolean} commits */
export function setValue(id, value, commits) {
  const field = /** @type {HTMLInputElement} */ (elementOf(id));
  field.value = value;
  dispatchChange(field, commits);
}
