// What the user's approval of an action depends on.

import { describeElement, describeElementAt } from "./describe.js";
import { allRoots, focusedElement } from "./dom.js";

/** The page content that an approval depends on: its text, field values, and link and form targets. */
export function approvalContent() {
  /** @type {unknown[]} */
  const facts = [];
  for (const root of allRoots()) {
    for (const child of root.children) facts.push(/** @type {HTMLElement} */ (child).innerText);
    for (const field of root.querySelectorAll("input, textarea, select, option")) {
      const { value, checked, selected } = /** @type {HTMLInputElement & HTMLOptionElement} */ (field);
      facts.push(value, checked ?? selected);
    }
    for (const lead of root.querySelectorAll("a[href], form[action], [formaction]"))
      facts.push(lead.getAttribute("href"), lead.getAttribute("action"), lead.getAttribute("formaction"));
  }
  return JSON.stringify(facts);
}

/** @param {number | null} x @param {number | null} y */
export function describeInputTarget(x, y) {
  if (x !== null && y !== null)
    return `at that point: ${describeElementAt(x, y)}, scrolled to ${scrollX},${scrollY}`;
  const element = focusedElement();
  return element && element !== document.body ? `with the focus: ${describeElement(element)}` : "";
}
