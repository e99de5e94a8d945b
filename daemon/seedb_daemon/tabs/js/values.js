// Reads content, storage and geometry from the page.

import { describeElement, mainScroller } from "./describe.js";
import { boxesOf, embeddedUrl, isShown } from "./dom.js";
import { commandError } from "./errors.js";
import { elementOf } from "./identity.js";
import { checkedState, fieldValue } from "./states.js";
import { visibleLines } from "./visible_text.js";

/** @param {number | null} id @param {string} what @param {string | null} name */
export function getContent(id, what, name) {
  const element = id === null ? document.documentElement : elementOf(id);
  if (what === "html") return element.outerHTML;
  if (what === "text") {
    if (element.matches("input, textarea, select")) return fieldValue(element) ?? "";
    const drawn = element.checkVisibility() || isShown(element);
    return drawn ? visibleLines(element) : element.textContent.trim();
  }
  if (what === "attr") {
    const hint = `it has: ${element.getAttributeNames().join(", ") || "none"}`;
    if (!element.hasAttribute(name ?? ""))
      throw commandError("NOT_FOUND", `${describeElement(element)} has no attribute ${name}`, hint);
    return element.getAttribute(name ?? "");
  }
  if (element instanceof HTMLSelectElement) {
    return element.multiple ? [...element.selectedOptions].map((option) => option.value) : element.value;
  }
  const value = checkedState(element) ?? fieldValue(element);
  if (value === null)
    throw commandError("BAD_VALUE", `${describeElement(element)} is not a field`, "use `seedb get text`");
  return value;
}

export function pageState() {
  const { scrollLeft, scrollTop, scrollHeight, clientHeight } = mainScroller();
  return {
    ready_state: document.readyState,
    title: document.title,
    url: location.href,
    scroll: { x: Math.round(scrollLeft), y: Math.round(scrollTop), max_y: scrollHeight - clientHeight },
    viewport: { width: innerWidth, height: innerHeight },
  };
}

/** @param {boolean} session @param {string} operation @param {string} key @param {string} value */
export function accessStorage(session, operation, key, value) {
  try {
    const storage = session ? sessionStorage : localStorage;
    const keys = Array.from({ length: storage.length }, (_, index) => storage.key(index) ?? "");
    if (operation === "list") return keys.map((one) => [one, storage.getItem(one)]);
    if (operation === "get") return storage.getItem(key);
    if (operation === "set") storage.setItem(key, value);
    else storage.clear();
    return keys.length;
  } catch (error) {
    if (/** @type {Error} */ (error).name === "QuotaExceededError") {
      throw commandError("TOO_LARGE", "the site's storage is full", "store less, or clear it");
    }
    throw commandError(
      "UNSUPPORTED",
      `${location.href.slice(0, 80)} has no storage`,
      "open a site's page first",
    );
  }
}

/** The URL and suggested file name of a link or media element. The URL is "" if it takes a click.
 * @param {number} id */
export function fileUrl(id) {
  const element = elementOf(id);
  const link = element.closest("a[href]");
  const media = element instanceof HTMLImageElement || element instanceof HTMLMediaElement;
  const linked = link instanceof HTMLAnchorElement ? link.href : "";
  const url = media ? element.currentSrc : embeddedUrl(element) || linked;
  const elsewhere = /^https?:/.test(url) && url.split("#")[0] !== location.href.split("#")[0];
  return [elsewhere ? url : "", link?.getAttribute("download") ?? ""];
}

export function pageSize() {
  const { scrollWidth, scrollHeight } = document.scrollingElement ?? document.documentElement;
  return {
    viewport: [scrollX, scrollY, innerWidth, innerHeight],
    whole: [scrollWidth, scrollHeight],
    density: devicePixelRatio,
  };
}

/** Scrolls the element into view, and returns the corners of its rectangles. @param {number} id */
export function cornersOf(id) {
  const element = elementOf(id);
  element.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  const boxes = isShown(element) ? boxesOf(element) : [element.getBoundingClientRect()];
  return boxes.slice(0, 20).flatMap((box) => [
    [box.left, box.top],
    [box.right, box.bottom],
  ]);
}

/** The corners of the element's rectangle where it lies now. @param {number} id */
export function boundsOf(id) {
  const { left, top, right, bottom } = elementOf(id).getBoundingClientRect();
  return [
    [left, top],
    [right, bottom],
  ];
}
