// Finds a point at which a click reaches an element, and checks that the click landed there.

import { clickSurfaces, hitsElement, search, takesClicks } from "./click_points.js";
import { shownText } from "./describe.js";
import { elementAt, focusedElement, frameIds, imageOf, isOffScreen, selfAndAncestors } from "./dom.js";
import { elementOf, rowTextOf } from "./identity.js";
import { coveredProblem, isBackdrop, overlayOf } from "./overlays.js";
import { revealRange, wordsIn } from "./phrases.js";
import { CONTROL_ROLES, controlAround, FIELD_ROLES, isDisabled, roleOf } from "./roles.js";
import { nextFrame, pause } from "./wait.js";

/** @typedef {import("./click_points.js").Point} Point */

const POINTER_EVENTS = [
  "pointerdown",
  "mousedown",
  "pointerup",
  "mouseup",
  "click",
  "auxclick",
  "dblclick",
  "contextmenu",
];

/** @type {{id: number, element: Element, spot: Point, strict: boolean, place: string, row: string, frame: Promise<unknown>} | null} */
let clickTarget = null;
/**
 * The field that seedb typed in last, whose suggestions may be lying over the page.
 * @type {Element | null}
 */
let typedIn = null;

/** @param {Element} element */
export function noteTypedIn(element) {
  typedIn = element;
}

/** @param {Element} element */
function rectsKey(element) {
  return JSON.stringify(clickSurfaces(element).map((one) => one.getBoundingClientRect()));
}

/**
 * True if it only has endless animations, so waiting for it to stop is pointless.
 * @param {Element} element
 */
function animatesForever(element) {
  const running = selfAndAncestors(element).flatMap((one) => one.getAnimations());
  return running.length > 0 && running.every((one) => one.effect?.getComputedTiming().endTime === Infinity);
}

/** The words to aim at, and whether they are all of the element's text. A button is the same all over.
 * @param {Element} element @param {import("./query.js").Pattern | null} pattern */
function wordsToAimAt(element, pattern) {
  const role = roleOf(element);
  const range = pattern && (role === "textbox" || !CONTROL_ROLES.has(role)) && wordsIn(element, pattern);
  const letters = (/** @type {string} */ text) => text.replace(/\s/g, "").length;
  return range ? { range, areAll: letters(range.toString()) >= letters(shownText(element)) } : null;
}

/**
 * Scrolls the element into view and returns a point to click, or the problem.
 * @param {number} id
 * @param {{enabled: boolean, keyboard: boolean, attempt: number, pattern: import("./query.js").Pattern | null}} needs
 *   With `keyboard`, only a backdrop over the page blocks it. In a frame, later attempts try other alignments
 *   and points. With `pattern`, the point is on the words that it matches.
 */
export function findClickPoint(id, { enabled, keyboard, attempt, pattern }) {
  const element = elementOf(id);
  const surfaces = clickSurfaces(element);
  if (!surfaces.length) return { problem: "NOT_VISIBLE" };
  if (enabled && isDisabled(controlAround(element) ?? element)) return { problem: "DISABLED" };
  const row = rowTextOf(id);
  const words = wordsToAimAt(element, pattern);
  const skip = window === top ? 0 : attempt >> 2;
  /** @type {(ScrollLogicalPosition | null)[]} */
  const alignments = [null, "center", "end", "start"];
  /** @type {Element | null} */
  let cover = null;
  for (const block of window !== top && attempt ? alignments.slice(1 + ((attempt - 1) % 3)) : alignments) {
    for (const surface of surfaces) {
      if (block) (imageOf(surface) ?? surface).scrollIntoView({ block, inline: block, behavior: "instant" });
      if (block && words) revealRange(words.range);
      const aimed = search(element, surface, skip, words?.range);
      const {
        spot,
        strict,
        cover: hit,
      } = !aimed.spot && words?.areAll ? search(element, surface, skip) : aimed;
      if (spot) {
        clickTarget = {
          id,
          element,
          spot,
          strict: Boolean(strict),
          place: rectsKey(element),
          row,
          frame: keyboard ? Promise.resolve() : nextFrame(),
        };
        return { spot };
      }
      if (block) cover ??= hit ?? null;
    }
    if (keyboard && block) break;
  }
  const inert =
    element.closest("[inert]") ?? (document.querySelector(":modal")?.contains(element) === false || null);
  if (element instanceof HTMLInputElement && element === surfaces[0] && !cover && isOffScreen(element)) {
    return { problem: "NOT_VISIBLE", reason: "it is kept off the screen, where no person would use it" };
  }
  if (keyboard && !inert && !(cover && !cover.contains(element) && isBackdrop(overlayOf(cover, element))))
    return { spot: null };
  const focusable = element.matches("a[href], button, [tabindex]") && !FIELD_ROLES.has(roleOf(element));
  const mayFollowFocus = focusable && element !== focusedElement();
  if (!cover) return { problem: "NOT_VISIBLE", reason: "it cannot be scrolled into view", mayFollowFocus };
  if (inert && selfAndAncestors(element).includes(cover) && !document.querySelector(":modal")) {
    return { problem: "DISABLED", reason: "the page has made it inert" };
  }
  if (getComputedStyle(element).pointerEvents === "none" && !inert) {
    return { problem: "DISABLED", reason: "it ignores the pointer" };
  }
  if (!inert && selfAndAncestors(element).includes(cover) && getComputedStyle(cover).position !== "fixed") {
    return { problem: "NOT_VISIBLE", reason: "it is clipped by what is around it", mayFollowFocus };
  }
  if (!inert && selfAndAncestors(cover).includes(element)) return { problem: "FILLED" };
  // Blur the last typed field to close its suggestions. The click would take its focus anyway.
  if (
    typedIn instanceof HTMLElement &&
    typedIn === focusedElement() &&
    !isBackdrop(overlayOf(cover, element))
  )
    typedIn.blur();
  return coveredProblem(cover, element);
}

export function lastClickPoint() {
  return clickTarget?.spot;
}

/** Returns {} if the child frame is on top at this point of its parent, and otherwise the problem.
 * @param {string} frameId @param {number} x @param {number} y */
export function hitTestFrame(frameId, x, y) {
  const hit = elementAt(x, y);
  if (hit && frameIds.get(hit) === frameId) return {};
  const frame = [...document.querySelectorAll("iframe, frame, object, embed")].find(
    (one) => frameIds.get(one) === frameId,
  );
  if (!hit || !frame || hit.contains(frame))
    return { problem: "NOT_VISIBLE", reason: "its frame is out of view" };
  return coveredProblem(hit, frame);
}

export function viewportSize() {
  return [innerWidth, innerHeight];
}

/** @type {{seen: boolean, missed: boolean, slipped: boolean, halved: boolean, stop: AbortController} | null} */
let guard = null;

/**
 * Checks, after the pointer has moved, that the element is still under it, unmoved and in the same row.
 * With `press`, it also installs a guard that blocks a press on any other element.
 * @param {number} id @param {boolean} press
 */
export async function confirmClickPoint(id, press) {
  const held = clickTarget;
  await held?.frame;
  const element = elementOf(id);
  if (held?.id !== id || rowTextOf(id) !== held.row) return false;
  if (rectsKey(element) !== held.place && !animatesForever(element)) return false;
  if (!hitsElement(element, selfAndAncestors(elementAt(held.spot.x, held.spot.y)), held.strict)) return false;
  // Just after a scroll, Chrome can still send the pointer to the frame that used to be there.
  if (window !== top && !document.querySelector(":root:hover")) return false;
  if (press) installPressGuard(id, held.row);
  const focused = focusedElement();
  return { leavesField: focused !== null && focused !== element && FIELD_ROLES.has(roleOf(focused)) };
}

/** A new point on the element if it moved away while the button was down, or null. */
export function pointAfterMove() {
  if (!clickTarget || !guard?.seen || guard.missed) return null;
  const { element, spot } = clickTarget;
  if (!element.isConnected || hitsElement(element, selfAndAncestors(elementAt(spot.x, spot.y)), false))
    return null;
  if (rectsKey(element) === clickTarget.place) return null;
  return (
    clickSurfaces(element)
      .map((surface) => search(element, surface, 0).spot)
      .find(Boolean) ?? null
  );
}

/**
 * Returns a test of whether an event path hits another control. A re-rendered copy counts as the same one.
 * @param {Element} element @param {string} row
 */
function otherControlTest(element, row) {
  const [family, text] = [selfAndAncestors(element), element.textContent];
  return (/** @type {Element[]} */ path) => {
    const isCopy = path.some((one) => one.localName === element.localName && one.textContent === text);
    const inSameRow = !row || path.some((one) => one.textContent === row);
    if (hitsElement(element, path, false) || (isCopy && inSameRow)) return false;
    return path.some((one) => takesClicks(one) && !family.includes(one) && roleOf(one) !== "textbox");
  };
}

/** @param {number} id @param {string} row The text of its row when the click point was chosen. */
function installPressGuard(id, row) {
  const element = elementOf(id);
  guard?.stop.abort();
  const state = { seen: false, missed: false, slipped: false, halved: false, stop: new AbortController() };
  guard = state;
  const isOtherControl = otherControlTest(element, row);
  /** @param {Event} event */
  function check(event) {
    if (!event.isTrusted || !(event instanceof MouseEvent)) return;
    if (!state.seen) {
      state.seen = true;
      // For a listener on the window, the path stops at the host of a closed shadow root.
      const path = event.composedPath().filter((one) => one instanceof Element);
      const hosted =
        selfAndAncestors(element).includes(path[0]) && path[0].getRootNode() !== element.getRootNode();
      const inner = hosted || element.localName === "slot" || element.getRootNode() !== document;
      state.missed =
        rowTextOf(id) !== row ||
        !hitsElement(
          element,
          inner ? selfAndAncestors(elementAt(event.clientX, event.clientY)) : path,
          false,
        );
    } else if (event.type === "pointerdown") {
      state.halved = isOtherControl(selfAndAncestors(elementAt(event.clientX, event.clientY)));
    }
    if (event.type === "pointerup" && !event.button) {
      const under = selfAndAncestors(elementAt(event.clientX, event.clientY));
      const moved = !element.isConnected || rectsKey(element) !== clickTarget?.place;
      state.slipped ||= moved && !hitsElement(element, under, false);
    }
    if (state.missed || state.halved) {
      event.preventDefault();
      event.stopImmediatePropagation();
    }
  }
  for (const type of POINTER_EVENTS)
    addEventListener(type, check, { capture: true, signal: state.stop.signal });
  // If the daemon never comes back, a person's clicks must not be swallowed.
  pause(5000).then(() => state.stop.abort());
}

/**
 * Removes the guard and returns "hit", "missed" (the press was blocked), "halved" (only the second click
 * was blocked), "slipped" (the element moved before the release) or "unseen" (no press reached this frame).
 */
export function pressResult() {
  guard?.stop.abort();
  if (!guard?.seen) return "unseen";
  return guard.missed ? "missed" : guard.halved ? "halved" : guard.slipped ? "slipped" : "hit";
}
