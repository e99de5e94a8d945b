// Finds a phrase in the text that a page draws, and where on the screen it lies.

import { flatChildren, flatParent, normalizeSpace, selfAndAncestors } from "./dom.js";

const TEXTLESS = /^(script|style|noscript|template|head|title|textarea|select|iframe)$/;
const LETTER = "[\\p{L}\\p{N}]";

/** Regexes for a phrase with any spacing, from the closest match to the loosest: whole words, then part of
 * a word, and each first in the same letter case. @param {string} phrase */
export function phrasePatterns(phrase) {
  const escaped = normalizeSpace(phrase).replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const part = escaped.replaceAll(" ", "[\\s\\u200b]+");
  const whole = `(?<!${LETTER})${part}(?!${LETTER})`;
  return [whole, part].flatMap((source) => [new RegExp(source, "gu"), new RegExp(source, "giu")]);
}

/** Returns a function that gives the ranges in `scope` that a global regex matches. @param {Element} scope */
export function rangeFinder(scope) {
  let text = "";
  /** @type {{node: Text, start: number}[]} */
  const pieces = [];
  /** @param {Element} element */
  function read(element) {
    const { display, visibility, contentVisibility } = getComputedStyle(element);
    if (display === "none" || contentVisibility === "hidden" || TEXTLESS.test(element.localName)) return;
    const gap = /^(inline|contents)/.test(display) && element.localName !== "br" ? "" : "\n";
    const folded = element instanceof HTMLDetailsElement && !element.open;
    text += gap;
    for (const node of flatChildren(element)) {
      if (node instanceof Element && (!folded || node.localName === "summary")) read(node);
      else if (node instanceof Text && visibility === "visible" && !folded) {
        pieces.push({ node, start: text.length });
        text += node.data;
      }
    }
    text += gap;
  }
  read(scope);

  /** @param {RegExpExecArray} match */
  function rangeOf({ index, 0: found }) {
    const end = index + found.length;
    const [first, last] = [index + 1, end].map((limit) => pieces.findLast(({ start }) => start < limit));
    const range = new Range();
    if (!first || !last) return range;
    range.setStart(first.node, Math.min(index - first.start, first.node.length));
    range.setEnd(last.node, Math.min(end - last.start, last.node.length));
    return range;
  }
  return (/** @type {RegExp} */ regex) =>
    text
      .matchAll(regex)
      .map(rangeOf)
      .filter((range) => rectsOf(range).length > 0);
}

/** The first place in the element that a `text=` pattern matches.
 * @param {Element} element @param {import("./query.js").Pattern} pattern */
export function wordsIn(element, { text, flags }) {
  const find = rangeFinder(element);
  const regexes =
    flags === null ? phrasePatterns(text) : [new RegExp(text, `${flags.replace(/[gy]/g, "")}g`)];
  return regexes.values().flatMap(find).next().value;
}

/** @param {Range} range */
export function rectsOf(range) {
  return [...range.getClientRects()].filter((box) => box.width && box.height);
}

/** The innermost element that holds the whole range. @param {Range} range */
export function elementAround(range) {
  const node = range.commonAncestorContainer;
  return node instanceof Element ? node : (node.parentElement ?? flatParent(node) ?? document.body);
}

/** Scrolls the start of the range to the middle of each scroller that does not show it. @param {Range} range */
export function revealRange(range) {
  for (const scroller of selfAndAncestors(elementAround(range))) {
    const isPage = scroller === document.scrollingElement;
    if (!isPage && !/auto|scroll/.test(getComputedStyle(scroller).overflow)) continue;
    const view = isPage ? new DOMRect(0, 0, innerWidth, innerHeight) : scroller.getBoundingClientRect();
    const [box] = rectsOf(range);
    if (!box) return;
    scroller.scrollBy({
      left: box.left < view.left || box.right > view.right ? box.x - view.x - view.width / 2 : 0,
      top: box.top < view.top || box.bottom > view.bottom ? box.y - view.y - view.height / 2 : 0,
      behavior: "instant",
    });
  }
}
