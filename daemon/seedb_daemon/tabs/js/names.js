// Accessible names, and fallbacks for controls that have none.
import {
  flatChildren,
  flatParent,
  isShown,
  isTag,
  matchesSelector,
  normalizeSpace,
  referredTo,
  selfAndAncestors,
} from "./dom.js";
import { iconName } from "./icons.js";
import { FIELD_ROLES, NAMED_BY_CONTENT, roleOf } from "./roles.js";

/**
 * Labels by root and field. Cached, since each read of `labels` searches the page.
 * @type {Map<Node, Map<Element, Element[]>>}
 */
const labelIndex = new Map();
/** @type {Record<string, string>} */
const CAPTION_TAGS = { fieldset: "legend", table: "caption", figure: "figcaption" };
// Most elements of a large page are of these kinds, which only an attribute can name.
const CONTAINER_TAGS = new Set(["td", "th", "tr", "li", "ul", "ol", "p", "div"]);
const NAMED = "[aria-labelledby],[aria-label],[title],[placeholder],[aria-placeholder]";
const NAMELESS_TAGS = new Set(["script", "style", "noscript", "template", "desc", "title"]);

export function clearLabelCache() {
  labelIndex.clear();
}

/** @param {Element} element */
export function labelsOf(element) {
  const root = /** @type {ParentNode} */ (element.getRootNode());
  let index = labelIndex.get(root);
  if (!index) {
    index = new Map();
    for (const label of root.querySelectorAll("label")) {
      if (label.control) index.set(label.control, [...(index.get(label.control) ?? []), label]);
    }
    labelIndex.set(root, index);
  }
  return index.get(element) ?? [];
}

/** Its accessible name. @param {Element} element @param {string} role */
export function nameOf(element, role) {
  if (!NAMED_BY_CONTENT.has(role) && CONTAINER_TAGS.has(element.localName) && !element.matches(NAMED))
    return "";
  return (
    labelOf(element) ||
    ownName(element) ||
    (NAMED_BY_CONTENT.has(role) && normalizeSpace(contentText(element, element))) ||
    normalizeSpace(element.getAttribute("title")) ||
    normalizeSpace(element.getAttribute("placeholder") ?? element.getAttribute("aria-placeholder"))
  );
}

/** The name that aria-labelledby, aria-label or a label gives it. @param {Element} element */
export function labelOf(element) {
  const spoken = (/** @type {Element[]} */ sources) =>
    normalizeSpace(sources.map((source) => nameText(source, element, true)).join(" "));
  return (
    (element.hasAttribute("aria-labelledby") && spoken(referredTo(element, "aria-labelledby"))) ||
    normalizeSpace(element.getAttribute("aria-label")) ||
    ("labels" in element ? spoken(labelsOf(element)) : "")
  );
}

/** @param {Element} element @returns {string} */
function ownName(element) {
  const tag = element.localName;
  if (element instanceof HTMLInputElement) {
    if (element.type === "image") return normalizeSpace(element.alt || element.value);
    if (element.type === "submit") return normalizeSpace(element.getAttribute("value") ?? "Submit");
    if (element.type === "reset") return normalizeSpace(element.getAttribute("value") ?? "Reset");
    return element.type === "button" ? normalizeSpace(element.value) : "";
  }
  if (tag === "img" || tag === "area") return normalizeSpace(element.getAttribute("alt"));
  // The first test spares most elements the slow look-up of `SVGElement`.
  const isSvg = !(element instanceof HTMLElement) && element instanceof SVGElement;
  if (!(isSvg || Object.hasOwn(CAPTION_TAGS, tag))) return "";
  const caption = [...element.children].find((child) => child.localName === (CAPTION_TAGS[tag] ?? "title"));
  return caption ? normalizeSpace(contentText(caption, element)) : "";
}

/**
 * The text that an element adds to the name of `named`. One referred to directly counts even if hidden.
 * @param {Element} element @param {Element} named @param {boolean} pointedAt @returns {string}
 */
function nameText(element, named, pointedAt = false) {
  if ((element === named && !pointedAt) || NAMELESS_TAGS.has(element.localName)) return "";
  const style = getComputedStyle(element);
  const hidden =
    style.display === "none" || style.visibility !== "visible" || style.contentVisibility === "hidden";
  if (!pointedAt && (hidden || element.getAttribute("aria-hidden") === "true")) return "";
  if (isTag(element, "select")) return ` ${element.selectedOptions[0]?.label ?? ""} `;
  if (isTag(element, "textarea")) return "";
  if (element instanceof HTMLInputElement && FIELD_ROLES.has(roleOf(element))) {
    return /checkbox|radio|password/.test(element.type) || element === named ? "" : ` ${element.value} `;
  }
  const given = normalizeSpace(element.getAttribute("aria-label")) || ownName(element);
  if (given) return ` ${given} `;
  const text = contentText(element, named) || (element.getAttribute("title") ?? "");
  return style.display === "inline" && element.localName !== "br" ? text : ` ${text} `;
}

/** @param {Element} element @param {Element} named @returns {string} */
function contentText(element, named) {
  let text = "";
  for (const node of flatChildren(element)) {
    if (node instanceof Text) text += node.data;
    else if (node instanceof Element) text += nameText(node, named);
  }
  return text.trim() ? text : generated(element, "::before") + text + generated(element, "::after");
}

/**
 * Text that CSS adds, without the private characters of icon fonts.
 * @param {Element} element @param {string} part
 */
function generated(element, part) {
  return /^"(.*)"$/.exec(getComputedStyle(element, part).content)?.[1].replace(/\p{Co}/gu, "") ?? "";
}

/** The label that a person sees beside a field that has no name. @param {Element} field */
export function labelBeside(field) {
  return textBeside(field) || nameOfOwnGroup(field);
}

/** The name of a small section or group in which this is the only field. @param {Element} field */
function nameOfOwnGroup(field) {
  const group = field.parentElement?.closest("section, fieldset, [role=group], [role=region]");
  if (!group || group.clientHeight > field.clientHeight + 200) return "";
  const fields = [...group.querySelectorAll(`${FIELDS}, [role=textbox], [role=combobox], [role=slider]`)];
  return fields.some((one) => one !== field && isShown(one)) ? "" : nameOf(group, "");
}

/** @param {Element} field */
function textBeside(field) {
  const replaced = selfAndAncestors(field)
    .slice(0, 4)
    .map((one) => one.previousElementSibling)
    .find((one) => one?.matches("select[aria-hidden]"));
  if (replaced && labelOf(replaced)) return labelOf(replaced);
  const cell = field.closest("td");
  const column = cell?.closest("table")?.tHead?.rows[0]?.cells[cell.cellIndex];
  if (column) return normalizeSpace(nameText(column, field));
  const follows = field.matches("[type=checkbox], [type=radio], [role=checkbox], [role=radio]");
  const directions = /** @type {const} */ (["nextSibling", "previousSibling"]);
  // The text inside a dropdown is its choice, so the label of its search box is outside it.
  /** @type {Element | null} */
  let level = field.parentElement?.closest("[role=combobox]") ?? field;
  for (let depth = 0; level && level !== document.body && depth < 8; depth++, level = flatParent(level)) {
    for (const direction of follows ? directions : directions.slice(1)) {
      const [text, node] = textTowards(level, direction, field) ?? [];
      if (text && node) return text.length <= 80 && readsAsLabel(node, field) ? text : "";
    }
    const others = [...(level.parentElement?.querySelectorAll(FIELDS) ?? [])].filter(
      (one) => one !== field && isShown(one),
    );
    if (others.length && depth) break;
  }
  return "";
}

const FIELDS = "input:not([type=hidden]), select:not([aria-hidden]), textarea";
const PAGE_PARTS =
  "h1, header, footer, nav, aside, table, [role=banner], [role=navigation], [role=tablist], [role=alert], [role=status]";
const WIDGETS = `${FIELDS}, [role=combobox], [role=menu], [role=listbox]`;

/** The nearest text among the siblings on one side, and its node. Null if another field comes first.
 * @param {Node} start @param {"nextSibling" | "previousSibling"} direction @param {Element} field
 * @returns {[string, Node] | null} */
function textTowards(start, direction, field) {
  for (let node = start[direction]; node; node = node[direction]) {
    if (node instanceof Element) {
      if (
        matchesSelector(node, "button, a[href], [role=toolbar], [aria-hidden=true]") ||
        !node.checkVisibility()
      )
        continue;
      if (matchesSelector(node, WIDGETS) || node.querySelector(WIDGETS)) return null;
      if (
        node instanceof HTMLLabelElement &&
        node.control?.checkVisibility() &&
        node.control.matches(FIELDS)
      ) {
        return null;
      }
    }
    const text = normalizeSpace(
      node instanceof Element ? textBesideButtons(node, field) : node instanceof Text ? node.data : "",
    );
    if (/[\p{L}\p{N}]/u.test(text)) return [text, node];
  }
  return null;
}

/** A label's text without that of the buttons in it, such as "Help". @param {Element} label @param {Element} field */
function textBesideButtons(label, field) {
  const names = [...label.querySelectorAll("button")].map((button) =>
    normalizeSpace(nameText(button, field)),
  );
  return names.reduce((text, name) => text.replace(name, ""), normalizeSpace(nameText(label, field)));
}

/** Whether a person would take this text for the field's label: it is no title, menu or message of the page,
 * and it is in the field's row or just above it. @param {Node} node @param {Element} field */
function readsAsLabel(node, field) {
  if (node instanceof Element) {
    if (node.matches("label, legend, dt, th") || node.querySelector("label")) return true;
    if (node.matches(PAGE_PARTS) || node.querySelector(PAGE_PARTS)) return false;
  }
  const range = new Range();
  range.selectNodeContents(node);
  const text = range.getBoundingClientRect();
  const box = selfAndAncestors(field)
    .map((one) => one.getBoundingClientRect())
    .find(({ width, height }) => width > 8 && height > 8);
  if (!box || !text.height) return true;
  const across = Math.max(box.left - text.right, text.left - box.right);
  const down = Math.max(box.top - text.bottom, text.top - box.bottom);
  // A rich editor has its toolbar between the label and the text.
  return down < 0 || (down <= (field instanceof HTMLInputElement ? 60 : 160) && across <= 200);
}

/** The select widget that this search box belongs to, if any. @param {Element} field */
export function selectAround(field) {
  if (!(field instanceof HTMLInputElement) || field.role !== "combobox") return undefined;
  const near = selfAndAncestors(field)
    .slice(0, 4)
    .filter((one) => one.clientHeight < 200);
  const parts = near.filter((one) => /select(?!ed)/i.test(one.getAttribute("class") ?? ""));
  return parts.findLast((one) => one.querySelectorAll(FIELDS).length <= 1 && !one.querySelector("label"));
}

/** A hint that identifies an unnamed control, such as its icon or test id. @param {Element} element */
export function hintFor(element) {
  const icon = element.querySelector("svg, i, img, [class*=icon]");
  const clues = [
    ...["data-tooltip-content", "data-tooltip", "data-placeholder", "data-testid", "name"].map((name) =>
      element.getAttribute(name),
    ),
    iconName(icon ?? element),
    /^[a-z_-]+$/i.test(element.getAttribute("id") ?? "") && element.getAttribute("id"),
    icon && classOf(icon),
    element.getAttribute("href")?.slice(-40),
    classOf(element),
  ];
  return normalizeSpace(clues.find((clue) => clue && !/^(icon|button|btn)$/i.test(clue)) || "").slice(0, 40);
}

/** Its last class that is neither generated nor a matter of style. @param {Element} element */
function classOf(element) {
  return [...element.classList].findLast((name) => !/^(css|m)[-_]\w+$|-root$|size|color|rotate/i.test(name));
}
