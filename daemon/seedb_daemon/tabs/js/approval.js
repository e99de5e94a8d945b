import { allRoots, focusedElement } from "./dom.js";
import { sketchAt, sketchOf } from "./look.js";

/** What a person who approves an action relies on: the text, each field's value, and where things lead. */
export function decisiveContent() {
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
export function receiverOfInput(x, y) {
  if (x !== null && y !== null) return `at that point: ${sketchAt(x, y)}, scrolled to ${scrollX},${scrollY}`;
  const element = focusedElement();
  return element && element !== document.body ? `with the focus: ${sketchOf(element)}` : "";
}
