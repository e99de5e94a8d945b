// Form fields: their kinds, the values that each accepts, and setting those that take no typed text.

import { describeElement, elementInfo } from "./describe.js";
import { focusedElement, isShown, normalizeSpace, queryDeep, selfAndAncestors } from "./dom.js";
import { commandError } from "./errors.js";
import { noteTypedIn } from "./hit_test.js";
import { elementOf, idOf } from "./identity.js";
import { selectAround } from "./names.js";
import { isDisabled, isEditor, roleOf } from "./roles.js";
import { noteEdit } from "./rows.js";
import { checkedState, fieldValue, filledFields, isSecret } from "./states.js";

/** @type {Record<string, string>} */
const PICKER_EXAMPLES = {
  date: "2031-03-09",
  time: "18:45",
  "datetime-local": "2031-03-09T18:45",
  month: "2031-03",
  week: "2031-W10",
  color: "#22aa66",
  range: "7",
};
const ANY_FIELD =
  "input:not([type=hidden]), textarea, select, [contenteditable], [role=combobox], [aria-checked]";

/** The field that an element is, labels, lies in or wraps. @param {Element} element */
function fieldFor(element) {
  if (element instanceof HTMLLabelElement && element.control) return element.control;
  if (element.matches("input, textarea, select") || checkedState(element) !== null) return element;
  const editor = selfAndAncestors(element).find(isEditor);
  if (editor || /^(combobox|listbox|slider|button)$/.test(roleOf(element))) return editor ?? element;
  const inner = queryDeep(ANY_FIELD, element).filter(
    (one) => isShown(one) || one.matches("[type=checkbox], [type=radio]"),
  );
  return inner.length === 1 ? inner[0] : (element.closest("label")?.control ?? element);
}

/** @param {Element} field */
export function fieldKind(field) {
  if (field instanceof HTMLSelectElement) return "select";
  if (checkedState(field) !== null) return "check";
  if (field instanceof HTMLTextAreaElement) return "text";
  if (isEditor(field)) return "editor";
  const role = roleOf(field);
  if (field instanceof HTMLInputElement) {
    if (field.type === "file") return "file";
    if (field.type in PICKER_EXAMPLES) return "picked";
    if (role === "button" || field.type === "hidden") return "none";
    // The search box of a select forgets what was typed unless an option is chosen.
    return selectAround(field) || (role === "combobox" && field.readOnly) ? "dropdown" : "text";
  }
  if (role === "slider") return "slider";
  return role === "combobox" || role === "listbox" || field.getAttribute("aria-haspopup") === "listbox"
    ? "dropdown"
    : "none";
}

/** @param {number} id */
export function fieldInfo(id) {
  const field = fieldFor(elementOf(id));
  const kind = fieldKind(field);
  const locked = field.hasAttribute("readonly") || field.getAttribute("aria-readonly") === "true";
  return {
    element: elementInfo(field),
    kind,
    readonly: locked && /text|editor|picked/.test(kind),
    disabled: isDisabled(field),
    secret: isSecret(field),
    radio: /radio/.test(roleOf(field)),
    suggests: field instanceof HTMLInputElement && Boolean(field.list),
  };
}

/** The value as the field would store it. Throws if the field cannot hold it, and changes nothing.
 * @param {number} id @param {string} given */
export function normalizeValue(id, given) {
  const field = elementOf(id);
  /** @param {string} cause @param {string} hint */
  const bad = (cause, hint) => commandError("BAD_VALUE", `${describeElement(field)} ${cause}`, hint);
  let value = given.replace(/\r\n?/g, "\n");
  if (!(field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement)) return value;
  if (field instanceof HTMLInputElement) {
    value = value.replace(/\n+$/, "");
    if (value.includes("\n")) throw bad("holds one line, and the value has several", "join the lines");
    if (field.type === "number" || field.type in PICKER_EXAMPLES) {
      const probe = /** @type {HTMLInputElement} */ (field.cloneNode());
      probe.value = value = value.trim();
      const numeric = field.type === "number" || field.type === "range";
      const same = numeric
        ? Number(probe.value) === Number(value) && Boolean(probe.value) === Boolean(value)
        : field.type === "color"
          ? probe.value === value.toLowerCase()
          : Boolean(probe.value) === Boolean(value);
      if (same) return probe.value;
      const range = `from ${field.min || 0} to ${field.max || 100} in steps of ${field.step || 1}`;
      const hint =
        field.type === "range"
          ? `give a number ${range}`
          : `write it like ${PICKER_EXAMPLES[field.type] ?? "-12.5"}`;
      throw bad(`is a ${field.type} field and cannot hold ${JSON.stringify(value.slice(0, 80))}`, hint);
    }
  }
  if (field.maxLength >= 0 && value.length > field.maxLength) {
    const hint =
      field.maxLength === 1 ? "for one box a character, use `seedb type TEXT --into TARGET`" : "shorten it";
    throw bad(`has room for ${field.maxLength} of the value's ${value.length} characters`, hint);
  }
  return value;
}

/** Focus it, with everything selected or the caret at the end. False if the focus went elsewhere.
 * @param {number} id @param {"all" | "end" | "keep"} selection */
export function focusElement(id, selection) {
  const element = /** @type {HTMLElement} */ (elementOf(id));
  const had = focusedElement() === element;
  element.focus({ preventScroll: true });
  if (!selfAndAncestors(focusedElement()).includes(element)) return false;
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
  const takesText = /text|editor|dropdown/.test(fieldKind(element)) && fieldValue(element) !== null;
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

/** Leave the field and come back, so that the browser sends its one `change`. @param {number} id */
export function commitField(id) {
  const field = /** @type {HTMLElement} */ (elementOf(id));
  if (field !== focusedElement()) return;
  field.blur();
  if (focusedElement() === document.body) field.focus({ preventScroll: true });
}

/** Blurs a date field whose calendar is open, since such a field commits its value on blur.
 * @param {number} id */
export function closeCalendar(id) {
  const floats = (/** @type {Element} */ one) => /absolute|fixed/.test(getComputedStyle(one).position);
  const open = queryDeep("table, [role=grid], [class*=calendar], [class*=datepicker]").some(
    (one) =>
      one.textContent?.replace(/\D/g, "").includes("1011121314") &&
      isShown(one) &&
      selfAndAncestors(one).some(floats),
  );
  const field = elementOf(id);
  if (open && field instanceof HTMLElement) field.blur();
}

/** A slider's value, minimum and maximum. @param {number} id */
export function sliderRange(id) {
  const { ariaValueNow, ariaValueMin, ariaValueMax } = elementOf(id);
  return [ariaValueNow, ariaValueMin ?? 0, ariaValueMax ?? 100].map(Number);
}

/** @param {Element} field */
function dispatchChange(field) {
  noteEdit(field, true);
  field.dispatchEvent(new InputEvent("input", { bubbles: true, composed: true }));
  field.dispatchEvent(new Event("change", { bubbles: true }));
}

/** Sets a date, colour or range input, which takes no typed text. A framework sees the change, since
 * its hook on `value` does not exist in this world. @param {number} id @param {string} value */
export function setPickerValue(id, value) {
  const field = /** @type {HTMLInputElement} */ (elementOf(id));
  field.value = value;
  dispatchChange(field);
}

/** @param {number} id */
export function readField(id) {
  const field = elementOf(id);
  noteEdit(field, true);
  filledFields.add(field);
  return fieldValue(field);
}

/** @param {number} id */
export function readChecked(id) {
  return checkedState(elementOf(id));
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
  const box = select.getBoundingClientRect();
  return {
    id: idOf(select),
    options,
    multiple: select.multiple,
    replaced: box.width <= 1 && Boolean(select.nextElementSibling),
  };
}

/** @param {number} id @param {number[]} indexes */
export function setOptions(id, indexes) {
  const select = /** @type {HTMLSelectElement} */ (elementOf(id));
  select.focus({ preventScroll: true });
  noteEdit(select, false);
  if ([...select.options].every((option) => option.selected === indexes.includes(option.index))) return;
  for (const option of select.options) option.selected = indexes.includes(option.index);
  dispatchChange(select);
}
