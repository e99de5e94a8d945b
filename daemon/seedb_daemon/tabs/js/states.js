// The values and states of controls.
import { isOffScreen, isTag, normalizeSpace, referredTo, truncate } from "./dom.js";
import { FIELD_ROLES, isDisabled, isEditor } from "./roles.js";

const REPORTED_TYPES = /^(password|file|date|time|datetime-local|month|week|color)$/;
// Most controls have none, and one question to the DOM is faster than seven.
const ARIA_STATES =
  "[aria-checked],[aria-pressed],[aria-selected],[aria-current],[aria-expanded],[aria-required],[aria-readonly]";
const CHOSEN = /(?<=^|\s)([\w-]+(?<!not|non|un|in)[-_])?(active|selected|current)(?=\s|$)/;
const SECRET_AUTOCOMPLETE = /current-password|cc-csc/;
const SENSITIVE_AUTOCOMPLETE = /password|cc-number|one-time-code/i;
const SENSITIVE_NAME =
  /card.?(no\b|num)|\b(cvv|cvc|otp)\b|(one.time|verification|security).?(code|password)/i;
/** A field stays secret when "show password" makes it a text field. @type {WeakSet<Element>} */
export const secretFields = new WeakSet();

/** The fields that seedb has changed. @type {WeakSet<Element>} */
export const filledFields = new WeakSet();

/** @param {Element} element */
export function isSecret(element) {
  if (!(element instanceof HTMLInputElement)) return false;
  if (element.type === "password" || SECRET_AUTOCOMPLETE.test(element.autocomplete))
    secretFields.add(element);
  return secretFields.has(element);
}

/** Whether its value must stay out of logs and traces, even if the page shows it. @param {Element} element */
export function isSensitive(element) {
  if (!(element instanceof HTMLInputElement)) return false;
  return (
    isSecret(element) ||
    SENSITIVE_AUTOCOMPLETE.test(element.getAttribute("autocomplete") ?? "") ||
    SENSITIVE_NAME.test([element.name, element.id, element.labels?.[0]?.textContent].join(" "))
  );
}

/** true, false, "mixed", or null for what cannot be checked. @param {Element} element */
export function checkedState(element) {
  if (element instanceof HTMLInputElement && /^(checkbox|radio)$/.test(element.type)) {
    return element.indeterminate ? "mixed" : element.checked;
  }
  const said = element.getAttribute("aria-checked") ?? element.getAttribute("aria-pressed");
  if (said === null) return element.matches("[role=checkbox], [role=switch], [role=radio]") ? false : null;
  return said === "mixed" ? said : said === "true";
}

/**
 * The states shown in brackets on a control's snapshot line.
 * @param {Element} element @param {string} role
 */
export function statesOf(element, role) {
  const states = [];
  const hasAria = element.matches(ARIA_STATES);
  const aria = (/** @type {string} */ name) => (hasAria ? element.getAttribute(`aria-${name}`) : null);
  const says = (/** @type {string} */ name) => aria(name) === "true";
  if (role !== "link") {
    if (element instanceof HTMLInputElement && REPORTED_TYPES.test(element.type)) states.push(element.type);
    const checked = (hasAria || element instanceof HTMLInputElement) && checkedState(element);
    if (checked) states.push(checked === "mixed" ? checked : says("pressed") ? "pressed" : "checked");
  }
  if (says("selected")) states.push("selected");
  if (aria("current") && aria("current") !== "false") states.push("current");
  else if (!states.length && looksChosen(element, role)) states.push(role === "row" ? "selected" : "current");
  if (element.localName === "summary") {
    states.push(element.parentElement?.hasAttribute("open") ? "expanded" : "collapsed");
  } else if (says("expanded")) states.push("expanded");
  else if (role !== "combobox" && aria("expanded") !== null) states.push("collapsed");
  if (isDisabled(element)) states.push("disabled");
  if (FIELD_ROLES.has(role) || element instanceof HTMLInputElement) {
    if (element.hasAttribute("required") || says("required")) states.push("required");
    if (role !== "combobox" && (element.hasAttribute("readonly") || says("readonly")))
      states.push("readonly");
    if (isTag(element, "textarea") && element.maxLength > 0) states.push(`max ${element.maxLength}`);
    if (role === "textbox" && isOffScreen(element)) states.push("off screen");
    const complaint = validationError(element);
    if (complaint !== null) states.push(complaint ? `invalid: ${truncate(complaint, 200)}` : "invalid");
  }
  return states;
}

/** Whether a class such as "active" sets it apart from its neighbours, where ARIA says nothing.
 * @param {Element} element @param {string} role */
function looksChosen(element, role) {
  if (!/^(link|button|tab|menuitem|treeitem|listitem|row|clickable)$/.test(role)) return false;
  if (!element.hasAttribute("class") && !element.parentElement?.hasAttribute("class")) return false;
  const item = element.parentElement?.localName === "li" ? element.parentElement : element;
  const markOf = (/** @type {Element | null | undefined} */ one) =>
    CHOSEN.exec(one?.getAttribute("class") ?? "")?.[0];
  const mark = markOf(element) ?? markOf(item);
  if (!mark || element.matches("[aria-selected], [aria-pressed], [aria-expanded], [aria-current]"))
    return false;
  // Libraries call what is under the pointer "item-active" too.
  if (/item-active/.test(mark) && role === "menuitem") return false;
  const peers = [item.previousElementSibling, item.nextElementSibling].filter(
    (one) => one?.localName === item.localName,
  );
  return peers.some((one) => !markOf(one) && !markOf(one?.firstElementChild));
}

/** Why a field is invalid: "" if the page does not say, and null if it is valid. @param {Element} element */
function validationError(element) {
  // Chrome waits until a field is left before it calls what was typed invalid.
  if (
    element.matches(":user-invalid") ||
    (filledFields.has(element) && element.matches(":invalid") && fieldValue(element))
  )
    return /** @type {HTMLInputElement} */ (element).validationMessage;
  if (/^(false)?$/.test(element.getAttribute("aria-invalid") ?? "")) return null;
  const pointed = referredTo(element, "aria-errormessage");
  const described = referredTo(element, "aria-describedby").filter((one) => one.checkVisibility());
  const errors = described.filter((one) => /err|invalid|alert/i.test(one.id + one.className + one.role));
  const sources = [pointed, errors, described].find((found) => found.length) ?? [];
  return normalizeSpace(sources.map((source) => source.textContent).join(" "));
}

/** A field's whole value, or null if the element is not a field. @param {Element} element */
export function fieldValue(element) {
  if (isTag(element, "select")) {
    return [...element.selectedOptions].map((option) => normalizeSpace(option.label)).join(", ");
  }
  if (element instanceof HTMLInputElement) {
    if (element.type === "file") return [...(element.files ?? [])].map((file) => file.name).join(", ");
    return /^(checkbox|radio|button|submit|reset|image)$/.test(element.type) ? null : element.value;
  }
  if (isTag(element, "textarea")) return element.value;
  if (isTag(element, "progress") || isTag(element, "meter")) {
    return element.matches(":indeterminate") ? null : `${element.value} of ${element.max}`;
  }
  if (isEditor(element)) return editorText(element);
  return element.getAttribute("aria-valuetext") ?? element.getAttribute("aria-valuenow");
}

/** An editor's text, one line per paragraph. innerText would add blank lines. @param {Element} editor */
function editorText(editor) {
  const blocks = [...editor.childNodes].every(
    (node) => node instanceof HTMLElement && /^(p|div)$/.test(node.localName),
  );
  const parts = /** @type {HTMLElement[]} */ (blocks ? [...editor.children] : [editor]);
  return parts
    .map((part) => part.innerText.replace(/\n$/, ""))
    .join("\n")
    .replace(/\u00a0/g, " ")
    .replace(/[\u200b\ufeff]/g, "");
}
