// Finds how to submit a field's form, and watches whether it was submitted.

import { describeElement, elementInfo } from "./describe.js";
import { allRoots, isShown, nativeProperty, queryDeep } from "./dom.js";
import { fieldKind } from "./fields/kinds.js";
import { elementOf } from "./identity.js";

/** @param {Element} field */
function formAround(field) {
  return ("form" in field && field.form instanceof HTMLFormElement && field.form) || field.closest("form");
}

/** The button that submits the field's form, where Enter in the field would not.
 * @param {number} id @param {boolean} takesEnter Enter submits it, though it is no text input. */
export function submitButtonFor(id, takesEnter) {
  const field = elementOf(id);
  const form = formAround(field);
  const buttons = /** @type {HTMLButtonElement[]} */ (form ? [...nativeProperty(form, "elements")] : []);
  const button = buttons.find((one) => /^(submit|image)$/.test(one.type));
  const isLine = field instanceof HTMLInputElement && /text|combobox/.test(fieldKind(field));
  const needed = isLine ? button?.disabled : !takesEnter;
  return button && needed && isShown(button) ? elementInfo(button) : null;
}

/** @type {{invalid: HTMLInputElement[], sent: boolean, stop: AbortController} | null} */
let submission = null;

/** @param {number} id */
export function watchSubmit(id) {
  submission?.stop.abort();
  const form = formAround(elementOf(id));
  const state = { invalid: /** @type {HTMLInputElement[]} */ ([]), sent: false, stop: new AbortController() };
  submission = state;
  /** @type {Record<string, (event: Event) => unknown>} */
  const listeners = {
    invalid: (event) => state.invalid.push(/** @type {HTMLInputElement} */ (event.target)),
    input: () => Object.assign(state, { sent: false }),
    submit: (event) => Object.assign(state, { invalid: [], sent: state.sent || event.target === form }),
  };
  // Neither `invalid` nor `submit` leaves its shadow root.
  for (const root of allRoots()) {
    for (const [type, listener] of Object.entries(listeners))
      root.addEventListener(type, listener, { capture: true, signal: state.stop.signal });
  }
}

/** Whether the form was submitted after its last input, and the browser's message for each invalid field. */
export function submitOutcome() {
  const state = submission;
  submission = null;
  state?.stop.abort();
  return { sent: Boolean(state?.sent), complaints: complaintsOf([...new Set(state?.invalid)]) };
}

/** The browser's message for each invalid field that was edited, or that stopped a submit. */
export function invalidFields() {
  return complaintsOf(/** @type {HTMLInputElement[]} */ (queryDeep(":user-invalid")));
}

/** @param {HTMLInputElement[]} fields */
function complaintsOf(fields) {
  return fields
    .filter((field) => field.validationMessage)
    .slice(0, 5)
    .map((field) => `${describeElement(field)}: ${field.validationMessage}`);
}
