// Reads a list of repeated items, such as cards or search results, as rows.

import { flatChildren, isShown, matchesSelector, normalizeSpace, queryDeep } from "./dom.js";
import { inOrderShown, linkOf } from "./tables.js";
import { isDecoration, isMuted, visibleLines, visibleText } from "./visible_text.js";

const ASIDES = "nav, header, footer, aside, [role=navigation], [role=menu], [role=tablist], select";
const LISTS = "ul, ol, [role=list], [role=feed]";

/** @param {Element} parent */
export function childElements(parent) {
  return flatChildren(parent).filter((node) => node instanceof Element);
}

export class RepeatedList {
  /** @param {Element} root The parent of the items. */
  constructor(root) {
    this.root = root;
    // In a list that is drawn in part, every child is an item, so that none is lost between two screens.
    this.takesAll = false;
    // Each item is one text, and not named fields.
    this.asText = false;
  }

  rows() {
    if (!this.takesAll) return itemsOf(this.root);
    return childElements(this.root).filter((item) => item.textContent.trim() && isShown(item));
  }

  /** The number of items that it declares, or 0. */
  get total() {
    const item = this.root.querySelector(":scope > [aria-setsize], :scope > * > [aria-setsize]");
    return item && !item.matches("[role=treeitem]") ? Math.max(0, Number(item.ariaSetSize) || 0) : 0;
  }

  /** @returns {import("./scan.js").Sheet} */
  read() {
    const items = inOrderShown(this.rows(), (item) => item);
    const rows = items.map((item) => ({
      parts: [item],
      cells: this.asText ? { text: visibleLines(item) } : fieldsOfItem(item),
      url: linkOf(item),
    }));
    return { rows };
  }
}

/** The largest group of children with the same tag and first class, and others that are built like them.
 * @param {Element} parent */
function itemsOf(parent) {
  const children = childElements(parent);
  const kindOf = (/** @type {Element} */ one) =>
    `${one.localName} ${one.localName === "li" ? "" : (one.classList[0] ?? "")}`;
  const kinds = [...Map.groupBy(children, kindOf).values()];
  const main = kinds.reduce((most, kind) => (kind.length > most.length ? kind : most), []);
  // Striped and featured items differ from the rest only by their own class.
  const buildOf = (/** @type {Element} */ one) => `${one.localName} ${childElements(one).map(kindOf)}`;
  const build = main.length > 1 && kinds.length > 1 && main[0].firstElementChild ? buildOf(main[0]) : null;
  const alike = new Set(kinds.filter((kind) => kind.length > 1 && buildOf(kind[0]) === build).flat());
  const items = alike.size > main.length ? children.filter((child) => alike.has(child)) : main;
  return items.filter((item) => normalizeSpace(item.textContent) && isShown(item));
}

/**
 * One item's texts, each named after its class or tag.
 * @param {Element} item @returns {Record<string, string>}
 */
function fieldsOfItem(item) {
  /** @type {[string, string][]} */
  const pairs = [];
  /** @param {Element} element @param {string} inherited */
  function visit(element, inherited) {
    const tag = element.localName;
    const byClass =
      element === item
        ? ""
        : [...element.classList]
            .map((name) => name.split(/__|--/).at(-1) ?? "")
            .find((name) => /^[a-z]{3,}([-_][a-z]+)*$/i.test(name));
    const name =
      element.getAttribute("itemprop") ||
      byClass ||
      (/^h\d$/.test(tag) ? "title" : tag === "time" ? tag : inherited);
    const children = flatChildren(element);
    const own = normalizeSpace(children.map((node) => (node instanceof Text ? node.data : "")).join(" "));
    const inner = children
      .filter((node) => node instanceof Element)
      .filter((one) => isShown(one) && !matchesSelector(one, "button"))
      .filter((one) => !isDecoration(one, getComputedStyle(one), isMuted(one)));
    if (own && !inner.some((one) => one.classList.length || getComputedStyle(one).display !== "inline")) {
      pairs.push([name, visibleText(element, "button")]);
      return;
    }
    if (own) pairs.push([name, own]);
    for (const child of inner) visit(child, name);
  }
  visit(item, "text");
  /** @type {Record<string, string>} */
  const fields = Object.create(null);
  for (const [name, text] of pairs) {
    let free = name;
    for (let number = 2; free in fields; number++) free = `${name} ${number}`;
    fields[free] = text;
  }
  return fields;
}

/** The lists under `scope`, weighed by the number and text length of their items.
 * @param {Element} scope @param {boolean} isKnown One item will do, as on a last page, and so will paragraphs. */
export function listsIn(scope, isKnown) {
  const parents = [scope, ...queryDeep("*", scope)].filter(
    (one) =>
      one.childElementCount > (isKnown || matchesSelector(one, LISTS) ? 0 : 1) &&
      (one === scope || !one.closest(`${ASIDES}, table`)),
  );
  return parents.flatMap((parent) => {
    const items = itemsOf(parent);
    const isProse =
      items[0]?.matches("span, b, i, em, strong") ||
      (items[0]?.matches("p") && !isKnown && getComputedStyle(items[0]).position !== "absolute");
    const isEnough =
      isKnown ||
      items.length > 2 ||
      matchesSelector(parent, LISTS) ||
      (parent === scope && scope !== document.body);
    if (isProse || !isEnough || !items.length) return [];
    const sizes = items.map((item) => normalizeSpace(item.textContent).length);
    const usual = sizes.sort((one, other) => one - other)[(sizes.length - 1) >> 1];
    return [{ source: new RepeatedList(parent), weight: items.length * Math.min(usual, 300) }];
  });
}
