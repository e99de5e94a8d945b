// What the daemon asks to see the page and its elements.
import { allRoots, clip, elementAt, focusedElement, frameIds, isShown, lineage, squash } from "./dom.js";
import { elementOf, fateOf, idOf, placeOfControl } from "./identity.js";
import { knownControls, scrollsWithin, walkPage } from "./model.js";
import { clueTo, nameOf } from "./names.js";
import { roleOf } from "./roles.js";

/** The page, or one element of it, as JSON text: Chrome copies text far faster than objects.
 * @param {number} limit @param {number | null} id */
export function look(limit, id) {
  const parts = walkPage(limit, id ? elementOf(id) : null);
  return JSON.stringify({ title: document.title, url: location.href, scroll: scrollPosition(), parts });
}

/** What scrolls when a person turns the wheel in the middle of the window. */
export function mainScroller() {
  const page = document.scrollingElement ?? document.documentElement;
  const middle = lineage(document.elementFromPoint(innerWidth / 2, innerHeight / 2));
  const inner = middle.find(
    (element) => element !== page && scrollsWithin(element, getComputedStyle(element)),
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

/** A few words that name an element. @param {Element} element */
export function sketchOf(element) {
  const line = knownControls.get(element)?.line;
  const role = line?.role ?? roleOf(element);
  const name = line?.name ?? (nameOf(element, role) || (role === "textbox" ? "" : shownText(element)));
  const word = role || element.localName;
  if (name) return `${word} "${clip(name, 60)}"`;
  return clueTo(element) ? `${word} (${clueTo(element)})` : word;
}

/** @param {Element} element */
export function shownText(element) {
  return squash(element instanceof HTMLElement ? element.innerText : element.textContent);
}

/** What the daemon keeps about a match. @param {Element} element @param {boolean} placed Say where it sits. */
export function factsOf(element, placed = false) {
  const control = knownControls.get(element);
  const where = !placed ? "" : control ? placeOfControl(control) : textBeside(element);
  return { id: idOf(element), sketch: sketchOf(element), shown: Boolean(control) || isShown(element), where };
}

/** @param {Element} element */
function textBeside(element) {
  const own = shownText(element);
  const above = lineage(element).find((one) => one !== document.body && shownText(one).length > own.length);
  return above && above !== document.documentElement ? `"${clip(shownText(above), 50)}"` : "";
}

/** What became of a ref's element, with its facts if it is still there. @param {number} id */
export function refFate(id) {
  const told = fateOf(id);
  return /here|moved/.test(told.fate) ? { ...told, facts: { ...factsOf(elementOf(id)), id } } : told;
}

/** @param {number} x @param {number} y */
export function sketchAt(x, y) {
  const hit = elementAt(x, y);
  return hit ? sketchOf(lineage(hit).find((one) => knownControls.has(one)) ?? hit) : "nothing";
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
  return [...texts, ...labels].some((text) => text.toLowerCase().includes(wanted));
}
