// Finds a point at which a click reaches an element, and makes sure that it did.
import {
  boxesOf,
  elementAt,
  focusedElement,
  frameIds,
  imageOf,
  isOffScreen,
  isShown,
  lineage,
} from "./dom.js";
import { elementOf, rowTextOf } from "./identity.js";
import { shownText } from "./look.js";
import { knownControls } from "./model.js";
import { labelsOf } from "./names.js";
import { isVeil, layerOf, obstacle } from "./obstacles.js";
import { nextFrame, pause } from "./rest.js";
import { CONTROL_ROLES, controlAround, FIELD_ROLES, isDisabled, roleOf } from "./roles.js";

/** @typedef {{x: number, y: number}} Spot */

const FRACTIONS = [0.5, 0.25, 0.75, 0.08, 0.92];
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

/** The element that a person sees in place of this one: its label, or the widget that hides a select.
 * @param {Element} element */
function standIns(element) {
  const tiny = boxesOf(element).every((box) => box.width <= 1 || box.height <= 1);
  const widget = element instanceof HTMLSelectElement && tiny ? element.nextElementSibling : null;
  const labels = element.matches("input:is([type=checkbox], [type=radio], [type=file])")
    ? labelsOf(element)
    : [];
  return [...(widget ? [widget] : [element]), ...labels].filter(isShown);
}

/** Whether `hit` is the field's own decoration: a drawn tick, or the text of a chosen option.
 * @param {Element} field @param {Element} hit */
function decorates(field, hit) {
  if (!(field instanceof HTMLInputElement) || !FIELD_ROLES.has(roleOf(field)) || controlAround(hit))
    return false;
  const wrapper = lineage(field)
    .slice(1, 4)
    .find((above) => lineage(hit).includes(above));
  if (!wrapper || wrapper.querySelectorAll("input:not([type=hidden])").length > 1) return false;
  if (getComputedStyle(layerOf(hit, field)).position === "fixed") return false;
  return Math.max(wrapper.getBoundingClientRect().height, hit.getBoundingClientRect().height) <= 64;
}

/** Whether a click on the first of these elements, which are each other's parents, is one on `element`.
 * With `strict`, a button or link inside it does not count.
 * @param {Element} element @param {Element[]} path @param {boolean} strict */
function reaches(element, path, strict) {
  const owners = [element, ...standIns(element), ...("labels" in element ? labelsOf(element) : [])];
  const depth = path.findIndex((one) => owners.includes(one));
  if (depth < 0) return path.length > 0 && decorates(element, path[0]);
  return !strict || !path.slice(0, depth).some(takesClicks);
}

/** @param {Element} element */
function takesClicks(element) {
  return CONTROL_ROLES.has(roleOf(element)) || knownControls.has(element);
}

/** @param {Element} element @returns {Generator<Spot>} */
function* spotsOn(element) {
  const { clientWidth, clientHeight } =
    document.compatMode === "BackCompat" ? document.body : document.documentElement;
  for (const box of boxesOf(element).slice(0, 8)) {
    let [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
    let [right, bottom] = [Math.min(box.right, clientWidth), Math.min(box.bottom, clientHeight)];
    for (const above of lineage(element).slice(1, -2)) {
      if (!/auto|scroll/.test(getComputedStyle(above).overflow)) continue;
      const edge = above.getBoundingClientRect();
      if (edge.top >= bottom || edge.bottom <= top || edge.left >= right || edge.right <= left) continue;
      [left, top] = [Math.max(left, edge.left), Math.max(top, edge.top)];
      [right, bottom] = [Math.min(right, edge.right), Math.min(bottom, edge.bottom)];
    }
    if (right - left < 1 || bottom - top < 1) continue;
    for (const down of FRACTIONS) {
      for (const across of FRACTIONS)
        yield { x: left + (right - left) * across, y: top + (bottom - top) * down };
    }
  }
}

/** @param {Element} element @param {Element} surface @param {number} skip Pass over this many good spots. */
function search(element, surface, skip) {
  const spots = [...spotsOn(surface)];
  const parts = [...surface.querySelectorAll("*")];
  const inner = parts.filter((one) => knownControls.has(one));
  // What is left of it beside its controls may be too small for those spots to find.
  if (inner.length) spots.push(...parts.slice(0, 30).flatMap((part) => [...spotsOn(part).take(1)]));
  // A wrapper that its one control fills is that control.
  const wraps = inner.length === 1 && [shownText(surface), ""].includes(shownText(inner[0]));
  for (const strict of wraps || surface !== element ? [true, false] : [true]) {
    const good = spots.values().filter(({ x, y }) => reaches(element, lineage(elementAt(x, y)), strict));
    const found = good.take(skip + 1).toArray();
    if (found.length) return { spot: found[skip % found.length], strict };
  }
  return { cover: spots.length ? elementAt(spots[0].x, spots[0].y) : null };
}

/** @type {{id: number, element: Element, spot: Spot, strict: boolean, place: string, row: string, frame: Promise<unknown>} | null} */
let aimed = null;
/** The field that seedb typed in last, whose suggestions may be lying over the page. @type {Element | null} */
let typedIn = null;

/** @param {Element} element */
export function noteTypedIn(element) {
  typedIn = element;
}

/** @param {Element} element */
function placeNow(element) {
  return JSON.stringify(standIns(element).map((one) => one.getBoundingClientRect()));
}

/** A button that pulses will never be still. @param {Element} element */
function movesForEver(element) {
  const running = lineage(element).flatMap((one) => one.getAnimations());
  return running.length > 0 && running.every((one) => one.effect?.getComputedTiming().endTime === Infinity);
}

/**
 * Scroll it into view and find a spot on it. Gives the spot, or the problem.
 * @param {number} id @param {{enabled: boolean, keyboard: boolean, attempt: number}} needs With `keyboard`, only
 *   a veil over the page is in the way. Later attempts try other alignments and spots, for a frame's sake.
 */
export function aim(id, { enabled, keyboard, attempt }) {
  const element = elementOf(id);
  const surfaces = standIns(element);
  if (!surfaces.length) return { problem: "NOT_VISIBLE" };
  if (enabled && isDisabled(controlAround(element) ?? element)) return { problem: "DISABLED" };
  const row = rowTextOf(id);
  /** @type {(ScrollLogicalPosition | null)[]} */
  const alignments = [null, "center", "end", "start"];
  /** @type {Element | null} */
  let cover = null;
  for (const block of window !== top && attempt ? alignments.slice(1 + ((attempt - 1) % 3)) : alignments) {
    for (const surface of surfaces) {
      if (block) (imageOf(surface) ?? surface).scrollIntoView({ block, inline: block, behavior: "instant" });
      const { spot, strict, cover: hit } = search(element, surface, window === top ? 0 : attempt >> 2);
      if (spot) {
        aimed = {
          id,
          element,
          spot,
          strict: Boolean(strict),
          place: placeNow(element),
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
  if (keyboard && !inert && !(cover && !cover.contains(element) && isVeil(layerOf(cover, element))))
    return { spot: null };
  if (!cover) return { problem: "NOT_VISIBLE", reason: "it cannot be scrolled into view" };
  if (inert && lineage(element).includes(cover) && !document.querySelector(":modal")) {
    return { problem: "DISABLED", reason: "the page has made it inert" };
  }
  if (getComputedStyle(element).pointerEvents === "none" && !inert) {
    return { problem: "DISABLED", reason: "it ignores the pointer" };
  }
  if (!inert && lineage(element).includes(cover) && getComputedStyle(cover).position !== "fixed") {
    return { problem: "NOT_VISIBLE", reason: "it is clipped by what is around it" };
  }
  // The click would take the focus from that field anyway, which puts its suggestions away.
  if (typedIn instanceof HTMLElement && typedIn === focusedElement() && !isVeil(layerOf(cover, element)))
    typedIn.blur();
  return obstacle(cover, element);
}

/** Whether a child frame is on top at this spot of its parent, or the problem.
 * @param {string} frameId @param {number} x @param {number} y */
export function frameIsAt(frameId, x, y) {
  const hit = elementAt(x, y);
  if (hit && frameIds.get(hit) === frameId) return {};
  const frame = [...document.querySelectorAll("iframe, frame, object, embed")].find(
    (one) => frameIds.get(one) === frameId,
  );
  if (!hit || !frame || hit.contains(frame))
    return { problem: "NOT_VISIBLE", reason: "its frame is out of view" };
  return obstacle(hit, frame);
}

export function viewportSize() {
  return [innerWidth, innerHeight];
}

/** @type {{seen: boolean, missed: boolean, slipped: boolean, halved: boolean, stop: AbortController} | null} */
let guard = null;

/**
 * Once the pointer has moved to the spot: whether the element has stayed still, kept its row and is under it.
 * With `press`, a press that would land on anything else is then swallowed.
 * @param {number} id @param {boolean} press
 */
export async function holdAim(id, press) {
  const held = aimed;
  await held?.frame;
  const element = elementOf(id);
  if (held?.id !== id || rowTextOf(id) !== held.row) return false;
  if (placeNow(element) !== held.place && !movesForEver(element)) return false;
  if (!reaches(element, lineage(elementAt(held.spot.x, held.spot.y)), held.strict)) return false;
  // Just after a scroll, Chrome can still send the pointer to the frame that used to be there.
  if (window !== top && !document.querySelector(":root:hover")) return false;
  if (press) arm(id, held.row);
  const focused = focusedElement();
  return { leavesField: focused !== null && focused !== element && FIELD_ROLES.has(roleOf(focused)) };
}

/** While the button is down: a new spot on the element, if it has moved from under the pointer. */
export function followPress() {
  if (!aimed || !guard?.seen || guard.missed) return null;
  const { element, spot } = aimed;
  if (!element.isConnected || reaches(element, lineage(elementAt(spot.x, spot.y)), false)) return null;
  if (placeNow(element) === aimed.place) return null;
  return (
    standIns(element)
      .map((surface) => search(element, surface, 0).spot)
      .find(Boolean) ?? null
  );
}

/**
 * Gives a test of whether a later press would be on another control. A fresh copy of the element is none.
 * @param {Element} element @param {string} row
 */
function strangersTo(element, row) {
  const [family, text] = [lineage(element), element.textContent];
  return (/** @type {Element[]} */ path) => {
    const isCopy = path.some((one) => one.localName === element.localName && one.textContent === text);
    const inSameRow = !row || path.some((one) => one.textContent === row);
    if (reaches(element, path, false) || (isCopy && inSameRow)) return false;
    return path.some((one) => takesClicks(one) && !family.includes(one) && roleOf(one) !== "textbox");
  };
}

/** @param {number} id @param {string} row The text of its row when it was aimed at. */
function arm(id, row) {
  const element = elementOf(id);
  guard?.stop.abort();
  const state = { seen: false, missed: false, slipped: false, halved: false, stop: new AbortController() };
  guard = state;
  const isStranger = strangersTo(element, row);
  /** @param {Event} event */
  function check(event) {
    if (!event.isTrusted || !(event instanceof MouseEvent)) return;
    if (!state.seen) {
      state.seen = true;
      // From here a closed shadow root shows only its host.
      const path = event.composedPath().filter((one) => one instanceof Element);
      const hosted = lineage(element).includes(path[0]) && path[0].getRootNode() !== element.getRootNode();
      const inner = hosted || element.localName === "slot" || element.getRootNode() !== document;
      state.missed =
        rowTextOf(id) !== row ||
        !reaches(element, inner ? lineage(elementAt(event.clientX, event.clientY)) : path, false);
    } else if (event.type === "pointerdown") {
      state.halved = isStranger(lineage(elementAt(event.clientX, event.clientY)));
    }
    if (event.type === "pointerup" && !event.button) {
      const under = lineage(elementAt(event.clientX, event.clientY));
      const moved = !element.isConnected || placeNow(element) !== aimed?.place;
      state.slipped ||= moved && !reaches(element, under, false);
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
 * "hit", "missed" (and swallowed), "halved" if only the second of two clicks was, "slipped" from under the
 * release, or "unseen" if no press came to this frame's listener.
 */
export function pressVerdict() {
  guard?.stop.abort();
  if (!guard?.seen) return "unseen";
  return guard.missed ? "missed" : guard.halved ? "halved" : guard.slipped ? "slipped" : "hit";
}

/** @type {Spot | null} */
let middle = null;

/** The middle of it, scrolled into view, whatever lies on top. @param {number} id */
export function middleOf(id) {
  const element = elementOf(id);
  element.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  middle = spotsOn(element).next().value ?? null;
  return middle;
}

/** Whether it has moved off the spot that `middleOf` gave. @param {number} id */
export function hasLeftMiddle(id) {
  const { x, y } = middle ?? { x: -1, y: -1 };
  return !boxesOf(elementOf(id)).some(
    (box) => box.left <= x && x <= box.right && box.top <= y && y <= box.bottom,
  );
}
