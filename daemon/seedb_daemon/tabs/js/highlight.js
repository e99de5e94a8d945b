// Finds the phrase for `highlight`, selects it, and reads the selection back.

import { editorAround } from "./click_points.js";
import { elementInfo } from "./describe.js";
import {
  elementAt,
  focusedElement,
  frameIds,
  isShown,
  normalizeSpace,
  queryDeep,
  selfAndAncestors,
} from "./dom.js";
import { elementOf } from "./identity.js";
import { elementAround, phrasePatterns, rangeFinder, rectsOf, revealRange } from "./phrases.js";
import { CONTROL_ROLES, isEditor, roleOf } from "./roles.js";
import { isSecret } from "./states.js";

/** @typedef {HTMLInputElement | HTMLTextAreaElement} TextField
 * @typedef {{range: Range} | {field: TextField, start: number, end: number}} Match */

const MOST_MATCHES = 100;
const CONTEXT_CHARACTERS = 30;

/** @type {Match | null} */
let chosen = null;

/** @param {Element} scope @returns {TextField[]} */
function textFieldsIn(scope) {
  const fields = /** @type {TextField[]} */ ([scope, ...queryDeep("input, textarea", scope)]);
  return fields.filter(
    (one) => typeof one.selectionStart === "number" && isShown(one) && !isSecret(one) && !editorAround(one),
  );
}

/** The match in brackets, with some of the text around it. @param {Match} match */
function inContext(match) {
  let parts;
  if ("field" in match) {
    const { field, start, end } = match;
    parts = [field.value.slice(0, start), field.value.slice(start, end), field.value.slice(end)];
  } else {
    const { range } = match;
    const inner = elementAround(range);
    const block = selfAndAncestors(inner).find((one) => getComputedStyle(one).display !== "inline");
    const [before, after] = [new Range(), new Range()];
    for (const side of [before, after]) side.selectNodeContents(block?.contains(inner) ? block : inner);
    before.setEnd(range.startContainer, range.startOffset);
    after.setStart(range.endContainer, range.endOffset);
    parts = [before, range, after].map(String);
  }
  const [before, text, after] = parts.map((part) => part.replace(/\s+/g, " "));
  const lead = before.length > CONTEXT_CHARACTERS ? `…${before.slice(-CONTEXT_CHARACTERS)}` : before;
  const tail = after.length > CONTEXT_CHARACTERS ? `${after.slice(0, CONTEXT_CHARACTERS)}…` : after;
  const middle = text.length > 200 ? `${text.slice(0, 100)}…${text.slice(-100)}` : text;
  return `${lead}[${middle}]${tail}`.trim().toWellFormed();
}

/**
 * The closest matches in this document or in one element, and the frames inside that. The first is kept.
 * A lower `looseness` is a closer match.
 * @param {string} phrase @param {number | null} scopeId @param {number} listed How many matches to describe.
 */
export function findPhrase(phrase, scopeId, listed) {
  const given = scopeId ? elementOf(scopeId) : document.documentElement;
  const scope = editorAround(given) ?? given;
  const frames = [scope, ...queryDeep("iframe, frame", scope)].flatMap((one) => frameIds.get(one) ?? []);
  const [rangesOf, fields] = [rangeFinder(scope), textFieldsIn(scope)];
  for (const [looseness, regex] of phrasePatterns(phrase).entries()) {
    /** @type {Match[]} */
    const matches = [...rangesOf(regex).take(MOST_MATCHES)].map((range) => ({ range }));
    for (const field of fields) {
      for (const { index, 0: text } of field.value.matchAll(regex).take(MOST_MATCHES))
        matches.push({ field, start: index, end: index + text.length });
    }
    if (!matches.length) continue;
    chosen = matches[0];
    const places = matches.slice(0, listed).map((match) => ({
      element: elementInfo("field" in match ? match.field : elementAround(match.range)),
      context: inContext(match),
    }));
    return { looseness, count: matches.length, places, frames };
  }
  return { looseness: null, count: 0, places: [], frames };
}

/** The hidden text box of the code editor or terminal that draws this range, if any. @param {Range} range */
function hiddenBoxFor(range) {
  const holder = elementAround(range);
  return queryDeep("textarea, [role=textbox]").find((box) => editorAround(box)?.contains(holder));
}

/** Whether a press here would do more than start a selection. @param {Element} element */
function reactsToPress(element) {
  const role = roleOf(element);
  return (
    (CONTROL_ROLES.has(role) && role !== "textbox") || element.matches("label, [draggable=true], [onclick]")
  );
}

/**
 * Scrolls to the kept match, and returns the points at its two ends. Null if the pointer should stay out of it.
 * `ownSelection` is true for an editor that draws its selection itself.
 */
export function phraseEnds() {
  if (!chosen || "field" in chosen) return null;
  const { range } = chosen;
  revealRange(range);
  const [holder, boxes] = [elementAround(range), rectsOf(range)];
  const box = hiddenBoxFor(range);
  const [first, last] = [boxes[0], boxes.at(-1)];
  if (!first || !last) return null;
  const backward = getComputedStyle(holder).direction === "rtl";
  const ends = [
    { x: backward ? first.right - 1 : first.left + 1, y: first.y + first.height / 2 },
    { x: backward ? last.left + 1 : last.right - 1, y: last.y + last.height / 2 },
  ];
  const isFree = ends.every(({ x, y }) => {
    const path = selfAndAncestors(elementAt(x, y));
    if (box) return path.includes(editorAround(box) ?? box);
    return (
      path.includes(holder) && !path.some(reactsToPress) && getComputedStyle(path[0]).cursor !== "pointer"
    );
  });
  // A press inside a selection would drag its text.
  if (isFree && !box) getSelection()?.removeAllRanges();
  return isFree ? { ends, ownSelection: Boolean(box) } : null;
}

/** Makes the selection the kept match, where the pointer has not done so. @param {string} phrase */
export function selectPhrase(phrase) {
  if (!chosen) return;
  if ("field" in chosen) {
    chosen.field.focus();
    chosen.field.setSelectionRange(chosen.start, chosen.end);
    return;
  }
  const [{ range }, selection] = [chosen, getSelection()];
  // A range collapses when its text is drawn anew.
  if (range.collapsed || hiddenBoxFor(range)) return;
  const isThere = selection?.containsNode(range.startContainer, true);
  if (isThere && selection?.toString().toLowerCase() === phrase.toLowerCase()) return;
  const editor = selfAndAncestors(elementAround(range)).find(isEditor);
  window.focus();
  const focused = focusedElement();
  if (editor instanceof HTMLElement) editor.focus({ preventScroll: true });
  else if (focused instanceof HTMLElement) focused.blur();
  selection?.setBaseAndExtent(range.startContainer, range.startOffset, range.endContainer, range.endOffset);
}

/** The selected text, or null if an editor that draws its own selection does not tell it. */
export function selectedText() {
  const focused = focusedElement();
  if (focused && editorAround(focused)) {
    // Such an editor fills in a copy event. One made by script does not reach the clipboard.
    const clipboardData = new DataTransfer();
    focused.dispatchEvent(new ClipboardEvent("copy", { clipboardData, bubbles: true, cancelable: true }));
    return normalizeSpace(clipboardData.getData("text/plain") || getSelection()?.toString()) || null;
  }
  return normalizeSpace(getSelection()?.toString());
}
