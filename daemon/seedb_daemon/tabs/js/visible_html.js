// The live page as HTML that holds only what a person would see, with shadow DOM written in place.

import { embeddedUrl, flatChildren, frameIds, isDropCap, matchesSelector, nativeProperty } from "./dom.js";
import { commandError } from "./errors.js";
import { controlledIds, hasInvisibleText, isConsentBanner, isHidden, mayBePanel } from "./hidden_content.js";
import { pause } from "./wait.js";

const WRITTEN_ATTRIBUTES = new Set(
  `class id role itemprop itemtype data-testid alt colspan rowspan start datetime type for rel aria-expanded
  data-lang data-language name property content reversed display data-latex data-target data-bs-target
  aria-hidden aria-controls aria-labelledby aria-selected aria-haspopup aria-level aria-rowindex aria-colindex
  aria-colspan depth indent data-depth data-level data-indent`.split(/\s+/),
);
const LAZY_SOURCE = /^data-([\w-]*src|original|lazy|echo|url|image)[\w-]*$/;
const UNCLOSED_TAGS = new Set("br hr img input meta".split(" "));
const TEXTLESS_TAGS = new Set(
  "script style noscript template svg canvas video audio object embed select textarea link meta".split(" "),
);
// These always separate words, even with no space around them in the source.
const SPACED_TAGS = new Set("input select textarea button".split(" "));
const PLAIN_INLINE_TAGS = new Set("span font label small time".split(" "));
/** @type {Record<string, string>} */
const LIST_TYPES = {
  decimal: "1",
  "lower-alpha": "a",
  "lower-latin": "a",
  "upper-alpha": "A",
  "upper-latin": "A",
  "lower-roman": "i",
  "upper-roman": "I",
};
/** @type {Record<string, string>} */
const TABLE_ROLES = { table: "table", "table-row": "row", "table-cell": "cell" };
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
    const own =
      element.localName === "img" ? LAZY_SOURCE.test(name) : name === "value" && element.localName === "li";
    if (own || WRITTEN_ATTRIBUTES.has(name)) written += ` ${name}="${escapeHtml(value)}"`;
  }
  if (element instanceof HTMLAnchorElement && element.href) written += ` href="${escapeHtml(element.href)}"`;
  if (element instanceof HTMLImageElement && !element.src.startsWith("data:")) {
    written += ` src="${escapeHtml(element.currentSrc || element.src)}"`;
  }
  return written;
}

/**
 * What an element's ancestors mean for how it is written.
 * @typedef {object} Context
 * @property {number} depth
 * @property {boolean} code It is in a code block.
 * @property {boolean} row Its parent lays its children out side by side.
 * @property {boolean} closed It is in a closed panel.
 * @property {number} left The last left edge that was written, from which replies' indents are found.
 */

/** @param {Element} element */
const leftEdge = (element) => Math.round(element.getBoundingClientRect().left + scrollX);

/** @param {CSSStyleDeclaration} style @param {boolean} inCode */
function isRow(style, inCode) {
  if (!/flex|grid/.test(style.display)) return false;
  if (!inCode) return true;
  return style.display.includes("flex")
    ? style.flexDirection === "row"
    : style.gridTemplateColumns.includes(" ");
}

/** @param {CSSStyleDeclaration} style */
const looksLikeCode = (style) =>
  /^(pre|pre-wrap|break-spaces)$/.test(style.whiteSpace) &&
  /mono|courier|consolas|menlo/i.test(style.fontFamily);

/** @param {Element} element @param {CSSStyleDeclaration} style */
const isCodeCell = (element, style) =>
  element.localName === "td" &&
  (looksLikeCode(style) ||
    (element.childNodes.length === 1 &&
      element.children.length === 1 &&
      looksLikeCode(getComputedStyle(element.children[0]))));

/**
 * The tag that means what the element's style makes of it.
 * @param {Element} element @param {CSSStyleDeclaration} style @param {Context} around
 */
function tagFor(element, style, around) {
  const tag = element.localName;
  const inline = style.display.startsWith("inline") || style.display === "contents";
  if (["body", "frameset", "html"].includes(tag)) return "div";
  if (tag === "slot") return "span";
  if (around.code) {
    if (!/^(span|div|code|a)$/.test(tag)) return tag;
    // In code a `div` is a line, so a box that stands beside another must not be one.
    const beside =
      around.row || style.display === "table-cell" || style.float !== "none" || style.position === "absolute";
    if (tag === "code" && (inline || !element.nextElementSibling)) return tag;
    return inline || beside ? "span" : "div";
  }
  if (
    (tag === "div" || tag === "code") &&
    !inline &&
    looksLikeCode(style) &&
    !element.querySelector("pre, table")
  )
    return element.textContent.includes("\n") || element.childElementCount > 1 ? "pre" : tag;
  if (tag === "ul" && style.listStyleType in LIST_TYPES) return "ol";
  if (PLAIN_INLINE_TAGS.has(tag) && !inline && !around.row && !isDropCap(element, style)) return "div";
  return tag === "div" && style.display === "inline" ? "span" : tag;
}

/**
 * Attributes for what only the style sheet says: a list's numerals, a table of divs, line numbers.
 * @param {Element} element @param {CSSStyleDeclaration} style @param {Context} around
 */
function styleAttributes(element, style, around) {
  const tag = element.localName;
  if (around.code) return style.userSelect === "none" ? " unselectable=on" : "";
  if (tag === "td") return isCodeCell(element, style) ? " preformatted=1" : "";
  if (tag === "li") {
    const unmarked = style.listStyleType === "none" || style.display !== "list-item";
    const counted = unmarked && getComputedStyle(element, "::before").content.includes("counter");
    const type = unmarked && !counted ? "none" : LIST_TYPES[style.listStyleType];
    return type ? ` type=${type}` : "";
  }
  if (element === document.body && element.matches(":read-write")) return " editable=1";
  const role = tag === "div" && !element.role ? TABLE_ROLES[style.display] : "";
  return role ? ` role=${role}` : "";
}

/** @param {Element} element */
function isEmbeddedPdf(element) {
  const url = embeddedUrl(element);
  return (
    /^(https?|file):/.test(url) &&
    (element.getAttribute("type") === "application/pdf" || /^[^?#]*\.pdf($|[?#])/i.test(url))
  );
}

/** @param {Element} element */
function pdfLink(element) {
  return `<p embedded-pdf="${escapeHtml(embeddedUrl(element))}"></p>`;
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

  const controlled = controlledIds();

  /** @param {Element} element @param {Context} around */
  function write(element, around) {
    const name = element.localName;
    if (name === "script" && element.getAttribute("type")?.startsWith("math/tex"))
      return void out.push(element.outerHTML);
    if (isEmbeddedPdf(element)) return void (element.checkVisibility() && out.push(pdfLink(element)));
    if (TEXTLESS_TAGS.has(name) && !frameIds.has(element))
      return void (SPACED_TAGS.has(name) && out.push(" "));
    if (++count > limits.elements)
      throw tooLargeToRead(`has over ${limits.elements.toLocaleString("en")} elements`);
    if (around.depth > limits.depth) throw tooLargeToRead(`is nested over ${limits.depth} deep`);
    if (name === "math") return void out.push(element.outerHTML);
    const style = getComputedStyle(element);
    // Keep a formula's MathML, which is hidden beside its rendering.
    const hidden = isHidden(element, style, around.closed) && element.firstElementChild?.localName !== "math";
    const invisible = style.visibility !== "visible" && !around.closed;
    const closed = (hidden || invisible) && mayBePanel(element, style, controlled);
    if ((hidden && !closed) || isConsentBanner(element, style)) return;
    if (name === "iframe" || name === "frame" || frameIds.has(element)) {
      const { width, height } = element.getBoundingClientRect();
      if (width >= 100 && height >= 40 && style.visibility === "visible" && frameIds.has(element)) {
        out.push(`<div frame=1${writeAttributes(element)}><seedb-frame ${frameIds.get(element)}></div>`);
      }
      return;
    }
    const tag = tagFor(element, style, around);
    const left =
      tag === "div" || tag === "td" || tag === "li" || tag === "article" ? leftEdge(element) : around.left;
    const marks = styleAttributes(element, style, around) + (closed ? " seedb-closed=1" : "");
    const indent = left > around.left + 6 ? ` left-edge=${left}` : "";
    const struck =
      !around.code && style.textDecorationLine === "line-through" && tag !== "s" && tag !== "del";
    // Of two attributes with one name the first counts, so what the style says overrules the markup.
    out.push(`<${tag}${marks}${indent}${writeAttributes(element)}>`, struck ? "<s>" : "");
    if (SPACED_TAGS.has(tag)) out.push(" ");
    if (UNCLOSED_TAGS.has(tag)) return;
    writeChildren(element, style, {
      depth: around.depth + 1,
      code: around.code || tag === "pre" || isCodeCell(element, style),
      row: isRow(style, around.code || tag === "pre"),
      closed: around.closed || closed,
      left: indent ? left : around.left,
    });
    out.push(struck ? "</s>" : "", `</${tag}>`);
  }

  /** @param {Element} element @param {CSSStyleDeclaration} style @param {Context} inside */
  function writeChildren(element, style, inside) {
    for (const child of flatChildren(element)) {
      if (child instanceof Element) {
        write(child, inside);
        if (inside.row && !inside.code) out.push(" ");
      } else if (child instanceof Text) {
        if (child.data.trim() && !inside.closed && hasInvisibleText(element, style)) continue;
        const text = escapeHtml(child.data);
        out.push(!inside.code && style.whiteSpace.startsWith("pre") ? text.replaceAll("\n", "<br>") : text);
      }
    }
  }

  if (document.body) write(document.body, { depth: 1, code: false, row: false, closed: false, left: 0 });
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
