// The tags and attributes that tell extraction what only a live page's style sheets say.

import { isDropCap } from "./dom.js";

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

/**
 * What an element's ancestors mean for how it is written.
 * @typedef {object} Context
 * @property {number} depth
 * @property {boolean} code It is in a code block.
 * @property {boolean} row Its parent lays its children out side by side.
 * @property {boolean} closed It is in a closed panel.
 * @property {boolean} muted It is under aria-hidden.
 * @property {number} left The last left edge that was written, from which replies' indents are found.
 */

/** @param {Element} element */
export const leftEdge = (element) => Math.round(element.getBoundingClientRect().left + scrollX);

/** @param {CSSStyleDeclaration} style @param {boolean} inCode */
export function isRow(style, inCode) {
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
export const isCodeCell = (element, style) =>
  element.localName === "td" &&
  (looksLikeCode(style) ||
    (element.childNodes.length === 1 &&
      element.children.length === 1 &&
      looksLikeCode(getComputedStyle(element.children[0]))));

/**
 * The tag that means what the element's style makes of it.
 * @param {Element} element @param {CSSStyleDeclaration} style @param {Context} around
 */
export function tagFor(element, style, around) {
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
export function styleAttributes(element, style, around) {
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
