// Finds the elements that a locator matches. The daemon has already parsed it into steps.

import { elementInfo, shownText } from "./describe.js";
import {
  flatChildren,
  flatParent,
  isShown,
  matchesSelector,
  normalizeSpace,
  queryDeep,
  selfAndAncestors,
} from "./dom.js";
import { commandError } from "./errors.js";
import { knownControls } from "./model.js";
import { labelOf, nameOf } from "./names.js";
import { FIELD_ROLES, roleOf } from "./roles.js";
import { checkedState, statesOf } from "./states.js";

/**
 * @typedef {{text: string, exact: boolean, flags: string | null}} Pattern A regex if `flags` is set.
 * @typedef {{by: string, value: string, pattern: Pattern | null, index: number, level: number | null,
 *   states: Record<string, boolean>}} Step
 */

const INLINE = /^(a|b|i|u|em|span|mark|strong|small|code|font|slot|su[bp])$/;
const TEXTLESS = new Set(["script", "style", "noscript", "template", "head", "title", "textarea"]);

/** @param {Pattern | null} pattern @returns {(text: string | null) => boolean} */
function matcher(pattern) {
  if (!pattern) return () => true;
  if (pattern.flags !== null) {
    const regex = compiled(() => new RegExp(pattern.text, pattern.flags?.replace(/[gy]/g, "")), "regex");
    return (text) => text !== null && regex.test(normalizeSpace(text));
  }
  const wanted = normalizeSpace(pattern.text);
  if (pattern.exact) return (text) => text !== null && normalizeSpace(text) === wanted;
  // From the start of a word, so that "OK" is never found in "Book".
  const source = (/^[a-z]/i.test(wanted) ? "(?<![a-z])" : "") + wanted.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const words = new RegExp(source, "i");
  return (text) => text !== null && words.test(normalizeSpace(text));
}

/** @template T @param {() => T} compile @param {string} what */
function compiled(compile, what) {
  try {
    return compile();
  } catch (error) {
    const cause = String(/** @type {Error} */ (error).message).replace(/^Failed to execute .*?: /, "");
    const hint = "use a ref, CSS, text=…, xpath=… or getByRole('button', { name: 'Save' })";
    throw commandError("USAGE", `bad ${what}: ${cause}`, hint);
  }
}

/** The innermost elements whose text matches. @param {Element} top @param {Pattern | null} pattern */
function byText(top, pattern) {
  const matches = matcher(pattern);
  /** @type {Element[]} */
  const found = [];
  /** @param {Element} element @returns {string} */
  function visit(element) {
    if (TEXTLESS.has(element.localName)) return "";
    const before = found.length;
    let text = matchesSelector(element, "input:is([type=submit], [type=button], [type=reset])")
      ? nameOf(element, "button")
      : "";
    for (const node of flatChildren(element)) {
      if (node instanceof Text) text += node.data;
      else if (node instanceof Element)
        text += INLINE.test(node.localName) ? visit(node) : ` ${visit(node)} `;
    }
    if (found.length > before) return "";
    if (text.length < 5000 && matches(text))
      found.push(element.localName === "slot" ? (flatParent(element) ?? element) : element);
    return text;
  }
  visit(top);
  // A match on a control's whole text resolves to the control.
  return found.map((element) => {
    const control = selfAndAncestors(element)
      .slice(0, 4)
      .find((above) => knownControls.has(above));
    return control && shownText(control) === shownText(element) ? control : element;
  });
}

/** @param {Element} element @param {Step} step @param {(text: string) => boolean} named */
function hasRole(element, step, named) {
  const line = knownControls.get(element)?.line;
  const role = line?.role ?? roleOf(element);
  if (role !== step.value && !(step.value === "cell" && role === "gridcell")) return false;
  const level = Number(element.getAttribute("aria-level") ?? element.localName[1]);
  if (step.level !== null && level !== step.level) return false;
  for (const [state, wanted] of Object.entries(step.states)) {
    const is = state === "checked" ? checkedState(element) === true : statesOf(element, role).includes(state);
    if (is !== wanted) return false;
  }
  if (!step.pattern) return true;
  if (line?.shown && named(line.shown)) return true;
  return named(
    line?.name ??
      (nameOf(element, role) || (/row|listitem|alert|status/.test(role) ? shownText(element) : "")),
  );
}

/** @param {Element} element */
function labelFor(element) {
  const line = knownControls.get(element)?.line;
  const field = line && (FIELD_ROLES.has(line.role) || element.localName === "input");
  return labelOf(element) || (field && line.name) || null;
}

/** @param {Step} step @param {Element | Document} scope @returns {Element[]} */
function within(step, scope) {
  const matches = matcher(step.pattern);
  const byAttribute = (/** @type {string} */ name) =>
    queryDeep(`[${name}]`, scope).filter((element) => matches(element.getAttribute(name)));
  switch (step.by) {
    case "css":
      return compiled(() => queryDeep(step.value, scope), "CSS selector");
    case "xpath": {
      const found = compiled(
        () => document.evaluate(step.value, scope, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE),
        "XPath",
      );
      const nodes = Array.from({ length: found.snapshotLength }, (_, index) => found.snapshotItem(index));
      return nodes.flatMap((node) => (node instanceof Element ? node : (node?.parentElement ?? [])));
    }
    case "text":
      return byText(scope instanceof Element ? scope : document.documentElement, step.pattern);
    case "role":
      return queryDeep("*", scope).filter((element) => hasRole(element, step, matches));
    case "label":
      return queryDeep("*", scope).filter((element) => matches(labelFor(element)));
    default:
      return byAttribute(step.value);
  }
}

/** Sorts elements in flat tree order, across shadow roots too. @param {Element[]} elements */
function inOrder(elements) {
  if (elements.length < 2 || elements.every((element) => element.getRootNode() === document)) return elements;
  const paths = new Map(elements.map((element) => [element, selfAndAncestors(element).reverse()]));
  return elements.sort((one, other) => {
    const [path, otherPath] = [paths.get(one) ?? [], paths.get(other) ?? []];
    const fork = path.findIndex((element, depth) => element !== otherPath[depth]);
    if (fork < 1 || !otherPath[fork]) return path.length - otherPath.length;
    return path[fork].compareDocumentPosition(otherPath[fork]) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1;
  });
}

/** The visible elements, or all of them if none is visible. @param {Element[]} elements */
function preferShown(elements) {
  const shown = elements.filter((element) => knownControls.has(element) || isShown(element));
  return shown.length ? shown : elements;
}

/** @param {Step[]} steps */
export function matchSteps(steps) {
  /** @type {Element[] | null} */
  let found = null;
  for (const step of steps) {
    /** @type {Element[]} */
    const before = found ?? [];
    if (step.by === "nth") found = [preferShown(before).at(step.index) ?? []].flat();
    else if (step.by === "filter")
      found = before.filter((element) => matcher(step.pattern)(shownText(element)));
    else found = inOrder([...new Set((found ? before : [document]).flatMap((scope) => within(step, scope)))]);
  }
  return preferShown(found ?? []);
}

/** The number of matches, and details of up to `most` from `start`, which counts from the end if negative.
 * @param {Step[]} steps @param {number} start @param {number} most */
export function query(steps, start, most) {
  const found = matchSteps(steps);
  const picked = found.slice(start).slice(0, most);
  return { count: found.length, matches: picked.map((element) => elementInfo(element, most > 1)) };
}

/**
 * Where a regex matches in each text, or -1.
 * @param {string} source @param {string} flags @param {string[]} texts
 */
export function searchEach(source, flags, texts) {
  const regex = compiled(() => new RegExp(source, flags), "regex");
  return texts.map((text) => text.search(regex));
}
