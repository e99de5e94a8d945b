// Builds a locator that is likely to find the same element on another visit.

import { shownText } from "./describe.js";
import { nativeProperty, normalizeSpace, selfAndAncestors, truncate } from "./dom.js";
import { elementOf } from "./identity.js";
import { knownControls, walkPage } from "./model.js";
import { matchSteps } from "./query.js";
import { roleOf } from "./roles.js";

/** @typedef {{text: string, step: import("./query.js").Step}} Candidate */

/** @param {string} text */
function quoted(text) {
  return `'${text.replace(/[\\']/g, "\\$&")}'`;
}

/** @param {string} text @param {string} by @param {string} value @param {string | null} pattern @returns {Candidate} */
function candidate(text, by, value, pattern, exact = true) {
  const wanted = pattern === null ? null : { text: pattern, exact, flags: null };
  return { text, step: { by, value, pattern: wanted, index: 0, level: null, states: {} } };
}

/** @param {string} selector */
function cssCandidate(selector) {
  return candidate(`locator(${quoted(selector)})`, "css", selector, null);
}

/** Candidate locators for the element, the most stable first. @param {Element} element */
function candidatesFor(element) {
  const { role, name } = knownControls.get(element)?.line ?? {};
  const [testId, field] = [element.getAttribute("data-testid"), element.getAttribute("name")];
  const text = shownText(element);
  const forms = [];
  if (role && name && name.length <= 80) {
    forms.push(candidate(`getByRole('${role}', { name: ${quoted(name)}, exact: true })`, "role", role, name));
  }
  if (testId) forms.push(candidate(`getByTestId(${quoted(testId)})`, "attribute", "data-testid", testId));
  // An id with digits is usually generated anew on each load.
  if (/^[a-z][a-z_-]*$/i.test(element.id)) forms.push(cssCandidate(`#${element.id}`));
  if (field) forms.push(cssCandidate(`${element.localName}[name="${CSS.escape(field)}"]`));
  if (text && text.length <= 80)
    forms.push(candidate(`getByText(${quoted(text)}, { exact: true })`, "text", "", text));
  return forms;
}

/** @param {Element} element @returns {Candidate[][]} */
function rowCandidatesFor(element) {
  const row = selfAndAncestors(element).find((above) => /^(row|listitem|article)$/.test(roleOf(above)));
  if (!(row instanceof HTMLElement)) return [];
  const texts = row.innerText
    .split(/[\t\n]/)
    .map(normalizeSpace)
    .filter(Boolean)
    .slice(0, 4);
  return texts.map((text) => [
    candidate(`getByRole('${roleOf(row)}')`, "role", roleOf(row), null),
    candidate(`filter({ hasText: ${quoted(truncate(text, 80))} })`, "filter", "", truncate(text, 80), false),
  ]);
}

/** @param {Element} element */
function pathTo(element) {
  const steps = [];
  for (let above = /** @type {Element | null} */ (element); above; above = above.parentElement) {
    const tag = above.localName;
    const peers = [...(above.parentNode ? nativeProperty(above.parentNode, "children") : [])].filter(
      (peer) => peer.localName === tag,
    );
    steps.unshift(CSS.escape(tag) + (peers.length > 1 ? `:nth-of-type(${peers.indexOf(above) + 1})` : ""));
  }
  return steps.join(" > ");
}

/**
 * A locator that matches only this element of the document, and is likely to on another visit.
 * @param {Element | number} target An element, or the id of one that the latest walk found.
 */
export function stableLocator(target) {
  if (typeof target !== "number") walkPage(Infinity);
  const element = typeof target === "number" ? elementOf(target) : target;
  const own = candidatesFor(element);
  const chains = [
    ...own.map((form) => [form]),
    ...rowCandidatesFor(element).flatMap((row) => own.map((form) => [...row, form])),
  ];
  const unique = chains.find((chain) => {
    const found = matchSteps(chain.map((form) => form.step));
    return (
      found.length === 1 &&
      (found[0] === element || (chain.at(-1)?.step.by === "text" && element.contains(found[0])))
    );
  });
  return unique ? unique.map((form) => form.text).join(".") : `css=${pathTo(element)}`;
}
