// The live page as HTML that holds only what a person would see, with shadow DOM written in place.

import { frameIds, isDropCap, matchesSelector, nativeProperty, shadowOf } from "./dom.js";
import { commandError } from "./errors.js";
import { pause } from "./wait.js";

const WRITTEN_ATTRIBUTES = new Set(
  `class id role itemprop itemtype data-testid alt colspan rowspan start datetime type for rel aria-expanded
  data-lang data-language data-src name property content`.split(/\s+/),
);
const UNCLOSED_TAGS = new Set("br hr img input meta".split(" "));
const TEXTLESS_TAGS = new Set(
  "script style noscript template svg canvas video audio object embed select textarea link meta".split(" "),
);
// These always separate words, even with no space around them in the source.
const SPACED_TAGS = new Set("input select textarea button".split(" "));
const PLAIN_INLINE_TAGS = new Set("span font label small time".split(" "));
const CONSENT_WORDS = /cookie|consent|gdpr/i;
const STILL_LOADING =
  /^\W*((loading|please wait|加载中|正在加载)( \w+){0,3}|just a moment|checking your browser.*)\W*$/im;

/** @param {string} text */
const escapeHtml = (text) => text.replace(/[&<"]/g, (sign) => `&#${sign.charCodeAt(0)};`);

/** @param {HTMLElement} element */
const innerTextOf = (element) => element.innerText;

/** @param {Element} element */
function writeAttributes(element) {
  let written = "";
  for (const { name, value } of nativeProperty(element, "attributes")) {
    if (WRITTEN_ATTRIBUTES.has(name)) written += ` ${name}="${escapeHtml(value)}"`;
  }
  if (element instanceof HTMLAnchorElement && element.href) written += ` href="${escapeHtml(element.href)}"`;
  if (element instanceof HTMLImageElement && !element.src.startsWith("data:")) {
    written += ` src="${escapeHtml(element.currentSrc || element.src)}"`;
  }
  return written;
}

/**
 * Whether nothing inside the element can be seen.
 * @param {Element} element @param {CSSStyleDeclaration} style
 */
function isHidden(element, style) {
  if (style.display === "none" || style.contentVisibility === "hidden") return true;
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
  if (clips && style.display !== "inline" && (box.width <= 1 || box.height <= 1)) return true;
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
function hasInvisibleText(element, style) {
  if (style.visibility !== "visible" || Number.parseFloat(style.fontSize) < 2) return true;
  const color = style.color;
  // Look for text in its background's colour. A positioned element may have an image behind it.
  for (let outer = /** @type {Element | null} */ (element); outer; outer = outer.parentElement) {
    const { backgroundColor, backgroundImage, position } =
      outer === element ? style : getComputedStyle(outer);
    if (backgroundImage !== "none") return false;
    if (color === "rgba(0, 0, 0, 0)") return true;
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
function isConsentBanner(element, style) {
  const floats =
    style.position === "fixed" ||
    style.position === "sticky" ||
    matchesSelector(element, "dialog, [role$=dialog]");
  if (!floats || !(element instanceof HTMLElement) || element.querySelector("main, article, [role=main]"))
    return false;
  const text = innerTextOf(element);
  return (
    text.length < 3000 &&
    CONSENT_WORDS.test(text) &&
    /accept|agree|allow|reject|got it|\bok\b|settings|use cookies|uses cookies|同意|接受|akzept/i.test(text)
  );
}

/**
 * The document's body, with `<seedb-frame ID>` for each frame that is in sight.
 * @param {{depth: number, elements: number, characters: number}} limits
 * @param {boolean} withHead
 */
export function visibleHtml(limits, withHead) {
  /** @type {string[]} */
  const out = [];
  let count = 0;

  /** @param {Element} element @param {number} depth @param {boolean} inCode @param {boolean} inRow */
  function write(element, depth, inCode, inRow) {
    let tag = element.localName;
    if (TEXTLESS_TAGS.has(tag) && !frameIds.has(element)) return void (SPACED_TAGS.has(tag) && out.push(" "));
    if (++count > limits.elements)
      throw tooLargeToRead(`has over ${limits.elements.toLocaleString("en")} elements`);
    if (depth > limits.depth) throw tooLargeToRead(`is nested over ${limits.depth} deep`);
    if (tag === "math") return void out.push(element.outerHTML);
    const style = getComputedStyle(element);
    // Keep a formula's MathML, which is hidden beside its rendering.
    if (isHidden(element, style) && element.firstElementChild?.localName !== "math") return;
    if (isConsentBanner(element, style)) return;
    if (tag === "iframe" || tag === "frame" || frameIds.has(element)) {
      const { width, height } = element.getBoundingClientRect();
      if (width >= 100 && height >= 40 && style.visibility === "visible" && frameIds.has(element)) {
        out.push(`<div frame=1${writeAttributes(element)}><seedb-frame ${frameIds.get(element)}></div>`);
      }
      return;
    }
    const inline =
      style.display.startsWith("inline") || style.display === "contents" || isDropCap(element, style);
    if (["body", "frameset", "html"].includes(tag)) tag = "div";
    else if (tag === "slot") tag = "span";
    else if (!inCode && PLAIN_INLINE_TAGS.has(tag) && !inline && !inRow) tag = "div";
    else if (!inCode && tag === "div" && style.display === "inline") tag = "span";
    const struck = !inCode && style.textDecorationLine === "line-through" && tag !== "s" && tag !== "del";
    out.push(`<${tag}${writeAttributes(element)}>`, struck ? "<s>" : "");
    if (SPACED_TAGS.has(tag)) out.push(" ");
    if (UNCLOSED_TAGS.has(tag)) return;
    const code = inCode || tag === "pre";
    const row = /flex|grid/.test(style.display);
    const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
    const children = assigned.length ? assigned : (shadowOf(element) ?? element).childNodes;
    for (const child of children) {
      if (child instanceof Element) {
        write(child, depth + 1, code, row);
        if (row && !code) out.push(" ");
      } else if (child instanceof Text) {
        if (child.data.trim() && hasInvisibleText(element, style)) continue;
        const text = escapeHtml(child.data);
        out.push(!code && style.whiteSpace.startsWith("pre") ? text.replaceAll("\n", "<br>") : text);
      }
    }
    out.push(struck ? "</s>" : "", `</${tag}>`);
  }

  if (document.body) write(document.body, 1, false, false);
  const body = out.join("");
  if (body.length > limits.characters) throw tooLargeToRead(`is over ${limits.characters / 2 ** 20} MiB`);
  return withHead ? `<head>${metadataHtml()}</head><body>${body}` : body;
}

/** @param {string} cause */
function tooLargeToRead(cause) {
  return commandError("TOO_LARGE", `the page ${cause}`, "take one part of it: seedb get text TARGET");
}

/** The page's title, meta tags, next link and embedded JSON, as HTML. */
function metadataHtml() {
  const tags = [`<title>${escapeHtml(document.title)}</title>`];
  for (const tag of document.querySelectorAll("meta[content]")) tags.push(`<meta${writeAttributes(tag)}>`);
  const next = document.querySelector("link[rel=next]");
  if (next instanceof HTMLLinkElement) tags.push(`<link rel=next href="${escapeHtml(next.href)}">`);
  for (const script of document.querySelectorAll("script[type$='ld+json'], script[type$='/json'][id]")) {
    const json = script.textContent.replaceAll("<", "\\u003c");
    if (json.length < 4_000_000) tags.push(`<script${writeAttributes(script)}>${json}</script>`);
  }
  return tags.join("");
}

/** The document's type and status and, unless it is a page, its text. */
export function documentInfo() {
  const type = document.contentType;
  const load = /** @type {PerformanceNavigationTiming | undefined} */ (
    performance.getEntriesByType("navigation")[0]
  );
  // The load's status no longer applies once an app has changed the URL.
  const status = load?.name.split("#")[0] === location.href.split("#")[0] ? load?.responseStatus : 0;
  if (/html/.test(type)) return { type, status, text: null };
  if (!/xml/.test(type)) return { type, status, text: document.querySelector("pre")?.textContent ?? "" };
  const source = document.getElementById("webkit-xml-viewer-source-xml")?.firstElementChild;
  const text = document.querySelector("body > pre")?.textContent;
  return { type, status, text: text ?? new XMLSerializer().serializeToString(source ?? document) };
}

/** Whether the page shows a sign that its content is still to come. */
function showsPlaceholder() {
  const main = document.querySelector("main, [role=main], #root, #app, #__next, #content") ?? document.body;
  if (!(main instanceof HTMLElement)) return false;
  const text = innerTextOf(main).trim();
  const marked = main.matches("main, [role=main]");
  if ((marked ? text : innerTextOf(document.body)).length > 1500) return false;
  const inner = [main, ...main.querySelectorAll("*")];
  if (
    !text &&
    !inner.some(
      (element) => element.shadowRoot || matchesSelector(element, "iframe, frame, img, input, canvas"),
    )
  )
    return true;
  const busy = inner.some(
    (element) =>
      matchesSelector(element, "[aria-busy=true], [class*=spinner], [class*=skeleton]") &&
      element.checkVisibility({ visibilityProperty: true, opacityProperty: true }),
  );
  return busy || STILL_LOADING.test(text) || STILL_LOADING.test(document.title);
}

/**
 * Whether a meta refresh or an onload handler may soon redirect.
 * @param {PerformanceNavigationTiming | undefined} load
 */
function mayRedirect(load) {
  const refresh = document.querySelector("meta[http-equiv=refresh i]")?.getAttribute("content") ?? "";
  const seconds = Number(refresh.match(/^\s*([0-3])\s*[;,]\s*\S/)?.[1] ?? Number.NaN);
  if (!load?.loadEventEnd) return seconds >= 0 || document.body.hasAttribute("onload");
  return performance.now() < load.loadEventEnd + seconds * 1000 + 300;
}

/**
 * Waits while a script or another page may still bring the content, and says whether it had to.
 * @param {number} limit in ms
 * @param {boolean} justLoaded
 */
export async function waitForContent(limit, justLoaded) {
  if (!document.body) return false;
  const scripted = document.querySelector("script:not([type*=json])");
  const start = performance.now();
  const load = /** @type {PerformanceNavigationTiming | undefined} */ (
    performance.getEntriesByType("navigation")[0]
  );
  const age = () => performance.now() - (load?.domContentLoadedEventStart ?? 0);
  // Pending timers cannot be detected, so a nearly empty page gets a short wait.
  const isBare = () => justLoaded && innerTextOf(document.body).length < 300;
  const young = () => age() < 1500 && isBare();
  // A placeholder that remains after ten seconds is treated as content.
  const mayFill = () => scripted && (young() || (age() < 10_000 && showsPlaceholder()));
  let waited = false;
  while (performance.now() - start < limit && (mayFill() || (mayRedirect(load) && isBare()))) {
    waited = true;
    // Style sheets and shadow trees change what shows with no mutation to observe.
    await pause(50);
  }
  return waited;
}
