// Describes the page and its elements to the daemon.
import { drawingsAt } from "./charts.js";
import {
  allRoots,
  elementAt,
  focusedElement,
  frameIds,
  isShown,
  normalizeSpace,
  selfAndAncestors,
  truncate,
} from "./dom.js";
import { elementOf, idOf, placeOfControl, statusOf } from "./identity.js";
import { packed, sensitiveValues } from "./lines.js";
import { isLoadingShell } from "./loading.js";
import { isScrollable, knownControls, walkPage } from "./model.js";
import { hintFor, nameOf } from "./names.js";
import { roleOf } from "./roles.js";
import { fieldValue, isSensitive, secretFields } from "./states.js";
import { visibleLines } from "./visible_text.js";

/** The page, or one element of it, as JSON text: Chrome copies text far faster than objects.
 * @param {number} limit @param {number | null} id */
export function snapshot(limit, id) {
  const parts = walkPage(limit, id ? elementOf(id) : null);
  // A page with this many controls is no shell, and asking would cost time.
  const loading = !id && window === top && knownControls.size < 150 && isLoadingShell();
  return JSON.stringify({
    title: document.title,
    url: location.href,
    scroll: scrollPosition(),
    loading,
    parts: parts.map(packed),
    secrets: [...sensitiveValues],
  });
}

/** The origin of an element's document: "null" in a sandboxed frame. @param {number} id */
export function originOf(id) {
  return elementOf(id).ownerDocument.defaultView?.origin ?? "null";
}

/** From now on, snapshots show dots for this field's value. @param {number} id */
export function markSecret(id) {
  secretFields.add(elementOf(id));
  vaultFields.add(elementOf(id));
}

/** The fields that were filled from the vault. @type {Set<Element>} */
const vaultFields = new Set();

/** Whether one of them draws its text, as a password does after "show password". */
export function showsFilledSecret() {
  return [...vaultFields].some(
    (field) =>
      field.checkVisibility() &&
      fieldValue(field) &&
      getComputedStyle(field).getPropertyValue("-webkit-text-security") === "none",
  );
}

/** The element that scrolls when the wheel is turned in the middle of the window. */
export function mainScroller() {
  const page = document.scrollingElement ?? document.documentElement;
  const middle = selfAndAncestors(document.elementFromPoint(innerWidth / 2, innerHeight / 2));
  const inner = middle.find(
    (element) => element !== page && isScrollable(element, getComputedStyle(element)),
  );
  const floats = middle.some((element) => getComputedStyle(element).position === "fixed");
  if (inner && (floats || page.scrollHeight <= page.clientHeight + 1)) return inner;
  return page;
}

export function scrollPosition() {
  const scroller = document.documentElement && mainScroller();
  const range = scroller ? scroller.scrollHeight - scroller.clientHeight : 0;
  return range > 1 ? `scrolled ${Math.round(scroller.scrollTop)} of ${range} px` : "";
}

/** A short description of an element, such as `button "Save"`. @param {Element} element */
export function describeElement(element) {
  const line = knownControls.get(element)?.line;
  const role = line?.role ?? roleOf(element);
  const name = line?.name ?? (nameOf(element, role) || (role === "textbox" ? "" : shownText(element)));
  const word = role || element.localName;
  if (name) return `${word} "${truncate(name, 60)}"`;
  return hintFor(element) ? `${word} (${hintFor(element)})` : word;
}

/** @param {Element} element */
export function shownText(element) {
  return normalizeSpace(element instanceof HTMLElement ? element.innerText : element.textContent);
}

/**
 * The id, description and visibility of an element.
 * @param {Element} element @param {boolean} placed Also say where it is.
 */
export function elementInfo(element, placed = false) {
  const control = knownControls.get(element);
  const where = !placed ? "" : control ? placeOfControl(control) : textBeside(element);
  return {
    id: idOf(element),
    sketch: describeElement(element),
    shown: Boolean(control) || isShown(element),
    where,
    sensitive: isSensitive(element),
  };
}

/** Facts about each drawing in or around an element, and whether it looks like a chart. @param {number | null} id */
export function listDrawings(id) {
  const found = drawingsAt(id === null ? document.documentElement : elementOf(id));
  return found.map(([drawing, isChart]) => [elementInfo(drawing), isChart]);
}

/** @param {Element} element */
function textBeside(element) {
  const own = shownText(element);
  const above = selfAndAncestors(element).find(
    (one) => one !== document.body && shownText(one).length > own.length,
  );
  return above && above !== document.documentElement ? `"${truncate(shownText(above), 50)}"` : "";
}

/** The status of a ref's element, with its details if it is still there. @param {number} id */
export function refStatus(id) {
  const told = statusOf(id);
  return /here|moved/.test(told.fate) ? { ...told, facts: { ...elementInfo(elementOf(id)), id } } : told;
}

/** @param {number} x @param {number} y */
export function describeElementAt(x, y) {
  const hit = elementAt(x, y);
  return hit
    ? describeElement(selfAndAncestors(hit).find((one) => knownControls.has(one)) ?? hit)
    : "nothing";
}

/** @param {number} x @param {number} y */
export function frameIdAt(x, y) {
  return frameIds.get(elementAt(x, y) ?? document.documentElement) ?? "";
}

export function focusedFrameId() {
  return frameIds.get(focusedElement() ?? document.documentElement) ?? "";
}

export function isClosing() {
  return window.closed;
}

export function readyState() {
  return document.readyState;
}

/** @param {string} wanted In lower case. */
export function showsText(wanted) {
  const tops = allRoots().flatMap((root) => [...root.children]);
  const texts = tops.filter((top) => top.checkVisibility() || isShown(top)).map(shownText);
  const labels = [...knownControls.values()].map(({ line }) => `${line.name ?? ""} ${line.value ?? ""}`);
  const has = (/** @type {string} */ text) => normalizeSpace(text).toLowerCase().includes(wanted);
  return [...texts, ...labels].some(has) || has(visibleLines(document.documentElement));
}
