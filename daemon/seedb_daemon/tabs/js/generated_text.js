// The words and signs that CSS draws in ::before and ::after.
import { allRoots } from "./dom.js";

export const ICON_FONT = /icon|symbols|awesome|glyph|fontello|icomoon|dingbat/i;
const PSEUDO = /::?(before|after)\b/g;
const STRINGS = /"((?:[^"\\]|\\.)*)"/g;
// What says something wherever it stands, and what does so only beside a number.
const MEANINGFUL = /[\p{L}\p{N}\p{Sc}%‰°✓✔✗✘]/u;
const NUMBER_SIGN = { "::before": /^[-−–+±<>≤≥~≈.,#]$/, "::after": /^[-−+.,:′″]$/ };

/** A rule's selector, and for each of its alternatives the classes that the page must have for it to match.
 * @typedef {{selector: string, needs: string[][]}} TextRule */

/** @type {WeakMap<CSSStyleSheet, {length: number, rules: TextRule[]}>} */
const rulesBySheet = new WeakMap();
/**
 * Asking Chrome for a pseudo-element's style is slow, so only elements that a rule names are asked. Where
 * a style sheet cannot be read, `kinds` keeps whether the first element of each kind had any text.
 * @type {{named: Set<Element>, kinds: Map<string, boolean> | null} | null}
 */
let candidates = null;

/** The text before and after an element's own, or null if there is none.
 * @param {Element} element @returns {[string, string] | null} */
export function generatedText(element) {
  const { named, kinds } = candidates ?? findGeneratedText(allRoots());
  const kind = kinds && !named.has(element) ? kindOf(element) : "";
  if (kind ? kinds?.get(kind) === false : !named.has(element)) return null;
  // In an editor it is a placeholder.
  if (element instanceof HTMLElement && element.isContentEditable) return null;
  const [before, after] = [pseudoText(element, "::before"), pseudoText(element, "::after")];
  if (kind && !kinds?.has(kind)) kinds?.set(kind, before !== null || after !== null);
  return before || after ? [before ?? "", after ?? ""] : null;
}

/** @param {Element} element */
function kindOf(element) {
  const column = element instanceof HTMLTableCellElement ? element.cellIndex : "";
  const classes = [element, element.parentElement].map((one) => one?.getAttribute("class"));
  return `${element.localName} ${classes} ${element.getAttributeNames()} ${column}`;
}

/** Its text; a space or "" for decoration; null if it has no text at all.
 * @param {Element} element @param {"::before" | "::after"} pseudo */
function pseudoText(element, pseudo) {
  const style = getComputedStyle(element, pseudo);
  const { content } = style;
  // Chrome does not tell a counter's value, and the words around it would mislead.
  if (!content.includes('"') || /\bcounters?\(/.test(content)) return null;
  const [drawn, alternative] = content.replace(/url\(".*?"\)/g, "").split(/ \/ (?="[^"]*"$)/);
  const strings = [...(alternative ?? drawn).matchAll(STRINGS)].map((match) => unescapeCss(match[1]));
  const text = strings.join("").replace(/\p{Co}/gu, "");
  if (!text || (alternative === undefined && ICON_FONT.test(style.fontFamily.split(",")[0]))) return null;
  const unseen = style.display === "none" || style.visibility !== "visible" || style.opacity === "0";
  if (unseen || style.fontSize === "0px" || style.transform.startsWith("matrix(0, 0, 0")) return "";
  const own = element.textContent.trim();
  // A copy of its own text makes an effect or holds a width.
  if (text.trim() === own) return "";
  if (MEANINGFUL.test(text)) return style.display === "inline" ? text : ` ${text} `;
  const touchesNumber = pseudo === "::before" ? /^\p{Sc}?\d/u.test(own) : /\d$/.test(own);
  const bullet = element.localName === "li";
  return touchesNumber && !bullet && NUMBER_SIGN[pseudo].test(text) ? text : " ";
}

/** @param {string} text */
function unescapeCss(text) {
  return text.replace(/\\(?:([\da-f]{1,6}) ?|(.))/gi, (_, code, sign) =>
    code ? String.fromCodePoint(Number.parseInt(code, 16)) : sign,
  );
}

/** A caller that has all the roots may call this first. @param {ParentNode[]} roots */
export function findGeneratedText(roots) {
  // The answer holds only until the page's scripts run again.
  queueMicrotask(() => {
    candidates = null;
  });
  /** @type {Set<Element>} */
  const named = new Set();
  let unreadable = false;
  for (const root of /** @type {(Document | ShadowRoot)[]} */ (roots)) {
    /** @type {Set<string> | undefined} */
    let classes;
    const has = (/** @type {string} */ name) => {
      classes ??= classesIn(root);
      return classes.has(name);
    };
    for (const sheet of [...root.styleSheets, ...root.adoptedStyleSheets]) {
      try {
        // Each selector is tried on every element, and most of a large sheet is for other pages.
        const rules = textRulesOf(sheet).filter(({ needs }) => needs.some((names) => names.every(has)));
        const selectors = rules.map(({ selector }) => selector).join();
        for (const element of selectors ? root.querySelectorAll(selectors) : []) named.add(element);
        if (root instanceof ShadowRoot && selectors.includes(":host")) named.add(root.host);
        unreadable ||= /::(part|slotted)/.test(selectors);
      } catch {
        unreadable = true;
      }
    }
  }
  candidates = { named, kinds: unreadable ? new Map() : null };
  return candidates;
}

/** @param {ParentNode} root */
function classesIn(root) {
  const lists = new Set(Array.from(root.querySelectorAll("[class]"), (one) => one.getAttribute("class")));
  return new Set([...lists].join(" ").split(/\s+/));
}

/** @param {string} selector @returns {TextRule} */
function textRule(selector) {
  let plain = selector.includes("\\") ? "" : selector.replace(/\[[^\]]*\]/g, "");
  while (/\([^()]*\)/.test(plain)) plain = plain.replace(/\([^()]*\)/g, "");
  const needs = plain.split(",").map((one) => one.match(/(?<=\.)[^\s.#:>+~]+/g) ?? []);
  return { selector: selector.replace(PSEUDO, ":where(*)"), needs };
}

/** The rules of the sheet that may add text. Throws for a sheet of another origin. @param {CSSStyleSheet} sheet */
function textRulesOf(sheet) {
  const { length } = sheet.cssRules;
  let known = rulesBySheet.get(sheet);
  if (known?.length !== length) {
    known = { length, rules: textRulesIn(sheet.cssRules, ":root") };
    rulesBySheet.set(sheet, known);
  }
  return known.rules;
}

/** @param {CSSRuleList} rules @param {string} outer The selector that they are nested in. @returns {TextRule[]} */
function textRulesIn(rules, outer) {
  return [...rules].flatMap((rule) => {
    if (rule instanceof CSSImportRule) return rule.styleSheet ? textRulesOf(rule.styleSheet) : [];
    const { selectorText, style, cssRules } = /** @type {Partial<CSSStyleRule>} */ (rule);
    const selector = selectorText?.replaceAll("&", `:is(${outer})`) ?? outer;
    const inner = cssRules?.length ? textRulesIn(cssRules, selector) : [];
    if (!style?.content || /^(none|normal|"[\s\p{Co}]*")$/u.test(style.content)) return inner;
    return [textRule(selector), ...inner];
  });
}
