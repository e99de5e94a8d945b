// Tells a page whose content is still to come.

import { flatChildren } from "./dom.js";

const FRAME = "header, nav, footer, aside, [role=banner], [role=navigation]";
const STILL_LOADING =
  /^\W*((loading|please wait|加载中|正在加载)( \w+){0,3}|just a moment|checking your browser.*)\W*$/im;
const BUSY = `[aria-busy=true], [role=progressbar]:not([aria-valuenow]), progress:not([value]), [class*=spinner i],
  [class*=skeleton i], [data-testid*=skeleton i]`;
// An app that has drawn nothing by then is not going to.
const EMPTY_MS = 30_000;

/** "empty" if its main part shows nothing, "busy" if it shows little but a sign of loading, else "". */
export function loadingSign() {
  const main = document.querySelector("main, [role=main], #root, #app, #__next, #content") ?? document.body;
  if (!(main instanceof HTMLElement)) return "";
  const text = main.innerText.trim();
  if ((main.matches("main, [role=main]") ? text : document.body.innerText).length > 1500) return "";
  const inner = [main, ...main.querySelectorAll("*")];
  if (inner.some(isBusy) || STILL_LOADING.test(text) || STILL_LOADING.test(document.title)) return "busy";
  const isDrawn = (/** @type {Element} */ one) =>
    one.shadowRoot || one.matches("iframe, frame, img, input, canvas");
  return text || inner.some(isDrawn) ? "" : "empty";
}

/** Whether it is an app's shell that a script is still to fill. */
export function isLoadingShell() {
  if (!document.body || !document.querySelector("script:not([type*=json])")) return false;
  // With this much to work with, a spinner is only a detail.
  const controls = [...document.querySelectorAll("a[href], button, input")].filter(
    (one) => !one.closest(FRAME),
  );
  if (controls.filter((one) => one.checkVisibility()).length > 12) return false;
  const main = document.querySelector("main, [role=main]") ?? document.body;
  return loadingSign() === "busy" || (performance.now() < EMPTY_MS && !hasContent(main));
}

/** Whether it shows anything besides the site's header, menus and footer. @param {Element} element @returns {boolean} */
function hasContent(element) {
  if (element.matches(`${FRAME}, a[href^="#"]:not([href^="#/"]), script, style, noscript`)) {
    return element.querySelector("h1, input") !== null && element.checkVisibility();
  }
  const { display, visibility } = getComputedStyle(element);
  if (display === "none") return false;
  if (
    element.matches("iframe, frame, img, canvas, video, input, button, select, textarea, [contenteditable]")
  )
    return true;
  return flatChildren(element).some((node) =>
    node instanceof Element
      ? hasContent(node)
      : node instanceof Text && visibility === "visible" && /\S/.test(node.data),
  );
}

/** Whether any part of the page shows that its content is still to come. */
export function isLoading() {
  return [...document.querySelectorAll(BUSY)].some(isBusy) || isLoadingShell();
}

/** Whether it is a sign of loading that is on show. A number field may be called a spinner too.
 * @param {Element} element */
function isBusy(element) {
  return (
    element.matches(BUSY) &&
    !element.closest("[class*=spinner i]:has(input)") &&
    element.getBoundingClientRect().height > 0 &&
    element.checkVisibility({ visibilityProperty: true, opacityProperty: true })
  );
}
