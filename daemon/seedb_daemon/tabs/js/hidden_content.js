// What `read` leaves out of a live page: hidden elements, invisible text and consent banners.

import { matchesSelector, queryDeep } from "./dom.js";
import { isDecoration, isOutOfSight } from "./visible_text.js";

const CONSENT_WORDS = /cookie|consent|gdpr/i;
const PANEL_NAME = /(?<![a-z])(tab(?!le)|pane(?!l)|accordion|collaps|faq)/i;
const NO_PANELS =
  "nav, dialog, [role=navigation], [role=menu], [role=listbox], [role$=dialog], [role=tooltip], .modal";

/**
 * Whether nothing inside the element can be seen.
 * @param {Element} element @param {CSSStyleDeclaration} style
 * @param {boolean} inClosedPanel Such an element has no box to judge by.
 */
export function isHidden(element, style, inClosedPanel) {
  if (style.display === "none") return true;
  // The browser's own search finds and opens such text.
  if (element.getAttribute("hidden") === "until-found") return false;
  if (style.contentVisibility === "hidden") return true;
  if (style.opacity === "0") {
    // An element that will fade in on scroll is still content.
    const animated =
      style.animationName !== "none" || style.transitionDuration !== "0s" || style.transform !== "none";
    return !(animated && (style.position === "static" || style.position === "relative"));
  }
  if (Number.parseFloat(style.textIndent) < -900) return true;
  const placed = style.position !== "static";
  const clips = style.overflowY !== "visible" && element !== document.body;
  if ((!placed && !clips) || style.display === "contents") return false;
  const box = element.getBoundingClientRect();
  const tiny = inClosedPanel ? /^[01]px$/.test(style.width) : box.width <= 1 || box.height <= 1;
  if (clips && style.display !== "inline" && tiny) return true;
  if (style.clipPath === "inset(50%)" || /^rect\(([01]px,? ?){4}\)$/.test(style.getPropertyValue("clip")))
    return true;
  return (
    placed &&
    (Number.parseFloat(style.left) < -900 || Number.parseFloat(style.top) < -900) &&
    (box.right + scrollX < 0 || box.bottom + scrollY < 0) &&
    style.transform === "none"
  );
}

/**
 * Whether the element's own text is invisible.
 * @param {Element} element @param {CSSStyleDeclaration} style
 */
export function hasInvisibleText(element, style) {
  if (style.visibility !== "visible" || Number.parseFloat(style.fontSize) < 2) return true;
  const color = style.color;
  // Look for text in its background's colour. A positioned element may have an image behind it.
  for (let outer = /** @type {Element | null} */ (element); outer; outer = outer.parentElement) {
    const { backgroundColor, backgroundImage, position } =
      outer === element ? style : getComputedStyle(outer);
    if (backgroundImage !== "none") return false;
    if (color === "rgba(0, 0, 0, 0)") return !liesOverDrawing(element);
    if (backgroundColor !== "rgba(0, 0, 0, 0)") return backgroundColor === color;
    if (position !== "static") return false;
  }
  return (
    color === "rgb(255, 255, 255)" &&
    element.getRootNode() === document &&
    window === top &&
    !getComputedStyle(document.documentElement).colorScheme.includes("dark")
  );
}

/** @param {Element} element @param {CSSStyleDeclaration} style */
export function isConsentBanner(element, style) {
  const floats =
    style.position === "fixed" ||
    style.position === "sticky" ||
    matchesSelector(element, "dialog, [role$=dialog]");
  if (!floats || !(element instanceof HTMLElement) || element.querySelector("main, article, [role=main]"))
    return false;
  const text = element.innerText;
  return (
    text.length < 3000 &&
    CONSENT_WORDS.test(text) &&
    /accept|agree|allow|reject|got it|\bok\b|settings|use cookies|uses cookies|同意|接受|akzept/i.test(text)
  );
}

/** Whether it is in a viewer's text layer: transparent, over the drawn page. @param {Element} element */
function liesOverDrawing(element) {
  const box = element.getBoundingClientRect();
  let outer = element.parentElement;
  for (let level = 0; outer && level < 4; outer = outer.parentElement, level++) {
    const drawing = outer.querySelector(":scope > canvas, :scope > * > canvas")?.getBoundingClientRect();
    if (drawing) {
      const [x, y] = [box.left + box.width / 2, box.top + box.height / 2];
      return x > drawing.left && x < drawing.right && y > drawing.top && y < drawing.bottom;
    }
  }
  return false;
}

/**
 * Whether it is decoration. A carousel's slides that are out of sight are content all the same.
 * @param {Element} element @param {CSSStyleDeclaration} style @param {boolean} muted
 */
export function isOrnament(element, style, muted) {
  // `isHidden` has judged what is transparent, and kept what waits to fade in.
  if ((!muted && style.opacity === "0") || !isDecoration(element, style, muted)) return false;
  return !(muted && element.textContent.length > 40 && isOutOfSight(element, style));
}

/**
 * Whether hidden text is a screen reader's version of something visible: a cell's icon, or a decorated twin.
 * @param {Element} element @param {CSSStyleDeclaration} style
 */
export function speaksForPicture(element, style) {
  const text = element.textContent.trim();
  if (style.display === "none" || !text || text.length > 300 || element.ariaHidden === "true") return false;
  const cell = Element.prototype.closest.call(element, "td, dd, [role$=cell]");
  if (cell?.textContent.trim() === text)
    return !cell.querySelector("[aria-label], [alt], [title], title, input");
  return [element.previousElementSibling, element.nextElementSibling].some(
    (twin) =>
      twin?.ariaHidden === "true" &&
      /[\p{L}\p{N}]/u.test(twin.textContent) &&
      !isOutOfSight(twin, getComputedStyle(twin)) &&
      isDecoration(twin, getComputedStyle(twin), true),
  );
}

/** The ids that the page's controls and links point at. */
export function controlledIds() {
  const ids = new Set();
  for (const one of queryDeep("[aria-controls], [data-target], [data-bs-target], a[href^='#']")) {
    for (const name of ["aria-controls", "data-target", "data-bs-target", "href"]) {
      for (const id of one.getAttribute(name)?.split(/[\s#]/) ?? []) if (id) ids.add(id);
    }
  }
  return ids;
}

/**
 * Whether a hidden element may be the panel of a tab or an accordion. Extraction decides, by finding its label.
 * @param {Element} element @param {CSSStyleDeclaration} style @param {Set<string>} controlled
 */
export function mayBePanel(element, style, controlled) {
  if (/^(a|span|button|img|input|label|br|i|iframe|option|td|th|tr)$/.test(element.localName)) return false;
  if (style.position === "fixed" || Element.prototype.closest.call(element, NO_PANELS)) return false;
  const before = element.previousElementSibling;
  const named = (/** @type {Element | null} */ one) => PANEL_NAME.test(one?.getAttribute("class") ?? "");
  return (
    element.role === "tabpanel" ||
    controlled.has(element.getAttribute("id") ?? "") ||
    named(element) ||
    (before !== null &&
      (named(before) ||
        matchesSelector(before, "[aria-expanded=false], :has(> [aria-expanded=false])") ||
        (/[?？]\s*$/.test(before.textContent.slice(-80)) && getComputedStyle(before).cursor === "pointer")))
  );
}
