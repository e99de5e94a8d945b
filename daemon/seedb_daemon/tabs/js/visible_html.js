// The live page as HTML that holds only what a person would see, with shadow DOM written in place.

import { embeddedUrl, flatChildren, frameIds, nativeProperty } from "./dom.js";
import { commandError } from "./errors.js";
import { generatedText } from "./generated_text.js";
import {
  controlledIds,
  hasInvisibleText,
  isConsentBanner,
  isHidden,
  isOrnament,
  mayBePanel,
  speaksForPicture,
} from "./hidden_content.js";
import { pictureText } from "./icons.js";
import { loadingSign } from "./loading.js";
import { wholeHtml } from "./partial.js";
import { checkedState } from "./states.js";
import { isCodeCell, isRow, leftEdge, styleAttributes, tagFor } from "./style_markup.js";
import { isMuted, isStruck, scriptSign, visibleText } from "./visible_text.js";
import { pause } from "./wait.js";

const WRITTEN_ATTRIBUTES = new Set(
  `class id role itemprop itemtype data-testid alt colspan rowspan start datetime type for rel aria-expanded
  data-lang data-language name property content reversed display data-latex data-target data-bs-target
  aria-hidden aria-controls aria-labelledby aria-selected aria-haspopup aria-level aria-rowindex aria-colindex
  aria-colspan depth indent data-depth data-level data-indent disabled`.split(/\s+/),
);
/** @typedef {import("./style_markup.js").Context} Context */

const LAZY_SOURCE = /^data-([\w-]*src|original|lazy|echo|url|image)[\w-]*$/;
const UNCLOSED_TAGS = new Set("br hr img input meta".split(" "));
const TEXTLESS_TAGS = new Set(
  "script style noscript template canvas video audio object embed select textarea link meta".split(" "),
);
// These always separate words, even with no space around them in the source.
const SPACED_TAGS = new Set("input select textarea button".split(" "));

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

/** @param {Element} element */
function isCheckbox(element) {
  if (element instanceof HTMLInputElement) return element.type === "checkbox";
  return (element.role === "checkbox" || element.role === "switch") && !element.textContent.trim();
}

/** Also if it is hidden, as it is behind a styled box. @param {Element} element */
function checkboxHtml(element) {
  const checked = checkedState(element) === true ? " checked" : "";
  return `<input type=checkbox${checked}${writeAttributes(element)}> `;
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

  let lastText = "";
  const controlled = controlledIds();

  /** @param {string} text */
  function writeText(text) {
    lastText = text || lastText;
    out.push(escapeHtml(text));
  }

  /** @param {string} words */
  const writeWords = (words) => writeText(` ${words} `);

  /** @param {Element} element @param {Context} around */
  function write(element, around) {
    const name = element.localName;
    if (name === "script" && element.getAttribute("type")?.startsWith("math/tex"))
      return void out.push(element.outerHTML);
    if (isEmbeddedPdf(element)) return void (element.checkVisibility() && out.push(pdfLink(element)));
    const source = name === "svg" && element.querySelector(":scope > g > [data-latex]");
    if (source) return void out.push(`<span${writeAttributes(source)}></span>`);
    if (isCheckbox(element)) return void out.push(checkboxHtml(element));
    if (TEXTLESS_TAGS.has(name) && !frameIds.has(element))
      return void (SPACED_TAGS.has(name) && out.push(" "));
    if (++count > limits.elements)
      throw tooLargeToRead(`has over ${limits.elements.toLocaleString("en")} elements`);
    if (around.depth > limits.depth) throw tooLargeToRead(`is nested over ${limits.depth} deep`);
    if (name === "math") return void out.push(element.outerHTML);
    const style = getComputedStyle(element);
    const hidden = isHidden(element, style, around.closed);
    // A formula's MathML is hidden beside its drawing.
    if (hidden && element.firstElementChild?.localName === "math")
      return write(element.firstElementChild, around);
    const invisible = style.visibility !== "visible" && !around.closed;
    const closed = (hidden || invisible) && mayBePanel(element, style, controlled);
    if (hidden && !closed) return void (speaksForPicture(element, style) && writeWords(visibleText(element)));
    if (isConsentBanner(element, style)) return;
    if (wholeHtml.has(element) && !hidden) return void out.push(wholeHtml.get(element) ?? "");
    const muted = around.muted || isMuted(element);
    if (!closed && !around.closed && !around.code && isOrnament(element, style, muted)) return;
    const picture = name === "img" || around.code || invisible ? null : pictureText(element, muted);
    if (picture && (element.closest("td, dd, [role$=cell]") || !element.closest("a, button, [role=button]")))
      return writeWords(picture);
    if (name === "svg") return;
    if (name === "iframe" || name === "frame" || frameIds.has(element)) {
      const { width, height } = element.getBoundingClientRect();
      if (width >= 100 && height >= 40 && style.visibility === "visible" && frameIds.has(element)) {
        out.push(`<div frame=1${writeAttributes(element)}><seedb-frame ${frameIds.get(element)}></div>`);
      }
      return;
    }
    const plain = tagFor(element, style, around);
    const sign = plain === "span" && !around.code ? scriptSign(element, style, lastText) : "";
    const tag = sign ? (sign === "^" ? "sup" : "sub") : plain;
    const left =
      tag === "div" || tag === "td" || tag === "li" || tag === "article" ? leftEdge(element) : around.left;
    const marks = styleAttributes(element, style, around) + (closed ? " seedb-closed=1" : "");
    const indent = left > around.left + 6 ? ` left-edge=${left}` : "";
    const struck = !around.code && isStruck(style, false) && tag !== "s" && tag !== "del";
    // Of two attributes with one name the first counts, so what the style says overrules the markup.
    out.push(`<${tag}${marks}${indent}${writeAttributes(element)}>`, struck ? "<s>" : "");
    if (SPACED_TAGS.has(tag)) out.push(" ");
    if (UNCLOSED_TAGS.has(tag)) return;
    const generated = around.code || invisible ? null : generatedText(element);
    if (generated) writeText(generated[0]);
    writeChildren(element, style, {
      depth: around.depth + 1,
      code: around.code || tag === "pre" || isCodeCell(element, style),
      row: isRow(style, around.code || tag === "pre"),
      closed: around.closed || closed,
      muted: muted && !closed,
      left: indent ? left : around.left,
    });
    if (generated) writeText(generated[1]);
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
        lastText = child.data;
        const text = escapeHtml(child.data);
        out.push(!inside.code && style.whiteSpace.startsWith("pre") ? text.replaceAll("\n", "<br>") : text);
      }
    }
  }

  if (document.body)
    write(document.body, { depth: 1, code: false, row: false, closed: false, muted: false, left: 0 });
  const body = out.join("");
  if (body.length > limits.characters) throw tooLargeToRead(`is over ${limits.characters / 2 ** 20} MiB`);
  return withHead ? `<head>${metadataHtml()}</head><body>${body}` : body;
}

/** @param {string} cause */
function tooLargeToRead(cause) {
  return commandError("TOO_LARGE", `the page ${cause}`, "take one part of it: seedb get text TARGET");
}

/** The page's title, meta tags, links and embedded JSON, as HTML. */
function metadataHtml() {
  const tags = [`<title>${escapeHtml(document.title)}</title>`];
  for (const tag of document.querySelectorAll("meta[content]")) tags.push(`<meta${writeAttributes(tag)}>`);
  for (const link of document.querySelectorAll("link")) {
    tags.push(`<link rel="${escapeHtml(link.rel)}" href="${escapeHtml(link.href)}">`);
  }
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
  const mayFill = () => scripted && (young() || (age() < 10_000 && loadingSign()));
  let waited = false;
  while (performance.now() - start < limit && (mayFill() || (mayRedirect(load) && isBare()))) {
    waited = true;
    // Style sheets and shadow trees change what shows with no mutation to observe.
    await pause(50);
  }
  return waited;
}
