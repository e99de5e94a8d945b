// Scrolls a page and its large panes to their ends, so that what loads on scrolling comes in.

import { queryDeep } from "./dom.js";
import { nextFrame, pause } from "./wait.js";

const MOST_PANES = 3;
const MOST_STOPS = 60;
const LOADING_SIGNS = "[aria-busy=true], [role=progressbar], [class*=spinner], [class*=skeleton]";
const LOADING_WORDS = /^\W*(loading|fetching|加载中|正在加载)/i;
// How long to wait at the end for more, in ms: under a spinner, under a list, and once more has come.
const PATIENCE = { loading: 3000, list: 450, growing: 1000 };

/**
 * @typedef {object} Pane
 * @property {Element} scroller
 * @property {Element} content The part whose growth counts.
 * @property {number} start The scroll position to go back to.
 * @property {number} reached
 * @property {number} height
 * @property {number} elements
 * @property {boolean} hasGrown
 */

/** @type {Pane[]} */
let panes = [];
// A picture needs every screen to have been in view, where text needs only those with a placeholder.
let visitsEveryScreen = false;
/** The height of each scroller when it was last found to have no more. @type {WeakMap<Element, string>} */
const exhausted = new WeakMap();

/** @param {Element} scroller */
const stateOf = (scroller) => `${scroller.scrollHeight} ${location.href}`;

/** @param {Element} element */
const isPage = (element) => element === document.scrollingElement;

function mayLoadOnScroll() {
  const scripts = [...document.scripts].filter((script) => !script.type.includes("json"));
  return (
    scripts.some((script) => script.src || /scroll|Intersection|import\b/i.test(script.text)) ||
    document.querySelector("[onscroll], iframe[loading=lazy]") !== null
  );
}

/** The pictures on show that have not loaded yet. */
function comingPictures() {
  const pictures = /** @type {HTMLImageElement[]} */ (queryDeep("img"));
  return pictures.filter((one) => {
    const { right, left } = one.getBoundingClientRect();
    return (
      !one.complete && one.checkVisibility() && right >= 0 && left < document.documentElement.scrollWidth
    );
  });
}

/** Waits for the pictures to load, and returns how many have not. @param {number} limit in ms */
export async function waitForPictures(limit) {
  const loaded = Promise.allSettled(comingPictures().map((one) => one.decode()));
  await Promise.race([loaded, pause(limit)]);
  return comingPictures().length;
}

/** @param {Element} element */
export function isLargePane(element) {
  if (element.clientHeight < 120 || element.scrollHeight <= element.clientHeight + 1) return false;
  return (
    element.clientWidth >= 200 &&
    !isPage(element) &&
    /auto|scroll/.test(getComputedStyle(element).overflowY) &&
    !element.closest("nav, aside, textarea, select, pre, [role=navigation], [role=listbox]")
  );
}

/** Finds what can scroll, and says whether there is any. @param {boolean} forPicture */
export function beginLazyScroll(forPicture) {
  panes = [];
  visitsEveryScreen = forPicture;
  const page = document.scrollingElement;
  if (!page || !document.body || !(mayLoadOnScroll() || (forPicture && comingPictures().length)))
    return false;
  const area = (/** @type {Element} */ one) => one.clientWidth * one.clientHeight;
  const inner = queryDeep("*")
    .filter(isLargePane)
    .sort((one, other) => area(other) - area(one));
  // Many sites go on to other stories under an article, and those are no part of it.
  const article = document.querySelector("article:has(h1)");
  const story = article && article.textContent.length > 1500 ? article : null;
  for (const scroller of [page, ...inner.slice(0, MOST_PANES)]) {
    if (scroller.scrollHeight <= scroller.clientHeight + 1) continue;
    if (!forPicture && exhausted.get(scroller) === stateOf(scroller)) continue;
    const content = story && !forPicture && scroller.contains(story) ? story : scroller;
    const start = scroller.scrollTop;
    panes.push({ scroller, content, start, reached: 0, height: 0, elements: 0, hasGrown: false });
  }
  return panes.length > 0;
}

/** The scroll position that puts the element at the top. @param {Element} element @param {Element} scroller */
function offsetIn(element, scroller) {
  const origin = isPage(scroller) ? 0 : scroller.getBoundingClientRect().top;
  return element.getBoundingClientRect().top - origin + scroller.scrollTop;
}

/** Whether it is a box that may be filled once it is in view. @param {Element} element */
function isPlaceholder(element) {
  if (element.localName === "iframe")
    return element.getAttribute("loading") === "lazy" || !element.hasAttribute("src");
  if (element.firstElementChild || !/^(div|section|article|ul|ol|p|tbody|li)$|-/.test(element.localName))
    return false;
  const text = element.textContent;
  return (
    (text.trim().length < 4 || LOADING_WORDS.test(text)) && !element.shadowRoot && element.checkVisibility()
  );
}

/** Scrolls each pane to its end, with a stop at each screen that has a placeholder. */
export async function scrollPanesToEnd() {
  for (const pane of panes) {
    const { scroller, content } = pane;
    const elements = queryDeep("*", content);
    const screen = scroller.clientHeight;
    const end =
      content === scroller ? scroller.scrollHeight : offsetIn(content, scroller) + content.scrollHeight;
    pane.height = content.scrollHeight;
    pane.elements = elements.length;
    const waiting = elements.filter((one) => isPlaceholder(one) && offsetIn(one, scroller) >= pane.reached);
    let stops = 0;
    for (let top = pane.reached; visitsEveryScreen && top < end && stops < MOST_STOPS; top += 0.8 * screen) {
      stops++;
      await scrollTo(scroller, top);
    }
    for (const element of visitsEveryScreen ? [] : waiting) {
      // Each is measured when its turn comes, since those before it may have grown.
      const below = offsetIn(element, scroller) - scroller.scrollTop;
      if (!element.isConnected || (below >= 0 && below < 0.8 * screen)) continue;
      if (++stops > MOST_STOPS) break;
      await scrollTo(scroller, scroller.scrollTop + below - 0.1 * screen);
    }
    await scrollTo(scroller, Math.max(end, content === scroller ? scroller.scrollHeight : 0) - screen);
    pane.reached = end - screen;
  }
}

/** @param {Element} scroller @param {number} top */
async function scrollTo(scroller, top) {
  scroller.scrollTo({ top, behavior: "instant" });
  // Intersection observers are told in a task after the frame.
  await nextFrame();
  await pause(0);
}

/** @param {Pane} pane */
function grew({ content, height, elements }) {
  return content.scrollHeight > height + 10 && queryDeep("*", content).length > elements;
}

/** @param {Pane} pane */
function patienceFor(pane) {
  const elements = queryDeep("*", pane.content);
  const isLoading = elements.some(
    (one) =>
      (one.firstElementChild
        ? one.matches("[aria-busy=true]")
        : one.matches(LOADING_SIGNS) || LOADING_WORDS.test(one.textContent)) &&
      one.checkVisibility({ visibilityProperty: true, opacityProperty: true }),
  );
  if (isLoading) return PATIENCE.loading;
  if (pane.hasGrown) return PATIENCE.growing;
  const isLongList = (/** @type {Element} */ one) =>
    one.childElementCount >= 5 &&
    new Set([...one.children].slice(-6, -1).map((child) => child.localName)).size === 1 &&
    one.scrollHeight > pane.height / 2;
  return [pane.content, ...elements].some(isLongList) ? PATIENCE.list : 0;
}

/** Waits for a pane to get more content, and says whether one did. @param {number} limit in ms */
export async function waitForGrowth(limit) {
  const start = performance.now();
  let patience = 0;
  let checked = -1000;
  while (!panes.some(grew)) {
    const waited = performance.now() - start;
    if (waited > checked + 250) [patience, checked] = [Math.max(...panes.map(patienceFor)), waited];
    if (waited >= patience) {
      for (const { scroller } of panes) exhausted.set(scroller, stateOf(scroller));
      return false;
    }
    // Out of time with the question open, so there may be more.
    if (waited >= limit) return true;
    await pause(25);
  }
  for (const pane of panes) pane.hasGrown ||= grew(pane);
  return true;
}

export async function endLazyScroll() {
  for (const { scroller, start } of panes.splice(0)) scroller.scrollTo({ top: start, behavior: "instant" });
  await nextFrame();
}
