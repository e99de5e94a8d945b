// All that the daemon needs to know of a field before it sets a value.

import { describeElement, elementInfo } from "../describe.js";
import { focusedElement, frameIds, hasListener, isShown, queryDeep } from "../dom.js";
import { commandError } from "../errors.js";
import { elementOf, wasActedOn } from "../identity.js";
import { labelOf, nameOf } from "../names.js";
import { isDisabled, roleOf } from "../roles.js";
import { isSecret } from "../states.js";
import { holdsCalendar } from "./calendar.js";
import { fieldFor } from "./find_field.js";
import {
  ANY_FIELD,
  fieldKind,
  hasChipRoom,
  isSearchBox,
  keepsChoice,
  PICKER_EXAMPLES,
  takesTags,
  wordsOf,
} from "./kinds.js";
import { boxesWith, dateSegments } from "./segments.js";
import {
  closest,
  drawnText,
  floats,
  frameOf,
  holds,
  sharesPlace,
  surfaceOf,
  widgetOf,
  wrappersOf,
} from "./widget.js";

/** A box that sends nothing itself, and has a frame, a twin or parts that hear clicks. Only trying it shows
 * what it is. @param {Element} field */
function mayBeWidget(field) {
  if (!(field instanceof HTMLInputElement) || field.type !== "text" || field.name || field.list) return false;
  const widget = widgetOf(field);
  const parts = wrappersOf(field, field.offsetHeight + 24).filter((one) => holds(widget, one));
  return (
    [field, ...parts.slice(0, 3)].some((one) => hasListener.has(one)) ||
    Boolean(frameOf(field)) ||
    keepsChoice(field) ||
    queryDeep("input", field.parentElement ?? widget).some(
      (one) => one !== field && (!isShown(one) || sharesPlace(one, field)),
    )
  );
}

/** The kind of an element that is no field, but shows a calendar or opens one. @param {Element} element */
function dateKind(element) {
  if (holdsCalendar(element)) return "calendar";
  const words = `${nameOf(element, "button")} ${drawnText(element)}`;
  const isBox = !roleOf(element) && element.clientHeight <= 64 && words.length < 40;
  return (roleOf(element) === "button" || isBox) && /\bdates?\b|\d{4}/i.test(words) ? "dropdown" : "";
}

/** A frame whose text box shows only once it is clicked. @param {Element} element */
function hidesBox(element) {
  const boxes = element.querySelectorAll("input");
  const isFrame = !roleOf(element) && element.clientHeight < 120 && !element.querySelector("a, button");
  return isFrame && boxes.length === 1 && boxes[0].type === "text" && !boxes[0].checkVisibility();
}

/** Whether leaving it is harmless. A field that the page has opened for one edit may close when it is left.
 * @param {Element} field */
function mayLeave(field) {
  if (isSearchBox(field) && !(field instanceof HTMLTextAreaElement && field.role !== "combobox"))
    return false;
  if (field === focusedElement() && !wasActedOn(field)) return false;
  const popup = wrappersOf(field, innerHeight * 0.6).find(floats);
  return !popup || Boolean(closest(field, ":modal, [aria-modal=true]"));
}

/** @param {number} id @param {string | null} value Refuse this value if the field cannot hold it. */
export function fieldInfo(id, value) {
  const target = elementOf(id);
  const isDate = /\d{4}/.test(value ?? "") && /\d\D+\d/.test(value ?? "");
  const isInCalendar = isDate && !target.matches(ANY_FIELD) && !target.ariaHasPopup;
  const field = (isInCalendar && wrappersOf(target, 500).find(holdsCalendar)) || fieldFor(target);
  const segments = dateSegments(field, value ?? "");
  const boxes = value && value.length > 1 && !segments.length ? boxesWith(field, value) : [];
  const own = segments.length ? "segments" : boxes.length ? "boxes" : fieldKind(field);
  const kind =
    (isDate && /none|cell/.test(own) && dateKind(field)) ||
    (own === "none" && hidesBox(field) ? "closed" : own);
  const locked = field.hasAttribute("readonly") || field.ariaReadOnly === "true";
  const hasChoice = /text|combobox/.test(kind) && keepsChoice(field);
  const isDrawnElsewhere = /editor|dropdown|combobox|tags|slider/.test(kind);
  return {
    element: elementInfo(field),
    surface: elementInfo(isDrawnElsewhere ? surfaceOf(field) : field),
    parts: boxes.map((one) => elementInfo(one)),
    segments: segments.map(({ name, part }) => ({ name, element: elementInfo(part) })),
    kind,
    value: value === null || /boxes|segments/.test(kind) ? (value ?? "") : normalizeValue(field, value),
    readonly: locked && /text|editor|picker|cell/.test(kind),
    disabled: isDisabled(field),
    secret: isSecret(field),
    radio: /radio/.test(roleOf(field)),
    suggests: field instanceof HTMLInputElement && Boolean(field.list),
    searches:
      /text|combobox/.test(kind) && /search|find|query/i.test(labelOf(field) || wordsOf(field)) && !hasChoice,
    may_be_widget: kind === "text" && !isSearchBox(field) && mayBeWidget(field),
    clickable: locked && [field, ...wrappersOf(field, 80)].some((one) => hasListener.has(one)),
    keeps_choice: kind === "combobox" && hasChoice,
    tags: kind === "tags" || (kind === "combobox" && takesTags(field)),
    has_chip_room: kind === "combobox" && hasChipRoom(field),
    in_form: Boolean(field.closest("form:has([type=submit], button:not([type]))")),
    may_leave: mayLeave(field),
    one_line: field instanceof HTMLInputElement && field.type !== "password",
    frame: frameIds.get(field) ?? "",
  };
}

/** The value as the field would store it. Throws if the field cannot hold it, and changes nothing.
 * @param {Element} field @param {string} given */
function normalizeValue(field, given) {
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
    throw bad(`has room for ${field.maxLength} of the value's ${value.length} characters`, "shorten it");
  }
  return value;
}
