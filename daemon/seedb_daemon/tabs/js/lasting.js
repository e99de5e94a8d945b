import { builtIn, clip, lineage, squash } from "./dom.js";
import { elementOf } from "./identity.js";
import { shownText } from "./look.js";
import { knownControls, walkPage } from "./model.js";
import { matchSteps } from "./query.js";
import { roleOf } from "./roles.js";

/** @typedef {{text: string, step: import("./query.js").Step}} Form */

/** @param {string} text */
function quoted(text) {
  return `'${text.replace(/[\\']/g, "\\$&")}'`;
}

/** @param {string} text @param {string} by @param {string} value @param {string | null} pattern @returns {Form} */
function formOf(text, by, value, pattern, exact = true) {
  const wanted = pattern === null ? null : { text: pattern, exact, flags: null };
  return { text, step: { by, value, pattern: wanted, index: 0, level: null, states: {} } };
}

/** @param {string} selector */
function cssForm(selector) {
  return formOf(`locator(${quoted(selector)})`, "css", selector, null);
}

/** Ways to name it, those that outlast a redesign first. @param {Element} element */
function formsOf(element) {
  const { role, name } = knownControls.get(element)?.line ?? {};
  const [testId, field] = [element.getAttribute("data-testid"), element.getAttribute("name")];
  const text = shownText(element);
  const forms = [];
  if (role && name && name.length <= 80) {
    forms.push(formOf(`getByRole('${role}', { name: ${quoted(name)}, exact: true })`, "role", role, name));
  }
  if (testId) forms.push(formOf(`getByTestId(${quoted(testId)})`, "attribute", "data-testid", testId));
  // An id with digits is usually made afresh on each load.
  if (/^[a-z][a-z_-]*$/i.test(element.id)) forms.push(cssForm(`#${element.id}`));
  if (field) forms.push(cssForm(`${element.localName}[name="${CSS.escape(field)}"]`));
  if (text && text.length <= 80)
    forms.push(formOf(`getByText(${quoted(text)}, { exact: true })`, "text", "", text));
  return forms;
}

/** @param {Element} element @returns {Form[][]} */
function rowFormsOf(element) {
  const row = lineage(element).find((above) => /^(row|listitem|article)$/.test(roleOf(above)));
  if (!(row instanceof HTMLElement)) return [];
  const texts = row.innerText
    .split(/[\t\n]/)
    .map(squash)
    .filter(Boolean)
    .slice(0, 4);
  return texts.map((text) => [
    formOf(`getByRole('${roleOf(row)}')`, "role", roleOf(row), null),
    formOf(`filter({ hasText: ${quoted(clip(text, 80))} })`, "filter", "", clip(text, 80), false),
  ]);
}

/** @param {Element} element */
function pathTo(element) {
  const steps = [];
  for (let above = /** @type {Element | null} */ (element); above; above = above.parentElement) {
    const tag = above.localName;
    const peers = [...(above.parentNode ? builtIn(above.parentNode, "children") : [])].filter(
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
export function lastingLocator(target) {
  if (typeof target !== "number") walkPage(Infinity);
  const element = typeof target === "number" ? elementOf(target) : target;
  const own = formsOf(element);
  const chains = [
    ...own.map((form) => [form]),
    ...rowFormsOf(element).flatMap((row) => own.map((form) => [...row, form])),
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
