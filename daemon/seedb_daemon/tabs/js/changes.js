// Tells whether the page is still as the last walk found it, without another walk.
import { MUTATIONS } from "./wait.js";

/** @typedef {Document | ShadowRoot} Root */

const IN_A_STATE = ":checked, :indeterminate, :popover-open, :focus, :hover";
const TEXT_FIELDS = "textarea, input:not([type=checkbox], [type=radio])";

/** @type {{roots: Root[], state: unknown[]} | null} */
let walked = null;
const observer = new MutationObserver(forget);

function forget() {
  walked = null;
  observer.disconnect();
}

/** What can change with no mutation. Null while something is animated. @param {Root[]} roots */
function stateOf(roots) {
  if (roots.some((root) => root.getAnimations().length)) return null;
  return roots.flatMap((root) => [
    ...root.querySelectorAll(IN_A_STATE),
    ...Array.from(
      root.querySelectorAll(TEXT_FIELDS),
      (field) => /** @type {HTMLInputElement} */ (field).value,
    ),
  ]);
}

/** @param {Root[]} roots */
export function noteWalk(roots) {
  forget();
  const state = stateOf(roots);
  if (!state) return;
  walked = { roots, state };
  for (const root of roots) observer.observe(root, MUTATIONS);
}

export function isAsWalked() {
  const [then, now] = [walked?.state, walked && stateOf(walked.roots)];
  if (!then || now?.length !== then.length || observer.takeRecords().length) {
    forget();
    return false;
  }
  return now.every((one, index) => one === then[index]);
}
