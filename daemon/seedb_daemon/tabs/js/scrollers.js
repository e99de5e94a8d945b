// Finds what moves a list along one axis: a scrolling box, a separate scrollbar, or a wheel handler.

import { flatChildren, selfAndAncestors } from "./dom.js";

// How far above the rows a separate scrollbar or a wheel handler is looked for.
const WIDGET_DEPTH = 9;

const pageScroller = () => document.scrollingElement ?? document.documentElement;

/** @param {Element} element @param {boolean} sideways */
function rangeOf(element, sideways) {
  return sideways ? element.scrollWidth - element.clientWidth : element.scrollHeight - element.clientHeight;
}

/** @param {Element} element @param {boolean} sideways */
function overflowOf(element, sideways) {
  return getComputedStyle(element)[sideways ? "overflowX" : "overflowY"];
}

/** Whether a person can scroll it. @param {Element} element @param {boolean} sideways */
export function canScroll(element, sideways) {
  if (rangeOf(element, sideways) <= 1) return false;
  if (element === pageScroller()) return true;
  // The body's overflow is the page's, unless the root has one of its own.
  if (element === document.body && overflowOf(document.documentElement, sideways) === "visible") return false;
  return /auto|scroll/.test(overflowOf(element, sideways));
}

/** One axis of an element that scrolls. Positions count from the top or left, whatever the direction. */
export class BoxScroller {
  /** @param {Element} element @param {boolean} sideways */
  constructor(element, sideways) {
    this.element = element;
    this.sideways = sideways;
    const { direction, flexDirection } = getComputedStyle(element);
    this.reversed = sideways ? direction === "rtl" : flexDirection === "column-reverse";
    this.original = this.offset;
  }

  get offset() {
    return this.sideways ? this.element.scrollLeft : this.element.scrollTop;
  }

  get range() {
    return rangeOf(this.element, this.sideways);
  }

  get position() {
    return this.offset + (this.reversed ? this.range : 0);
  }

  get box() {
    const isPage = this.element === pageScroller();
    return isPage ? new DOMRect(0, 0, innerWidth, innerHeight) : this.element.getBoundingClientRect();
  }

  /** @param {number} offset */
  setOffset(offset) {
    this.element.scrollTo({ [this.sideways ? "left" : "top"]: offset, behavior: "instant" });
  }

  /** @param {number} position @param {() => Promise<unknown>} settle */
  async moveTo(position, settle) {
    if (Math.abs(Math.min(position, this.range) - this.position) < 1) return;
    this.setOffset(position - (this.reversed ? this.range : 0));
    await settle();
  }

  /** @param {() => Promise<unknown>} settle */
  async restore(settle) {
    // A list that measures its rows as they come may correct the first attempt.
    for (let tries = 0; tries < 2 && Math.abs(this.offset - this.original) >= 1; tries++) {
      this.setOffset(this.original);
      await settle();
    }
  }
}

/** A widget that moves its rows itself when the wheel turns. The position is measured from the rows. */
export class WheelScroller {
  /** @param {Element} element The box that clips the rows. @param {() => Element[]} rows */
  constructor(element, rows) {
    this.element = element;
    this.rows = rows;
    this.position = 0;
    this.original = 0;
    // It is unknown until the wheel stops having an effect.
    this.range = Number.MAX_SAFE_INTEGER;
    // Pixels for each unit of the wheel.
    this.gain = 1;
    this.isAtStart = false;
  }

  get box() {
    return this.element.getBoundingClientRect();
  }

  /** Whether the wheel moves the rows at all. @param {() => Promise<unknown>} settle */
  async probe(settle) {
    const size = Math.min(this.box.height / 4, 60);
    for (const delta of [size, -size]) {
      const shift = await this.turn(delta, settle);
      if (!shift) continue;
      // The first turn may have met an end, and been short.
      this.gain = Math.max(shift / delta, (await this.turn(-delta, settle)) / -delta);
      return true;
    }
    return false;
  }

  /** Turns the wheel, and returns how many pixels the rows moved.
   * @param {number} deltaY @param {() => Promise<unknown>} settle */
  async turn(deltaY, settle) {
    const places = () =>
      Map.groupBy(
        this.rows().map((row) => ({ text: row.textContent, top: row.getBoundingClientRect().top })),
        ({ text }) => text,
      );
    const before = places();
    const { x, y, width, height } = this.box;
    const where = { clientX: x + width / 2, clientY: y + height / 2 };
    const how = { bubbles: true, cancelable: true, composed: true, deltaY, wheelDeltaY: -deltaY };
    const isTaken = !this.rows()[0]?.dispatchEvent(new WheelEvent("wheel", { ...how, ...where }));
    let after = before;
    const hasMoved = () => JSON.stringify([...after]) !== JSON.stringify([...before]);
    for (let tries = isTaken ? 6 : 2; tries && !hasMoved(); tries--) {
      await settle();
      after = places();
    }
    if (!hasMoved()) return 0;
    const shifts = [...after].flatMap(([text, now]) => {
      const was = before.get(text);
      return now.length === 1 && was?.length === 1 ? [was[0].top - now[0].top] : [];
    });
    const shift = shifts.sort((one, other) => one - other)[shifts.length >> 1] || deltaY * this.gain;
    this.position += shift;
    return shift;
  }

  /** @param {number} position @param {() => Promise<unknown>} settle */
  async moveTo(position, settle) {
    const stride = this.box.height * 0.7;
    const rewinds = position <= 0 && !this.isAtStart;
    // Each turn leaves some rows in sight, to measure it by.
    for (let turns = 0; turns < 2000 && (rewinds || Math.abs(position - this.position) >= 1); turns++) {
      const wanted = rewinds ? -stride : Math.max(-stride, Math.min(stride, position - this.position));
      const shift = await this.turn(wanted / this.gain, settle);
      if (!shift && wanted > 20) this.range = this.position;
      if (!shift || (!rewinds && Math.abs(wanted) < stride)) break;
    }
    if (!rewinds) return;
    this.original -= this.position;
    this.position = 0;
    this.isAtStart = true;
  }

  /** @param {() => Promise<unknown>} settle */
  async restore(settle) {
    if (this.isAtStart && this.original < this.position) {
      for (let tries = 0; tries < 50 && (await this.turn(-this.position / this.gain - 1e4, settle)); tries++);
      this.position = 0;
    }
    this.isAtStart = true;
    await this.moveTo(this.original, settle);
  }
}

/** An empty scrolling box on or beside the rows, which a widget follows as its scrollbar.
 * @param {Element} scope @param {DOMRect} rows @param {boolean} sideways @returns {Element | undefined} */
function scrollbarIn(scope, rows, sideways) {
  if (scope.matches("tr, [role=row], textarea, svg")) return undefined;
  if (canScroll(scope, sideways) && !scope.textContent.trim() && !scope.querySelector("img")) {
    const box = scope.getBoundingClientRect();
    const meets = (/** @type {number} */ reach) => (sideways ? box.top : box.left) < reach;
    const isAlong = sideways
      ? box.left < rows.right && box.right > rows.left && box.bottom > rows.top && meets(rows.bottom + 40)
      : box.top < rows.bottom && box.bottom > rows.top && box.right > rows.left && meets(rows.right + 40);
    if (isAlong) return scope;
  }
  if (scope.childElementCount > 20) return undefined;
  for (const child of flatChildren(scope)) {
    const found = child instanceof Element && scrollbarIn(child, rows, sideways);
    if (found) return found;
  }
  return undefined;
}

/**
 * The nearest scroller of a list, and the nearest box inside it that cuts the list off.
 * @param {Element} list The parent of the rows. @param {boolean} sideways
 * @returns {{scroller: BoxScroller | null, clip: Element | null}}
 */
export function scrollerOf(list, sideways) {
  /** @type {Element | null} */
  let clip = null;
  /** @type {Element | null} */
  let inner = null;
  for (const [depth, above] of selfAndAncestors(list).entries()) {
    if (canScroll(above, sideways)) {
      // A box that is taller than the scroller only keeps space for the rows.
      const cuts = clip && (clip.clientHeight <= above.clientHeight || rangeOf(clip, sideways) > 1);
      return { scroller: new BoxScroller(above, sideways), clip: cuts ? clip : null };
    }
    const isNear = depth < WIDGET_DEPTH && above !== document.body && above !== document.documentElement;
    if (isNear && clip) {
      const rows = clip.getBoundingClientRect();
      const others = flatChildren(above).filter((node) => node !== inner && node instanceof Element);
      const bar = others
        .map((one) => scrollbarIn(/** @type {Element} */ (one), rows, sideways))
        .find(Boolean);
      if (bar) return { scroller: new BoxScroller(bar, sideways), clip: null };
    }
    const clips = above.localName === "canvas" || /hidden|clip/.test(overflowOf(above, sideways));
    if (isNear && clips && above.clientHeight) {
      clip = clip && clip.clientHeight <= above.clientHeight ? clip : above;
    }
    inner = above;
  }
  return { scroller: null, clip };
}

/** Scrolls a box into sight, since many widgets draw nothing otherwise. Returns the scrollers that moved.
 * @param {Element} element */
export function reveal(element) {
  return selfAndAncestors(element)
    .slice(1)
    .filter((above) => canScroll(above, false))
    .flatMap((above) => {
      const scroller = new BoxScroller(above, false);
      const [box, view] = [element.getBoundingClientRect(), scroller.box];
      const distance = box.top < view.top ? box.top - view.top : Math.max(0, box.bottom - view.bottom);
      if (Math.abs(distance) < 1) return [];
      scroller.setOffset(scroller.offset + Math.ceil(distance));
      return [scroller];
    });
}
