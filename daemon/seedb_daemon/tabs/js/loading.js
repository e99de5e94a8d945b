// Tells a page whose content is still to come.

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
  const isBusy = (/** @type {Element} */ one) =>
    one.matches(BUSY) &&
    !one.closest("[class*=spinner i]:has(input)") &&
    one.checkVisibility({ visibilityProperty: true, opacityProperty: true });
  if (inner.some(isBusy) || STILL_LOADING.test(text) || STILL_LOADING.test(document.title)) return "busy";
  const isDrawn = (/** @type {Element} */ one) =>
    one.shadowRoot || one.matches("iframe, frame, img, input, canvas");
  return text || inner.some(isDrawn) ? "" : "empty";
}

/** Whether it is an app's shell that a script is still to fill. */
export function isLoadingShell() {
  if (!document.querySelector("script:not([type*=json])")) return false;
  const sign = loadingSign();
  if (sign !== "empty") return sign === "busy";
  const controls = document.querySelector("main, [role=main]") ?? document;
  return (
    performance.now() < EMPTY_MS &&
    !controls.querySelector("button, select, textarea, video, [contenteditable]")
  );
}
