// File uploads, and drag and drop.

import { elementInfo } from "./describe.js";
import { queryDeep, selfAndAncestors } from "./dom.js";
import { elementOf } from "./identity.js";
import { roleOf } from "./roles.js";

/**
 * The file input that the element is, labels or contains, and whether the element looks clickable.
 * @param {number} id
 */
export function uploadTarget(id) {
  const element = elementOf(id);
  const own = element.closest("label")?.control ?? element;
  const inputs = own.matches("input[type=file]") ? [own] : queryDeep("input[type=file]", element);
  return {
    input: inputs.length === 1 ? elementInfo(inputs[0]) : null,
    clicks:
      /^(button|link|menuitem)$/.test(roleOf(element)) || getComputedStyle(element).cursor === "pointer",
    refuses: own.matches("input:not([type=file], [type=button]), select, [type=submit]"),
  };
}

/** @type {Event[]} */
let dragEvents = [];
let dragWatch = new AbortController();

export function watchDrags() {
  dragWatch.abort();
  dragWatch = new AbortController();
  dragEvents = [];
  for (const type of ["dragover", "drop"]) {
    addEventListener(type, (event) => dragEvents.push(event), { capture: true, signal: dragWatch.signal });
  }
}

/** Whether the page would accept a drop: it cancelled the latest dragover, or the target is editable. */
export function acceptsDrop() {
  const over = dragEvents.at(-1);
  const editable = over?.target instanceof HTMLElement && over.target.matches(":read-write");
  return Boolean(over?.defaultPrevented) || editable;
}

/** @param {number} id */
export function fileInputInfo(id) {
  const field = elementOf(id);
  return { disabled: field.matches(":disabled"), multiple: field.hasAttribute("multiple") };
}

/** Whether two elements belong to items of the same kind, such as a list's rows or a board's cards.
 * @param {number} id @param {number} otherId */
export function isPeerOf(id, otherId) {
  const pair = [elementOf(id), elementOf(otherId)];
  const height = (/** @type {Element} */ one) => one.getBoundingClientRect().height;
  const [kinds, otherKinds] = pair.map((part, index) =>
    selfAndAncestors(part)
      .filter((one) => height(one) <= 4 * height(part) && !one.contains(pair[1 - index]))
      .map((one) => `${one.localName}.${one.classList[0]}`),
  );
  return kinds.some((kind) => otherKinds.includes(kind));
}
