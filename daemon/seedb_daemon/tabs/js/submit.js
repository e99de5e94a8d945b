// Sending a field's form, and seeing whether it went.
import { allRoots, builtIn, isShown } from "./dom.js";
import { kindOf } from "./fields.js";
import { elementOf } from "./identity.js";
import { factsOf, sketchOf } from "./look.js";

/** @param {Element} field */
function formAround(field) {
  return ("form" in field && field.form instanceof HTMLFormElement && field.form) || field.closest("form");
}

/** The button that submits the field's form, where Enter in the field would not.
 * @param {number} id @param {boolean} takesEnter It does even if it is no line of text. */
export function submitButtonFor(id, takesEnter) {
  const field = elementOf(id);
  const form = formAround(field);
  const buttons = /** @type {HTMLButtonElement[]} */ (form ? [...builtIn(form, "elements")] : []);
  const button = buttons.find((one) => /^(submit|image)$/.test(one.type));
  const isLine = field instanceof HTMLInputElement && kindOf(field) === "text";
  const needed = isLine ? button?.disabled : !takesEnter;
  return button && needed && isShown(button) ? factsOf(button) : null;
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

/** Whether the form was sent after its last input, and what the browser said of each field that stopped it. */
export function submitOutcome() {
  const state = submission;
  submission = null;
  state?.stop.abort();
  const invalid = [...new Set(state?.invalid)].filter((field) => field.validationMessage);
  const complaints = invalid.slice(0, 5).map((field) => `${sketchOf(field)}: ${field.validationMessage}`);
  return { sent: Boolean(state?.sent), complaints };
}
