// The one notion of what text a person sees. `visibleText` and `visibleLines` give it for an element. A walk
// that builds something else applies the same rules to each element, in this order: `isDecoration`,
// `pictureText`, `generatedText`, `isStruck` and `scriptSign`.
import { flatChildren, flatParent, hasListener, isDropCap, matchesSelector, normalizeSpace } from "./dom.js";
import { generatedText } from "./generated_text.js";
import { CELLS, fillsCell, isLigature, pictureText } from "./icons.js";
import { mathText } from "./math.js";
import { checkedState, fieldValue, isSecret } from "./states.js";

const CONTROLS = "a[href], button, input, select, textarea, [role=button], [contenteditable]";
const TEXTLESS = /^(script|style|template|noscript|head|datalist|defs|title|desc|iframe|canvas|video|audio)$/;
const ORNAMENTS = /^[\s\p{Co}\p{Cf}\p{P}|<>^~+×✕✖\u2190-\u21ff\u2500-\u25ff\u2630\u276c-\u27bf⌃⌄⋮⋯]*$/u;
const LONGEST_TWIN = 300;

/** Whether it is aria-hidden. Pages forget to clear that on open dialogs, and set it on all that lies behind
 * one, so it does not count on what holds controls. @param {Element} element */
export function isMuted(element) {
  return element.ariaHidden === "true" && !element.querySelector(CONTROLS);
}

/** Whether an element's text is no part of what the page says: an icon font's word, what has faded out,
 * or something under aria-hidden that is out of sight, an ornament, or said again for screen readers.
 * @param {Element} element @param {CSSStyleDeclaration} style
 * @param {boolean} muted Whether `isMuted` holds for it or an ancestor. */
export function isDecoration(element, style, muted) {
  if (isLigature(element, style)) return !fillsCell(element);
  if (!muted) return style.opacity === "0" && isFadedOut(element, style);
  if (isOutOfSight(element, style)) return true;
  if (element.ariaHidden !== "true") return false;
  const text = element.textContent.trim();
  if (!text) return false;
  if (text.length <= LONGEST_TWIN && hasTwin(element, text)) return true;
  return (ORNAMENTS.test(text) && !fillsCell(element) && !isSign(element, text)) || isLineNumbers(element);
}

/** Whether something transparent is hidden, rather than about to fade in as the page is scrolled to it.
 * @param {Element} element @param {CSSStyleDeclaration} style */
function isFadedOut(element, style) {
  // A transparent control lies over its picture, or shows under the pointer.
  const takesInput = (/** @type {Element} */ one) =>
    one.matches(`${CONTROLS}, iframe, [tabindex]`) ||
    hasListener.has(one) ||
    getComputedStyle(one).cursor === "pointer";
  if (!element.textContent.trim() || [element, ...element.querySelectorAll("*")].some(takesInput))
    return false;
  if (element === document.body || element === document.documentElement) return false;
  if (element.getAnimations().some(({ playState }) => playState === "running")) return false;
  if (/absolute|fixed/.test(style.position) || element.closest(`th, ${CELLS}`)) return true;
  const { top, bottom } = element.getBoundingClientRect();
  return bottom > 0 && top < innerHeight * 0.7;
}

/** Whether it is transparent, shrunk to nothing, or moved out of a box that cannot be scrolled to it.
 * @param {Element} element @param {CSSStyleDeclaration} style */
export function isOutOfSight(element, style) {
  if (style.opacity === "0" || isForScreenReaders(element, style)) return true;
  if (element.ariaHidden !== "true" || style.display === "contents") return false;
  if (!element.checkVisibility({ opacityProperty: true })) return true;
  const box = element.getBoundingClientRect();
  if (style.position === "fixed") return isApart(box, new DOMRect(0, 0, innerWidth, innerHeight));
  for (let above = flatParent(element); above && above !== document.body; above = flatParent(above)) {
    const { overflow } = getComputedStyle(above);
    if (/auto|scroll/.test(overflow)) return false;
    if (overflow !== "visible" && isApart(box, above.getBoundingClientRect())) return true;
  }
  return box.right + scrollX < 0 || box.bottom + scrollY < 0;
}

/** @param {DOMRect} box @param {DOMRect} frame */
function isApart(box, frame) {
  const beside = box.width > 0 && (box.right <= frame.left + 1 || box.left >= frame.right - 1);
  return beside || (box.height > 0 && (box.bottom <= frame.top + 1 || box.top >= frame.bottom - 1));
}

/** @param {Element} element @param {CSSStyleDeclaration} style */
function isForScreenReaders(element, style) {
  if (style.position !== "absolute" && style.position !== "fixed") return false;
  const box = element.getBoundingClientRect();
  if (style.overflow !== "visible" && (box.width <= 1 || box.height <= 1)) return true;
  const clip = `${style.getPropertyValue("clip")} ${style.clipPath}`;
  return /rect\(([01]px,? ?){4}\)|inset\((50|100)%\)/.test(clip) || Number.parseFloat(style.left) < -900;
}

/** Whether a neighbour says the same, as a copy or in words for screen readers.
 * @param {Element} element @param {string} text */
function hasTwin(element, text) {
  return [element.previousElementSibling, element.nextElementSibling].some((other) => {
    const said = other?.textContent.trim();
    if (!other || !said || other.ariaHidden === "true" || !other.checkVisibility()) return false;
    if (said === text) return true;
    // Words for screen readers that lack its numbers are a label, not a twin.
    const digits = said.replace(/\D/g, "");
    const sameNumbers = (text.match(/\d/g) ?? []).every((digit) => digits.includes(digit));
    return sameNumbers && isForScreenReaders(other, getComputedStyle(other));
  });
}

/** Whether it is the sign or point of the number after it. @param {Element} element @param {string} text */
function isSign(element, text) {
  return /^[-−+.,↑↓▲▼]$/.test(text) && /^\p{Sc}?\d/u.test(element.nextSibling?.textContent ?? "");
}

/** Whether it is an editor's gutter. @param {Element} element */
function isLineNumbers(element) {
  if (!(element instanceof HTMLElement) || !/^[\d\s\p{P}\p{S}]+$/u.test(element.textContent)) return false;
  const numbers = element.innerText.match(/^\d+$/gm)?.map(Number) ?? [];
  const steps = numbers.filter((number, index) => number === numbers[index - 1] + 1);
  return steps.length > 0 && steps.length >= numbers.length - 3 && element.offsetWidth < 120;
}

/** Whether a line is drawn through its text. @param {CSSStyleDeclaration} style @param {boolean} parentIsStruck */
export function isStruck(style, parentIsStruck) {
  if (style.textDecorationLine.includes("line-through")) return true;
  if (!parentIsStruck) return false;
  return (
    !style.display.startsWith("inline-") && style.float === "none" && !/absolute|fixed/.test(style.position)
  );
}

/** Text between Markdown's marks for struck text. `joinStruck` merges those that touch. @param {string} text */
export function markStruck(text) {
  return text.replace(/\S(.*\S)?/g, "\ufdd0$&\ufdd1");
}

/** @param {string} text */
export function joinStruck(text) {
  return text.replace(/\ufdd1( *)\ufdd0/g, "$1").replace(/[\ufdd0\ufdd1]/g, "~~");
}

/** "^" before raised text and "_" before lowered text, where it would else run into what precedes it.
 * @param {Element} element @param {CSSStyleDeclaration} style @param {string} preceding The text so far. */
export function scriptSign(element, style, preceding) {
  const last = preceding.at(-1) === "\ufdd1" ? preceding.at(-2) : preceding.at(-1);
  if (!last || !/[\p{L}\p{N}\p{P}]/u.test(last)) return "";
  const afterDigit = /\d/.test(last);
  const tag = element.localName;
  const align = tag === "sup" ? "super" : tag === "sub" ? "sub" : style.verticalAlign;
  if (align === "sub") return afterDigit && /^\d/.test(element.textContent) ? "_" : "";
  if (align !== "super" && !(afterDigit && isRaisedDigits(element, style))) return "";
  return /^(?!(st|nd|rd|th|er?|re|ème|TM)$)[-−+]?[\p{L}\p{N}]/u.test(element.textContent.trim()) ? "^" : "";
}

/** Whether it is small digits set high, as the cents of a price are.
 * @param {Element} element @param {CSSStyleDeclaration} style */
function isRaisedDigits(element, style) {
  const before = element.previousSibling;
  if (!before || !/^\d+$/.test(element.textContent)) return false;
  if (style.verticalAlign === "baseline" && style.position === "static") return false;
  const range = new Range();
  range.selectNodeContents(before);
  const [base, own] = [range.getBoundingClientRect(), element.getBoundingClientRect()];
  return own.bottom > base.top && own.bottom < base.bottom - base.height / 5;
}

/** Whether its digits touch those before it, as in a counter that has a box for each. @param {Element} element */
export function continuesNumber(element) {
  const before = element.previousSibling;
  if (!before || !/^[.,]?\d/.test(element.textContent) || !/\d[.,]?$/.test(before.textContent ?? ""))
    return false;
  const [last, first] = [edgeOf(before, "lastChild"), edgeOf(element, "firstChild")];
  return Math.abs(last.right - first.left) < 1 && Math.abs(last.bottom - first.bottom) < 1.5;
}

/** The box of a node's first or last text. @param {Node} node @param {"firstChild" | "lastChild"} end */
function edgeOf(node, end) {
  let inner = node;
  for (let next = inner[end]; next; next = inner[end]) inner = next;
  const range = new Range();
  range.selectNode(inner);
  return range.getBoundingClientRect();
}

/** Its text on one line, with what its fields hold.
 * @param {Element} element @param {string} [except] A selector for parts to leave out. */
export function visibleText(element, except) {
  return normalizeSpace(new TextWriter(element, false, except).text);
}

/** Its text in lines, laid out as innerText does. @param {Element} element */
export function visibleLines(element) {
  return new TextWriter(element, true).text.trim();
}

class TextWriter {
  /** @param {Element} top @param {boolean} inLines @param {string} [except] */
  constructor(top, inLines, except) {
    this.except = except;
    this.top = top;
    this.inLines = inLines;
    /** @type {string[]} */
    this.pieces = [];
    // The space, tabs or line breaks that are due before the next text.
    this.gap = "";
    // A line through a row is drawn through its cells.
    const row = matchesSelector(top, CELLS) ? top.parentElement : null;
    this.element(top, false, row !== null && isStruck(getComputedStyle(row), false));
    this.text = joinStruck(this.pieces.join(""));
  }

  /** @param {string} gap */
  separate(gap) {
    if (gap === "\t") this.gap = `${this.gap.replace(" ", "")}\t`;
    else if (gap === " ") this.gap ||= gap;
    else this.gap = this.gap.includes("\n\n") ? "\n\n" : gap;
  }

  /** @param {string} text @param {boolean} struck @param {string} [collapse] CSS's white-space-collapse. */
  add(text, struck, collapse = "collapse") {
    const keepsSpace = collapse !== "collapse" && collapse !== "preserve-breaks";
    const spaced = keepsSpace ? text : text.replace(collapse === "collapse" ? /[ \t\r\n]+/g : /[ \t]+/g, " ");
    const words = keepsSpace ? spaced : spaced.replace(/^ | $/g, "");
    if (!keepsSpace && spaced.startsWith(" ")) this.separate(" ");
    if (!words) return;
    const endsLine = this.pieces.at(-1)?.endsWith("\n");
    const gap = endsLine ? this.gap.replace(/^[ \n]/, "") : this.gap;
    this.pieces.push(gap + (struck ? markStruck(words) : words));
    this.gap = !keepsSpace && spaced.endsWith(" ") ? " " : "";
  }

  /** @param {Element} element @param {boolean} mutedAbove @param {boolean} struckAbove */
  element(element, mutedAbove, struckAbove) {
    const tag = element.localName;
    if (TEXTLESS.test(tag) || (this.except && matchesSelector(element, this.except))) return;
    const style = getComputedStyle(element);
    const { display } = style;
    const muted = mutedAbove || isMuted(element);
    if (display === "none" || (element !== this.top && isDecoration(element, style, muted))) return;
    if (tag === "br") {
      this.pieces.push(`${this.gap.replace(" ", "")}\n`);
      this.gap = "";
      return;
    }
    const inline = display === "inline" || display === "contents" || isDropCap(element, style);
    const cell = display === "table-cell";
    const inBox = display.startsWith("inline") || display === "math" || display.startsWith("ruby");
    const inPassing = inBox || (!inline && tag === "span" && isForScreenReaders(element, style));
    const gap = inline || cell ? "" : inPassing ? " " : tag === "p" ? "\n\n" : "\n";
    if (inBox && this.gap === " " && continuesNumber(element)) this.gap = "";
    const sign = (inline || inBox) && !this.gap ? scriptSign(element, style, this.pieces.at(-1) ?? "") : "";
    if (sign) this.add(sign, struckAbove);
    // An inline box that touches its neighbours is one word with them, as in innerText.
    else if (gap && !(inBox && (this.inLines || continuesNumber(element)))) this.separate(gap);
    if (cell && element.previousElementSibling) this.separate("\t");
    if (style.contentVisibility !== "hidden")
      this.content(element, style, muted, isStruck(style, struckAbove));
    if (gap && !(inBox && this.inLines)) this.separate(gap);
  }

  /** @param {Element} element @param {CSSStyleDeclaration} style @param {boolean} muted @param {boolean} struck */
  content(element, style, muted, struck) {
    const visible = style.visibility === "visible";
    const word = this.standIn(element, muted);
    if (word !== null) return void (word && visible && this.add(` ${word} `, struck));
    const around = visible ? generatedText(element) : null;
    // A table that is stacked for a narrow window repeats the column's name before each cell.
    const stacked = element.localName === "td" && style.display !== "table-cell" && element === this.top;
    if (around && !stacked) this.add(around[0], struck);
    const folded = element instanceof HTMLDetailsElement && !element.open;
    for (const node of flatChildren(element)) {
      if (node instanceof Element) {
        if (!folded || node.localName === "summary") this.element(node, muted, struck);
      } else if (node instanceof Text && visible && !folded) {
        const text = node.data.replace(/\p{Co}/gu, "");
        if (this.inLines) this.add(inCase(text, style.textTransform), struck, style.whiteSpaceCollapse);
        else this.add(text, struck);
      }
    }
    if (around) this.add(around[1], struck);
  }

  /** The words that stand for a field or picture; null for other elements.
   * @param {Element} element @param {boolean} muted */
  standIn(element, muted) {
    if (element.localName === "math") return mathText(element);
    const isField = /^(input|select|textarea)$/.test(element.localName);
    if (!isField && (!element.role || element.textContent.trim() || checkedState(element) === null)) {
      // Running text reads better without the descriptions of its pictures.
      const skipped = this.inLines && element.localName === "img" && !fillsCell(element);
      return skipped ? "" : element.shadowRoot && !element.ariaLabel ? null : pictureText(element, muted);
    }
    if (isSecret(element) || (this.inLines && element.localName !== "select" && !fillsCell(element)))
      return "";
    return String(checkedState(element) ?? fieldValue(element) ?? "");
  }
}

/** @param {string} text @param {string} transform CSS's text-transform. */
function inCase(text, transform) {
  if (transform === "uppercase") return text.toUpperCase();
  if (transform === "lowercase") return text.toLowerCase();
  return transform === "capitalize"
    ? text.replace(/(?<=^|[\s-])\p{Ll}/gu, (first) => first.toUpperCase())
    : text;
}
