// Stretches the panes that scroll on their own to their full height, for a picture of the whole page.

import { queryDeep, selfAndAncestors } from "./dom.js";
import { isLargePane } from "./lazy_content.js";
import { nextFrame } from "./wait.js";

/** Animations change a style without touching the page's markup. @type {Animation[]} */
const stretches = [];
/** @type {Map<Element, number>} */
const scrollPositions = new Map();

/** Returns whether some pane still hides a part. @param {number} limit The most height, in px. */
export async function stretchPanes(limit) {
  const isMain = (/** @type {Element} */ one) =>
    isLargePane(one) && one.clientHeight > innerHeight * 0.4 && one.clientWidth > innerWidth * 0.25;
  // Inner ones first, since they make the outer ones longer.
  const panes = queryDeep("*").filter(isMain).filter(isWithinPage).reverse();
  for (const one of panes.flatMap(selfAndAncestors)) scrollPositions.set(one, one.scrollTop);
  for (const pane of panes) {
    const extra = Math.min(pane.scrollHeight, limit + 1) - pane.clientHeight;
    if (extra <= 0) continue;
    const boxes = selfAndAncestors(pane);
    // Past an outer pane nothing grows, because that one scrolls.
    const outer = boxes.findIndex((one, depth) => depth > 0 && panes.includes(one));
    const growing = outer < 0 ? boxes : boxes.slice(0, outer);
    const heights = growing.map((one) => Number.parseFloat(getComputedStyle(one).height));
    for (const [depth, box] of growing.entries()) {
      const height =
        box === document.documentElement ? Math.max(heights[depth], innerHeight) : heights[depth];
      if (Number.isNaN(height)) continue;
      stretches.push(box.animate({ minHeight: `${height + extra}px` }, { fill: "forwards" }));
    }
  }
  // A list that draws only the rows in sight needs a frame to hear of its size, and one to draw.
  if (panes.length) for (let frames = 0; frames < 3; frames++) await nextFrame();
  return panes.some((pane) => pane.clientHeight < Math.min(pane.scrollHeight, limit) - 20);
}

/** False for a closed drawer. @param {Element} pane */
function isWithinPage(pane) {
  const { left, right } = pane.getBoundingClientRect();
  return right > 1 && left < innerWidth - 1 && pane.checkVisibility({ visibilityProperty: true });
}

export function releasePanes() {
  for (const stretch of stretches.splice(0)) stretch.cancel();
  for (const [element, top] of scrollPositions) element.scrollTo({ top, behavior: "instant" });
  scrollPositions.clear();
}
