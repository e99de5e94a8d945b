// What icons and pictures stand for.
import { normalizeSpace } from "./dom.js";
import { ICON_FONT } from "./generated_text.js";

export const CELLS = "td, dd, [role=cell], [role=gridcell]";
const ACTABLE = "button, a[href], input, label, [role=button], [role=checkbox]";
// The name of an icon in its library, such as arrow_up or caret-down.
const ICON_NAME = /^[a-z][a-z\d]*([-_][a-z\d]+)*$/;
const ICON_CLASS = /^(fa|bi|mdi|ti|ri|ph|pi|bx|lucide|tabler|feather|octicon|[\w-]*icon)-(?!-)/i;
const ICON_STYLE = /-(lg|sm|xs|xl|fw|\dx|solid|regular|light|brands|spin|root|\w*size\w*|color\w*)$/i;
/** The number of each unnamed icon of a table, by its markup. @type {WeakMap<Element, Map<string, number>>} */
const iconNumbers = new WeakMap();

/** Whether it is a word that an icon font draws as one picture.
 * @param {Element} element @param {CSSStyleDeclaration} style */
export function isLigature(element, style) {
  if (!/^(i|span|div|em)$|icon/.test(element.localName)) return false;
  const only = element.firstChild;
  if (!(only instanceof Text) || only.nextSibling || only.length > 80) return false;
  return ICON_NAME.test(only.data.trim()) && ICON_FONT.test(style.fontFamily.split(",")[0]);
}

/** Whether its cell has no other text. @param {Element} element */
export function fillsCell(element) {
  const cell = element.closest(CELLS);
  return cell !== null && cell.textContent.trim() === element.textContent.trim();
}

/** What a picture or icon stands for, "" if nothing, or null if the element is neither.
 * An unlabelled tick or cross counts only where it is all that a cell has.
 * @param {Element} element @param {boolean} muted */
export function pictureText(element, muted) {
  const tag = element.localName;
  const drawn = tag === "img" || (tag === "svg" && !element.querySelector("text, foreignObject"));
  if (!drawn && (element.firstElementChild || /[^\s\p{Co}]/u.test(element.textContent))) {
    return element.role === "img" && !muted && element.textContent.length < 12 ? element.ariaLabel : null;
  }
  if (!drawn && tag !== "i" && tag !== "span" && element.role !== "img" && !tag.includes("icon")) return null;
  const title = element.getAttribute("title") ?? element.querySelector(":scope > title")?.textContent;
  const label = normalizeSpace(element.ariaLabel || element.getAttribute("alt") || title);
  if (fillsCell(element)) return label || tickOf(element) || numberOf(element) || (drawn ? "" : null);
  const said = muted || ICON_NAME.test(label) || element.parentElement?.textContent.includes(label);
  return label && !said ? label : drawn ? "" : null;
}

/** @param {Element} icon */
function tickOf(icon) {
  if (icon.closest(ACTABLE)) return "";
  if (icon.closest(CELLS)?.querySelector("input")) return "";
  const names = ["class", "data-icon", "data-testid", "name"].map((name) => icon.getAttribute(name));
  const words = `${names} ${icon.querySelector("use")?.href.baseVal}`.replace(/(?<=[a-z])(?=[A-Z])/g, " ");
  if (!/svg|^i$|icon/.test(icon.localName) && !/icon|\bfa-|\bbi-/i.test(words)) return "";
  if (/\b(check|checkmark|tick)\b(?![- ]box)/i.test(words)) return "✓";
  return /\b(times|xmark|cross|close|(bi|lucide|icon|tabler)-x)\b/i.test(words) ? "✗" : "";
}

/** Tells apart the drawings in a titled column that have no name at all, as "(icon 1)". @param {Element} icon */
function numberOf(icon) {
  const cell = icon.closest("td");
  const table = cell?.closest("table");
  if (icon.localName !== "svg" || !cell || !table || cell.querySelector(ACTABLE)) return "";
  const title = table.rows[0].cells[cell.cellIndex];
  if (!title?.matches("th") || !title.textContent.trim() || getComputedStyle(icon).cursor === "pointer")
    return "";
  const numbers = iconNumbers.get(table) ?? new Map();
  iconNumbers.set(table, numbers);
  if (!numbers.has(icon.innerHTML)) numbers.set(icon.innerHTML, numbers.size + 1);
  return `(icon ${numbers.get(icon.innerHTML)})`;
}

/** The name that its library has for an icon, such as "fa-trash"; else undefined. @param {Element} icon */
export function iconName(icon) {
  if (isLigature(icon, getComputedStyle(icon))) return icon.textContent.trim();
  const byClass = [...icon.classList].findLast((name) => ICON_CLASS.test(name) && !ICON_STYLE.test(name));
  return icon.getAttribute("data-icon") ?? icon.querySelector("use")?.href.baseVal.split("#")[1] ?? byClass;
}
