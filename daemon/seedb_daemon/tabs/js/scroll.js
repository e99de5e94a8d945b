// Finds the element that scrolls, and scrolls it.

import { mainScroller } from "./describe.js";
import { selfAndAncestors } from "./dom.js";
import { elementOf } from "./identity.js";
import { canScroll } from "./scrollers.js";

/** @param {number | null} id @param {boolean} sideways */
function scrollerFor(id, sideways) {
  const able = (/** @type {Element} */ one) => canScroll(one, sideways);
  if (id === null) {
    const largest = () =>
      [...document.querySelectorAll("*")]
        .filter(able)
        .sort((one, other) => other.clientHeight * other.clientWidth - one.clientHeight * one.clientWidth)[0];
    return [mainScroller()].find(able) ?? largest();
  }
  const element = elementOf(id);
  const around = selfAndAncestors(element)
    .slice(1)
    .filter((one) => window !== top || one !== document.scrollingElement);
  return [element, ...element.querySelectorAll("*"), ...around].find(able);
}

/** Scrolls, and returns the distance moved, or null if nothing there can scroll.
 * @param {number | null} id @param {string} way @param {number | null} pixels */
export function scrollInDirection(id, way, pixels) {
  const sideways = way === "left" || way === "right";
  const scroller = scrollerFor(id, sideways);
  if (!scroller) return null;
  const position = () => (sideways ? scroller.scrollLeft : scroller.scrollTop);
  const screen = (sideways ? scroller.clientWidth : scroller.clientHeight) * 0.8;
  const distance = way === "top" || way === "bottom" ? scroller.scrollHeight : (pixels ?? screen);
  const before = position();
  scroller.scrollBy({
    [sideways ? "left" : "top"]: /up|top|left/.test(way) ? -distance : distance,
    behavior: "instant",
  });
  return Math.round(Math.abs(position() - before));
}

/** The scroll position and its maximum. @param {number | null} id @param {string} way */
export function scrollRange(id, way) {
  const sideways = way === "left" || way === "right";
  const scroller = scrollerFor(id, sideways) ?? document.documentElement;
  if (sideways)
    return [Math.round(Math.abs(scroller.scrollLeft)), scroller.scrollWidth - scroller.clientWidth];
  return [Math.round(Math.abs(scroller.scrollTop)), scroller.scrollHeight - scroller.clientHeight];
}

/** @param {number} id */
export function scrollToElement(id) {
  elementOf(id).scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
}
