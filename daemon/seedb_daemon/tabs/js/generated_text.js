// The words and signs that CSS draws in ::before and ::after.
import { allRoots } from "./dom.js";

export const ICON_FONT = /icon|symbols|awesome|glyph|fontello|icomoon|dingbat/i;
const PSEUDO = /::?(before|after)\b/g;
const STRINGS = /"((?:[^"\\]|\\.)*)"/g;
// What says something wherever it stands, and what does so only beside a number.
const MEANINGFUL = /[\p{L}\p{N}\p{Sc}%‰°✓✔✗✘]/u;
const NUMBER_SIGN = { "::before": /^[-−–+±<>≤≥~≈.,#]$/, "::after": /^[-−+.,:′″]$/ };

/** @type {WeakMap<CSSStyleSheet, {length: number, selectors: string[]}>} */
const selectorsBySheet = new WeakMap();
/**
 * Asking Chrome for a pseudo-element's style is slow, so only elements that a rule names are asked. Where
 * a style sheet cannot be read, `kinds` keeps whether the first element of each kind had any text.
 * @type {{named: Set<Element>, kinds: Map<string, boolean> | null} | null}
 */
let candidates = null;

/** The text before and after an element's own, or null if there is none.
 * @param {Element} element @returns {[string, string] | null} */
export function generatedText(element) {
  candidates ??= findCandidates();
  const { named, kinds } = candidates;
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

function findCandidates() {
  // The answer holds only until the page's scripts run again.
  queueMicrotask(() => {
    candidates = null;
  });
  /** @type {Set<Element>} */
  const named = new Set();
  let unreadable = false;
  for (const root of /** @type {(Document | ShadowRoot)[]} */ (allRoots())) {
    for (const sheet of [...root.styleSheets, ...root.adoptedStyleSheets]) {
      try {
        const selectors = selectorsOf(sheet).join();
        for (const element of selectors ? root.querySelectorAll(selectors) : []) named.add(element);
        if (root instanceof ShadowRoot && selectors.includes(":host")) named.add(root.host);
        unreadable ||= /::(part|slotted)/.test(selectors);
      } catch {
        unreadable = true;
      }
    }
  }
  return { named, kinds: unreadable ? new Map() : null };
}

/** The elements that the sheet may give text. Throws for a sheet of another origin. @param {CSSStyleSheet} sheet */
function selectorsOf(sheet) {
  const { length } = sheet.cssRules;
  let known = selectorsBySheet.get(sheet);
  if (known?.length !== length) {
    known = { length, selectors: selectorsIn(sheet.cssRules, ":root") };
    selectorsBySheet.set(sheet, known);
  }
  return known.selectors;
}

/** @param {CSSRuleList} rules @param {string} outer The selector that they are nested in. @returns {string[]} */
function selectorsIn(rules, outer) {
  return [...rules].flatMap((rule) => {
    if (rule instanceof CSSImportRule) return rule.styleSheet ? selectorsOf(rule.styleSheet) : [];
    const { selectorText, style, cssRules } = /** @type {Partial<CSSStyleRule>} */ (rule);
    const selector = selectorText?.replaceAll("&", `:is(${outer})`) ?? outer;
    const inner = cssRules?.length ? selectorsIn(cssRules, selector) : [];
    if (!style?.content || /^(none|normal|"[\s\p{Co}]*")$/u.test(style.content)) return inner;
    return [selector.replace(PSEUDO, ":where(*)"), ...inner];
  });
}
